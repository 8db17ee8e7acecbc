#include "support.h"

#include "base/input.h"

#include <math.h>

static gesso_error error;

/* Inputs name other files, and may read only those of the working folder. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(gesso_read_file) __real_gesso_read_file;
bool __wrap_gesso_read_file(const char *path, size_t limit_bytes, gesso_bytes *bytes,
                            gesso_error *failure) {
    *bytes = (gesso_bytes){0};
    return strchr(path, '/') || strcmp(path, "-") == 0
               ? gesso_fail(failure, "that file is elsewhere")
               : __real_gesso_read_file(path, limit_bytes, bytes, failure);
}
// NOLINTEND(bugprone-reserved-identifier)

gesso_text take_until(gesso_text *rest, const char *mark) {
    const char *found = memmem(rest->start, rest->length, mark, strlen(mark));
    gesso_text taken = gesso_text_between(rest->start, found ? found : gesso_text_end(*rest));
    *rest = gesso_text_after(*rest, taken.length + (found ? strlen(mark) : 0));
    return taken;
}

char *copy_string(gesso_text text) {
    char *copy = strndup(text.start, text.length);
    require(copy);
    return copy;
}

const char *write_file(const char *name, gesso_text content) {
    /* A file system may write an overwritten file to disk at once, but not a new one. */
    remove(name);
    FILE *file = fopen(name, "wb");
    require(file && fwrite(content.start, 1, content.length, file) == content.length);
    require(fclose(file) == 0);
    return name;
}

gesso_error *fresh_error(void) {
    error.message[0] = '\0';
    return &error;
}

bool is_done(bool ok) {
    require(ok || (error.message[0] && !strchr(error.message, '\n')));
    return ok;
}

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
        require(i >= residue->first_atom && i - residue->first_atom < residue->atom_count);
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
