/* From a piece of a figure to spheres, sticks and ribbons. */
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/elements.h"
#include "molecule/measure.h"

#include <cglm/cglm.h>
#include <gesso/cartoon.h>
#include <stdlib.h>

/* Shares of the van der Waals radius. */
static const float BALL = 0.25F;
static const float LONE_ION = 0.5F;
/* In ångströms, among dashed contacts: a metal leaves room for its dashes, and a water shows. */
static const float BOUND_METAL = 0.66F, BOUND_WATER = 0.5F;

static bool make_room(gesso_drawing *drawing) {
    gesso_figure *figure = drawing->figure;
    gesso_drop_objects(figure, drawing->used_objects);
    return gesso_reserve(&figure->objects, &figure->object_capacity, figure->object_count + 1,
                         sizeof(gesso_object *), drawing->error);
}

static bool adopt(gesso_drawing *drawing, gesso_object *object) {
    if (object) {
        object->owner = &drawing->figure->owner;
        drawing->figure->objects[drawing->figure->object_count++] = object;
        drawing->used_objects++;
    }
    return object != NULL;
}

/* With no `element_radii`, the atoms have their radii in the drawing. */
static bool draw_balls(gesso_drawing *drawing, const gesso_piece *piece, const uint32_t *atoms,
                       size_t count, const float *element_radii) {
    gesso_figure *figure = drawing->figure;
    gesso_spheres_desc desc = {count,
                               drawing->molecule->positions[0],
                               element_radii ? element_radii : drawing->radii,
                               .colors = drawing->colors,
                               .groups = drawing->groups,
                               .indices = atoms,
                               .center_count = drawing->molecule->atom_count,
                               .copies = piece->copies,
                               .look = figure->look,
                               .kinds = element_radii ? drawing->molecule->elements : NULL};
    gesso_object *earlier = drawing->used_objects < figure->object_count
                                ? figure->objects[drawing->used_objects]
                                : NULL;
    if (count > 0 && earlier && earlier->kind == GESSO_GEOMETRY_SPHERES) {
        drawing->used_objects++;
        return gesso_object_update_spheres(earlier, &desc, drawing->error);
    }
    return count == 0 ||
           (make_room(drawing) &&
            adopt(drawing, gesso_scene_add_spheres(figure->scene, &desc, drawing->error)));
}

static bool draw_spacefill(gesso_drawing *drawing, const gesso_piece *piece) {
    gesso_atom_list list = piece->list;
    bool by_atom = list.molecule->radii || piece->has_virtual_sites;
    for (size_t i = 0; by_atom && i < list.count; i++) {
        drawing->radii[list.atoms[i]] =
            gesso_molecule_radius(list.molecule, list.atoms[i]) * (1 - piece->shrinkage) +
            piece->swelling;
    }
    float element_radii[UINT8_MAX + 1];
    for (size_t i = 0; i < GESSO_COUNT(element_radii); i++) {
        element_radii[i] =
            gesso_radius_of_element(list.molecule, (uint8_t)i) * (1 - piece->shrinkage) +
            piece->swelling;
    }
    return draw_balls(drawing, piece, list.atoms, list.count, by_atom ? NULL : element_radii);
}

static float ball_radius(const gesso_piece *piece, uint32_t atom) {
    const gesso_molecule *molecule = piece->list.molecule;
    uint8_t kind = gesso_residue_of(molecule, atom)->kind;
    bool is_ion = kind == GESSO_RESIDUE_ION;
    if (gesso_shows_contacts(piece) && (is_ion || gesso_is_metal(molecule->elements[atom]))) {
        return BOUND_METAL;
    }
    return gesso_shows_contacts(piece) && kind == GESSO_RESIDUE_WATER
               ? BOUND_WATER
               : gesso_molecule_radius(molecule, atom) * (is_ion ? LONE_ION : BALL);
}

bool gesso_draw_joints(gesso_drawing *drawing, const gesso_piece *piece) {
    gesso_atom_list list = piece->list;
    uint32_t *shown = gesso_allocate(list.count, sizeof *shown, drawing->error);
    if (!shown) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        uint32_t atom = list.atoms[i];
        if (drawing->radii[atom] > 0) {
            float radius = ball_radius(piece, atom) * (1 - piece->shrinkage);
            drawing->radii[atom] = glm_max(radius + piece->swelling, drawing->radii[atom]);
            shown[count++] = atom;
        }
    }
    bool ok = draw_balls(drawing, piece, shown, count, NULL);
    free(shown);
    return ok;
}

bool gesso_draw_sticks(gesso_drawing *drawing, const gesso_piece *piece, gesso_sticks_desc desc) {
    desc.copies = piece->copies;
    desc.look = drawing->figure->look;
    return make_room(drawing) &&
           adopt(drawing, gesso_scene_add_sticks(drawing->figure->scene, &desc, drawing->error));
}

bool gesso_find_anchors(gesso_drawing *drawing) {
    if (!drawing->anchors &&
        gesso_tables_find_secondary(&drawing->tables, drawing->molecule, drawing->error)) {
        drawing->anchors = gesso_anchors_create(drawing->molecule, &drawing->topology->polymers,
                                                drawing->tables.secondary, drawing->error);
    }
    return drawing->anchors != NULL;
}

bool gesso_draw_mesh(gesso_drawing *drawing, const gesso_piece *piece, const gesso_mesh_data *mesh,
                     const uint32_t *atoms, bool is_closed) {
    if (piece->layer && piece->layer->fades && !piece->is_faded) {
        return gesso_draw_faded_mesh(drawing, piece, mesh, atoms);
    }
    gesso_scene *scene = drawing->figure->scene;
    uint8_t *groups = gesso_allocate(mesh->vertex_count, 1, drawing->error);
    for (size_t i = 0; groups && i < mesh->vertex_count; i++) {
        groups[i] = drawing->groups[atoms[i]];
    }
    gesso_mesh_desc arrays = gesso_mesh_data_describe(mesh);
    arrays.hit_indices = atoms;
    arrays.groups = groups;
    gesso_mesh_object_desc desc = {.material = {.roughness = 0.4F,
                                                .alpha_mode = piece->is_faded
                                                                  ? GESSO_MODEL_ALPHA_BLEND
                                                                  : GESSO_MODEL_ALPHA_OPAQUE,
                                                .one_sided = is_closed},
                                   .copies = piece->copies,
                                   .look = drawing->figure->look};
    bool ok = groups && make_room(drawing) &&
              (desc.mesh = gesso_mesh_create(scene, &arrays, drawing->error)) &&
              adopt(drawing, gesso_scene_add_mesh(scene, &desc, drawing->error));
    gesso_mesh_destroy(ok ? NULL : desc.mesh);
    free(groups);
    return ok;
}

bool gesso_draw_cartoon(gesso_drawing *drawing, const gesso_piece *piece,
                        const float *residue_widths) {
    if (!gesso_tables_find_secondary(&drawing->tables, drawing->molecule, drawing->error)) {
        return false;
    }
    gesso_cartoon_desc desc = {drawing->molecule,
                               piece->list.atoms,
                               piece->list.count,
                               drawing->colors,
                               drawing->tables.secondary,
                               gesso_cartoon_detail_for(piece->cartoon_residues),
                               piece->ribbons ? piece->ribbons->atoms : NULL,
                               piece->ribbons ? piece->ribbons->atom_count : 0,
                               piece->layer->form,
                               piece->layer->width,
                               piece->layer->fades || piece->layer->form,
                               residue_widths};
    gesso_cartoon *cartoon = gesso_cartoon_create(&desc, drawing->error);
    if (!cartoon) {
        return false;
    }
    const gesso_atom_group own = {.atom_count = piece->list.count,
                                  .atoms = (uint32_t *)piece->list.atoms};
    gesso_piece others = {{drawing->molecule, cartoon->other_atoms, cartoon->other_count},
                          piece->copies,
                          GESSO_STYLE_STICKS,
                          -GESSO_SWELLING,
                          .orders = piece->orders,
                          .ribbons = &own};
    bool ok = (cartoon->mesh.triangle_count == 0 ||
               gesso_draw_mesh(drawing, piece, &cartoon->mesh, cartoon->vertex_atoms, true)) &&
              (cartoon->other_count == 0 || gesso_draw_bonded(drawing, &others));
    gesso_cartoon_destroy(cartoon);
    return ok;
}

bool gesso_draw_piece(gesso_drawing *drawing, const gesso_piece *piece) {
    if (piece->style == GESSO_STYLE_SPACEFILL) {
        return draw_spacefill(drawing, piece);
    }
    if (piece->style == GESSO_STYLE_BALL_AND_STICK && piece->layer && piece->layer->is_metallic) {
        return gesso_draw_metallic(drawing, piece);
    }
    if (gesso_is_surface(piece->style)) {
        return gesso_draw_surface(drawing, piece);
    }
    if (piece->style != GESSO_STYLE_CARTOON) {
        return gesso_draw_bonded(drawing, piece);
    }
    return piece->layer->fades ? gesso_draw_faded_cartoon(drawing, piece)
                               : gesso_draw_cartoon(drawing, piece, NULL);
}
