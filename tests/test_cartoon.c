/* Cartoons are closed, face outwards, and lie where their residues are. */
#include "support/models.h"
#include "support/structures.h"

#include <gesso/cartoon.h>

static gesso_cartoon *create_cartoon(gesso_cartoon_desc desc) {
    gesso_error error;
    gesso_cartoon *cartoon = gesso_cartoon_create(&desc, &error);
    assert_ok(cartoon);
    return cartoon;
}

static uint64_t hash_edge(const float from[3], const float to[3]) {
    uint64_t hash = 1;
    for (int i = 0; i < 6; i++) {
        hash = (hash + (uint64_t)llround((i < 3 ? from[i] : to[i - 3]) * 1e6)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash;
}

/* In a closed surface that winds one way, each edge is cancelled by its reverse. Returns the share
 * of the area that faces against its normals, as the inside of a tight bend can. */
static double assert_closed(const gesso_cartoon *cartoon) {
    const gesso_mesh_data *mesh = &cartoon->mesh;
    uint64_t balance = 0;
    double inverted = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        double area[3];
        triangle_area_vector(mesh, t, area);
        gesso_vector face = {area[0], area[1], area[2]};
        double facing = 0;
        for (int i = 0; i < 3; i++) {
            uint32_t a = mesh->triangles[t][i], b = mesh->triangles[t][(i + 1) % 3];
            balance += hash_edge(mesh->positions[a], mesh->positions[b]) -
                       hash_edge(mesh->positions[b], mesh->positions[a]);
            gesso_vector normal = gesso_vector_load(mesh->normals[a]);
            assert_near(gesso_vector_length(normal), 1, 1e-4);
            assert_int_equal(cartoon->vertex_atoms[a], cartoon->vertex_atoms[b]);
            facing += gesso_vector_dot(normal, face);
        }
        inverted += facing < 0 ? gesso_vector_length(face) : 0;
    }
    assert_int_equal(balance, 0);
    assert_true(mesh_volume(mesh) > 0);
    return inverted / mesh_area(mesh);
}

static void put_cytidine(int number) {
    static const char *const RING[] = {"N1 N", "C2 C", "N3 N", "C4 C", "C5 C", "C6 C"};
    put_atom(formatted("C C %d C4' C", number), 0, 0, 6 * number);
    for (int i = 0; i < 6; i++) {
        put_atom(formatted("C C %d %s", number, RING[i]), 5 - 1.4 * cos(i * M_PI / 3),
                 1.4 * sin(i * M_PI / 3), 6 * number);
    }
}

/* 44 atoms of a helix with a gap, 56 of a sheet, 21 of RNA, a lone amino acid and an ion. */
static gesso_molecule *make_mixture(void) {
    put_peptide((peptide_desc){'H', 12, -60, -45, .beside = 60, .missing_number = 9});
    put_peptide((peptide_desc){'A', 7, -119, 113, .beside = 20});
    put_peptide((peptide_desc){'B', 7, -119, 113, .beside = 24.8});
    for (int i = 1; i <= 3; i++) {
        put_cytidine(i);
    }
    put_atom("L GLY 1 CA C", -20, 0, 0);
    put_atom("L ZN 2 ZN Zn", -30, 0, 0);
    return take_molecule("");
}

static void surfaces_are_closed_at_every_detail_and_cut(void **state) {
    (void)state;
    gesso_molecule *molecule = make_mixture();
    uint64_t seed = 1;
    for (unsigned round = 0; round < 30; round++) {
        uint32_t atoms[123];
        size_t count = 0;
        for (uint32_t i = 0; i < molecule->atom_count; i++) {
            atoms[count] = i;
            count += round < 15 || random_between(&seed, 0, 1) < 0.7;
        }
        gesso_cartoon *cartoon = create_cartoon((gesso_cartoon_desc){
            molecule, atoms, count, .detail = {1 + round % 8, 4 + round % 15 * 2}});
        /* With one segment a residue, a helix turns by 100 degrees between rings. */
        assert_near(assert_closed(cartoon), 0, round % 8 ? 0.002 : 0.03);
        gesso_cartoon_destroy(cartoon);
    }
    gesso_molecule_destroy(molecule);
}

static void vertices_take_the_color_of_an_atom_near_them_and_the_rest_is_listed(void **state) {
    (void)state;
    gesso_molecule *molecule = make_mixture();
    uint32_t colors[123];
    for (uint32_t i = 0; i < 123; i++) {
        colors[i] = 0x102000 + i;
    }
    gesso_cartoon *cartoon = create_cartoon((gesso_cartoon_desc){molecule, .colors = colors});
    bool is_used[123] = {0};
    for (size_t i = 0; i < cartoon->mesh.vertex_count; i++) {
        uint32_t atom = cartoon->vertex_atoms[i];
        is_used[atom] = true;
        assert_memory_equal(cartoon->mesh.colors[i], ((uint8_t[]){0x10, 0x20, (uint8_t)atom, 255}),
                            4);
        gesso_vector offset = gesso_vector_subtract(gesso_vector_load(cartoon->mesh.positions[i]),
                                                    gesso_vector_load(molecule->positions[atom]));
        assert_true(gesso_vector_length(offset) < (atom < 100 ? 3.7 : 7));
    }
    for (size_t i = 0; i < 121; i++) {
        const char *name = molecule->names[molecule->name_indices[i]].text;
        assert_int_equal(is_used[i], strcmp(name, "CA") == 0 || strncmp(name, "C4", 2) == 0);
    }
    assert_int_equal(cartoon->other_count, 2);
    assert_memory_equal(cartoon->other_atoms, ((uint32_t[]){121, 122}), 2 * sizeof(uint32_t));
    gesso_cartoon_destroy(cartoon);
    gesso_molecule_destroy(molecule);
}

static void a_helix_lies_flat_on_its_cylinder(void **state) {
    (void)state;
    for (int i = 0; i < 16; i++) {
        double angle = i * 100 * M_PI / 180;
        put_atom(formatted("A ALA %d CA C", i), 2.3 * cos(angle), 2.3 * sin(angle), 1.5 * i);
    }
    gesso_molecule *molecule = take_molecule("");
    gesso_cartoon *cartoon = create_cartoon(
        (gesso_cartoon_desc){molecule, (uint32_t[]){4, 5, 6, 7, 8, 9}, .atom_count = 6});
    for (size_t i = 0; i < cartoon->mesh.vertex_count; i++) {
        assert_near(hypotf(cartoon->mesh.positions[i][0], cartoon->mesh.positions[i][1]), 2.3,
                    0.36);
    }
    /* Six residues of 4.29 Å along the curve, with a section of 1.8 by 0.48 Å plus a circle. */
    assert_near(mesh_volume(&cartoon->mesh), 6 * 4.29 * (1.8 * 0.48 + M_PI * 0.24 * 0.24), 1.5);
    gesso_cartoon_destroy(cartoon);
    gesso_molecule_destroy(molecule);
}

static void a_strand_loses_its_pleat_and_ends_in_an_arrow(void **state) {
    (void)state;
    uint8_t secondary[10];
    for (int i = 0; i < 10; i++) {
        put_atom(formatted("A VAL %d CA C", i), 3.3 * i, 0, i % 2 ? 0.9 : -0.9);
        secondary[i] = i < 8 ? GESSO_SECONDARY_STRAND : GESSO_SECONDARY_LOOP;
    }
    gesso_molecule *molecule = take_molecule("");
    gesso_cartoon *cartoon = create_cartoon((gesso_cartoon_desc){molecule, .secondary = secondary});
    double widths[10] = {0};
    for (size_t i = 0; i < cartoon->mesh.vertex_count; i++) {
        uint32_t atom = cartoon->vertex_atoms[i];
        widths[atom] = fmax(widths[atom], 2 * fabsf(cartoon->mesh.positions[i][1]));
        assert_true(atom < 3 || atom > 5 || fabsf(cartoon->mesh.positions[i][2]) < 0.35);
    }
    assert_near(widths[4], 2.04, 0.1);
    assert_true(widths[7] > 1.5 * widths[4] && widths[8] < 0.6);
    gesso_cartoon_destroy(cartoon);
    gesso_molecule_destroy(molecule);
}

static void coincident_or_straight_residues_give_finite_normals(void **state) {
    (void)state;
    for (int i = 0; i < 12; i++) {
        put_atom(formatted("A ALA %d CA C", i), i < 6 ? 0 : 3.8 * (i - 6), 0, 0);
    }
    gesso_molecule *molecule = take_molecule("");
    for (int kind = 0; kind < 3; kind++) {
        uint8_t secondary[12];
        memset(secondary, kind, sizeof secondary);
        gesso_cartoon *cartoon =
            create_cartoon((gesso_cartoon_desc){molecule, .secondary = secondary});
        for (size_t i = 0; i < cartoon->mesh.vertex_count; i++) {
            assert_near(gesso_vector_length(gesso_vector_load(cartoon->mesh.normals[i])), 1, 1e-4);
        }
        gesso_cartoon_destroy(cartoon);
    }
    gesso_error error;
    assert_null(gesso_cartoon_create(&(gesso_cartoon_desc){molecule, .detail = {4, 5}}, &error));
    assert_contains(error.message, "an even 4 to 32 around");
    gesso_molecule_destroy(molecule);
}

static void deposited_structures_are_closed_and_within_the_budget(void **state) {
    (void)state;
    static const char *const FILES[] = {"1crn.pdb", "1ejg.pdb",    "4hhb.pdb", "1lcd.cif",
                                        "4p5j.cif", "1lzh.pdb.gz", "2buk.pdb", "6zu5.cif.gz"};
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        gesso_molecule *molecule = load_molecule(data_path(formatted("molecules/%s", FILES[i])));
        gesso_cartoon *cartoon = create_cartoon((gesso_cartoon_desc){.molecule = molecule});
        assert_near(assert_closed(cartoon), 0, 0.002);
        assert_in_range(cartoon->mesh.triangle_count, 10000, 550000);
        gesso_cartoon_destroy(cartoon);
        gesso_molecule_destroy(molecule);
    }
}

static void detail_falls_as_the_residues_of_chains_grow_many(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 5, -60, -45, .is_trace = true});
    put_atom("A HOH 9 O O", 20, 0, 0);
    gesso_molecule *molecule = take_molecule("");
    assert_int_equal(gesso_cartoon_count_residues(molecule, (uint32_t[]){0, 1, 4, 5}, 4), 3);
    gesso_molecule_destroy(molecule);
    for (size_t residues = 1000; residues <= 30000; residues += 500) {
        gesso_cartoon_detail detail = gesso_cartoon_detail_for(residues);
        assert_in_range(2 * residues * detail.along * detail.around, 200000, 600000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(surfaces_are_closed_at_every_detail_and_cut),
        cmocka_unit_test(vertices_take_the_color_of_an_atom_near_them_and_the_rest_is_listed),
        cmocka_unit_test(a_helix_lies_flat_on_its_cylinder),
        cmocka_unit_test(a_strand_loses_its_pleat_and_ends_in_an_arrow),
        cmocka_unit_test(coincident_or_straight_residues_give_finite_normals),
        cmocka_unit_test(deposited_structures_are_closed_and_within_the_budget),
        cmocka_unit_test(detail_falls_as_the_residues_of_chains_grow_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
