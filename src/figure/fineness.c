/* How fine a surface's grid is. An outline strays from a sphere of radius r by about h² / 4r on a
 * grid of spacing h, so h goes with the root of a pixel's size. */
#include "figure/figure.h"
#include "molecule/elements.h"
#include "volume/surface.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    USUAL_PICTURE_SIDE = 1080,
    CLOSE_UP_TRIANGLES = 4000000, /* or for a larger picture: */
    TRIANGLES_IN_PIXEL = 2,
    MOST_TRIANGLES = 12000000,       /* of a layer; about 1 GB */
    MOST_DRAWN_TRIANGLES = 60000000, /* over all copies */
    MOST_EXPORTED_TRIANGLES = 20000000
};

/* Spacings, in mean radii. The last gives areas within 1%. */
static const float FINEST = 0.04F, COARSEST = 1.2F, FOR_EXPORT = 0.2F;
/* h² over the radius times a pixel: outlines are then within half a pixel. */
static const float SPACING_RULE = 2.1F;
/* For each atom of a protein, where the spacing is the mean radius. */
static const float TRIANGLES = 6.4F;
/* A surface is made again only for a spacing below this share of what it has. */
static const float WORTH_REFINING = 0.75F;
/* Of the spacing by the rule, in a close-up, which shows the tighter curves of crevices. */
static const float CLOSE_UP_SHARE = 0.8F;
/* Of the usual spacing, for what is hidden. */
static const float HIDDEN_ROUGHNESS = 2;
/* A globule's picture is about this many standard deviations high. */
static const float DEVIATIONS_IN_VIEW = 5.8F;

/* A blurred surface curves as one of larger atoms would. */
static float radius_of_curves(const gesso_figure_layer *layer) {
    const gesso_layer_surface *surface = &layer->surface;
    return layer->style == GESSO_STYLE_GAUSSIAN
               ? fmaxf(surface->resolution / GESSO_USUAL_RESOLUTION, surface->mean_radius)
               : surface->mean_radius;
}

static float spacing_for(const gesso_figure_layer *layer, float pixel) {
    float radius = radius_of_curves(layer);
    return glm_clamp(sqrtf(SPACING_RULE * radius * pixel), FINEST * radius, COARSEST * radius);
}

static float affordable(const gesso_figure_layer *layer, float spacing, double atoms,
                        double drawn) {
    double load = fmax(atoms / MOST_TRIANGLES, drawn / MOST_DRAWN_TRIANGLES);
    float least = layer->surface.mean_radius * (float)sqrt(TRIANGLES * load);
    return fmaxf(spacing, fminf(least, COARSEST * radius_of_curves(layer)));
}

/* The longest axis lies across a wide frame. */
static float height_in_view(const gesso_axes *axes) {
    return DEVIATIONS_IN_VIEW * fmaxf(axes->deviations[1], axes->deviations[0] * 9 / 16);
}

bool gesso_settle_fineness(const gesso_drawing *drawing, gesso_figure_layer *layer,
                           const gesso_selected *selected) {
    const gesso_figure *figure = drawing->figure;
    gesso_layer_surface *surface = &layer->surface;
    double sum = 0;
    for (size_t i = 0; i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        for (size_t k = 0; k < group->atom_count; k++) {
            sum += gesso_molecule_radius(drawing->molecule, group->atoms[k]);
        }
        surface->atom_count += group->atom_count;
    }
    surface->mean_radius = sum > 0 ? (float)(sum / (double)surface->atom_count)
                                   : gesso_element_at(GESSO_CARBON)->radius;
    surface->resolution = surface->stated_resolution > 0
                              ? surface->stated_resolution
                              : GESSO_USUAL_RESOLUTION * surface->mean_radius;
    gesso_axes axes = figure->axes;
    if (layer != figure->layers && selected->atom_count > 0 &&
        !gesso_fit_selected(drawing, selected, &axes)) {
        return false;
    }
    float height = fmaxf(height_in_view(&axes), height_in_view(&figure->axes));
    float pixel = (height + 2 * surface->mean_radius) /
                  (float)(figure->picture_side > 0 ? figure->picture_side : USUAL_PICTURE_SIDE);
    double drawn = (double)selected->atom_count * figure->crowding;
    float usual =
        figure->is_for_export
            ? affordable(layer,
                         fminf(FOR_EXPORT * radius_of_curves(layer), spacing_for(layer, pixel)),
                         drawn * MOST_TRIANGLES / MOST_EXPORTED_TRIANGLES, 0)
            : affordable(layer, spacing_for(layer, pixel),
                         (double)surface->atom_count * figure->crowding, drawn);
    surface->usual_spacing = surface->spacing > 0 ? surface->spacing : usual;
    return true;
}

/* Lowers each atom's entry to how far it lies outside the view in this copy, and returns the size
 * of a pixel at the nearest that lies inside. */
static float measure_copy(const gesso_view *view, gesso_atom_list list, const float transform[16],
                          float radius, gesso_fineness *chosen) {
    gesso_lens lens = gesso_lens_of(view);
    CGLM_ALIGN_MAT mat4 to_view;
    gesso_lens_place(&lens, (double[3]){0}, transform, (double[3]){0}, (float *)to_view);
    const float half[2] = {lens.step * (float)view->width / 2, lens.step * (float)view->height / 2};
    float slopes[2] = {1, 1}, nearest = INFINITY;
    for (int axis = 0; lens.perspective && axis < 2; axis++) {
        slopes[axis] = 1 / hypotf(1, half[axis]);
    }
    for (size_t i = 0; i < list.count; i++) {
        vec3 at;
        glm_mat4_mulv3(to_view, (float *)list.molecule->positions[list.atoms[i]], 1, at);
        float depth = lens.perspective ? -at[2] : 1;
        float gap = glm_max((fabsf(at[0]) - half[0] * depth) * slopes[0],
                            (fabsf(at[1]) - half[1] * depth) * slopes[1]);
        nearest = gap < radius && depth < nearest ? depth : nearest;
        chosen->outside[i] = glm_min(chosen->outside[i], gap);
        chosen->may_hold_eye |= glm_vec3_norm2(at) < 9 * radius * radius;
    }
    /* One atom by the eye must not set the fineness of all. */
    return lens.step *
           (lens.perspective ? fmaxf(nearest, (float)lens.target_distance / 2) : nearest);
}

/* Whether the figure's view has pixels so small that a finer grid would show. */
static float wanted_spacing(const gesso_figure_layer *layer, float pixel) {
    const gesso_layer_surface *surface = &layer->surface;
    float spacing = spacing_for(layer, pixel);
    return surface->spacing == 0 && spacing < WORTH_REFINING * surface->usual_spacing
               ? CLOSE_UP_SHARE * spacing
               : surface->usual_spacing;
}

/* Raises each atom's entry to how far it lies from all that are seen. */
static bool measure_from_seen(const gesso_drawing *drawing, gesso_atom_list list, float reach,
                              float *outside) {
    const gesso_molecule *molecule = drawing->molecule;
    float(*seen)[3] = gesso_allocate(molecule->atom_count, sizeof *seen, drawing->error);
    gesso_sphere_tree tree = {.centers = (const float(*)[3])seen, .reach = reach};
    for (size_t i = 0; seen && i < molecule->atom_count; i++) {
        if (drawing->figure->is_seen[i]) {
            glm_vec3_copy((float *)molecule->positions[i], seen[tree.count++]);
        }
    }
    bool ok = seen && gesso_sphere_tree_build(&tree, drawing->error);
    for (size_t i = 0; ok && i < list.count; i++) {
        if (outside[i] < reach) {
            const float *at = molecule->positions[list.atoms[i]];
            uint32_t nearest = gesso_nearest_sphere(&tree, at, GESSO_NO_SPHERE);
            outside[i] = fmaxf(outside[i], gesso_tree_distance(&tree, nearest, at));
        }
    }
    free(tree.nodes);
    free(seen);
    return ok;
}

/* For a view that has `near` of the piece's `count` atoms by it. Returns whether the rest is rough.
 */
static bool choose_spacing(gesso_figure *figure, const gesso_figure_layer *layer, float wanted,
                           size_t near, size_t count, gesso_fineness *chosen) {
    const gesso_layer_surface *surface = &layer->surface;
    /* Cavities are told by the whole surface. */
    bool parts = figure->view_stays && wanted < surface->usual_spacing && 4 * near < 3 * count &&
                 surface->cavities == GESSO_CAVITIES_KEPT;
    double atoms = (double)surface->atom_count * (parts ? (double)near / (double)count : 1);
    atoms *= figure->crowding;
    /* Copies outside a close-up are culled. */
    double drawn = figure->view_stays ? atoms : (double)layer->atom_count * figure->crowding;
    double budget = fmax((double)figure->view.width * figure->view.height * TRIANGLES_IN_PIXEL,
                         CLOSE_UP_TRIANGLES);
    atoms *= fmax(MOST_TRIANGLES / budget, 1);
    chosen->spacing = fminf(affordable(layer, wanted, atoms, drawn), surface->usual_spacing);
    chosen->rough_spacing =
        fmaxf(fminf((figure->is_seen ? HIDDEN_ROUGHNESS : 1) * surface->usual_spacing,
                    COARSEST * radius_of_curves(layer)),
              surface->usual_spacing);
    figure->shortfall = fmaxf(figure->shortfall, chosen->spacing / wanted);
    return parts;
}

bool gesso_choose_fineness(const gesso_drawing *drawing, const gesso_piece *piece,
                           gesso_fineness *chosen) {
    const gesso_figure *figure = drawing->figure;
    const gesso_figure_layer *layer = piece->layer;
    const gesso_layer_surface *surface = &layer->surface;
    size_t count = piece->list.count;
    *chosen = (gesso_fineness){.spacing = surface->usual_spacing};
    if (figure->view.width == 0) {
        return true;
    }
    float *outside = chosen->outside = gesso_allocate(count, sizeof *outside, drawing->error);
    float pixel = INFINITY;
    if (!outside) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        outside[i] = INFINITY;
    }
    for (size_t i = 0; i < piece->copies.count; i++) {
        pixel =
            fminf(pixel, measure_copy(&figure->view, piece->list, piece->copies.transforms + 16 * i,
                                      radius_of_curves(layer), chosen));
    }
    float margin = GESSO_FINE_MARGIN * gesso_surface_reach(layer);
    bool ok = !figure->is_seen || measure_from_seen(drawing, piece->list, margin, outside);
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        near += outside[i] < margin;
    }
    float wanted = wanted_spacing(layer, figure->seen_pixel > 0 ? figure->seen_pixel : pixel);
    if (!ok || !choose_spacing(drawing->figure, layer, wanted, near, count, chosen)) {
        free(outside);
        chosen->outside = NULL;
    }
    return ok;
}

float gesso_coarsest_spacing(const gesso_figure *figure, const void *shell) {
    for (size_t i = 0; i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        if (layer == shell) {
            float wanted = wanted_spacing(layer, figure->seen_pixel) * fmaxf(figure->shortfall, 1);
            return fminf(wanted / CLOSE_UP_SHARE / WORTH_REFINING, layer->surface.usual_spacing);
        }
    }
    return INFINITY;
}

float gesso_surface_reach(const gesso_figure_layer *layer) {
    const gesso_layer_surface *surface = &layer->surface;
    return 2 * surface->mean_radius +
           (layer->style == GESSO_STYLE_GAUSSIAN ? surface->resolution : 2 * surface->probe);
}

static bool gains_at(const gesso_figure *figure, float pixel) {
    bool gains = false;
    for (size_t i = 0; i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        gains |= gesso_is_surface(layer->style) &&
                 wanted_spacing(layer, pixel) < layer->surface.usual_spacing;
    }
    return gains && !figure->is_for_export;
}

/* Goes by the pixels at half the target's distance, the smallest that count, and then by those at
 * the front of the figure. */
static bool may_gain(const gesso_figure *figure, const gesso_view *view) {
    gesso_lens lens = gesso_lens_of(view);
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = lens.eye[axis] - figure->axes.center[axis];
    }
    double front = gesso_dot(offset, lens.axes[2]) - 2 * figure->axes.deviations[1];
    double depth = fmax(fmin(front, lens.target_distance), lens.target_distance / 2);
    return gains_at(figure, lens.step * (lens.perspective ? (float)depth : 1));
}

static void set_view(gesso_figure *figure, const gesso_view *view, bool gains, bool stays) {
    figure->view = (gesso_view){view->camera, gains ? view->width : 0, .height = view->height};
    figure->view_stays = stays;
    figure->shortfall = 0;
}

bool gesso_figure_take_view(gesso_figure *figure, const gesso_view *view, bool stays,
                            bool *is_stale, gesso_error *error) {
    bool gains = may_gain(figure, view);
    /* What an earlier view has left may be rough anywhere. */
    *is_stale = gains || figure->view.width > 0 || figure->shortfall > 0;
    figure->seen_pixel = 0;
    set_view(figure, view, gains, stays);
    return !gains || !stays || gesso_figure_survey(figure, view, &(bool){false}, error);
}

bool gesso_figure_take_resting_view(gesso_figure *figure, const gesso_view *view, bool *is_stale,
                                    gesso_error *error) {
    *is_stale = false;
    if (gains_at(figure, 0) && !gesso_figure_survey(figure, view, is_stale, error)) {
        return false;
    }
    if (*is_stale) {
        set_view(figure, view, gains_at(figure, figure->seen_pixel), true);
    } else {
        free(figure->is_seen);
        figure->is_seen = NULL;
    }
    return true;
}

bool gesso_figure_refine(gesso_figure *figure, const gesso_molecule *molecule,
                         const gesso_view *view, bool stays, gesso_error *error) {
    bool is_stale;
    return gesso_view_check(view, error) &&
           gesso_figure_take_view(figure, view, stays, &is_stale, error) &&
           (!is_stale || gesso_draw_layers(figure, molecule, NULL, error));
}
