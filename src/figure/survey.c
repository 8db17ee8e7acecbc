/* What a camera sees of a figure, from the hits of a small picture. */
#include "figure/figure.h"
#include "scene/interior.h"

#include <stdlib.h>

enum {
    SURVEY_SIDE = 480
};

/* Of the figure's pixels. So many may be nearer than the depth that sets the fineness, lest one
 * atom by the eye set that of all; and so many may be too coarse before anything is done. */
static const double NEAREST_SHARE = 0.1, COARSE_SHARE = 0.005;
/* Of the target's distance. What is nearer fills the view with a few atoms, and has no say. */
static const float NEAREST_DEPTH = 1.0F / 3;

typedef struct survey {
    gesso_hit *hits; /* on the figure */
    size_t count;
} survey;

static int compare_depths(const void *a, const void *b) {
    float one = ((const gesso_hit *)a)->depth, other = ((const gesso_hit *)b)->depth;
    return (one > other) - (one < other);
}

static bool find_hits(const gesso_figure *figure, const gesso_view *view, survey *found,
                      gesso_error *error) {
    int step = 1 + (GESSO_MAX(view->width, view->height) - 1) / SURVEY_SIDE;
    gesso_view small = {view->camera, (view->width + step - 1) / step,
                        .height = (view->height + step - 1) / step};
    size_t count = (size_t)small.width * (size_t)small.height;
    if (!(found->hits = gesso_allocate(count, sizeof *found->hits, error)) ||
        !gesso_scene_find_hits(figure->scene, &small, found->hits, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const gesso_object *object = found->hits[i].object;
        found->hits[found->count] = found->hits[i];
        found->count += object && object->owner == &figure->owner;
    }
    return true;
}

/* Whether nothing shows but the first hit of each pixel. */
static bool is_opaque(const gesso_scene *scene) {
    bool is = !scene->program;
    for (gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        is &= object->translucency.opacity == 1 && !object->program &&
              object->material.alpha_mode == GESSO_MODEL_ALPHA_OPAQUE;
    }
    return is;
}

/* A layer's objects have it as their shell. */
static bool is_too_coarse(const gesso_figure *figure, survey found) {
    size_t count = 0;
    for (const gesso_hit *hit = found.hits; hit < found.hits + found.count; hit++) {
        const gesso_interior *interior = hit->object->mesh ? hit->object->mesh->interior : NULL;
        count += interior && interior->spacing >
                                 gesso_coarsest_spacing(figure, hit->object->translucency.shell);
    }
    return (double)count > COARSE_SHARE * (double)found.count;
}

bool gesso_figure_survey(gesso_figure *figure, const gesso_view *view, bool *needs_refining,
                         gesso_error *error) {
    survey found = {0};
    free(figure->is_seen);
    figure->is_seen = NULL;
    bool ok = find_hits(figure, view, &found, error) &&
              (!is_opaque(figure->scene) ||
               (figure->is_seen = gesso_allocate(figure->stored_atom_count, 1, error)));
    for (size_t i = 0; figure->is_seen && i < found.count; i++) {
        figure->is_seen[GESSO_MIN(found.hits[i].index, figure->stored_atom_count - 1)] = true;
    }
    if (ok && found.count > 0) {
        qsort(found.hits, found.count, sizeof *found.hits, compare_depths);
        gesso_lens lens = gesso_lens_of(view);
        float depth = found.hits[(size_t)(NEAREST_SHARE * (double)found.count)].depth;
        depth = fmaxf(depth, NEAREST_DEPTH * (float)lens.target_distance);
        figure->seen_pixel = lens.step * (lens.perspective ? depth : 1);
    }
    *needs_refining = ok && is_too_coarse(figure, found);
    free(found.hits);
    return ok;
}
