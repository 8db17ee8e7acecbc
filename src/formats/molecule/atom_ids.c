#include "formats/molecule/atom_ids.h"

#include <inttypes.h>

static gesso_name id_key(int64_t id) {
    gesso_name key = {0};
    memcpy(&key, &id, sizeof id);
    return key;
}

bool gesso_atom_ids_add(gesso_atom_ids *ids, int64_t id, gesso_error *error) {
    size_t known = ids->others.count;
    if (known == 0 && id == (int64_t)ids->in_order + 1) {
        ids->in_order++;
        return true;
    }
    gesso_name key = id_key(id);
    uint32_t number;
    if (!gesso_names_add(&ids->others, &key, &number, error)) {
        return false;
    }
    return (number == known && (id < 1 || id > ids->in_order)) ||
           gesso_fail(error, "two atoms have the number %" PRId64, id);
}

bool gesso_add_bond_by_ids(gesso_builder *builder, const gesso_atom_ids *ids, const int64_t ends[2],
                           gesso_bond_order order, gesso_error *error) {
    uint32_t atoms[2];
    for (int i = 0; i < 2; i++) {
        gesso_name key = id_key(ends[i]);
        if (ends[i] >= 1 && ends[i] <= ids->in_order) {
            atoms[i] = (uint32_t)ends[i] - 1;
        } else if (gesso_names_find_key(&ids->others, &key, &atoms[i])) {
            atoms[i] += ids->in_order;
        } else {
            return gesso_fail(error, "the bond is to atom %" PRId64 ", and there is none", ends[i]);
        }
    }
    return gesso_builder_add_bond(builder, atoms[0], atoms[1], order, error);
}
