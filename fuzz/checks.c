#include "checks.h"

#include <math.h>

static bool is_finite(const float point[3]) {
    return isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]);
}

void check_molecule(const gesso_molecule *molecule) {
    require(molecule->atom_count > 0);
    for (size_t i = 0; i < molecule->atom_count; i++) {
        require(is_finite(molecule->positions[i]) && isfinite(molecule->b_factors[i]));
        require(isfinite(gesso_molecule_radius(molecule, i)));
        require(gesso_molecule_radius(molecule, i) >= 0);
        require(molecule->elements[i] < GESSO_ELEMENT_COUNT);
        require(molecule->name_indices[i] < molecule->name_count);
        require(molecule->residue_indices[i] < molecule->residue_count);
        const gesso_residue *residue = &molecule->residues[molecule->residue_indices[i]];
        require(gesso_residue_atom(molecule, residue, 0) <= i);
        require(gesso_residue_atom(molecule, residue, residue->atom_count - 1) >= i);
        require(residue->segment < molecule->segment_count);
        require(residue->chain < molecule->chain_count);
        for (size_t column = 0; column < molecule->column_count; column++) {
            require(!isinf(molecule->columns[column].values[i]));
        }
    }
    for (size_t i = 0; i < 2 * molecule->bond_count; i++) {
        require(molecule->bonds[i / 2][i % 2] < molecule->atom_count);
    }
    for (size_t i = 0; molecule->has_cell && i < 3; i++) {
        require(is_finite(molecule->cell.vectors[i]) && is_finite(molecule->cell.origin));
    }
}

void check_mesh(const gesso_mesh_data *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        require(is_finite(mesh->positions[i]));
        require(!mesh->normals || is_finite(mesh->normals[i]));
        require(!mesh->texcoords ||
                (isfinite(mesh->texcoords[i][0]) && isfinite(mesh->texcoords[i][1])));
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        require(mesh->triangles[i / 3][i % 3] < mesh->vertex_count);
    }
}

void check_selection(const gesso_selection *selection, const gesso_molecule *molecule,
                     const gesso_assembly *assembly) {
    gesso_selected *selected = gesso_selected_create(
        &(gesso_selected_desc){molecule, selection, .assembly = assembly}, fresh_error());
    size_t total = 0;
    for (size_t i = 0; selected && i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        for (size_t at = 1; at < group->atom_count; at++) {
            require(group->atoms[at - 1] < group->atoms[at]);
        }
        require(group->atoms[group->atom_count - 1] < molecule->atom_count);
        total += group->atom_count * group->copy_count;
    }
    require(!is_done(selected) || total == selected->atom_count);
    gesso_selected_destroy(selected);
}
