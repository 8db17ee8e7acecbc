/* From a piece of a figure to the meshes of its surface. */
#include "figure/figure.h"
#include "molecule/color_maps.h"
#include "molecule/selection_tree.h"
#include "scene/interior.h"
#include "volume/borders.h"
#include "volume/creases.h"

#include <cglm/cglm.h>
#include <gesso/surface.h>
#include <stdlib.h>

/* In mean radii: how far a patch lies above the surface that it covers. */
static const float LIFT = 0.01F;
/* In mean radii. A finer grid is for pictures in which one of its cells is many pixels wide. */
static const float CLOSE_SPACING = 0.25F;

/* In mean radii, from the surface of a ligand's atoms. A wall's far side is more than 2 away. */
static const float POCKET_REACH = 1.5F;

enum {
    /* Over all the meshes of copies that differ only in their potential. */
    MOST_REPEATED_TRIANGLES = 3000000
};

/* Marks of the stored atoms. */
enum {
    IS_SHOWN = 1,
    SHAPES_SURFACE = 2,
    IS_LIGAND = 4
};

/* One closed surface, or a patch of it. */
typedef struct shell {
    gesso_drawing *drawing;
    const gesso_piece *piece;
    uint8_t *marks;
    gesso_atom_list sources; /* all that shape the piece's surface */
    gesso_selected *whole;   /* those in all copies, whose charges count; may be NULL */
    gesso_interior *ligand;  /* the atoms of a pocket, as spheres; or NULL */
    bool is_patch, covers_earlier, shows_inside;
    float spacing;
} shell;

/* Atoms have a border between them if their colours differ, or the groups that outlines part. A
 * potential is not that of an atom, so caps have no value. */
static uint32_t key_of(const shell *work, uint32_t atom) {
    const gesso_drawing *drawing = work->drawing;
    uint32_t color = work->piece->copies.colors || gesso_is_potential(&work->piece->layer->coloring)
                         ? GESSO_NO_VALUE_COLOR
                         : drawing->colors[atom];
    return work->marks[atom] & IS_SHOWN ? color | (drawing->groups[atom] & 0x7FU) << 24
                                        : GESSO_HIDDEN_KEY;
}

static gesso_interior *make_interior(const shell *work, gesso_atom_list list) {
    gesso_interior *made = gesso_interior_create(list.count, work->spacing, work->drawing->error);
    for (size_t i = 0; made && i < list.count; i++) {
        glm_vec3_copy((float *)list.molecule->positions[list.atoms[i]], made->centers[i]);
        made->radii[i] = gesso_molecule_radius(list.molecule, list.atoms[i]);
        made->keys[i] = key_of(work, list.atoms[i]);
        made->hit_indices[i] = list.atoms[i];
    }
    return made;
}

/* Keeps what lies within reach of the ligand. */
static bool trim(const shell *work, gesso_sphere_tree *spheres, gesso_mesh_data *mesh,
                 uint32_t **nearest) {
    gesso_error *error = work->drawing->error;
    gesso_find_nearest_spheres(&work->ligand->spheres, mesh, *nearest);
    bool ok = gesso_split_at_borders(&work->ligand->spheres, mesh, nearest, error) &&
              gesso_sphere_tree_build(spheres, error);
    if (ok) {
        gesso_find_nearest_spheres(spheres, mesh, *nearest);
    }
    return ok;
}

static bool make_mesh(const shell *work, gesso_sphere_tree *spheres, gesso_mesh_data *mesh,
                      uint32_t **nearest) {
    const gesso_layer_surface *surface = &work->piece->layer->surface;
    gesso_error *error = work->drawing->error;
    bool is_gaussian = work->piece->style == GESSO_STYLE_GAUSSIAN;
    gesso_surface_desc desc = {
        spheres->count, spheres->centers,
        spheres->radii, is_gaussian ? GESSO_SURFACE_GAUSSIAN : GESSO_SURFACE_EXCLUDED,
        surface->probe, surface->resolution,
        work->spacing,  (gesso_cavities)surface->cavities};
    bool is_close = !work->drawing->figure->is_for_export &&
                    work->spacing < CLOSE_SPACING * surface->mean_radius;
    float tightest = fminf(surface->probe > 0 ? surface->probe : INFINITY, surface->mean_radius);
    return gesso_surface_make(&desc, mesh, nearest, error) &&
           (!is_close || is_gaussian || gesso_round_creases(mesh, tightest, error)) &&
           (!is_close || gesso_sphere_tree_build(spheres, error)) &&
           (!work->ligand || mesh->triangle_count == 0 || trim(work, spheres, mesh, nearest)) &&
           (mesh->triangle_count == 0 || gesso_split_at_borders(spheres, mesh, nearest, error));
}

/* A mesh, the atom of each of its vertices, and all the atoms that it was made from. */
typedef struct made_shell {
    gesso_mesh_data mesh;
    uint32_t *nearest;
    gesso_atom_list atoms;
} made_shell;

/* The first of the copies has the say in the potential. */
static bool add_colors(const shell *work, made_shell *made, gesso_copies copies) {
    const gesso_drawing *drawing = work->drawing;
    const gesso_coloring *coloring = &work->piece->layer->coloring;
    if (!gesso_is_potential(coloring)) {
        for (size_t i = 0; i < made->mesh.vertex_count; i++) {
            gesso_store_color(drawing->colors[made->nearest[i]], made->mesh.colors[i]);
        }
        return true;
    }
    gesso_charges charges = {0};
    bool ok =
        (coloring->scheme != GESSO_COLOR_COULOMB ||
         gesso_gather_charges(drawing, work->whole, copies.transforms, &made->mesh, &charges)) &&
        gesso_color_by_potential(drawing, coloring, &charges, &made->mesh);
    free(charges.items);
    return ok;
}

static bool add_object(const shell *work, made_shell *made, gesso_copies copies) {
    gesso_drawing *drawing = work->drawing;
    gesso_piece piece = *work->piece;
    piece.copies = copies;
    if (!add_colors(work, made, copies) ||
        !gesso_draw_mesh(drawing, &piece, &made->mesh, made->nearest, !work->shows_inside)) {
        return false;
    }
    gesso_object *object = drawing->figure->objects[drawing->used_objects - 1];
    object->is_decal = work->covers_earlier;
    /* A cap may name an atom that no vertex has. */
    object->mesh->arrays.index_limit = drawing->molecule->atom_count;
    return (object->mesh->interior = make_interior(work, made->atoms)) != NULL;
}

/* Copies that lie differently among the others have different potentials. */
static bool add_charged_objects(const shell *work, made_shell *made) {
    gesso_copies all = work->piece->copies;
    gesso_error *error = work->drawing->error;
    size_t *leaders =
        gesso_find_like_copies(all, made->mesh.positions[0],
                               1 + MOST_REPEATED_TRIANGLES / made->mesh.triangle_count, error);
    float(*transforms)[16] = leaders ? gesso_allocate(all.count, sizeof *transforms, error) : NULL;
    bool ok = transforms != NULL;
    for (size_t leader = 0; ok && leader < all.count; leader++) {
        gesso_copies alike = {(float *)transforms, .count = 0};
        for (size_t i = 0; leaders[leader] == leader && i < all.count; i++) {
            size_t copy = (leader + i) % all.count;
            if (leaders[copy] == leader) {
                memcpy(transforms[alike.count++], all.transforms + 16 * copy, sizeof *transforms);
            }
        }
        ok = alike.count == 0 || add_object(work, made, alike);
    }
    free(leaders);
    free(transforms);
    return ok;
}

static bool draw_shell(const shell *work, const uint32_t *atoms, size_t count) {
    bool shows_any = false;
    for (size_t i = 0; i < count; i++) {
        shows_any |= work->marks[atoms[i]] & IS_SHOWN;
    }
    made_shell made = {.atoms = {work->drawing->molecule, atoms, count}};
    gesso_mesh_data *mesh = &made.mesh;
    gesso_interior *interior = shows_any ? make_interior(work, made.atoms) : NULL;
    bool ok = !shows_any || (interior && make_mesh(work, &interior->spheres, mesh, &made.nearest));
    gesso_interior_destroy(interior);
    const gesso_figure_layer *layer = work->piece->layer;
    float lift = LIFT * layer->surface.mean_radius * (float)layer->surface.layers_beneath;
    for (size_t i = 0; ok && i < mesh->vertex_count; i++) {
        made.nearest[i] = atoms[made.nearest[i]];
        if (work->covers_earlier) {
            glm_vec3_muladds(mesh->normals[i], lift, mesh->positions[i]);
        }
    }
    if (ok && mesh->triangle_count > 0) {
        mesh->colors =
            gesso_allocate(mesh->vertex_count, sizeof *mesh->colors, work->drawing->error);
        ok = mesh->colors && (layer->coloring.scheme == GESSO_COLOR_COULOMB
                                  ? add_charged_objects(work, &made)
                                  : add_object(work, &made, work->piece->copies));
    }
    gesso_mesh_data_release(mesh);
    free(made.nearest);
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
    if (work->piece->layer->surface.per_chain != GESSO_SWITCH_ON) {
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
    const gesso_interior *ligand = work->ligand;
    gesso_atom_list shown = work->piece->list;
    if (ligand) {
        shown = (gesso_atom_list){shown.molecule, ligand->hit_indices, ligand->spheres.count};
    }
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

/* A close-up has a fine surface for what is seen, and a coarse one for the rest. Both are
 * closed, and they overlap where they do not show. */
static bool draw_in_two(shell *work, const gesso_fineness *fineness, uint32_t *atoms) {
    const float *outside = fineness->outside;
    const gesso_atom_list list = work->piece->list;
    float reach = gesso_surface_reach(work->piece->layer);
    bool ok = true;
    for (int is_far = 0; ok && is_far < 2; is_far++) {
        size_t count = 0;
        for (size_t i = 0; i < list.count; i++) {
            atoms[count] = list.atoms[i];
            count += is_far ? outside[i] > reach : outside[i] < GESSO_FINE_MARGIN * reach;
        }
        ok = draw_chains(work, atoms, count);
        work->spacing = fineness->rough_spacing;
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

bool gesso_has_same_surface(const gesso_figure_layer *earlier, const gesso_figure_layer *later) {
    const gesso_layer_surface *a = &earlier->surface, *b = &later->surface;
    return earlier->style == later->style && a->probe == b->probe &&
           a->stated_resolution == b->stated_resolution &&
           (a->per_chain == GESSO_SWITCH_ON) == (b->per_chain == GESSO_SWITCH_ON) &&
           a->cavities == b->cavities && !a->whole && !a->pocket && !b->pocket;
}

/* A piece is a patch of the surface that its layer names, or else of an earlier layer's that has
 * all its atoms. It then takes that layer's grid, and so lies exactly on it. */
static bool find_whole(shell *work, const gesso_piece *piece, gesso_figure_layer *layer) {
    gesso_drawing *drawing = work->drawing;
    const gesso_figure *figure = drawing->figure;
    if (layer->surface.whole) {
        uint8_t hidden = GESSO_HIDDEN_BY_DEFAULT & (uint8_t)~layer->surface.whole->named_flags;
        work->whole = gesso_select_atoms(drawing, layer->surface.whole, hidden);
        work->is_patch = work->whole && mark_group(work, work->whole, false);
        return work->whole && (work->is_patch || !drawing->is_first ||
                               gesso_fail(drawing->error, "patch-of has none of the atoms of '%s'",
                                          gesso_layer_text(layer)));
    }
    size_t index = (size_t)(piece->layer - figure->layers);
    for (size_t i = 0; i < index; i++) {
        const gesso_figure_layer *earlier = &figure->layers[i];
        if (earlier->only_recolors || !gesso_has_same_surface(earlier, layer)) {
            continue;
        }
        if (!(work->whole = gesso_select_remainder(drawing, i))) {
            return false;
        }
        if (mark_group(work, work->whole, true)) {
            work->is_patch = work->covers_earlier = true;
            layer->surface = earlier->surface;
            layer->surface.layers_beneath = index - i;
            return true;
        }
        gesso_selected_destroy(work->whole);
        work->whole = NULL;
    }
    return layer->coloring.scheme != GESSO_COLOR_COULOMB ||
           (work->whole = gesso_select_remainder(drawing, index));
}

/* The ligand's atoms, in whichever copy, then have no part in the surface. */
static bool find_ligand(shell *work, const gesso_figure_layer *layer, uint32_t *atoms) {
    gesso_drawing *drawing = work->drawing;
    const gesso_selection *pocket = layer->surface.pocket;
    gesso_selected *selected = gesso_select_atoms(
        drawing, pocket, GESSO_HIDDEN_BY_DEFAULT & (uint8_t)~pocket->named_flags);
    gesso_atom_list ligand = {drawing->molecule, atoms, 0};
    for (size_t i = 0; selected && i < selected->group_count; i++) {
        for (size_t k = 0; k < selected->groups[i].atom_count; k++) {
            work->marks[selected->groups[i].atoms[k]] = IS_LIGAND;
        }
    }
    for (uint32_t i = 0; i < drawing->molecule->atom_count; i++) {
        atoms[ligand.count] = i;
        ligand.count += work->marks[i] == IS_LIGAND;
    }
    bool ok = selected &&
              (ligand.count > 0 || !drawing->is_first || drawing->figure->may_be_empty ||
               gesso_fail(drawing->error, "no atom matches the pocket of '%s'",
                          gesso_layer_text(layer))) &&
              (work->ligand = make_interior(work, ligand));
    gesso_selected_destroy(selected);
    if (ok) {
        memset(work->ligand->keys, 0, ligand.count * sizeof *work->ligand->keys);
        work->ligand->spheres.reach = POCKET_REACH * layer->surface.mean_radius;
        work->is_patch = true;
    }
    return ok && gesso_sphere_tree_build(&work->ligand->spheres, drawing->error);
}

static bool draw_marked(shell *work, uint32_t *sources, uint32_t *atoms) {
    const gesso_molecule *molecule = work->drawing->molecule;
    work->sources = (gesso_atom_list){molecule, sources, 0};
    for (uint32_t i = 0; i < molecule->atom_count; i++) {
        sources[work->sources.count] = i;
        work->sources.count += (work->marks[i] & (IS_SHOWN | SHAPES_SURFACE)) != 0;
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
                  ? draw_in_two(work, &fineness, atoms)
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
    shell work = {drawing, &piece, .marks = gesso_allocate(count, 1, drawing->error)};
    uint32_t *lists =
        work.marks ? gesso_allocate(count + 1, 2 * sizeof *lists, drawing->error) : NULL;
    for (size_t i = 0; lists && i < piece.list.count; i++) {
        work.marks[piece.list.atoms[i]] = IS_SHOWN;
    }
    bool ok = lists && find_whole(&work, &piece, &layer);
    piece.layer = &layer;
    size_t objects_before = drawing->used_objects;
    ok = ok && (!layer.surface.pocket || find_ligand(&work, &layer, lists)) &&
         draw_marked(&work, lists, lists + count + 1) && check_visible(&work, objects_before);
    gesso_selected_destroy(work.whole);
    gesso_interior_destroy(work.ligand);
    free(work.marks);
    free(lists);
    return ok;
}
