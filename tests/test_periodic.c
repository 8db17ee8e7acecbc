/* Periodic boxes: whole molecules, complexes, networks, the nearest image and the cell's edges. */
#include "support/render.h"
#include "support/trajectory_support.h"

#include "base/memory.h"
#include "molecule/lattice.h"

#include <gesso/gesso.h>

#include <math.h>

static gesso_error error;

/* A cube, a rhombic dodecahedron, a truncated octahedron, and one that is far from reduced. */
static const float BOXES[][3][3] = {{{30, 0, 0}, {0, 30, 0}, {0, 0, 30}},
                                    {{30, 0, 0}, {0, 30, 0}, {15, 15, 21.2132F}},
                                    {{30, 0, 0}, {-10, 28.2843F, 0}, {-10, -14.1421F, 24.4949F}},
                                    {{30, 0, 0}, {55, 28, 0}, {-40, 33, 29}}};

static gesso_cell box_at(size_t index) {
    gesso_cell cell = {.periodic_axes = GESSO_ALL_AXES};
    memcpy(cell.vectors, BOXES[index], sizeof cell.vectors);
    return cell;
}

static float distance(const float *a, const float *b) {
    return glm_vec3_distance((float *)a, (float *)b);
}

/* By trying every image. */
static float image_distance(const gesso_cell *cell, const float *a, const float *b) {
    float least = INFINITY;
    for (int i = 0; i < 13 * 13 * 13; i++) {
        vec3 image = {b[0], b[1], b[2]};
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= 13) {
            glm_vec3_muladds((float *)cell->vectors[axis], (float)(rest % 13 - 6), image);
        }
        least = fminf(least, distance(a, image));
    }
    return least;
}

/* Shifts all atoms by one random vector, and wraps each into the box. */
static void shift_and_wrap(const gesso_molecule *molecule, uint64_t *seed, float (*moved)[3]) {
    mat3 inverse;
    glm_mat3_inv((vec3 *)molecule->cell.vectors, inverse);
    vec3 shift, cells;
    for (int axis = 0; axis < 3; axis++) {
        shift[axis] = (float)random_between(seed, 0, 1);
    }
    for (size_t i = 0; i < molecule->atom_count; i++) {
        glm_mat3_mulv(inverse, (float *)molecule->positions[i], cells);
        for (int axis = 0; axis < 3; axis++) {
            cells[axis] += shift[axis] - floorf(cells[axis] + shift[axis]);
        }
        glm_mat3_mulv((vec3 *)molecule->cell.vectors, cells, moved[i]);
    }
}

static const gesso_molecule *apply(gesso_periodic *periodic, const gesso_molecule *frame) {
    const gesso_molecule *shown = gesso_periodic_apply(periodic, frame, &error);
    assert_ok(shown);
    return shown;
}

static void the_nearest_image_is_that_of_a_full_search(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < 200; i++) {
        gesso_molecule molecule = {.has_cell = true, .cell = box_at(i % GESSO_COUNT(BOXES))};
        gesso_lattice lattice = gesso_lattice_of(&molecule);
        vec3 point, shift, zero = {0};
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = (float)random_between(&seed, -30, 30);
        }
        gesso_find_shift(&lattice, point, zero, shift);
        glm_vec3_add(point, shift, shift);
        assert_float_equal(glm_vec3_norm(shift), image_distance(&molecule.cell, point, zero), 0.02);
    }
}

static void compact_cells_have_the_edges_of_their_solids(void **state) {
    (void)state;
    const size_t counts[] = {12, 24, 36};
    const float lengths[] = {30, 30 * sqrtf(6) / 4, 30 / sqrtf(6)};
    for (size_t i = 0; i < GESSO_COUNT(counts); i++) {
        gesso_molecule molecule = {.has_cell = true, .cell = box_at(i)};
        molecule.cell.is_compact = true;
        float edges[GESSO_MOST_CELL_EDGES][2][3];
        assert_int_equal(gesso_list_cell_edges(&molecule, edges), counts[i]);
        for (size_t k = 0; k < counts[i]; k++) {
            assert_float_equal(distance(edges[k][0], edges[k][1]), lengths[i], 0.01);
        }
    }
}

/* Two zigzag chains side by side, each longer than half the box, and ions round them. */
static void any_shift_through_the_box_gives_the_same_arrangement(void **state) {
    (void)state;
    enum {
        CHAIN = 16,
        ATOMS = 2 * CHAIN + 3
    };
    float whole[ATOMS][3], moved[ATOMS][3];
    uint8_t elements[ATOMS];
    int32_t numbers[ATOMS];
    const char *names[ATOMS];
    for (int i = 0; i < ATOMS; i++) {
        int row = i / CHAIN;
        bool is_ion = row == 2;
        glm_vec3_copy((vec3){(float)(i % CHAIN) * (is_ion ? 5 : 1.26F), (float)(i % 2) * 0.84F,
                             4 * (float)row},
                      whole[i]);
        elements[i] = is_ion ? 11 : 6;
        numbers[i] = is_ion ? i : i / 4;
        names[i] = is_ion ? "NA" : "LIG";
    }
    uint64_t seed = 2;
    for (size_t run = 0; run < 80; run++) {
        gesso_cell cell = box_at(run % GESSO_COUNT(BOXES));
        shift_and_wrap(&(gesso_molecule){.atom_count = ATOMS, .positions = whole, .cell = cell},
                       &seed, moved);
        gesso_molecule *split = gesso_molecule_create(
            &(gesso_molecule_arrays){ATOMS, moved[0], elements, .residue_names = names,
                                     .residue_numbers = numbers, .cell = &cell},
            &error);
        gesso_periodic *periodic = gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error);
        const gesso_molecule *shown = apply(periodic, split);
        for (int i = 0; i < 3 * ATOMS; i++) {
            assert_float_equal(shown->positions[i / 3][i % 3] - shown->positions[0][i % 3],
                               whole[i / 3][i % 3], 0.001);
        }
        gesso_periodic_destroy(periodic);
        gesso_molecule_destroy(split);
    }
}

static picture draw_cartoon(const gesso_molecule *molecule) {
    gesso_stage *stage = gesso_stage_create(NULL, &error);
    const char *path = scratch_path("shifted.png");
    assert_ok(
        stage && gesso_stage_add_data(stage, &(gesso_stage_data){.molecule = molecule}, &error) &&
        gesso_stage_set(stage, "style", "cartoon", &error) &&
        gesso_stage_set(stage, "size", "160x120", &error) && gesso_stage_save(stage, path, &error));
    gesso_stage_destroy(stage);
    return read_png(path);
}

static void any_shift_of_a_solvated_protein_leaves_the_picture_unchanged(void **state) {
    (void)state;
    gesso_molecule *molecule = load_molecule(data_path("simulations/adk_dodecahedron.gro.gz"));
    picture first = draw_cartoon(molecule);
    float(*moved)[3] = keep(malloc(molecule->atom_count * sizeof *moved));
    uint64_t seed = 3;
    for (int run = 0; run < 3; run++) {
        shift_and_wrap(molecule, &seed, moved);
        assert_ok(gesso_molecule_move(molecule, moved[0], NULL, &error));
        assert_in_range(count_different(first, draw_cartoon(molecule), 24), 0, 10);
    }
    gesso_molecule_destroy(molecule);
}

static void the_solute_keeps_its_place_in_every_frame(void **state) {
    (void)state;
    gesso_trajectory *run = open_trajectory(data_path("simulations/adk_dodecahedron.xtc"),
                                            data_path("simulations/adk_dodecahedron.gro.gz"), NULL);
    gesso_periodic *periodic = gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error);
    gesso_axes first = {0};
    for (size_t frame = 0; frame < 4; frame++) {
        assert_int_equal(gesso_trajectory_read(run, frame, &error), GESSO_TRAJECTORY_MOVED);
        const gesso_molecule *shown = apply(periodic, gesso_trajectory_molecule(run));
        gesso_axes protein = gesso_fit_axes(&(gesso_point_set){shown->positions, .count = 3341}, 1);
        gesso_axes all =
            gesso_fit_axes(&(gesso_point_set){shown->positions, .count = shown->atom_count}, 1);
        first = frame ? first : protein;
        assert_true(distance(protein.center, first.center) < 0.01);
        assert_true(distance(protein.center, all.center) < 0.5);
    }
    gesso_periodic_destroy(periodic);
    gesso_trajectory_destroy(run);
}

static void a_tube_is_cut_only_across_its_axis(void **state) {
    (void)state;
    gesso_molecule *tube = load_molecule(data_path("simulations/nanotube.data.gz"));
    gesso_periodic *periodic = gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error);
    const gesso_molecule *shown = apply(periodic, tube);
    size_t cut = 0;
    for (size_t i = 0; i < tube->bond_count; i++) {
        const float *a = shown->positions[tube->bonds[i][0]],
                    *b = shown->positions[tube->bonds[i][1]];
        assert_true(hypotf(a[0] - b[0], a[1] - b[1]) < 1.5);
        cut += fabsf(a[2] - b[2]) > 50;
    }
    assert_in_range(cut, 1, 30);
    gesso_periodic_destroy(periodic);
    gesso_molecule_destroy(tube);
}

/* Rods of six atoms in a grid: a ball of 4 by 4 by 4, or a film of 10 by 10 by 2. */
static void any_shift_leaves_a_droplet_or_a_film_in_one_piece(void **state) {
    (void)state;
    enum {
        ROD = 6,
        MOST_ATOMS = 200 * ROD
    };
    static float whole[MOST_ATOMS][3], moved[MOST_ATOMS][3];
    static uint32_t bonds[MOST_ATOMS][2];
    uint64_t seed = 5;
    for (size_t run = 0; run < 40; run++) {
        bool is_film = run % 5 == 4;
        uint32_t side = is_film ? 10 : 4, count = (is_film ? 200 : 64) * ROD;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t rod = i / ROD,
                           place[] = {rod % side, rod / side % side, rod / side / side};
            for (int axis = 0; axis < 3; axis++) {
                whole[i][axis] = 3 * (float)place[axis] + (axis == 2 ? 0.4F * (float)(i % ROD) : 0);
            }
            bonds[i][0] = i;
            bonds[i][1] = i - (i % ROD > 0);
        }
        gesso_cell cell = box_at(run % 5 % GESSO_COUNT(BOXES));
        shift_and_wrap(&(gesso_molecule){.atom_count = count, .positions = whole, .cell = cell},
                       &seed, moved);
        gesso_molecule *split =
            gesso_molecule_create(&(gesso_molecule_arrays){count, moved[0], .bond_count = count,
                                                           .bonds = bonds[0], .cell = &cell},
                                  &error);
        gesso_periodic *periodic = gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error);
        const gesso_molecule *shown = apply(periodic, split);
        for (uint32_t i = 0; i < count; i++) {
            for (int axis = is_film ? 2 : 0; axis < 3; axis++) {
                assert_float_equal(shown->positions[i][axis] - shown->positions[0][axis],
                                   whole[i][axis], 0.001);
            }
        }
        gesso_periodic_destroy(periodic);
        gesso_molecule_destroy(split);
    }
}

/* It is wider than its slanted box is thick, and lies round the origin. */
static void the_public_droplet_stays_one_piece(void **state) {
    (void)state;
    gesso_trajectory *run = open_trajectory(data_path("simulations/tip125.dcd"),
                                            data_path("simulations/tip125.psf.gz"), NULL);
    gesso_periodic *periodic = gesso_periodic_create(GESSO_PERIODIC_WHOLE, &error);
    for (size_t frame = 0; frame < 10; frame++) {
        assert_int_equal(gesso_trajectory_read(run, frame, &error), GESSO_TRAJECTORY_MOVED);
        const gesso_molecule *shown = apply(periodic, gesso_trajectory_molecule(run));
        for (size_t i = 0; i < shown->atom_count; i++) {
            assert_true(distance(shown->positions[i], (vec3){0}) < 15);
        }
    }
    gesso_periodic_destroy(periodic);
    gesso_trajectory_destroy(run);
}

static const char *write_pair(const char *header, const char *group) {
    return write_text(
        "pair.pdb",
        formatted(
            "%sCRYST1   20.000   20.000   20.000  90.00  90.00  90.00 %s\n"
            "HETATM    1  C1  LIG A   1       0.500   5.000   5.000  1.00  0.00           C\n"
            "HETATM    2  C2  LIG A   1      19.000   5.000   5.000  1.00  0.00           C\n",
            header, group));
}

static float pair_length(const char *path, gesso_periodic_mode mode) {
    gesso_molecule *molecule = load_molecule(path);
    gesso_periodic *periodic = gesso_periodic_create(mode, &error);
    const gesso_molecule *shown = apply(periodic, molecule);
    float length = distance(shown->positions[0], shown->positions[1]);
    gesso_periodic_destroy(periodic);
    gesso_molecule_destroy(molecule);
    return length;
}

static void only_a_simulations_box_is_periodic(void **state) {
    (void)state;
    assert_float_equal(pair_length(write_pair("", "P 1"), GESSO_PERIODIC_WHOLE), 1.5, 1e-4);
    assert_float_equal(pair_length(write_pair("", "P 1"), GESSO_PERIODIC_WRAP), 18.5, 1e-4);
    assert_float_equal(pair_length(write_pair("", "P 1"), GESSO_PERIODIC_STORED), 18.5, 1e-4);
    assert_float_equal(pair_length(write_pair("", "P 21 21 21"), GESSO_PERIODIC_WHOLE), 18.5, 1e-4);
    assert_float_equal(
        pair_length(write_pair("EXPDTA    X-RAY DIFFRACTION\n", "P 1"), GESSO_PERIODIC_WHOLE), 18.5,
        1e-4);
}

static void a_molecule_with_no_hydrogen_or_residue_is_made_whole(void **state) {
    (void)state;
    const char *path =
        write_text("a.xyz", "2\nLattice=\"9 0 0 0 9 0 0 0 9\"\nO 0.5 4 4\nO 8.3 4 4\n");
    assert_float_equal(pair_length(path, GESSO_PERIODIC_WHOLE), 1.2, 1e-4);
}

static void within_reaches_through_periodic_faces_only(void **state) {
    (void)state;
    for (int is_periodic = 0; is_periodic < 2; is_periodic++) {
        write_text("a.dump", formatted("ITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS %s pp pp\n"
                                       "0 20\n0 20\n0 20\nITEM: ATOMS type x y z\n"
                                       "1 1 5 5\n2 19 5 5\n2 10 5 5\n",
                                       is_periodic ? "pp" : "ff"));
        outcome result =
            run_gesso(scratch_path("a.dump"), "--info", "--select", "within 3 of index 1");
        assert_contains(result.output, formatted("\"selected_atoms\":%d", 1 + is_periodic));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_image_is_that_of_a_full_search),
        cmocka_unit_test(compact_cells_have_the_edges_of_their_solids),
        cmocka_unit_test(any_shift_through_the_box_gives_the_same_arrangement),
        cmocka_unit_test(any_shift_of_a_solvated_protein_leaves_the_picture_unchanged),
        cmocka_unit_test(the_solute_keeps_its_place_in_every_frame),
        cmocka_unit_test(a_tube_is_cut_only_across_its_axis),
        cmocka_unit_test(any_shift_leaves_a_droplet_or_a_film_in_one_piece),
        cmocka_unit_test(the_public_droplet_stays_one_piece),
        cmocka_unit_test(only_a_simulations_box_is_periodic),
        cmocka_unit_test(a_molecule_with_no_hydrogen_or_residue_is_made_whole),
        cmocka_unit_test(within_reaches_through_periodic_faces_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
