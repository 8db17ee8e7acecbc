/* A selection, which is worked out on a small molecule, as stored and as an assembly. The same
 * bytes are read as a table of values for its residues. */
#include "checks.h"
#include "formats/molecule/residue_values.h"

#include <math.h>

static const char MOLECULE[] =
    "HELIX    1   1 ALA A    1  GLY A    2  1\n"
    "REMARK 350 BIOMOLECULE: 1\n"
    "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A, B\n"
    "REMARK 350   BIOMT1   1  1.000000  0.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT2   1  0.000000  1.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT3   1  0.000000  0.000000  1.000000        0.00000\n"
    "REMARK 350   BIOMT1   2 -1.000000  0.000000  0.000000        9.00000\n"
    "REMARK 350   BIOMT2   2  0.000000 -1.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT3   2  0.000000  0.000000  1.000000        0.00000\n"
    "ATOM      1  N   ALA A   1       0.000   0.000   0.000  1.00 10.00           N\n"
    "ATOM      2  CA AALA A   1       1.450   0.000   0.000  0.50 20.00           C\n"
    "ATOM      3  CA BALA A   1       1.450   0.200   0.000  0.50 20.00           C\n"
    "ATOM      4  H   ALA A   1      -0.900   0.000   0.000  1.00 30.00           H\n"
    "ATOM      5  CA  GLY A   2A      4.000   2.800   0.000  1.00 40.00           C\n"
    "ATOM      6  C1'  DA B  -3       8.000   2.000   5.000  1.00 50.00           C\n"
    "HETATM    7 FE   HEM B  90       3.000   7.000   1.000  1.00 60.00          FE\n"
    "HETATM    8  O   HOH C 100      30.000   0.000   9.000  1.00 70.00           O\n";

static void check_table(const gesso_molecule *molecule, gesso_text text) {
    gesso_residue_values table = {0};
    bool ok = is_done(
        gesso_residue_values_read(write_file("fuzzed.csv", text), NULL, &table, fresh_error()));
    for (size_t i = 0; ok && i < molecule->residue_count; i++) {
        const gesso_residue_row *row =
            gesso_residue_row_of(&table, molecule, &molecule->residues[i]);
        require(!row || !isinf(row->value));
    }
    free(table.rows.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static gesso_molecule *molecule;
    static gesso_assembly *assembly;
    if (!molecule) {
        const char *path = write_file("fuzzed.pdb", gesso_text_from(MOLECULE));
        molecule = gesso_molecule_load(&(gesso_molecule_desc){.path = path}, NULL);
        require(molecule);
        assembly = gesso_assembly_create(&(gesso_assembly_desc){.molecule = molecule}, NULL);
        require(assembly);
    }
    check_table(molecule, (gesso_text){(const char *)data, size});
    char *text = copy_string((gesso_text){(const char *)data, size});
    gesso_selection *selection = gesso_selection_create(text, fresh_error());
    free(text);
    if (is_done(selection)) {
        gesso_selection_names_solvent(selection);
        check_selection(selection, molecule, NULL);
        check_selection(selection, molecule, assembly);
    }
    gesso_selection_destroy(selection);
    return 0;
}
