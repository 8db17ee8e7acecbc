/* From a piece of a figure to spheres, sticks and ribbons. */
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/measure.h"

#include <cglm/cglm.h>
#include <gesso/bonds.h>
#include <gesso/cartoon.h>
#include <stdlib.h>

/* Sticks' radii are in ångströms; balls' are shares of the van der Waals radius. */
static const float THICK_STICK = 0.25F;
static const float THIN_STICK = 0.13F;
static const float BALL = 0.25F;
static const float LONE_ION = 0.5F;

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
    const float *given = list.molecule->radii;
    for (size_t i = 0; given && i < list.count; i++) {
        drawing->radii[list.atoms[i]] = given[list.atoms[i]] + piece->swelling;
    }
    float element_radii[UINT8_MAX + 1];
    for (size_t i = 0; i < GESSO_COUNT(element_radii); i++) {
        element_radii[i] = gesso_radius_of_element(list.molecule, (uint8_t)i) + piece->swelling;
    }
    return draw_balls(drawing, piece, list.atoms, list.count, given ? NULL : element_radii);
}

/* Sticks have round ends, so as sticks only the atoms with no bond need a ball. */
static bool draw_joints(gesso_drawing *drawing, const gesso_piece *piece, const gesso_bonds *bonds,
                        float stick_radius) {
    gesso_atom_list list = piece->list;
    uint32_t *shown = gesso_allocate(list.count, sizeof *shown, drawing->error);
    if (!shown) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        uint32_t atom = list.atoms[i];
        bool is_ion =
            list.molecule->residues[list.molecule->residue_indices[atom]].kind == GESSO_RESIDUE_ION;
        float radius = gesso_molecule_radius(list.molecule, atom) * (is_ion ? LONE_ION : BALL);
        drawing->radii[atom] = glm_max(radius + piece->swelling, stick_radius);
    }
    for (size_t i = 0; piece->style == GESSO_STYLE_STICKS && i < 2 * bonds->count; i++) {
        drawing->radii[bonds->pairs[i / 2][i % 2]] = 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        shown[count] = list.atoms[i];
        count += drawing->radii[list.atoms[i]] > 0;
    }
    bool ok = draw_balls(drawing, piece, shown, count, NULL);
    free(shown);
    return ok;
}

static bool draw_bonded(gesso_drawing *drawing, const gesso_piece *piece) {
    const gesso_molecule *molecule = drawing->molecule;
    gesso_bonds *bonds = gesso_bonds_create(
        &(gesso_bonds_desc){molecule, piece->list.atoms, piece->list.count}, drawing->error);
    if (!bonds) {
        return false;
    }
    /* Beads may be in any unit, so their sticks go by their size. */
    float unit =
        molecule->bead_radius > 0 ? molecule->bead_radius / gesso_element_at(6)->radius : 1;
    gesso_sticks_desc desc = {
        bonds->count,
        (uint32_t *)bonds->pairs,
        molecule->atom_count,
        molecule->positions[0],
        drawing->colors,
        drawing->groups,
        (piece->style == GESSO_STYLE_STICKS ? THICK_STICK : THIN_STICK) * unit + piece->swelling,
        piece->copies,
        .look = drawing->figure->look};
    bool ok =
        draw_joints(drawing, piece, bonds, desc.radius) &&
        (bonds->count == 0 ||
         (make_room(drawing) &&
          adopt(drawing, gesso_scene_add_sticks(drawing->figure->scene, &desc, drawing->error))));
    gesso_bonds_destroy(bonds);
    return ok;
}

static bool draw_ribbons(gesso_drawing *drawing, const gesso_piece *piece,
                         const gesso_cartoon *cartoon) {
    gesso_scene *scene = drawing->figure->scene;
    uint8_t *groups = gesso_allocate(cartoon->mesh.vertex_count, 1, drawing->error);
    for (size_t i = 0; groups && i < cartoon->mesh.vertex_count; i++) {
        groups[i] = drawing->groups[cartoon->vertex_atoms[i]];
    }
    gesso_mesh_desc arrays = gesso_mesh_data_describe(&cartoon->mesh);
    arrays.hit_indices = cartoon->vertex_atoms;
    arrays.groups = groups;
    gesso_mesh_object_desc desc = {.material = {.roughness = 0.4F, .one_sided = true},
                                   .copies = piece->copies,
                                   .look = drawing->figure->look};
    bool ok = groups && make_room(drawing) &&
              (desc.mesh = gesso_mesh_create(scene, &arrays, drawing->error)) &&
              adopt(drawing, gesso_scene_add_mesh(scene, &desc, drawing->error));
    gesso_mesh_destroy(ok ? NULL : desc.mesh);
    free(groups);
    return ok;
}

static bool draw_cartoon(gesso_drawing *drawing, const gesso_piece *piece) {
    if (!gesso_tables_find_secondary(&drawing->tables, drawing->molecule, drawing->error)) {
        return false;
    }
    gesso_cartoon_desc desc = {
        drawing->molecule,         piece->list.atoms,
        piece->list.count,         drawing->colors,
        drawing->tables.secondary, gesso_cartoon_detail_for(piece->cartoon_residues)};
    gesso_cartoon *cartoon = gesso_cartoon_create(&desc, drawing->error);
    if (!cartoon) {
        return false;
    }
    gesso_piece others = {{drawing->molecule, cartoon->other_atoms, cartoon->other_count},
                          piece->copies,
                          .style = GESSO_STYLE_STICKS};
    bool ok = (cartoon->mesh.triangle_count == 0 || draw_ribbons(drawing, piece, cartoon)) &&
              (cartoon->other_count == 0 || draw_bonded(drawing, &others));
    gesso_cartoon_destroy(cartoon);
    return ok;
}

bool gesso_draw_piece(gesso_drawing *drawing, const gesso_piece *piece) {
    if (piece->style == GESSO_STYLE_SPACEFILL) {
        return draw_spacefill(drawing, piece);
    }
    return piece->style == GESSO_STYLE_CARTOON ? draw_cartoon(drawing, piece)
                                               : draw_bonded(drawing, piece);
}
