/* A crystal's bonds are those that the usual rules find in its cell and a shell of images. */
#include "molecule/crystal.h"

#include "base/error.h"
#include "base/memory.h"
#include "molecule/bond_search.h"
#include "molecule/measure.h"

#include <stdlib.h>

enum {
    /* A cube of 0.6 Å has as many within reach. */
    MOST_NEAR_CELLS = 4000
};

/* In ångströms: twice a hydrogen's reach, so that each that is near the cell has its own atom. */
static const float THINNEST_SHELL = 4;

typedef struct image_list {
    gesso_image_atom *items;
    size_t count, capacity;
} image_list;

static bool add_image(image_list *list, gesso_image_atom image, gesso_error *error) {
    if (!gesso_reserve(&list->items, &list->capacity, list->count + 1, sizeof image, error)) {
        return false;
    }
    list->items[list->count++] = image;
    return true;
}

/* In edges. */
static bool measure_shell(const gesso_periodic_box *box, const gesso_molecule *crystal, vec3 shell,
                          gesso_error *error) {
    float reach = THINNEST_SHELL, cells = 1;
    for (uint32_t atom = 0; atom < crystal->atom_count; atom++) {
        reach = fmaxf(reach,
                      gesso_longest_bond(crystal, (uint32_t[]){atom, atom}, GESSO_BOND_BY_RADII));
    }
    for (int axis = 0; axis < 3; axis++) {
        shell[axis] = box->axes >> axis & 1 ? reach / gesso_box_thickness(box, axis) : 0;
        cells *= 1 + 2 * shell[axis];
    }
    return (box->is_periodic && cells <= MOST_NEAR_CELLS) ||
           gesso_fail(error,
                      "the cell is too thin for a crystal: more than the limit of %d cells lie "
                      "within reach of a bond",
                      MOST_NEAR_CELLS);
}

static bool add_shell_images(image_list *list, uint32_t atom, const vec3 fraction, const vec3 shell,
                             gesso_error *error) {
    int32_t low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = shell[axis] > 0 ? (int32_t)ceilf(-shell[axis] - fraction[axis]) : 0;
        high[axis] = shell[axis] > 0 ? (int32_t)floorf(1 + shell[axis] - fraction[axis]) : 0;
    }
    bool ok = true;
    for (int32_t x = low[0]; x <= high[0]; x++) {
        for (int32_t y = low[1]; y <= high[1]; y++) {
            for (int32_t z = low[2]; ok && z <= high[2]; z++) {
                ok = !(x || y || z) || add_image(list, (gesso_image_atom){atom, {x, y, z}}, error);
            }
        }
    }
    return ok;
}

/* The cell's own atoms come first. */
static bool list_images(gesso_crystal_bonds *bonds, const gesso_molecule *crystal, image_list *list,
                        gesso_error *error) {
    vec3 shell;
    bool ok = measure_shell(&bonds->box, crystal, shell, error);
    for (uint32_t atom = 0; ok && atom < crystal->atom_count; atom++) {
        float *fraction = bonds->fractions[atom];
        glm_vec3_sub((float *)crystal->positions[atom], (float *)crystal->cell.origin, fraction);
        glm_mat3_mulv(bonds->box.inverse, fraction, fraction);
        for (int axis = 0; axis < 3; axis++) {
            fraction[axis] -= shell[axis] > 0 ? floorf(fraction[axis]) : 0;
        }
        ok = add_image(list, (gesso_image_atom){.atom = atom}, error);
    }
    for (uint32_t atom = 0; ok && atom < crystal->atom_count; atom++) {
        ok = add_shell_images(list, atom, bonds->fractions[atom], shell, error);
    }
    return ok;
}

static bool add_atom(gesso_builder *builder, const gesso_crystal_bonds *bonds,
                     const gesso_molecule *crystal, gesso_image_atom image, gesso_error *error) {
    uint32_t own = image.atom;
    gesso_atom_desc atom = {
        crystal->names[crystal->name_indices[own]], .b_factor = crystal->b_factors[own],
        .radius = crystal->radii ? crystal->radii[own] : 0, .element = crystal->elements[own],
        .altloc = (char)(crystal->altlocs ? crystal->altlocs[own] : 0)};
    glm_vec3_copy((float *)crystal->cell.origin, atom.position);
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_muladds((float *)bonds->box.edges[axis],
                         bonds->fractions[own][axis] + (float)image.shift[axis], atom.position);
    }
    if (!gesso_builder_add_atom(builder, &atom, error)) {
        return false;
    }
    for (size_t i = 0; i < builder->view.column_count; i++) {
        builder->column_values[i][builder->view.atom_count - 1] = crystal->columns[i].values[own];
    }
    return true;
}

gesso_builder *gesso_gather_images(const gesso_crystal_bonds *bonds, const gesso_molecule *crystal,
                                   const gesso_image_atom *images, size_t count,
                                   gesso_error *error) {
    gesso_builder *builder =
        gesso_builder_create(crystal->format, gesso_molecule_path(crystal), error);
    if (!builder) {
        return NULL;
    }
    builder->view.has_cell = true;
    builder->view.cell = crystal->cell;
    builder->view.cell.is_crystal = true;
    builder->view.cell.periodic_axes = 0;
    builder->view.frame = crystal->frame;
    builder->view.moment = crystal->moment;
    builder->view.bead_radius = crystal->bead_radius;
    builder->has_radii = crystal->radii != NULL;
    bool ok = gesso_builder_add_residue(
        builder, &(gesso_residue_desc){gesso_text_from(""), .number = 1}, error);
    for (size_t i = 0; ok && i < GESSO_MIN(crystal->column_count, (size_t)GESSO_MOST_COLUMNS);
         i++) {
        ok = gesso_builder_add_column(builder, gesso_text_from(crystal->columns[i].name), error);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_atom(builder, bonds, crystal, images[i], error);
    }
    gesso_molecule_destroy(ok ? NULL : &builder->view);
    return ok ? builder : NULL;
}

static bool take_graph(gesso_crystal_bonds *bonds, size_t atom_count, const gesso_graph *graph,
                       const gesso_image_atom *images, gesso_error *error) {
    size_t count = graph->starts[atom_count];
    if (!(bonds->starts = gesso_allocate(atom_count + 1, sizeof *bonds->starts, error)) ||
        !(bonds->partners = gesso_allocate(count, sizeof *bonds->partners, error))) {
        return false;
    }
    memcpy(bonds->starts, graph->starts, (atom_count + 1) * sizeof *bonds->starts);
    for (size_t i = 0; i < count; i++) {
        bonds->partners[i] = images[graph->neighbors[i]];
    }
    return true;
}

bool gesso_find_crystal_bonds(gesso_crystal_bonds *bonds, const gesso_molecule *crystal,
                              gesso_error *error) {
    gesso_molecule endless = gesso_as_periodic(crystal);
    *bonds = (gesso_crystal_bonds){
        gesso_box_of(&endless),
        .fractions = gesso_allocate(crystal->atom_count, sizeof *bonds->fractions, error)};
    image_list list = {0};
    gesso_builder *builder =
        bonds->fractions && list_images(bonds, crystal, &list, error)
            ? gesso_gather_images(bonds, crystal, list.items, list.count, error)
            : NULL;
    gesso_molecule *block = builder ? gesso_builder_finish(builder, error) : NULL;
    bool ok = block && list.items &&
              gesso_topology_need(builder->topology, GESSO_NEEDS_GRAPH, error) &&
              take_graph(bonds, crystal->atom_count, &builder->topology->graph, list.items, error);
    gesso_molecule_destroy(block);
    free(list.items);
    return ok;
}

void gesso_crystal_bonds_release(gesso_crystal_bonds *bonds) {
    free(bonds->fractions);
    free(bonds->starts);
    free(bonds->partners);
}
