/* The styles that suit metals, slabs, crystals and bare particles. */
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/bond_search.h"
#include "molecule/elements.h"
#include "molecule/type_rules.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

enum {
    SAMPLED_METALS = 15,
    /* With no cell, fewer metal atoms are a molecule's cluster, whose bonds matter. */
    FEWEST_PARTICLE_ATOMS = 20,
    /* With fewer metals than one atom in so many, they are ions or a complex in something else. */
    ATOMS_PER_METAL = 10,
    /* Past this, sticks are too fine to see. */
    MOST_FRAMEWORK_ATOMS = 5000
};

/* In ångströms, between the covalent radii of an ion and its neighbour. */
static const float LONGEST_GAP = 0.6F;
static const float SCALE_AMONG_ARROWS = 0.4F;

static bool touches_nonmetal(const gesso_molecule *molecule, uint32_t atom) {
    float squared_reaches[GESSO_ELEMENT_COUNT];
    for (unsigned element = 0; element < GESSO_ELEMENT_COUNT; element++) {
        float reach = gesso_covalent_radius(molecule->elements[atom]) +
                      gesso_covalent_radius((uint8_t)element) + LONGEST_GAP;
        squared_reaches[element] = gesso_is_metal((uint8_t)element) ? 0 : reach * reach;
    }
    bool touches = false;
    for (size_t other = 0; !touches && other < molecule->atom_count; other++) {
        touches = gesso_squared_distance(molecule->positions[atom], molecule->positions[other]) <
                  squared_reaches[molecule->elements[other]];
    }
    return touches;
}

/* In a metal most atoms touch only metals. In an oxide or a salt, none does. */
static bool has_metallic_phase(const gesso_molecule *molecule, size_t metal_count) {
    size_t samples = GESSO_MIN(metal_count, (size_t)SAMPLED_METALS), taken = 0, metallic = 0;
    for (size_t atom = 0, seen = 0; metal_count < molecule->atom_count && taken < samples; atom++) {
        if (gesso_is_metal(molecule->elements[atom]) &&
            seen++ == (uint64_t)taken * metal_count / samples) {
            metallic += !touches_nonmetal(molecule, (uint32_t)atom);
            taken++;
        }
    }
    return metal_count == molecule->atom_count || 2 * metallic > samples;
}

static size_t count_metals(const gesso_molecule *molecule) {
    size_t counts[GESSO_ELEMENT_COUNT], metals = 0;
    gesso_molecule_count_elements(molecule, counts);
    for (unsigned element = 0; element < GESSO_ELEMENT_COUNT; element++) {
        metals += gesso_is_metal((uint8_t)element) ? counts[element] : 0;
    }
    return metals;
}

static void suit_style(gesso_figure *figure, const gesso_molecule *molecule, size_t metals) {
    gesso_figure_layer *first = figure->layers;
    bool is_inorganic = metals * ATOMS_PER_METAL >= molecule->atom_count;
    bool is_framework = molecule->has_cell && (molecule->cell.is_crystal || is_inorganic) &&
                        molecule->atom_count <= MOST_FRAMEWORK_ATOMS && molecule->bead_radius == 0;
    first->is_metallic = is_inorganic && (molecule->has_cell || metals >= FEWEST_PARTICLE_ATOMS) &&
                         has_metallic_phase(molecule, metals);
    first->scale *= first->is_metallic && figure->arrows ? SCALE_AMONG_ARROWS : 1;
    if (first->is_metallic || figure->arrows || is_framework) {
        first->style = GESSO_STYLE_BALL_AND_STICK;
    } else if (molecule->bead_radius > 0 && molecule->bond_count == 0 &&
               (molecule->has_cell || molecule->radii)) {
        first->style = GESSO_STYLE_SPACEFILL;
    }
}

bool gesso_settle_solid(gesso_figure *figure, const gesso_molecule *molecule) {
    bool has_residues = molecule->residues[0].name[0] != 0;
    size_t metals = has_residues ? 0 : count_metals(molecule);
    if (!figure->layers->style && (!has_residues || figure->arrows)) {
        suit_style(figure, molecule, metals);
    }
    for (size_t i = 1; i < figure->layer_count; i++) {
        figure->layers[i].is_metallic |= !figure->layers[i].style && figure->layers->is_metallic;
    }
    return molecule->has_cell &&
           (molecule->cell.is_crystal || metals * ATOMS_PER_METAL >= molecule->atom_count);
}

/* Spheres of their covalent radii just touch in a metal, and hide the bonds between them. */
bool gesso_draw_metallic(gesso_drawing *drawing, const gesso_piece *piece) {
    const gesso_molecule *molecule = drawing->molecule;
    gesso_atom_list list = piece->list;
    uint32_t *others = gesso_allocate(list.count, sizeof *others, drawing->error);
    if (!others) {
        return false;
    }
    const gesso_atom_group own = {.atom_count = list.count, .atoms = (uint32_t *)list.atoms};
    gesso_piece rest = *piece;
    rest.list = (gesso_atom_list){molecule, others, 0};
    /* The half of a bond that leads to a metal does not reach a smaller sphere. */
    rest.shown = piece->shrinkage > 0 ? NULL : piece->shown ? piece->shown : &own;
    rest.shrinkage = fminf(piece->shrinkage, 0);
    for (size_t i = 0; i < list.count; i++) {
        uint32_t atom = list.atoms[i];
        float radius = gesso_is_metal(molecule->elements[atom])
                           ? gesso_covalent_radius(molecule->elements[atom])
                           : 0;
        drawing->radii[atom] = 0;
        if (radius > 0) {
            radius = gesso_own_radius(molecule, atom, radius);
            drawing->radii[atom] = radius * (1 - piece->shrinkage) + piece->swelling;
        } else {
            others[rest.list.count++] = atom;
        }
    }
    bool ok = gesso_draw_joints(drawing, piece) &&
              (rest.list.count == 0 || gesso_draw_bonded(drawing, &rest));
    free(others);
    return ok;
}
