/* The side from which some atoms are spread out and least hidden. Each of many sides is tried, and
 * costs as much as the atoms' discs overlap from there. */
#include "base/memory.h"
#include "figure/site.h"
#include "geometry/directions.h"

#include <stdlib.h>

enum {
    SIDES = 200, /* with their opposites */
    /* The best side is then tilted this many ways, by ever smaller steps. */
    TILTS = 6,
    REFINEMENTS = 3,
    /* More are a domain or a chain, which its principal axes show best. */
    MOST_SUBJECT_ATOMS = 400,
    /* So many of them tell how much of the whole is hidden. */
    MOST_PROBES = 32,
    POINTS_A_DASH = 3
};

/* In ångströms: how far off an atom may be in the way, and how near to it a line of sight meets its
 * sticks, or its share of a ribbon or of a solid. */
static const int REACH = 20;
static const float STICKS_REACH = 1.5F, SOLID_REACH = 2.6F;
/* Bonded atoms are well within this of each other, so that foreshortening counts as overlap. */
static const float SPREAD_REACH = 2;
/* A site's ligand of so many atoms has a shape to show, even where that crowds its residues. Its
 * overlap with itself counts this much more. */
static const float SHAPELY_ATOMS = 20, SHAPE_WEIGHT = 1.5F;
static const float FADED_COVER = 0.04F, HALF_HIDING_COVER = 0.5F;
/* Against the subject's overlap with itself: what it costs that all of it is hidden, or only behind
 * what will fade; that it overlaps a site's residues; and that those overlap each other. */
static const double HIDING_COST = 12, VEILING_COST = 2.5, CLUTTER_COST = 1.2, CROWDING_COST = 0.9;
/* What it costs that all dashes point at the eye. A metal bond is short, and matters most. */
static const double END_ON_COST = 2.2, METAL_WEIGHT = 10;
static const double FIRST_TILT_RADIANS = 0.14;

/* Points round the subject's middle, and where they are seen: right, up and towards the eye. */
typedef struct discs {
    size_t count;
    float *stored[3], *seen[3];
    float *covers, *falloffs; /* the second is one over the reach squared */
} discs;

typedef struct scenery {
    gesso_vector center;
    const gesso_contacts *contacts; /* of a site, or NULL */
    discs subject;
    discs company; /* a site's residues and dashes */
    discs others;  /* all that can hide the subject */
} scenery;

static bool make_discs(discs *set, size_t capacity, gesso_error *error) {
    float *memory = gesso_allocate(8 * capacity, sizeof *memory, error);
    for (size_t axis = 0; memory && axis < 3; axis++) {
        set->stored[axis] = memory + axis * capacity;
        set->seen[axis] = memory + (3 + axis) * capacity;
    }
    set->covers = memory ? memory + 6 * capacity : NULL;
    set->falloffs = memory ? memory + 7 * capacity : NULL;
    return memory != NULL;
}

static void add_disc(discs *set, gesso_vector offset, float cover, float reach) {
    set->stored[0][set->count] = (float)offset.x;
    set->stored[1][set->count] = (float)offset.y;
    set->stored[2][set->count] = (float)offset.z;
    set->covers[set->count] = cover;
    set->falloffs[set->count++] = 1 / (reach * reach);
}

static void add_atoms(const scenery *scene, discs *set, gesso_placed_atoms atoms, float cover,
                      float reach) {
    for (size_t i = 0; i < atoms.count; i++) {
        add_disc(set, gesso_vector_subtract(atoms.items[i].point, scene->center), cover, reach);
    }
}

static void project(const discs *set, const gesso_vector axes[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        float along[3];
        gesso_vector_store(axes[axis], along);
#pragma omp simd
        for (size_t i = 0; i < set->count; i++) {
            set->seen[axis][i] = along[0] * set->stored[0][i] + along[1] * set->stored[1][i] +
                                 along[2] * set->stored[2][i];
        }
    }
}

/* How much a disc covers a point: up to its cover, which falls smoothly to nothing at its reach. */
static inline float cover_at(const discs *set, size_t disc, float x, float y) {
    float dx = set->seen[0][disc] - x, dy = set->seen[1][disc] - y;
    float share = 1 - (dx * dx + dy * dy) * set->falloffs[disc];
    share = (share + fabsf(share)) / 2;
    return share * share * set->covers[disc];
}

/* Summed over all pairs, and divided by the geometric mean of the two counts. */
static double overlap(const discs *a, const discs *b) {
    float sum = 0;
    for (size_t i = 0; i < a->count; i++) {
        size_t count = a == b ? i : b->count;
#pragma omp simd reduction(+ : sum)
        for (size_t k = 0; k < count; k++) {
            sum += cover_at(b, k, a->seen[0][i], a->seen[1][i]);
        }
    }
    return (a == b ? 2.0 : 1.0) * sum / sqrt(fmax((double)(a->count * b->count), 1));
}

/* The share of the subject that is hidden from the eye, and from the opposite side. */
static void find_hidden(const scenery *scene, double shares[2]) {
    const discs *subject = &scene->subject, *others = &scene->others;
    size_t probes = GESSO_MIN(subject->count, (size_t)MOST_PROBES);
    shares[0] = shares[1] = 0;
    for (size_t probe = 0; probe < probes; probe++) {
        size_t i = probe * subject->count / probes;
        float all = 0, balance = 0;
#pragma omp simd reduction(+ : all, balance)
        for (size_t k = 0; k < others->count; k++) {
            float cover = cover_at(others, k, subject->seen[0][i], subject->seen[1][i]);
            all += cover;
            balance += copysignf(cover, others->seen[2][k] - subject->seen[2][i]);
        }
        for (int side = 0; side < 2; side++) {
            double cover = (all + (side ? -balance : balance)) / 2;
            shares[side] += cover / (cover + HALF_HIDING_COVER) / (double)probes;
        }
    }
}

static double end_on_share(const gesso_contacts *contacts, gesso_vector to_eye) {
    double sum = 0, total = 1;
    for (size_t i = 0; contacts && i < contacts->count; i++) {
        const gesso_contact *contact = &contacts->items[i];
        gesso_vector line = gesso_vector_subtract(gesso_vector_load(contact->points[0]),
                                                  gesso_vector_load(contact->points[1]));
        double cosine = gesso_vector_dot(line, to_eye) / contact->distance;
        double weight = contact->kind == GESSO_CONTACT_METAL ? METAL_WEIGHT : 1;
        sum += weight * cosine * cosine;
        total += weight;
    }
    return sum / total;
}

static void look_from(const scenery *scene, gesso_vector to_eye, gesso_vector axes[3]) {
    axes[1] = gesso_vector_across((gesso_vector){0, 1, 0}, to_eye);
    axes[0] = gesso_vector_cross(axes[1], to_eye);
    axes[2] = to_eye;
    project(&scene->subject, axes);
    project(&scene->company, axes);
    project(&scene->others, axes);
}

/* Tries the opposite side too, from which all overlaps are the same. */
static void try_side(const scenery *scene, gesso_vector to_eye, gesso_vector *best, double *least) {
    gesso_vector axes[3];
    look_from(scene, to_eye, axes);
    double hidden[2];
    find_hidden(scene, hidden);
    bool is_opposite = hidden[1] < hidden[0];
    double cost = overlap(&scene->subject, &scene->subject) +
                  (scene->contacts ? VEILING_COST : HIDING_COST) * hidden[is_opposite] +
                  CLUTTER_COST * overlap(&scene->subject, &scene->company) +
                  CROWDING_COST * overlap(&scene->company, &scene->company) +
                  END_ON_COST * end_on_share(scene->contacts, to_eye);
    *best = cost < *least ? gesso_vector_scale(to_eye, is_opposite ? -1 : 1) : *best;
    *least = fmin(*least, cost);
}

/* Up is across the longest axis of the subject and its company, as they are seen. */
static gesso_vector find_up(const scenery *scene, gesso_vector to_eye) {
    gesso_vector axes[3];
    look_from(scene, to_eye, axes);
    double wide = 0, slanted = 0;
    const discs *sets[] = {&scene->subject, &scene->company};
    for (size_t set = 0; set < GESSO_COUNT(sets); set++) {
        for (size_t i = 0; i < sets[set]->count; i++) {
            double x = sets[set]->seen[0][i], y = sets[set]->seen[1][i];
            wide += x * x - y * y;
            slanted += 2 * x * y;
        }
    }
    double angle = atan2(slanted, wide) / 2;
    return gesso_vector_add_scaled(gesso_vector_scale(axes[1], cos(angle)), axes[0], -sin(angle));
}

static void choose_side(const scenery *scene, gesso_vector side[2]) {
    double least = INFINITY;
    /* A Fibonacci lattice spreads them evenly. */
    for (int i = 0; i < SIDES / 2; i++) {
        double z = 1 - (2 * i + 1.0) / SIDES, angle = i * M_PI * (3 - sqrt(5));
        try_side(scene,
                 (gesso_vector){sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z},
                 side, &least);
    }
    for (int round = 0; round < REFINEMENTS; round++) {
        gesso_vector from = side[0], up = gesso_vector_across((gesso_vector){0, 1, 0}, from);
        double step = ldexp(FIRST_TILT_RADIANS, -round);
        for (int i = 0; i < TILTS; i++) {
            double angle = 2 * M_PI * i / TILTS;
            gesso_vector tilted =
                gesso_vector_add_scaled(gesso_vector_add_scaled(from, up, step * cos(angle)),
                                        gesso_vector_cross(up, from), step * sin(angle));
            try_side(scene, gesso_vector_unit(tilted), side, &least);
        }
    }
    side[1] = find_up(scene, side[0]);
}

static bool gather_company(scenery *scene, const gesso_figure *figure, gesso_error *error) {
    scene->contacts = figure->site.text ? figure->contacts : NULL;
    size_t dashes = scene->contacts ? scene->contacts->count : 0;
    if (!make_discs(&scene->company, figure->site.neighbors.count + POINTS_A_DASH * dashes,
                    error)) {
        return false;
    }
    add_atoms(scene, &scene->company, figure->site.neighbors, 1, SPREAD_REACH);
    for (size_t i = 0; i < POINTS_A_DASH * dashes; i++) {
        const gesso_contact *contact = &figure->contacts->items[i / POINTS_A_DASH];
        gesso_vector point = gesso_vector_mix(
            gesso_vector_load(contact->points[0]), gesso_vector_load(contact->points[1]),
            (double)(i % POINTS_A_DASH + 1) / (POINTS_A_DASH + 1));
        add_disc(&scene->company, gesso_vector_subtract(point, scene->center), 1, STICKS_REACH);
    }
    return true;
}

static bool gather_others(scenery *scene, const gesso_figure *figure,
                          const gesso_molecule *molecule, const char *select, gesso_error *error) {
    gesso_placed_atoms atoms[1 + GESSO_MOST_IMPLIED_LAYERS + GESSO_MOST_LAYERS] = {0};
    char *near = gesso_freeze_selection(
        figure, molecule, gesso_format_text(error, "noh and exwithin %d of (%s)", REACH, select),
        error);
    bool ok = near != NULL;
    size_t total = 0;
    for (size_t i = 0; ok && i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        char *text = gesso_format_text(
            error, "(%s) and %s and %s and (%s)", gesso_layer_text(layer),
            layer->hidden_flags & GESSO_ATOM_SOLVENT ? "not solvent" : "all",
            layer->style == GESSO_STYLE_CARTOON ? "(name CA P C4' or not polymer)" : "all", near);
        ok = gesso_place_atoms(figure, molecule, text, &atoms[i], error);
        total += atoms[i].count;
    }
    ok = ok && make_discs(&scene->others, total, error);
    for (size_t i = 0; i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        bool is_sticks =
            layer->style == GESSO_STYLE_STICKS || layer->style == GESSO_STYLE_BALL_AND_STICK;
        if (ok) {
            add_atoms(scene, &scene->others, atoms[i],
                      layer->fades ? FADED_COVER : fmaxf(layer->translucency.opacity, FADED_COVER),
                      is_sticks ? STICKS_REACH : SOLID_REACH);
        }
        free(atoms[i].items);
    }
    free(near);
    return ok;
}

/* A haem's bond to its protein shows only from the side. */
static float weigh_subject(const gesso_contacts *contacts, size_t atom_count) {
    bool is_free = contacts != NULL;
    for (size_t i = 0; is_free && i < contacts->count; i++) {
        is_free = contacts->items[i].kind != GESSO_CONTACT_METAL;
    }
    return is_free ? 1 + SHAPE_WEIGHT * fminf((float)atom_count / SHAPELY_ATOMS, 1) : 1;
}

bool gesso_find_clear_side(const gesso_figure *figure, const gesso_molecule *molecule,
                           const char *select, gesso_vector side[2], gesso_error *error) {
    scenery scene = {0};
    gesso_placed_atoms subject;
    side[0] = side[1] = (gesso_vector){0, 0, 0};
    bool ok = gesso_place_atoms(figure, molecule, gesso_copy_text(select, error), &subject, error);
    bool is_small =
        ok && subject.count > 0 && subject.count <= MOST_SUBJECT_ATOMS &&
        (gesso_bound_atoms(subject, &scene.center) < REACH || select == figure->site.text);
    ok = ok && (!is_small || (make_discs(&scene.subject, subject.count, error) &&
                              gather_company(&scene, figure, error) &&
                              gather_others(&scene, figure, molecule, select, error)));
    if (ok && is_small && (scene.others.count > 0 || figure->site.text)) {
        add_atoms(&scene, &scene.subject, subject, weigh_subject(scene.contacts, subject.count),
                  SPREAD_REACH);
        choose_side(&scene, side);
    }
    free(scene.subject.stored[0]);
    free(scene.company.stored[0]);
    free(scene.others.stored[0]);
    free(subject.items);
    return ok;
}

bool gesso_figure_find_view(const gesso_figure *figure, const gesso_molecule *molecule,
                            const char *select, gesso_framing *framing, gesso_error *error) {
    gesso_vector side[2] = {figure->site.best_side[0], figure->site.best_side[1]};
    if (select && !gesso_find_clear_side(figure, molecule, select, side, error)) {
        return false;
    }
    if (framing->aspect > 0 && framing->aspect < 1) {
        side[1] = gesso_vector_cross(side[1], side[0]);
    }
    for (int i = 0; i < 2; i++) {
        float direction[3];
        gesso_vector_store(side[i], direction);
        gesso_vector_store_unit(gesso_vector_turn(figure->transform, direction),
                                i ? framing->up : framing->to_eye);
    }
    return true;
}
