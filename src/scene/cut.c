/* Cutaways. */
#include "base/memory.h"
#include "base/numbers.h"
#include "scene/local_cut.h"

#include <math.h>
#include <string.h>

enum {
    PLANE_NUMBERS = 6
};

/* Normals in the camera's frame. The corner is tipped so that its floor and both walls show. */
static const struct {
    const char *name;
    size_t count;
    bool either;
    double normals[GESSO_MOST_CUT_PLANES][3];
} SHAPES[] = {
    {"plane", 1, false, {{0, 0, 1}}},
    {"slab", 2, true, {{0, 0, 1}, {0, 0, -1}}},
    {"wedge", 2, false, {{0.82, 0, 0.57}, {-0.57, 0, 0.82}}},
    {"corner", 3, false, {{0.77, -0.29, 0.57}, {-0.64, -0.35, 0.68}, {0, 0.89, 0.45}}},
};

/* Returns how many numbers, with commas between, are all of the text; else SIZE_MAX. */
static size_t read_numbers(const char *text, double *numbers, size_t most) {
    const char *end = text + strlen(text);
    size_t count = 0;
    while (text && text < end && count < most && *text == (count ? ',' : ':')) {
        text = gesso_parse_real(text + 1 + strspn(text + 1, " "), end, &numbers[count++]);
    }
    return text == end ? count : SIZE_MAX;
}

static gesso_cut shape_cut(size_t shape, const gesso_camera *camera, double offset) {
    gesso_lens lens = gesso_lens_of(&(gesso_view){*camera, .width = 1, .height = 1});
    gesso_cut cut = {SHAPES[shape].count, .either = SHAPES[shape].either};
    for (size_t i = 0; i < cut.count; i++) {
        const double *normal = SHAPES[shape].normals[i];
        double shift = cut.either ? normal[2] * offset / 2 : offset;
        for (int axis = 0; axis < 3; axis++) {
            cut.planes[i].normal[axis] = gesso_dot(
                normal, (double[3]){lens.axes[0][axis], lens.axes[1][axis], lens.axes[2][axis]});
            cut.planes[i].point[axis] = camera->target[axis] + lens.axes[2][axis] * shift;
        }
    }
    return cut;
}

static bool is_named(const char *text, const char *name) {
    return strcspn(text, ":") == strlen(name) && strncmp(text, name, strlen(name)) == 0;
}

bool gesso_cut_parse(const char *text, const gesso_camera *camera, gesso_cut *cut,
                     gesso_error *error) {
    double numbers[GESSO_MOST_CUT_PLANES * PLANE_NUMBERS] = {0};
    size_t count = read_numbers(text + strcspn(text, ":"), numbers, GESSO_COUNT(numbers));
    for (size_t i = 0; i < GESSO_COUNT(SHAPES); i++) {
        if (is_named(text, SHAPES[i].name) && count <= 1 && (!SHAPES[i].either || numbers[0] > 0)) {
            *cut = shape_cut(i, camera, numbers[0]);
            return true;
        }
    }
    *cut = (gesso_cut){count / PLANE_NUMBERS, .either = is_named(text, "any")};
    if ((!cut->either && !is_named(text, "all")) || count == 0 || count == SIZE_MAX ||
        count % PLANE_NUMBERS != 0) {
        return gesso_fail(
            error,
            "'%s' is not plane, wedge or corner, with an optional :OFFSET; slab:THICKNESS; or "
            "all: or any: with a point and a normal for each plane",
            text);
    }
    memcpy(cut->planes, numbers, sizeof numbers);
    return true;
}

bool gesso_cut_removes(const gesso_cut *cut, const double point[3]) {
    size_t above = 0;
    for (size_t i = 0; i < cut->count; i++) {
        const gesso_plane *plane = &cut->planes[i];
        above += gesso_dot(point, plane->normal) > gesso_dot(plane->point, plane->normal);
    }
    return above > 0 && (cut->either || above == cut->count);
}

gesso_cut gesso_cut_in_copy(const gesso_object *object, const gesso_copy *copy) {
    gesso_cut local = object->scene->cut;
    for (size_t i = 0; i < local.count; i++) {
        const gesso_plane *plane = &object->scene->cut.planes[i];
        double *normal = local.planes[i].normal;
        double offset = gesso_pull_back(copy->transform, plane->normal, normal) +
                        gesso_dot(object->origin, plane->normal) -
                        gesso_dot(plane->point, plane->normal);
        double squared = gesso_dot(normal, normal);
        if (squared == 0) {
            return (gesso_cut){0};
        }
        for (int axis = 0; axis < 3; axis++) {
            local.planes[i].point[axis] = -offset * normal[axis] / squared;
        }
    }
    return local;
}

bool gesso_scene_set_cut(gesso_scene *scene, const gesso_cut *cut, gesso_error *error) {
    gesso_cut given = cut ? *cut : (gesso_cut){0};
    if (given.count > GESSO_MOST_CUT_PLANES) {
        return gesso_fail(error, "a cut has at most %d planes", GESSO_MOST_CUT_PLANES);
    }
    for (size_t i = 0; i < given.count; i++) {
        gesso_plane *plane = &given.planes[i];
        if (!gesso_is_drawable(plane->point) || !gesso_is_drawable(plane->normal) ||
            gesso_normalize(plane->normal) == 0) {
            return gesso_fail(error, "plane %zu of the cut has no normal, or is not finite", i);
        }
    }
    scene->cut = given;
    scene->cut_revision++;
    scene->revision++;
    return true;
}
