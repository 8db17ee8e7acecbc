/* From a map to objects of a scene. */
#include "figure/figure.h"
#include "figure/map/drawing.h"

#include "base/numbers.h"
#include "molecule/color_maps.h"
#include "os/resources.h"
#include "volume/components.h"
#include "volume/contour.h"

#include <gesso/color.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    FITTED_VERTICES = 4096,
    /* The mesher has then freed tens of megabytes, in blocks too small for what comes next. */
    MANY_TRIANGLES = 1000000
};

/* In ångströms. A difference map also shows what the model lacks, which lies farther out. */
static const float CARVE = 2, DIFFERENCE_CARVE = 3;
/* Of a coarse map, whose density lies farther from the atoms; in its steps. */
static const float LEAST_CARVE_STEPS = 2.5F;
/* A map cannot resolve anything narrower. */
static const float SPECK_STEPS = 2;

typedef struct contouring {
    const gesso_map_drawing *drawing;
    const gesso_map_contour *contour;
} contouring;

static bool may_be_inside(const void *user, const size_t first[3], const size_t last[3]) {
    const contouring *work = user;
    gesso_map_range range = gesso_map_range_in(work->drawing->region, first, last);
    return work->contour->encloses_lower ? range.low < work->contour->level
                                         : range.high > work->contour->level;
}

static void read_carved_row(const void *user, const size_t first[3], size_t count, float *row) {
    const contouring *work = user;
    gesso_read_carved_row(work->drawing, work->contour, first, count, row);
}

/* A level that the user chose shows all that there is at it. */
static bool is_dusted(const gesso_map_drawing *drawing) {
    const gesso_map *map = drawing->map;
    return map->kind == GESSO_MAP_DENSITY && !map->molecule && drawing->desc.level_count == 0;
}

static bool make_mesh(const gesso_map_drawing *drawing, const gesso_map_contour *contour,
                      gesso_mesh_data *mesh) {
    const gesso_map *region = drawing->region;
    gesso_contour_desc desc = {.level = contour->level,
                               .encloses_lower = contour->encloses_lower,
                               .values = region->values,
                               .read_row = drawing->atom_distances ? read_carved_row : NULL,
                               .may_be_inside = may_be_inside,
                               .user = &(contouring){drawing, contour}};
    memcpy(desc.size, region->size, sizeof desc.size);
    memcpy(desc.lattice.origin, region->origin, sizeof region->origin);
    memcpy(desc.lattice.steps, region->steps, sizeof region->steps);
    bool ok = gesso_contour(&desc, mesh, drawing->error);
    if (mesh->triangle_count > MANY_TRIANGLES) {
        gesso_trim_heaps();
    }
    float specks = drawing->desc.specks;
    if (specks == 0 && is_dusted(drawing)) {
        specks = SPECK_STEPS * (float)gesso_map_longest_step(drawing->map);
    }
    return ok && (specks < 0 || !drawing->atom_distances || gesso_drop_offcuts(drawing, mesh)) &&
           (specks <= 0 || gesso_drop_specks(mesh, M_PI / 6 * pow(specks, 3), drawing->error));
}

static gesso_axes fit_axes(const gesso_mesh_data *mesh) {
    uint32_t chosen[FITTED_VERTICES];
    for (size_t i = 0; i < FITTED_VERTICES; i++) {
        chosen[i] = (uint32_t)((uint64_t)i * mesh->vertex_count / FITTED_VERTICES);
    }
    return gesso_fit_axes(
        &(gesso_point_set){(const float(*)[3])mesh->positions, chosen, .count = FITTED_VERTICES},
        1);
}

/* Takes over the mesh's arrays. `colors` may be NULL. */
static bool add_solid(gesso_map_drawing *drawing, const gesso_map_contour *contour,
                      gesso_mesh_data *mesh, const uint32_t *colors) {
    if (colors && !(mesh->colors =
                        gesso_allocate(mesh->vertex_count, sizeof *mesh->colors, drawing->error))) {
        return false;
    }
    for (size_t i = 0; colors && i < mesh->vertex_count; i++) {
        gesso_store_color(colors[i], mesh->colors[i]);
    }
    gesso_mesh_object_desc desc = {gesso_mesh_adopt(drawing->scene, mesh, drawing->error),
                                   .material = {.color[3] = 1, .one_sided = true},
                                   .copies = gesso_map_placement(drawing)};
    gesso_color_unpack(colors ? 0xffffff : contour->color, desc.material.color);
    gesso_object *object =
        desc.mesh ? gesso_scene_add_mesh(drawing->scene, &desc, drawing->error) : NULL;
    /* As with a molecule's surface, the far side would only muddle the picture. */
    gesso_translucency translucency = contour->translucency;
    translucency.shell = object;
    drawing->drawn->is_empty = false;
    return object && gesso_object_set_translucency(object, &translucency, drawing->error) &&
           (!colors || (desc.mesh->interior = gesso_color_interior(drawing, desc.mesh)));
}

static void add_to_legend(const gesso_map_drawing *drawing, const gesso_map_contour *contour) {
    const gesso_map *map = drawing->map;
    gesso_legend *legend = &drawing->drawn->legend;
    bool is_in_rms = map->kind == GESSO_MAP_CRYSTAL || map->kind == GESSO_MAP_DIFFERENCE;
    char number[32], text[sizeof legend->entries->text];
    gesso_format_real(number, sizeof number,
                      is_in_rms ? (contour->level - map->mean) / map->rms : contour->level);
    snprintf(text, sizeof text, "%s%s", number,
             is_in_rms                          ? " rms"
             : map->kind == GESSO_MAP_POTENTIAL ? " kT/e"
                                                : "");
    snprintf(legend->title, sizeof legend->title, "Contour");
    gesso_legend_add(legend, text, contour->color);
}

static bool draw_contour(gesso_map_drawing *drawing, const gesso_map_contour *contour) {
    gesso_mesh_data mesh;
    uint32_t *colors = NULL;
    bool ok = make_mesh(drawing, contour, &mesh);
    /* Specks may be all that there is. */
    if (ok && mesh.triangle_count == 0 && drawing->desc.specks == 0 && is_dusted(drawing)) {
        gesso_mesh_data_release(&mesh);
        drawing->desc.specks = GESSO_MAP_NONE;
        ok = make_mesh(drawing, contour, &mesh);
    }
    if (ok && mesh.triangle_count > 0) {
        drawing->drawn->axes = drawing->drawn->is_empty ? fit_axes(&mesh) : drawing->drawn->axes;
        if (drawing->scheme == GESSO_MAP_BY_LEVEL) {
            add_to_legend(drawing, contour);
        } else if (!contour->has_own_color) {
            ok = (colors = gesso_color_contour(drawing, &mesh)) != NULL;
        }
        ok = ok && (drawing->desc.style == GESSO_MAP_STYLE_MESH
                        ? gesso_add_contour_lines(drawing, contour, &mesh, colors)
                        : add_solid(drawing, contour, &mesh, colors));
    }
    free(colors);
    gesso_mesh_data_release(&mesh);
    return ok;
}

/* A crystal has no edge, so its map must be carved. Another is, where the picture is of a part. */
static float choose_carve(const gesso_map_drawing *drawing) {
    const gesso_map *map = drawing->map;
    bool shows_part = drawing->desc.model_count > 0;
    for (size_t i = 0; i < drawing->desc.model_count; i++) {
        shows_part &= drawing->desc.models[i].figure->layers[0].selection != NULL;
    }
    bool suits = drawing->desc.carve_select ? true
                 : map->kind == GESSO_MAP_DENSITY
                     ? shows_part && !map->molecule
                     : map->kind == GESSO_MAP_CRYSTAL || map->kind == GESSO_MAP_DIFFERENCE;
    return !suits || drawing->desc.model_count == 0
               ? 0
               : fmaxf(map->kind == GESSO_MAP_DIFFERENCE ? DIFFERENCE_CARVE : CARVE,
                       LEAST_CARVE_STEPS * (float)gesso_map_longest_step(map));
}

static bool settle(gesso_map_drawing *drawing) {
    gesso_map_figure_desc *desc = &drawing->desc;
    /* Wires round a fold are a tangle, but are how a crystal's density is judged. */
    bool is_round_fold = drawing->map->kind == GESSO_MAP_DENSITY && !desc->carve_select;
    for (size_t i = 0; i < desc->model_count; i++) {
        const gesso_map_model *model = &desc->models[i];
        if (!model->figure || !model->molecule || model->figure->scene != drawing->scene) {
            return gesso_fail(drawing->error,
                              "a model is a figure of this scene, and its molecule");
        }
        is_round_fold &=
            model->figure->layers->style == GESSO_STYLE_CARTOON && !model->figure->site.text;
    }
    if (!isfinite(desc->carve + desc->specks + desc->step + desc->color_range[0] +
                  desc->color_range[1])) {
        return gesso_fail(drawing->error, "a length or a range is not finite");
    }
    if (desc->style == GESSO_MAP_STYLE_AUTO) {
        desc->style = gesso_is_beside_model(drawing) && !is_round_fold ? GESSO_MAP_STYLE_MESH
                                                                       : GESSO_MAP_STYLE_SOLID;
    }
    drawing->drawn->style = desc->style;
    desc->carve = desc->carve == 0 ? choose_carve(drawing) : fmaxf(desc->carve, 0);
    return gesso_choose_contours(drawing) &&
           (!desc->color_map || gesso_color_map_parse(gesso_text_from(desc->color_map),
                                                      &drawing->color_map, drawing->error)) &&
           (desc->model_count > 0 ||
            (desc->carve == 0 && !desc->carve_select && drawing->scheme != GESSO_MAP_BY_ATOMS) ||
            gesso_fail(drawing->error, "there are no atoms to %s",
                       desc->carve > 0 || desc->carve_select ? "carve it round" : "colour it by"));
}

bool gesso_scene_add_map(gesso_scene *scene, const gesso_map *map,
                         const gesso_map_figure_desc *desc, gesso_map_figure *drawn,
                         gesso_error *error) {
    gesso_map_figure figure = {.is_empty = true};
    gesso_map_drawing drawing = {scene, map, desc ? *desc : (gesso_map_figure_desc){0}, &figure,
                                 .error = error};
    gesso_scene_mark mark = gesso_scene_mark_now(scene);
    bool ok =
        settle(&drawing) && gesso_collect_drawn_atoms(&drawing) && gesso_choose_region(&drawing);
    for (size_t i = 0; ok && drawing.region && i < drawing.contour_count; i++) {
        ok = draw_contour(&drawing, &drawing.contours[i]);
    }
    if (!ok) {
        gesso_scene_rewind(scene, mark);
    } else if (drawn) {
        *drawn = figure;
        drawn->follows_atoms = drawing.desc.carve > 0 || drawing.scheme == GESSO_MAP_BY_ATOMS ||
                               (gesso_map_repeats(map) && drawing.desc.model_count > 0);
        memcpy(drawn->color_range, drawing.desc.color_range, sizeof drawn->color_range);
    }
    free(drawing.atom_positions.items);
    free(drawing.atom_colors.items);
    free(drawing.atom_distances);
    gesso_map_destroy(drawing.resampled);
    return ok;
}

void gesso_map_figure_orient(const gesso_map_figure *drawn, gesso_framing *framing) {
    if (!drawn->is_empty) {
        gesso_figure_orient(&(gesso_figure){.axes = drawn->axes}, framing);
    }
}
