/* The density at x is the sum of F(h) exp(-2 pi i h.x) over the cell's volume. KISS FFT does the
 * sum along each axis in turn, and is loaded when it is first needed. */
#include "volume/fourier.h"

#include "base/parallel.h"
#include "geometry/vector.h"
#include "os/library.h"

#include <stdlib.h>

enum {
    LARGEST_INDEX = 2000,
    STEPS_PER_RESOLUTION = 3,
    MOST_POINTS = 1 << 28, /* which take 3 GB */
    /* A complete set needs under 50 for each reflection and its equivalents. Far more means a wrong
     * index or cell, unless the grid is small. */
    MOST_POINTS_A_REFLECTION = 2000,
    FEW_POINTS = 1 << 22
};

static const double LARGEST_AMPLITUDE = 1e12;

bool gesso_coefficients_add(gesso_coefficients *coefficients, const double numbers[5],
                            gesso_error *error) {
    if (isnan(numbers[3]) || isnan(numbers[4])) {
        return true;
    }
    if (!(fabs(numbers[3]) < LARGEST_AMPLITUDE && fabs(numbers[4]) < LARGEST_AMPLITUDE)) {
        return gesso_fail(error, "a reflection's amplitude or phase is too large");
    }
    gesso_reflection added = {.amplitude = (float)numbers[3], .phase_degrees = (float)numbers[4]};
    for (size_t axis = 0; axis < 3; axis++) {
        if (!(fabs(numbers[axis]) <= LARGEST_INDEX && numbers[axis] == round(numbers[axis]))) {
            return gesso_fail(error, "a reflection's indices must be whole numbers up to %d",
                              LARGEST_INDEX);
        }
        added.indices[axis] = (int)numbers[axis];
    }
    /* F(000) only sets the mean, which is 0 by custom. */
    return !(added.indices[0] || added.indices[1] || added.indices[2]) ||
           GESSO_APPEND(coefficients->reflections, added, error);
}

#if GESSO_HAS_KISSFFT
#include <kiss_fft.h>

/* The edges of the reciprocal cell. Returns the real one's volume. */
static double find_reciprocal(const gesso_cell *cell, gesso_vector edges[3]) {
    for (size_t i = 0; i < 3; i++) {
        edges[i] = gesso_vector_cross(gesso_vector_load(cell->vectors[(i + 1) % 3]),
                                      gesso_vector_load(cell->vectors[(i + 2) % 3]));
    }
    double volume = gesso_vector_dot(edges[0], gesso_vector_load(cell->vectors[0]));
    for (size_t i = 0; i < 3; i++) {
        edges[i] = gesso_vector_add_scaled((gesso_vector){0}, edges[i], 1 / volume);
    }
    return fabs(volume);
}

/* The least even number from `least` on that has no prime factor above 5. */
static int64_t round_up_for_fft(double least) {
    for (int64_t count = (int64_t)fmin(ceil(least), GESSO_LONGEST_MAP_SIDE);; count++) {
        int64_t rest = count;
        for (int64_t factor = 2; factor <= 5; factor++) {
            while (rest % factor == 0) {
                rest /= factor;
            }
        }
        if (rest == 1 && count % 2 == 0) {
            return count;
        }
    }
}

static void choose_grid(const gesso_coefficients *given, const gesso_vector edges[3],
                        int64_t size[3]) {
    double farthest = 0; /* the inverse of the resolution, squared */
    for (size_t i = 0; i < given->reflections.count; i++) {
        gesso_vector at = {0};
        for (size_t axis = 0; axis < 3; axis++) {
            at =
                gesso_vector_add_scaled(at, edges[axis], given->reflections.items[i].indices[axis]);
        }
        farthest = fmax(farthest, gesso_vector_dot(at, at));
    }
    for (size_t axis = 0; axis < 3; axis++) {
        gesso_vector edge = gesso_vector_load(given->cell.vectors[axis]);
        /* No index is larger than this, so with three steps to each none wraps onto another. */
        size[axis] = round_up_for_fft(
            fmax(STEPS_PER_RESOLUTION * sqrt(farthest * gesso_vector_dot(edge, edge)), 2));
    }
}

static size_t place_of(const int indices[3], int sign, const size_t size[3]) {
    size_t at = 0;
    for (size_t axis = 3; axis-- > 0;) {
        int length = (int)size[axis];
        at = at * size[axis] + (size_t)((sign * indices[axis] % length + length) % length);
    }
    return at;
}

/* Gives the reflection to all that are equivalent to it, and to their Friedel mates. */
static void spread(const gesso_reflection *unique, const gesso_symmetry *group, double scale,
                   const size_t size[3], kiss_fft_cpx *terms) {
    for (size_t i = 0; i < group->count; i++) {
        const gesso_symmetry_operator *move = &group->operators[i];
        int indices[3] = {0};
        double turns = unique->phase_degrees / 360.0;
        for (size_t row = 0; row < 3; row++) {
            turns -= (double)(unique->indices[row] * move->shift[row]) / GESSO_SHIFT_UNITS;
            for (size_t column = 0; column < 3; column++) {
                indices[column] += unique->indices[row] * move->rotation[row][column];
            }
        }
        float real = (float)(unique->amplitude * scale * cos(2 * M_PI * turns));
        float imaginary = (float)(unique->amplitude * scale * sin(2 * M_PI * turns));
        terms[place_of(indices, 1, size)] = (kiss_fft_cpx){real, imaginary};
        terms[place_of(indices, -1, size)] = (kiss_fft_cpx){real, -imaginary};
    }
}

typedef struct transforming {
    __typeof__(kiss_fft) *transform;
    kiss_fft_cfg plan;
    kiss_fft_cpx *terms;
    kiss_fft_cpx *lines; /* two for each thread */
    size_t length, stride;
} transforming;

static void transform_line(void *user, size_t line, size_t thread) {
    const transforming *work = user;
    kiss_fft_cpx *first =
        work->terms + line / work->stride * work->stride * work->length + line % work->stride;
    kiss_fft_cpx *in = work->lines + 2 * thread * work->length;
    kiss_fft_cpx *out = in + work->length;
    bool is_empty = true;
    for (size_t i = 0; i < work->length; i++) {
        in[i] = first[i * work->stride];
        is_empty &= in[i].r == 0 && in[i].i == 0;
    }
    if (!is_empty) {
        work->transform(work->plan, in, out);
        for (size_t i = 0; i < work->length; i++) {
            first[i * work->stride] = out[i];
        }
    }
}

static bool transform(kiss_fft_cpx *terms, const gesso_map *map, gesso_error *error) {
    transforming work = {.terms = terms, .stride = gesso_map_point_count(map)};
    __typeof__(kiss_fft_alloc) *make_plan;
    const gesso_symbol symbols[] = {{"kiss_fft_alloc", &make_plan}, {"kiss_fft", &work.transform}};
    const char *complaint = gesso_load_library(GESSO_KISSFFT_SONAME, symbols, GESSO_COUNT(symbols));
    bool ok = !complaint || gesso_fail(error, "map coefficients need KISS FFT: %s", complaint);
    /* The widest stride comes first, while most lines are still empty. */
    for (size_t axis = 3; ok && axis-- > 0;) {
        work.length = map->size[axis];
        work.stride /= work.length;
        size_t bytes = 0;
        make_plan((int)work.length, false, NULL, &bytes);
        void *memory = gesso_allocate(bytes, 1, error);
        work.lines = gesso_allocate(2 * gesso_thread_count() * work.length, sizeof *terms, error);
        ok = memory && work.lines;
        if (ok) {
            work.plan = make_plan((int)work.length, false, memory, &bytes);
            gesso_parallel_for(gesso_map_point_count(map) / work.length, transform_line, &work);
        }
        free(memory);
        free(work.lines);
    }
    return ok;
}

bool gesso_synthesize(const gesso_coefficients *coefficients, gesso_map_storage *map,
                      gesso_error *error) {
    if (coefficients->reflections.count == 0) {
        return gesso_fail(error, "no reflection has both an amplitude and a phase");
    }
    gesso_vector edges[3];
    double volume = find_reciprocal(&coefficients->cell, edges);
    int64_t size[3];
    choose_grid(coefficients, edges, size);
    if (!gesso_map_set_size(map, size, error)) {
        return false;
    }
    size_t count = gesso_map_point_count(&map->view);
    if (count > MOST_POINTS) {
        return gesso_fail(error, "the cell needs %zu points at this resolution; the limit is %d",
                          count, MOST_POINTS);
    }
    size_t known = coefficients->reflections.count * coefficients->group.count;
    if (count > FEW_POINTS && count / MOST_POINTS_A_REFLECTION > known) {
        return gesso_fail(error,
                          "the reflections are too few for the %zu points that their resolution "
                          "needs; an index or the cell must be wrong",
                          count);
    }
    for (size_t i = 0; i < 3; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            map->view.steps[i][axis] = coefficients->cell.vectors[i][axis] / (double)size[i];
        }
    }
    gesso_map_repeat(map, size, (int64_t[3]){0}, NULL);
    kiss_fft_cpx *terms = gesso_allocate(count, sizeof *terms, error);
    for (size_t i = 0; terms && i < coefficients->reflections.count; i++) {
        spread(&coefficients->reflections.items[i], &coefficients->group, 1 / volume,
               map->view.size, terms);
    }
    bool ok = terms && transform(terms, &map->view, error) &&
              (map->values = gesso_allocate_aligned(count, sizeof(float), error));
    for (size_t i = 0; ok && i < count; i++) {
        map->values[i] = terms[i].r;
    }
    free(terms);
    return ok;
}
#else
bool gesso_synthesize(const gesso_coefficients *coefficients, gesso_map_storage *map,
                      gesso_error *error) {
    (void)coefficients;
    (void)map;
    return gesso_fail(error, "this build of Gesso was made without KISS FFT");
}
#endif
