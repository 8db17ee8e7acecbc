/* The orders of bonds, by the names of a residue and two of its atoms. */
#ifndef GESSO_MOLECULE_BOND_ORDERS_H
#define GESSO_MOLECULE_BOND_ORDERS_H

#include "molecule/names.h"
#include "molecule/topology.h"

/* All zero is empty. */
typedef struct gesso_order_table {
    gesso_names keys;
    uint8_t *orders; /* numbered as `keys` */
    size_t capacity;
} gesso_order_table;

/* Names too long for the Protein Data Bank's components are passed over. */
bool gesso_order_table_add(gesso_order_table *table, gesso_text residue, const gesso_text atoms[2],
                           gesso_bond_order order, gesso_error *error);
bool gesso_order_table_add_all(gesso_order_table *table, const gesso_order_table *from,
                               gesso_error *error);
void gesso_order_table_release(gesso_order_table *table);

/* Fills in unknown orders from the file's components, or else from the standard residues. */
bool gesso_find_bond_orders(gesso_bond_list *bonds, const gesso_molecule *molecule,
                            gesso_error *error);

#endif
