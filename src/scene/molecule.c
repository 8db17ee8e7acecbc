/* A molecule becomes one set of spheres for each part of its assembly. */
#include <gesso/molecule_style.h>

#include "base/memory.h"
#include "molecule/colors.h"
#include "molecule/palette.h"

#include <stdlib.h>

/* For each stored atom; and room for any part's atoms and copies. */
typedef struct arrays {
    float *radii;
    uint32_t *colors;
    uint8_t *groups;
    uint32_t *shown;
    uint32_t *copy_colors;
} arrays;

bool gesso_molecule_style_check(const gesso_molecule_style *style, gesso_error *error) {
    gesso_coloring coloring;
    return gesso_coloring_parse(style->color, &coloring, error);
}

static size_t list_shown(const gesso_molecule *molecule, const gesso_assembly_part *part,
                         unsigned hidden_flags, uint32_t *shown) {
    size_t count = 0;
    for (size_t i = 0; i < part->range_count; i++) {
        gesso_atom_range range = part->ranges[i];
        for (uint32_t atom = range.first; atom < range.first + range.count; atom++) {
            shown[count] = atom;
            count += !(molecule->flags[atom] & hidden_flags);
        }
    }
    return count;
}

static bool add_parts(gesso_scene *scene, const gesso_molecule *molecule,
                      const gesso_assembly *assembly, const arrays *atoms, gesso_error *error) {
    const unsigned hidden_flags[] = {GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_SOLVENT,
                                     GESSO_ATOM_LATER_ALTLOC};
    size_t copies = 0;
    for (size_t attempt = 0; attempt < GESSO_COUNT(hidden_flags) && copies == 0; attempt++) {
        for (size_t i = 0; i < assembly->part_count; i++) {
            const gesso_assembly_part *part = &assembly->parts[i];
            gesso_spheres_desc desc = {
                .count = list_shown(molecule, part, hidden_flags[attempt], atoms->shown),
                .centers = molecule->positions[0],
                .radii = atoms->radii,
                .colors = atoms->colors,
                .groups = atoms->groups,
                .indices = atoms->shown,
                .copies = {part->transforms[0], part->transform_count,
                           .colors = atoms->copy_colors ? atoms->copy_colors + copies : NULL}};
            if (desc.count > 0 && !gesso_scene_add_spheres(scene, &desc, error)) {
                return false;
            }
            copies += desc.count > 0 ? part->transform_count : 0;
        }
    }
    return copies > 0 || gesso_fail(error, "the assembly has no atoms to draw");
}

static bool fill_arrays(arrays *atoms, const gesso_molecule *molecule,
                        const gesso_assembly *assembly, gesso_coloring coloring,
                        gesso_error *error) {
    size_t count = molecule->atom_count;
    if (!(atoms->radii = gesso_allocate(count, sizeof *atoms->radii, error)) ||
        !(atoms->colors = gesso_allocate(count, sizeof *atoms->colors, error)) ||
        !(atoms->groups = gesso_allocate(count, sizeof *atoms->groups, error)) ||
        !(atoms->shown = gesso_allocate(count, sizeof *atoms->shown, error))) {
        return false;
    }
    for (size_t atom = 0; atom < count; atom++) {
        atoms->radii[atom] = gesso_molecule_radius(molecule, atom);
        atoms->groups[atom] = (uint8_t)molecule->residues[molecule->residue_indices[atom]].chain;
    }
    if (coloring.scheme == GESSO_COLOR_AUTO) {
        coloring.scheme = gesso_suitable_scheme(molecule, assembly->copy_count);
    }
    if (coloring.scheme != GESSO_COLOR_COPY) {
        return gesso_color_atoms(molecule, coloring, assembly->copy_count > 1, atoms->colors,
                                 error);
    }
    atoms->copy_colors = gesso_allocate(assembly->copy_count, sizeof *atoms->copy_colors, error);
    for (size_t copy = 0; atoms->copy_colors && copy < assembly->copy_count; copy++) {
        atoms->copy_colors[copy] = gesso_distinct_color(copy);
    }
    return atoms->copy_colors != NULL;
}

bool gesso_scene_add_molecule(gesso_scene *scene, const gesso_molecule *molecule,
                              const gesso_molecule_style *style, gesso_error *error) {
    gesso_molecule_style given = style ? *style : (gesso_molecule_style){0};
    gesso_coloring coloring;
    if (!gesso_coloring_parse(given.color, &coloring, error)) {
        return false;
    }
    gesso_assembly *assembly = gesso_assembly_create(
        &(gesso_assembly_desc){molecule, given.assembly, given.warnings}, error);
    arrays atoms = {0};
    bool ok = assembly && fill_arrays(&atoms, molecule, assembly, coloring, error) &&
              add_parts(scene, molecule, assembly, &atoms, error);
    free(atoms.radii);
    free(atoms.colors);
    free(atoms.groups);
    free(atoms.shown);
    free(atoms.copy_colors);
    gesso_assembly_destroy(assembly);
    return ok;
}
