/* The files of simulation programs: the public data set against other readers' values, runs in
 * several files, units, and messages. */
#include "support/render.h"
#include "support/trajectory_support.h"

#include "molecule/box.h"

#include <gesso/gesso.h>

#include <math.h>
#include <unistd.h>

static gesso_error error;

static const char *simulation(const char *file) {
    return data_path(formatted("simulations/%s", file));
}

static void assert_bounds(const table *rows, size_t row, const gesso_molecule *molecule,
                          const char *prefix) {
    float min[3], max[3];
    gesso_molecule_bounds(molecule, min, max);
    const char *file = table_cell(rows, row, "file");
    assert_point(file, min, table_cell(rows, row, formatted("%smin", prefix)), 0.0011);
    assert_point(file, max, table_cell(rows, row, formatted("%smax", prefix)), 0.0011);
}

static void assert_cell(const char *file, const gesso_molecule *molecule, const char *text) {
    bool has_cell = *text && strncmp(text, "1.000,", strlen("1.000,")) != 0;
    require(molecule->has_cell == has_cell, "%s: a cell, or none", file);
    gesso_cell cell = molecule->cell;
    for (int i = 0; has_cell && i < 6; i++) {
        char *end;
        float found =
            i < 3 ? glm_vec3_norm(cell.vectors[i])
                  : glm_deg(glm_vec3_angle(cell.vectors[(i + 1) % 3], cell.vectors[(i + 2) % 3]));
        require(fabs(found - strtod(text, &end)) < 0.002, "%s: cell value %d is %g", file, i,
                found);
        text = end + 1;
    }
}

static void assert_atoms(const table *rows, size_t row, const gesso_molecule *molecule) {
    assert_string_equal(formatted("%zu", molecule->atom_count), table_cell(rows, row, "atoms"));
    const char *bonds = table_cell(rows, row, "bonds");
    assert_string_equal(*bonds ? formatted("%zu", molecule->bond_count) : "", bonds);
    size_t counts[GESSO_ELEMENT_COUNT];
    gesso_molecule_count_elements(molecule, counts);
    const char *elements = formatted(",%s,", table_cell(rows, row, "elements"));
    for (unsigned i = 0; elements[2] && i < GESSO_ELEMENT_COUNT; i++) {
        assert_contains(elements,
                        counts[i] ? formatted(",%s:%zu,", gesso_element_at(i)->symbol, counts[i])
                                  : "");
    }
}

/* A note gives the longest bond as "..., 1.82 when whole", or "..., 1.43 by minimum image". */
static void assert_longest_bond(const char *note, const gesso_molecule *frame) {
    gesso_periodic *periodic = gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error);
    const gesso_molecule *shown = gesso_periodic_apply(periodic, frame, &error);
    gesso_bonds *bonds = gesso_bonds_create(&(gesso_bonds_desc){.molecule = shown}, &error);
    char *rest;
    double wanted = strtod(strstr(note, "as stored, ") + strlen("as stored, "), &rest);
    gesso_periodic_box box =
        strncmp(rest, " by", 3) == 0 ? gesso_box_of(shown) : (gesso_periodic_box){0};
    float longest = 0;
    for (size_t i = 0; i < bonds->count; i++) {
        longest =
            fmaxf(longest, gesso_squared_image_distance(&box, shown->positions[bonds->pairs[i][0]],
                                                        shown->positions[bonds->pairs[i][1]]));
    }
    assert_float_equal(sqrtf(longest), wanted, 0.011);
    gesso_bonds_destroy(bonds);
    gesso_periodic_destroy(periodic);
}

static void assert_frames(const table *rows, size_t row, gesso_trajectory *run) {
    const char *note = table_cell(rows, row, "note");
    assert_bounds(rows, row, gesso_trajectory_molecule(run), "");
    assert_cell(table_cell(rows, row, "file"), gesso_trajectory_molecule(run),
                table_cell(rows, row, "cell"));
    if (strstr(note, "SPLIT")) {
        assert_longest_bond(note, gesso_trajectory_molecule(run));
    }
    size_t count = count_frames(run);
    /* The table has only the first of a crystal's data blocks. */
    count -= strstr(note, "three data blocks") ? 2 : 0;
    assert_string_equal(formatted("%zu", count), table_cell(rows, row, "frames"));
    assert_ok(gesso_trajectory_read(run, count - 1, &error) >= GESSO_TRAJECTORY_MOVED);
    assert_bounds(rows, row, gesso_trajectory_molecule(run), "last_");
    if (strstr(note, "the last frame")) {
        assert_longest_bond(strstr(note, "the last frame"), gesso_trajectory_molecule(run));
    }
}

static void assert_cube(const table *rows, size_t row, const char *path) {
    gesso_map *map = gesso_map_load(&(gesso_map_desc){.path = path}, &error);
    assert_ok(map);
    assert_atoms(rows, row, map->molecule);
    assert_bounds(rows, row, map->molecule, "");
    gesso_map_destroy(map);
}

static const char *write_carbons(int count) {
    FILE *file = fopen(scratch_path("carbons.xyz"), "w");
    fprintf(file, "%d\n\n", count);
    for (int i = 0; i < count; i++) {
        fprintf(file, "C %d 0 0\n", 2 * i);
    }
    fclose(file);
    return scratch_path("carbons.xyz");
}

static void every_row_matches_other_readers(void **state) {
    (void)state;
    table rows = data_table("simulations/expected.tsv");
    for (size_t row = 0; row < rows.rows; row++) {
        const char *path = simulation(table_cell(&rows, row, "file"));
        const char *topology = table_cell(&rows, row, "topology");
        if (strcmp(table_cell(&rows, row, "format"), "cube") == 0) {
            assert_cube(&rows, row, path);
            continue;
        }
        /* The set lacks this one. */
        topology = strcmp(topology, "old_format.prmtop.gz") == 0 ? write_carbons(2101)
                   : *topology                                   ? simulation(topology)
                                                                 : NULL;
        gesso_trajectory *run = open_trajectory(path, topology, NULL);
        assert_string_equal(gesso_trajectory_molecule(run)->format,
                            table_cell(&rows, row, "format"));
        assert_atoms(&rows, row, gesso_trajectory_molecule(run));
        bool has_frames = strcmp(table_cell(&rows, row, "frames"), "0") != 0;
        assert_int_equal(gesso_trajectory_molecule(run)->lacks_positions, !has_frames);
        if (has_frames) {
            assert_frames(&rows, row, run);
        }
        gesso_trajectory_destroy(run);
    }
    assert_true(rows.rows >= 50);
}

static const char *write_dump(const char *name, const char *units, int x) {
    return write_text(name, formatted("ITEM: UNITS\n%s\nITEM: NUMBER OF ATOMS\n2\n"
                                      "ITEM: ATOMS id element x y z\n1 O 0 0 0\n2 H %d 0 0\n",
                                      units, x));
}

static void files_of_single_steps_are_one_run_in_the_order_of_their_numbers(void **state) {
    (void)state;
    const char *empty = write_text("dump.0", "ITEM: NUMBER OF ATOMS\n0\nITEM: ATOMS id x y z\n");
    const char *late = write_dump("dump.1000", "real", 7),
               *early = write_dump("dump.200", "real", 3);
    outcome result = run_gesso(late, early, "--info", "--frame", "1");
    assert_contains(result.output, "\"models\":2");
    assert_contains(result.output, "\"max\":[7.0");
    gesso_trajectory *run = gesso_trajectory_create(
        &(gesso_trajectory_desc){empty, .later_paths = (const char *[]){early, late},
                                 .later_count = 2},
        &error);
    assert_ok(run);
    for (size_t i = 0; i < 4; i++) {
        assert_ok(gesso_trajectory_read(run, 2 - i % 2, &error) == GESSO_TRAJECTORY_MOVED);
        assert_float_equal(gesso_trajectory_molecule(run)->positions[1][0], (i % 2 ? 3 : 7), 0);
    }
    assert_int_equal(count_frames(run), 3);
    assert_int_equal(gesso_trajectory_read(run, 3, &error), GESSO_TRAJECTORY_PAST_END);
    gesso_trajectory_destroy(run);
}

static void a_run_may_change_its_format(void **state) {
    (void)state;
    outcome result = run_gesso(simulation("1l2y_trr.gro.gz"), simulation("1l2y.trr"),
                               simulation("1l2y.netcdf"), "--info", "--frame", "75");
    assert_contains(result.output, "\"models\":76");
    assert_contains(result.output, "\"min\":[-9.658,");
}

static void lammps_units_are_converted_or_named(void **state) {
    (void)state;
    gesso_molecule *nano = load_molecule(write_dump("a.dump", "nano", 2));
    gesso_molecule *si = load_molecule(write_dump("b.dump", "si", 2));
    assert_string_equal(describe_atoms(nano), "O(0 0 0) H(20 0 0)");
    assert_null(nano->unit);
    assert_string_equal(describe_atoms(si), "X(0 0 0) X(2 0 0)");
    assert_string_equal(si->unit, "m");
    gesso_molecule_destroy(nano);
    gesso_molecule_destroy(si);
}

static void a_data_file_takes_an_odd_mass_element_from_its_comment(void **state) {
    (void)state;
    for (int has_comment = 0; has_comment < 2; has_comment++) {
        const char *path = write_text(
            "a.data",
            formatted("title\n3 atoms\n3 atom types\nMasses\n1 15.999\n2 1.008\n3 15.035 %s\n"
                      "Atoms\n1 1 0 0 0\n2 2 1 0 0\n3 3 0 2 0\n",
                      has_comment ? "# CH3" : ""));
        assert_string_equal(describe(path, describe_atoms), has_comment
                                                                ? "O(0 0 0) H(1 0 0) C(0 2 0)"
                                                                : "X(0 0 0) X(1 0 0) X(0 2 0)");
    }
}

/* The longest bond of a frame as the command shows it. */
static float longest_shown_bond(const char *topology, const char *path, const char *frame,
                                size_t *count) {
    gesso_stage *stage = gesso_stage_create(NULL, &error);
    assert_ok((!topology || gesso_stage_add_file(stage, topology, &error)) &&
              gesso_stage_add_file(stage, path, &error) &&
              gesso_stage_set(stage, "frame", frame, &error) && gesso_stage_read(stage, &error));
    const gesso_molecule *shown = gesso_stage_input_at(stage, 0).molecule;
    gesso_bonds *bonds = gesso_bonds_create(&(gesso_bonds_desc){.molecule = shown}, &error);
    float longest = 0;
    for (*count = 0; *count < bonds->count; ++*count) {
        longest =
            fmaxf(longest, glm_vec3_distance((float *)shown->positions[bonds->pairs[*count][0]],
                                             (float *)shown->positions[bonds->pairs[*count][1]]));
    }
    gesso_bonds_destroy(bonds);
    gesso_stage_destroy(stage);
    return longest;
}

static const char *case_path(const char *name) {
    const char *path = data_path(formatted("../cases/molecules/%s", name));
    if (access(path, R_OK) != 0) {
        skip();
    }
    return path;
}

static void the_periodic_and_unit_cases_are_right(void **state) {
    (void)state;
    size_t count;
    assert_true(longest_shown_bond(NULL, case_path("wrapped_conect.pdb"), "1", &count) < 2);
    assert_int_equal(count, 7);
    assert_true(longest_shown_bond(case_path("ring.pdb"), case_path("ring.dcd"), "1", &count) < 2);
    assert_int_equal(count, 6);
    const char *waters[] = {"water_nano.lammpstrj", "water_electron.lammpstrj"};
    for (size_t i = 0; i < 2; i++) {
        assert_float_equal(longest_shown_bond(NULL, case_path(waters[i]), "0", &count), 0.96, 0.01);
        assert_int_equal(count, 2);
        assert_success(run_gesso(case_path("helix.pdb"), case_path("helix.dcd"), "--frame",
                                 i ? "1" : "0", "--style", "cartoon", "--size", "160x120", "-o",
                                 formatted("%zu.png", i)));
    }
    assert_in_range(
        count_different(read_png(scratch_path("0.png")), read_png(scratch_path("1.png")), 24), 0,
        10);
}

static void velocities_become_columns_when_asked_for(void **state) {
    (void)state;
    const char *gro = write_text(
        "a.gro",
        "a\n1\n    1SOL     OW    1   0.126   1.624   1.679  0.1227 -0.0580  0.5000\n2 2 2\n");
    assert_string_equal(describe(gro, describe_columns), "");
    gesso_molecule *atom =
        gesso_molecule_load(&(gesso_molecule_desc){gro, .reads_vectors = true}, &error);
    assert_string_equal(describe_columns(atom), "vx=0.1227 vy=-0.058 vz=0.5");
    gesso_molecule_destroy(atom);
    const struct {
        const char *topology, *path;
        float last_vz; /* by MDAnalysis and SciPy */
    } runs[] = {{simulation("nvt_protein.mol2.gz"), simulation("nvt_protein.trr"), 0.6990F},
                {write_carbons(2101), simulation("netcdf_named.rst7"), 8.5490F}};
    for (size_t i = 0; i < 2; i++) {
        gesso_trajectory *run = gesso_trajectory_create(
            &(gesso_trajectory_desc){runs[i].path, .topology_path = runs[i].topology,
                                     .reads_vectors = true},
            &error);
        assert_ok(run);
        const gesso_molecule *frame = gesso_trajectory_molecule(run);
        assert_float_equal(gesso_molecule_column(frame, "vz")[frame->atom_count - 1],
                           runs[i].last_vz, 1e-3);
        gesso_trajectory_destroy(run);
    }
}

static void a_data_file_and_its_frames_share_their_unit(void **state) {
    (void)state;
    const char *atoms =
        "2 atoms\n2 atom types\nMasses\n1 15.999\n2 1.008\nAtoms\n1 1 0 0 0\n2 2 0.1 0 0\n";
    const char *dump = write_text(
        "a.dump", "ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS id x y z\n1 0 0 0\n2 0 0.1 0\n");
    gesso_trajectory *run =
        open_trajectory(dump, write_text("a.data", formatted("units = nano\n%s", atoms)), NULL);
    assert_string_equal(describe_atoms(gesso_trajectory_molecule(run)), "O(0 0 0) H(0 1 0)");
    gesso_trajectory_destroy(run);
    run = open_trajectory(write_dump("a.dump", "lj", 1),
                          write_text("a.data", formatted("title\n%s", atoms)), NULL);
    assert_string_equal(gesso_trajectory_molecule(run)->unit, "");
    gesso_trajectory_destroy(run);
}

static void a_psf_may_have_blank_segments_and_repartitioned_masses(void **state) {
    (void)state;
    const char *psf =
        write_text("a.psf", "PSF\n\n 3 !NATOM\n 1  1H LIG N  NH1 -0.5 11.991 0\n"
                            " 2  1H LIG HN H 0.5 3.024 0\n 3  2 SOD SOD SOD 1.0 22.99 0\n"
                            "\n 1 !NBOND: bonds\n 1 2\n");
    gesso_trajectory *run = open_trajectory(write_carbons(3), psf, NULL);
    assert_string_equal(describe_atoms(gesso_trajectory_molecule(run)),
                        "N(0 0 0) H(2 0 0) Na(4 0 0)");
    assert_string_equal(describe_bonds(gesso_trajectory_molecule(run)), "0-1 all");
    gesso_trajectory_destroy(run);
    assert_contains(trajectory_error(write_carbons(4), psf), "has 4 atoms, but the topology has 3");
    assert_failure(run_gesso(psf, "-o", scratch_path("a.png")), 1, "has no positions");
}

static void a_cut_netcdf_file_keeps_its_whole_frames(void **state) {
    (void)state;
    size_t size;
    const char *bytes = read_bytes(simulation("dpdp.nc"), &size), *warning = "";
    gesso_trajectory *run = open_trajectory(write_bytes("cut.nc", bytes, size - 5000),
                                            simulation("dpdp.prmtop.gz"), &warning);
    assert_int_equal(count_frames(run), 98);
    assert_contains(warning, "98 whole frames");
    assert_int_equal(gesso_trajectory_read(run, 97, &error), GESSO_TRAJECTORY_MOVED);
    gesso_trajectory_destroy(run);
}

/* A time of NaN, or a step of -1, is none. */
static void assert_moment(const char *path, const char *topology, size_t frame, double time,
                          int64_t step) {
    gesso_trajectory *run = open_trajectory(path, topology, NULL);
    assert_ok(gesso_trajectory_read(run, frame, &error) >= GESSO_TRAJECTORY_EMPTY);
    gesso_moment found = gesso_trajectory_molecule(run)->moment;
    require(found.has_time ? fabs(found.time - time) <= 1e-6 * time : isnan(time), "%s: time %g",
            path, found.time);
    assert_int_equal(found.has_step ? found.step : -1, step);
    gesso_trajectory_destroy(run);
}

/* As MDAnalysis reads them, but for LAMMPS's DCD, whose 250 steps of 2 fs it takes for CHARMM's. */
static void binary_frames_state_their_time_and_step(void **state) {
    (void)state;
    static const struct {
        const char *file, *topology;
        double time;
        int64_t step;
    } RUNS[] = {{"adk_dodecahedron.xtc", "adk_dodecahedron.gro.gz", 100, 50000},
                {"nvt_protein.trr", "nvt_protein.mol2.gz", 1, 500},
                {"tip4p_double.trr", "tip4p_double.gro.gz", 0.01, 20},
                {"1l2y.netcdf", "1l2y_trr.gro.gz", 2, -1},
                {"dpdp.nc", "dpdp.prmtop.gz", NAN, -1},
                {"tip125.dcd", "tip125.psf.gz", 2, 2000},
                {"ifabp.dcd", "ifabp.data.gz", 500, 250}};
    for (size_t i = 0; i < sizeof RUNS / sizeof *RUNS; i++) {
        assert_moment(simulation(RUNS[i].file), simulation(RUNS[i].topology), 1, RUNS[i].time,
                      RUNS[i].step);
    }
    assert_moment(simulation("chains.gsd"), NULL, 1, NAN, 100);
    assert_moment(simulation("tip4p.rst7.gz"), simulation("tip4p.parm7.gz"), 0, 32.2, -1);
}

static void titles_state_a_time_and_a_step(void **state) {
    (void)state;
    const char *xyz = write_text("a.xyz", "1\n i = 3, time = 1.5, E = -17\nC 0 0 0\n"
                                          "1\nAtoms. Timestep: 40\nC 0 0 0\n"
                                          "1\nT=300 timestep=2 dt=1\nC 0 0 0\n");
    assert_moment(xyz, NULL, 0, 1.5, -1);
    assert_moment(xyz, NULL, 1, NAN, 40);
    assert_moment(xyz, NULL, 2, NAN, -1);
    assert_moment(write_text("a.gro", "Ion t=  20.00000 step= 10000\n1\n"
                                      "    1NA      NA    1   0.100   0.200   0.300\n1 1 1\n"),
                  NULL, 0, 20, 10000);
    const char *model = "MODEL\nATOM      1  CA  GLY A   1       0.000   0.000   0.000\nENDMDL\n";
    const char *pdb = write_text(
        "a.pdb",
        formatted("TITLE     A t= 1.0 step= 5\n%sTITLE     A t= 2.0 step= 10\n%s", model, model));
    assert_moment(pdb, NULL, 0, 1, 5);
    assert_moment(pdb, NULL, 1, 2, 10);
}

static void gromacs_topologies_say_what_to_give_instead(void **state) {
    (void)state;
    assert_contains(molecule_error(write_text("run.tpr", "VERSION")), "gmx editconf");
    assert_contains(molecule_error(write_text("topol.top", "[ system ]\nwater\n")), "GRO file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_matches_other_readers),
        cmocka_unit_test(files_of_single_steps_are_one_run_in_the_order_of_their_numbers),
        cmocka_unit_test(a_run_may_change_its_format),
        cmocka_unit_test(lammps_units_are_converted_or_named),
        cmocka_unit_test(a_data_file_takes_an_odd_mass_element_from_its_comment),
        cmocka_unit_test(the_periodic_and_unit_cases_are_right),
        cmocka_unit_test(velocities_become_columns_when_asked_for),
        cmocka_unit_test(a_data_file_and_its_frames_share_their_unit),
        cmocka_unit_test(a_psf_may_have_blank_segments_and_repartitioned_masses),
        cmocka_unit_test(a_cut_netcdf_file_keeps_its_whole_frames),
        cmocka_unit_test(binary_frames_state_their_time_and_step),
        cmocka_unit_test(titles_state_a_time_and_a_step),
        cmocka_unit_test(gromacs_topologies_say_what_to_give_instead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
