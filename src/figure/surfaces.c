/* From a piece of a figure to the meshes of its surface. */
#include "figure/figure.h"
#include "molecule/selection_tree.h"
#include "volume/borders.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* In mean radii: how far a patch lies above the surface that it covers. */
static const float LIFT = 0.01F;

/* Marks of the stored atoms. */
enum {
    IS_SHOWN = 1,
    SHAPES_SURFACE = 2
};

/* One closed surface, or a patch of it. */
typedef struct shell {
    gesso_drawing *drawing;
    const gesso_piece *piece;
    uint8_t *marks;
    gesso_atom_list sources; /* all that shape the piece's surface, whose charges count */
    bool is_patch, covers_earlier, is_per_chain, shows_inside;
    float spacing;
} shell;

static bool add_colors(const shell *work, gesso_mesh_data *mesh, const uint32_t *atoms) {
    const gesso_drawing *drawing = work->drawing;
    const gesso_coloring *coloring = &work->piece->layer->coloring;
    if (!(mesh->colors =
              gesso_allocate(mesh->vertex_count, sizeof *mesh->colors, drawing->error))) {
        return false;
    }
    if (gesso_is_potential(coloring)) {
        return gesso_color_by_potential(drawing, coloring, work->sources, mesh);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        gesso_store_color(drawing->colors[atoms[i]], mesh->colors[i]);
    }
    return true;
}

/* Atoms have a border between them if their colours differ, or the groups that outlines part. */
static uint32_t key_of(const shell *work, uint32_t atom) {
    const gesso_drawing *drawing = work->drawing;
    const gesso_coloring *coloring = &work->piece->layer->coloring;
    uint32_t color =
        work->piece->copies.colors || gesso_is_potential(coloring) ? 0 : drawing->colors[atom];
    return work->marks[atom] & IS_SHOWN ? color | (drawing->groups[atom] & 0x7FU) << 24
                                        : GESSO_HIDDEN_KEY;
}

static bool make_mesh(const shell *work, const uint32_t *atoms, size_t count, gesso_mesh_data *mesh,
                      uint32_t **nearest) {
    const gesso_molecule *molecule = work->drawing->molecule;
    const gesso_layer_surface *surface = &work->piece->layer->surface;
    gesso_error *error = work->drawing->error;
    float(*centers)[3] = gesso_allocate(count, sizeof *centers, error);
    float *radii = centers ? gesso_allocate(count, sizeof *radii, error) : NULL;
    uint32_t *keys = radii ? gesso_allocate(count, sizeof *keys, error) : NULL;
    for (size_t i = 0; keys && i < count; i++) {
        glm_vec3_copy((float *)molecule->positions[atoms[i]], centers[i]);
        radii[i] = gesso_molecule_radius(molecule, atoms[i]);
        keys[i] = key_of(work, atoms[i]);
    }
    gesso_surface_desc desc = {count,
                               (const float(*)[3])centers,
                               radii,
                               work->piece->style == GESSO_STYLE_GAUSSIAN ? GESSO_SURFACE_GAUSSIAN
                                                                          : GESSO_SURFACE_EXCLUDED,
                               surface->probe,
                               surface->resolution,
                               work->spacing,
                               (gesso_cavities)surface->cavities};
    bool ok =
        keys && gesso_surface_make(&desc, mesh, nearest, error) &&
        (mesh->triangle_count == 0 || gesso_split_at_borders(&desc, keys, mesh, nearest, error));
    free(centers);
    free(radii);
    free(keys);
    return ok;
}

static bool draw_shell(const shell *work, const uint32_t *atoms, size_t count) {
    bool shows_any = false;
    for (size_t i = 0; i < count; i++) {
        shows_any |= work->marks[atoms[i]] & IS_SHOWN;
    }
    gesso_mesh_data mesh = {0};
    uint32_t *nearest = NULL;
    bool ok = !shows_any || make_mesh(work, atoms, count, &mesh, &nearest);
    const gesso_figure_layer *layer = work->piece->layer;
    float lift = LIFT * layer->surface.mean_radius * (float)layer->surface.layers_beneath;
    for (size_t i = 0; ok && i < mesh.vertex_count; i++) {
        nearest[i] = atoms[nearest[i]];
        if (work->covers_earlier) {
            glm_vec3_muladds(mesh.normals[i], lift, mesh.positions[i]);
        }
    }
    ok = ok && (mesh.triangle_count == 0 ||
                (add_colors(work, &mesh, nearest) &&
                 gesso_draw_mesh(work->drawing, work->piece, &mesh, nearest, !work->shows_inside)));
    gesso_mesh_data_release(&mesh);
    free(nearest);
    return ok;
}

static int compare_by_chain(const void *a, const void *b, void *molecule) {
    uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
    uint32_t first = gesso_residue_of(molecule, one)->chain;
    uint32_t second = gesso_residue_of(molecule, other)->chain;
    return first != second ? (first > second) - (first < second) : (one > other) - (one < other);
}

/* It reorders the atoms. */
static bool draw_chains(const shell *work, uint32_t *atoms, size_t count) {
    const gesso_molecule *molecule = work->drawing->molecule;
    if (!work->is_per_chain) {
        return draw_shell(work, atoms, count);
    }
    qsort_r(atoms, count, sizeof *atoms, compare_by_chain, (void *)molecule);
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && gesso_residue_of(molecule, atoms[end])->chain ==
                                  gesso_residue_of(molecule, atoms[first])->chain) {
            end++;
        }
        ok = draw_shell(work, atoms + first, end - first);
    }
    return ok;
}

/* Lists the sources that can shape the surface of the shown atoms. */
static size_t list_near_patch(const shell *work, uint32_t *atoms) {
    const gesso_figure_layer *layer = work->piece->layer;
    const gesso_atom_list shown = work->piece->list;
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (size_t i = 0; i < shown.count; i++) {
        glm_vec3_minv(box[0], (float *)shown.molecule->positions[shown.atoms[i]], box[0]);
        glm_vec3_maxv(box[1], (float *)shown.molecule->positions[shown.atoms[i]], box[1]);
    }
    float reach =
        layer->surface.cavities == GESSO_CAVITIES_KEPT ? 2 * gesso_surface_reach(layer) : INFINITY;
    glm_vec3_subs(box[0], reach, box[0]);
    glm_vec3_adds(box[1], reach, box[1]);
    size_t count = 0;
    for (size_t i = 0; i < work->sources.count; i++) {
        atoms[count] = work->sources.atoms[i];
        count += glm_aabb_point(box, (float *)shown.molecule->positions[atoms[count]]);
    }
    return count;
}

/* A close-up has a fine surface for what is in view, and a coarse one for the rest. Both are
 * closed, and they overlap outside the picture. */
static bool draw_in_two(shell *work, const float *outside, uint32_t *atoms) {
    const gesso_atom_list list = work->piece->list;
    float reach = gesso_surface_reach(work->piece->layer);
    bool ok = true;
    for (int is_far = 0; ok && is_far < 2; is_far++) {
        size_t count = 0;
        for (size_t i = 0; i < list.count; i++) {
            atoms[count] = list.atoms[i];
            count += is_far ? outside[i] > reach : outside[i] < 2 * reach;
        }
        ok = draw_chains(work, atoms, count);
        work->spacing = work->piece->layer->surface.usual_spacing;
    }
    return ok;
}

/* Whether one of the selected groups has some, or with `needs_all` all, of the piece's atoms. The
 * atoms of the first such group are then marked as shaping the surface. */
static bool mark_group(shell *work, const gesso_selected *selected, bool needs_all) {
    for (size_t i = 0; i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        size_t shared = 0;
        for (size_t k = 0; k < group->atom_count; k++) {
            shared += work->marks[group->atoms[k]] & IS_SHOWN;
        }
        if (shared >= (needs_all ? work->piece->list.count : 1)) {
            for (size_t k = 0; k < group->atom_count; k++) {
                work->marks[group->atoms[k]] |= SHAPES_SURFACE;
            }
            return true;
        }
    }
    return false;
}

static bool has_same_shape(const gesso_figure_layer *a, const gesso_figure_layer *b) {
    return a->style == b->style && a->surface.probe == b->surface.probe &&
           a->surface.stated_resolution == b->surface.stated_resolution &&
           a->surface.per_chain == b->surface.per_chain &&
           a->surface.cavities == b->surface.cavities && !a->surface.whole;
}

/* A piece is a patch of the surface that its layer names, or else of an earlier layer's that has
 * all its atoms. It then takes that layer's grid, and so lies exactly on it. */
static bool find_whole(shell *work, const gesso_piece *piece, gesso_figure_layer *layer) {
    gesso_drawing *drawing = work->drawing;
    const gesso_figure *figure = drawing->figure;
    if (layer->surface.whole) {
        uint8_t hidden = GESSO_HIDDEN_BY_DEFAULT & (uint8_t)~layer->surface.whole->named_flags;
        gesso_selected *selected = gesso_select_atoms(drawing, layer->surface.whole, hidden);
        work->is_patch = selected && mark_group(work, selected, false);
        gesso_selected_destroy(selected);
        return selected && (work->is_patch || !drawing->is_first ||
                            gesso_fail(drawing->error, "patch-of has none of the atoms of '%s'",
                                       gesso_layer_text(layer)));
    }
    for (size_t i = 0; &figure->layers[i] != piece->layer && !work->is_patch; i++) {
        const gesso_figure_layer *earlier = &figure->layers[i];
        if (!has_same_shape(earlier, layer)) {
            continue;
        }
        gesso_selected *selected = gesso_select_remainder(drawing, i);
        if (!selected) {
            return false;
        }
        if (mark_group(work, selected, true)) {
            work->is_patch = work->covers_earlier = true;
            work->is_per_chain = gesso_is_per_chain(figure, earlier);
            layer->surface = earlier->surface;
            layer->surface.layers_beneath = (size_t)(piece->layer - earlier);
        }
        gesso_selected_destroy(selected);
    }
    return true;
}

static bool draw_marked(shell *work, uint32_t *sources, uint32_t *atoms) {
    const gesso_molecule *molecule = work->drawing->molecule;
    work->sources = (gesso_atom_list){molecule, sources, 0};
    for (uint32_t i = 0; i < molecule->atom_count; i++) {
        sources[work->sources.count] = i;
        work->sources.count += work->marks[i] != 0;
    }
    gesso_piece whole = *work->piece;
    whole.list = work->covers_earlier ? work->sources : whole.list;
    gesso_fineness fineness;
    if (!gesso_choose_fineness(work->drawing, &whole, &fineness)) {
        return false;
    }
    work->spacing = fineness.spacing;
    work->shows_inside = work->is_patch || fineness.may_hold_eye;
    bool ok = fineness.outside && !work->is_patch
                  ? draw_in_two(work, fineness.outside, atoms)
                  : draw_chains(work, atoms, list_near_patch(work, atoms));
    free(fineness.outside);
    return ok;
}

static bool check_visible(const shell *work, size_t objects_before) {
    const gesso_drawing *drawing = work->drawing;
    const gesso_layer_surface *surface = &work->piece->layer->surface;
    bool is_all = !work->is_patch && work->piece->list.count == surface->atom_count;
    return drawing->used_objects > objects_before || !drawing->is_first || !is_all ||
           work->piece->style != GESSO_STYLE_GAUSSIAN || surface->cavities == GESSO_CAVITIES_ONLY ||
           gesso_fail(drawing->error,
                      "nothing is left of '%s' at a resolution of %.3g; use a finer one",
                      gesso_layer_text(work->piece->layer), surface->resolution);
}

bool gesso_draw_surface(gesso_drawing *drawing, const gesso_piece *given) {
    size_t count = drawing->molecule->atom_count;
    gesso_piece piece = *given;
    gesso_figure_layer layer = *given->layer;
    shell work = {drawing, &piece, .is_per_chain = gesso_is_per_chain(drawing->figure, &layer),
                  .marks = gesso_allocate(count, 1, drawing->error)};
    uint32_t *lists =
        work.marks ? gesso_allocate(count + 1, 2 * sizeof *lists, drawing->error) : NULL;
    for (size_t i = 0; lists && i < piece.list.count; i++) {
        work.marks[piece.list.atoms[i]] = IS_SHOWN;
    }
    bool ok = lists && find_whole(&work, &piece, &layer);
    piece.layer = &layer;
    size_t objects_before = drawing->used_objects;
    ok = ok && draw_marked(&work, lists, lists + count + 1) && check_visible(&work, objects_before);
    free(work.marks);
    free(lists);
    return ok;
}
