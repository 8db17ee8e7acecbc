/* How fine a surface's grid is. An outline strays from a sphere of radius r by about h² / 4r on a
 * grid of spacing h, so h goes with the root of a pixel's size. */
#include "figure/figure.h"
#include "molecule/elements.h"
#include "volume/surface.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    USUAL_PICTURE_SIDE = 1080,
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
    double drawn = (double)selected->atom_count;
    float usual =
        figure->is_for_export
            ? affordable(layer,
                         fminf(FOR_EXPORT * radius_of_curves(layer), spacing_for(layer, pixel)),
                         drawn * MOST_TRIANGLES / MOST_EXPORTED_TRIANGLES, 0)
            : affordable(layer, spacing_for(layer, pixel), (double)surface->atom_count, drawn);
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
               ? spacing
               : surface->usual_spacing;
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
    float wanted = wanted_spacing(layer, pixel), margin = 2 * gesso_surface_reach(layer);
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        near += outside[i] < margin;
    }
    /* Cavities are told by the whole surface. */
    bool parts = figure->view_stays && wanted < surface->usual_spacing && 2 * near < count &&
                 surface->cavities == GESSO_CAVITIES_KEPT;
    double atoms = (double)surface->atom_count * (parts ? (double)near / (double)count : 1);
    /* Copies outside a close-up are culled. */
    double drawn = figure->view_stays ? atoms : (double)layer->atom_count;
    chosen->spacing = fminf(affordable(layer, wanted, atoms, drawn), surface->usual_spacing);
    chosen->outside = parts ? outside : NULL;
    free(parts ? NULL : outside);
    return true;
}

float gesso_surface_reach(const gesso_figure_layer *layer) {
    const gesso_layer_surface *surface = &layer->surface;
    return 2 * surface->mean_radius +
           (layer->style == GESSO_STYLE_GAUSSIAN ? surface->resolution : 2 * surface->probe);
}

/* A cap has one colour, so a surface that is coloured by chain is parted where it is cut. */
static bool follows_cut(const gesso_figure_layer *layer) {
    gesso_color_scheme scheme = layer->coloring.scheme;
    return gesso_is_surface(layer->style) && layer->surface.per_chain == GESSO_SWITCH_AUTO &&
           layer->surface.cavities != GESSO_CAVITIES_ONLY &&
           (scheme == GESSO_COLOR_CHAIN || scheme == GESSO_COLOR_POLYMER);
}

bool gesso_is_per_chain(const gesso_figure *figure, const gesso_figure_layer *layer) {
    return layer->surface.per_chain == GESSO_SWITCH_ON ||
           (figure->is_cut && !figure->is_for_export && follows_cut(layer));
}

/* Goes by the pixels at half the target's distance, the smallest that count, and then by those at
 * the front of the figure. */
static bool may_gain(const gesso_figure *figure) {
    if (figure->view.width == 0) {
        return false;
    }
    gesso_lens lens = gesso_lens_of(&figure->view);
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = lens.eye[axis] - figure->axes.center[axis];
    }
    double front = gesso_dot(offset, lens.axes[2]) - 2 * figure->axes.deviations[1];
    double depth = fmax(fmin(front, lens.target_distance), lens.target_distance / 2);
    float pixel = lens.step * (lens.perspective ? (float)depth : 1);
    bool gains = false;
    for (size_t i = 0; i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        gains |= gesso_is_surface(layer->style) &&
                 wanted_spacing(layer, pixel) < layer->surface.usual_spacing;
    }
    return gains;
}

bool gesso_figure_take_view(gesso_figure *figure, const gesso_view *view, bool stays) {
    bool is_stale = figure->view.width > 0, is_cut = figure->scene->cut.count > 0;
    for (size_t i = 0; i < figure->layer_count; i++) {
        is_stale |= is_cut != figure->is_cut && follows_cut(&figure->layers[i]);
    }
    figure->is_cut = is_cut;
    figure->view = (gesso_view){view->camera, view->width, .height = view->height};
    figure->view_stays = stays;
    if (figure->is_for_export || !may_gain(figure)) {
        figure->view.width = 0;
    }
    return is_stale || figure->view.width > 0;
}

bool gesso_figure_refine(gesso_figure *figure, const gesso_molecule *molecule,
                         const gesso_view *view, bool stays, gesso_error *error) {
    return gesso_view_check(view, error) && (!gesso_figure_take_view(figure, view, stays) ||
                                             gesso_draw_layers(figure, molecule, NULL, error));
}
