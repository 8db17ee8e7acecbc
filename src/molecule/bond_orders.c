#include "molecule/bond_orders.h"

#include "base/memory.h"
#include "molecule/classify.h"
#include "molecule/elements.h"

#include <stdlib.h>

enum {
    LONGEST_NAME = 5
};

/* Each word is a path of atoms, joined by '=' for double bonds or by ':' for aromatic ones. The
 * residue "*" stands for all polymers. Charged groups are as the Protein Data Bank writes them. */
static const struct {
    const char *residues, *bonds;
} STANDARD[] = {
    {"*", "C=O C=OT1 C=OC1 P=OP1 P=O1P"},
    {"ARG", "CZ=NH2"},
    {"ASN ASP ASH ASPH ASPP", "CG=OD1"},
    {"GLN GLU GLH GLUH GLUP", "CD=OE1"},
    {"HIS HID HIE HIP HSD HSE HSP HISA HISB HISD HISE HISH HIS1", "CG:ND1:CE1:NE2:CD2:CG"},
    {"PHE TYR", "CG:CD1:CE1:CZ:CE2:CD2:CG"},
    {"TRP", "CG:CD1:NE1:CE2:CZ2:CH2:CZ3:CE3:CD2:CG CD2:CE2"},
    {"A DA RA A3 A5 DA3 DA5 ADE", "N9:C8:N7:C5:C6:N1:C2:N3:C4:N9 C4:C5"},
    {"G DG RG G3 G5 DG3 DG5 GUA DI", "N9:C8:N7:C5:C4:N9 C6=O6 C2=N3"},
    {"C DC RC C3 C5 DC3 DC5 CYT", "C2=O2 N3=C4 C5=C6"},
    {"U T DT DU RU U3 U5 DT3 DT5 THY URA", "C2=O2 C4=O4 C5=C6"},
};

static bool make_key(gesso_text residue, const gesso_text atoms[2], gesso_name *key) {
    if (GESSO_MAX(residue.length, GESSO_MAX(atoms[0].length, atoms[1].length)) > LONGEST_NAME) {
        return false;
    }
    char names[2][LONGEST_NAME] = {"", ""};
    memcpy(names[0], atoms[0].start, atoms[0].length);
    memcpy(names[1], atoms[1].start, atoms[1].length);
    int lower = memcmp(names[0], names[1], LONGEST_NAME) > 0;
    *key = (gesso_name){0};
    memcpy(key->text, names[lower], LONGEST_NAME);
    memcpy(key->text + LONGEST_NAME, names[!lower], LONGEST_NAME);
    memcpy(key->text + 2 * LONGEST_NAME, residue.start, residue.length);
    return true;
}

static bool add_key(gesso_order_table *table, const gesso_name *key, uint8_t order,
                    gesso_error *error) {
    uint32_t number;
    if (!gesso_reserve(&table->orders, &table->capacity, table->keys.count + 1, 1, error) ||
        !gesso_names_add(&table->keys, key, &number, error)) {
        return false;
    }
    table->orders[number] = order;
    return true;
}

bool gesso_order_table_add(gesso_order_table *table, gesso_text residue, const gesso_text atoms[2],
                           gesso_bond_order order, gesso_error *error) {
    gesso_name key;
    return !residue.length || !atoms[0].length || !atoms[1].length ||
           !make_key(residue, atoms, &key) || add_key(table, &key, (uint8_t)order, error);
}

bool gesso_order_table_add_all(gesso_order_table *table, const gesso_order_table *from,
                               gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < from->keys.count; i++) {
        ok = add_key(table, &from->keys.names[i], from->orders[i], error);
    }
    return ok;
}

void gesso_order_table_release(gesso_order_table *table) {
    gesso_names_free(&table->keys);
    free(table->orders);
    *table = (gesso_order_table){0};
}

static bool add_paths(gesso_order_table *table, gesso_text residue, const char *paths,
                      gesso_error *error) {
    bool ok = true;
    for (const char *end; ok && *(end = paths + strcspn(paths, "=: ")); paths = end + 1) {
        const gesso_text atoms[2] = {gesso_text_between(paths, end),
                                     {end + 1, strcspn(end + 1, "=: ")}};
        gesso_bond_order order = *end == '=' ? GESSO_BOND_DOUBLE : GESSO_BOND_AROMATIC;
        ok = *end == ' ' || gesso_order_table_add(table, residue, atoms, order, error);
    }
    return ok;
}

static bool add_standard(gesso_order_table *table, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < GESSO_COUNT(STANDARD); i++) {
        gesso_text list = gesso_text_from(STANDARD[i].residues);
        for (gesso_text residue; ok && (residue = gesso_text_next_word(&list)).length;) {
            ok = add_paths(table, residue, STANDARD[i].bonds, error);
        }
    }
    return ok;
}

static uint8_t look_up(const gesso_order_table *table, const char *residue,
                       const gesso_text atoms[2]) {
    gesso_name key;
    uint32_t number;
    return make_key(gesso_text_from(residue), atoms, &key) &&
                   gesso_names_find_key(&table->keys, &key, &number)
               ? table->orders[number]
               : GESSO_BOND_UNKNOWN;
}

static uint8_t find_order(const gesso_order_table *table, const gesso_molecule *molecule,
                          const uint32_t pair[2]) {
    const gesso_residue *residue = gesso_residue_of(molecule, pair[0]);
    if (molecule->elements[pair[0]] == GESSO_HYDROGEN ||
        molecule->elements[pair[1]] == GESSO_HYDROGEN ||
        residue != gesso_residue_of(molecule, pair[1])) {
        return GESSO_BOND_SINGLE;
    }
    if (!residue->name[0]) {
        return GESSO_BOND_UNKNOWN;
    }
    const gesso_text atoms[2] = {gesso_text_from(gesso_atom_name(molecule, pair[0])),
                                 gesso_text_from(gesso_atom_name(molecule, pair[1]))};
    uint8_t order = look_up(table, residue->name, atoms);
    if (order || (!gesso_is_polymer(residue) &&
                  gesso_kind_by_name(residue->name) != GESSO_RESIDUE_PROTEIN)) {
        return order;
    }
    order = look_up(table, "*", atoms);
    return order ? order : GESSO_BOND_SINGLE;
}

bool gesso_find_bond_orders(gesso_bond_list *bonds, const gesso_molecule *molecule,
                            gesso_error *error) {
    gesso_order_table table = {0};
    const gesso_builder *builder = molecule->storage;
    bool ok = add_standard(&table, error) &&
              (!builder || gesso_order_table_add_all(&table, &builder->components, error));
    for (size_t i = 0; ok && i < bonds->count; i++) {
        if (bonds->orders[i] == GESSO_BOND_UNKNOWN) {
            bonds->orders[i] = find_order(&table, molecule, bonds->pairs[i]);
        }
    }
    gesso_order_table_release(&table);
    return ok;
}
