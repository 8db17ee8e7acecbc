/* A line with the format's name, then a file. What loads goes through all that a figure needs. */
#include "checks.h"

#include "molecule/colors.h"

/* Larger assemblies are within the limits, and too slow to select from a thousand times a second.
 */
enum {
    MOST_SELECTED_ATOMS = 20000
};

static void select_atoms(const gesso_molecule *molecule, const gesso_assembly *assembly) {
    gesso_selection *selection = gesso_selection_create(
        "(bound_to backbone) or helix or mol 2 or type 1 or altloc B or byres within 3 of x > 2",
        fresh_error());
    require(selection);
    check_selection(selection, molecule, assembly);
    gesso_selection_destroy(selection);
}

static void assemble(const gesso_molecule *molecule, const char *id) {
    gesso_assembly *assembly =
        gesso_assembly_create(&(gesso_assembly_desc){molecule, .id = id}, fresh_error());
    if (is_done(assembly) && assembly->atom_count <= MOST_SELECTED_ATOMS) {
        float min[3], max[3];
        gesso_assembly_bounds(assembly, molecule, min, max);
        require(min[0] <= max[0] && min[1] <= max[1] && min[2] <= max[2]);
        select_atoms(molecule, assembly);
    }
    gesso_assembly_destroy(assembly);
}

static void color_atoms(const gesso_molecule *molecule, gesso_color_tables *tables,
                        uint32_t *colors) {
    uint32_t *atoms = gesso_allocate(molecule->atom_count, sizeof *atoms, NULL);
    for (uint32_t i = 0; i < molecule->atom_count; i++) {
        atoms[i] = i;
    }
    gesso_atom_list list = {molecule, atoms, molecule->atom_count};
    const gesso_color_scheme schemes[] = {gesso_suitable_scheme(list, 1, true),
                                          GESSO_COLOR_CHAIN,
                                          GESSO_COLOR_SEGMENT,
                                          GESSO_COLOR_RAINBOW,
                                          GESSO_COLOR_RESIDUE,
                                          GESSO_COLOR_MOLECULE,
                                          GESSO_COLOR_TYPE,
                                          GESSO_COLOR_BFACTOR};
    for (size_t i = 0; i < GESSO_COUNT(schemes); i++) {
        gesso_coloring coloring = {.scheme = schemes[i]};
        if (coloring.scheme == GESSO_COLOR_BFACTOR) {
            gesso_widen_range(list, &coloring, coloring.range);
        }
        require(gesso_color_atoms(list, &coloring, tables, colors, &(gesso_legend){0}, NULL));
    }
    free(atoms);
}

static void make_cartoon(const gesso_molecule *molecule) {
    gesso_topology *topology = gesso_topology_open(molecule, 0, NULL);
    gesso_color_tables tables = {.polymers = &topology->polymers};
    uint32_t *colors = gesso_allocate(molecule->atom_count, sizeof *colors, NULL);
    color_atoms(molecule, &tables, colors);
    require(gesso_tables_find_secondary(&tables, molecule, NULL));
    gesso_cartoon_desc desc = {molecule, .colors = colors, tables.secondary, {2, 4}};
    gesso_cartoon *cartoon = gesso_cartoon_create(&desc, fresh_error());
    if (is_done(cartoon)) {
        check_mesh(&cartoon->mesh);
    }
    gesso_cartoon_destroy(cartoon);
    gesso_tables_release(&tables);
    gesso_topology_close(topology);
    free(colors);
}

static void find_bonds(const gesso_molecule *molecule) {
    gesso_bonds *bonds =
        gesso_bonds_create(&(gesso_bonds_desc){.molecule = molecule}, fresh_error());
    require(bonds);
    for (size_t i = 0; i < bonds->count; i++) {
        require(bonds->pairs[i][0] < bonds->pairs[i][1]);
        require(bonds->pairs[i][1] < molecule->atom_count);
    }
    gesso_bonds_destroy(bonds);
}

static void make_whole(const gesso_molecule *molecule) {
    gesso_periodic *periodic = gesso_periodic_create(
        molecule->atom_count % 2 ? GESSO_PERIODIC_WHOLE : GESSO_PERIODIC_CRYSTAL, NULL);
    const gesso_molecule *shown = gesso_periodic_apply(periodic, molecule, fresh_error());
    if (is_done(shown) && shown->atom_count != molecule->atom_count) {
        check_molecule(shown);
    }
    gesso_periodic_destroy(periodic);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    char *format = copy_string(take_until(&rest, "\n"));
    gesso_molecule_desc desc = {
        write_file("fuzzed", rest), .format = format, .all_models = size % 4 == 0,
        .types = (const char *[]){"1=O,red", "C=1.2"}, .type_count = size % 3};
    gesso_molecule *molecule = gesso_molecule_load(&desc, fresh_error());
    if (is_done(molecule)) {
        check_molecule(molecule);
        assemble(molecule, NULL);
        if (molecule->assembly_count > 1) {
            assemble(molecule, molecule->assembly_ids[molecule->assembly_count - 1].text);
        }
        find_bonds(molecule);
        make_cartoon(molecule);
        make_whole(molecule);
    }
    gesso_molecule_destroy(molecule);
    free(format);
    return 0;
}
