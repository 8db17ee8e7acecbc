/* Small files that ask for a great deal, and atoms that are nowhere or far away. */
#include "base/memory.h"
#include "support/molecule_support.h"
#include "support/render.h"

#include <sys/resource.h>

enum {
    MOST_KILOBYTES = 1 << 20,
    SIDE = 96
};

#define CAPPED "prlimit", "--cpu=60", (GESSO_BUILD_DIR "/gesso"), "-o", "out.png", "--size=96x96"
#define assert_refused(cause, ...) check_refused(cause, (const char *[]){CAPPED, __VA_ARGS__, NULL})

static void check_refused(const char *cause, const char *const *arguments) {
    assert_failure(run_program(arguments), 1, cause);
    struct rusage used;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &used), 0);
    assert_in_range(used.ru_maxrss, 1, MOST_KILOBYTES);
}

/* A straight chain of C-alpha atoms along x. Operator n shifts it by n along y, up to 1000. */
static void write_assembly(int atom_count, int part_count, const char *operators) {
    FILE *file = fopen(scratch_path("a.cif"), "w");
    assert_non_null(file);
    fputs("data_a\nloop_\n_pdbx_struct_assembly_gen.assembly_id\n"
          "_pdbx_struct_assembly_gen.oper_expression\n_pdbx_struct_assembly_gen.asym_id_list\n",
          file);
    for (int i = 0; i < part_count; i++) {
        fprintf(file, "1 %s A\n", operators);
    }
    fputs("loop_\n_pdbx_struct_oper_list.id\n", file);
    for (int row = 1; row <= 3; row++) {
        for (int column = 1; column <= 3; column++) {
            fprintf(file, "_pdbx_struct_oper_list.matrix[%d][%d]\n", row, column);
        }
        fprintf(file, "_pdbx_struct_oper_list.vector[%d]\n", row);
    }
    for (int i = 1; i <= 1000; i++) {
        fprintf(file, "%d 1 0 0 0 0 1 0 %d 0 0 1 0\n", i, i);
    }
    fputs("loop_\n_atom_site.label_atom_id\n_atom_site.label_comp_id\n_atom_site.label_asym_id\n"
          "_atom_site.label_seq_id\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n",
          file);
    for (int i = 0; i < atom_count; i++) {
        fprintf(file, "CA GLY A %d %.1f 0 0\n", i + 1, 3.8 * i);
    }
    assert_int_equal(fclose(file), 0);
}

static void an_assembly_past_a_limit_is_refused(void **state) {
    (void)state;
    write_assembly(10, 1, "(1-1000)(1-1000)(1-1000)");
    assert_refused("limit of 1000000 copies", "a.cif");
    write_assembly(5000, 1, "(1-1000)(1-1000)");
    assert_refused("limit of 4294967295 atoms", "a.cif");
    write_assembly(5000, 15000, "1");
    assert_refused("parts repeat more than the limit of 50000000 atoms", "a.cif");
}

static void a_figure_past_a_limit_is_refused(void **state) {
    (void)state;
    write_assembly(4000, 1, "(1-100)(1-1000)");
    assert_refused("limit of 20000000 residues of cartoon", "a.cif", "--style=cartoon");
    assert_refused("limit of 20000 copies coloured by radius", "a.cif", "--color=radial");
    assert_refused("is limited to 100000000 atoms", "a.cif", "--select=within 5 of copy 1");
    write_assembly(60000, 1, "(1-1000)");
    assert_refused("limit of 50060000 atoms in copies that differ", "a.cif", "--color=radial");
    write_assembly(1, 20001, "1");
    assert_refused("on top of each other, more than the limit of 10000 deep", "a.cif");
    write_assembly(1, 20001, "1,1000");
    assert_refused("limit of 20000 pieces", "a.cif");
    write_assembly(3, 1, "(1-1000)");
    assert_refused("more than 2000 places", "a.cif", "--label=all");
}

static void a_count_in_a_header_allocates_nothing(void **state) {
    (void)state;
    write_text("a.xyz", "499999999\n\nC 0 0 0\n");
    write_text("a.gro", "\n499999999\n");
    write_text("a.off", "OFF\n999999999 999999999 0\n0 0 0\n");
    write_text("a.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 999999999\n"
                        "property float x\nproperty float y\nproperty float z\nend_header\n");
    write_bytes("a.stl", (uint8_t[134]){[83] = 0x3b}, 134);
    write_text("a.bcif", "\xdd\xff\xff\xff\xff\xdf\xff\xff\xff\xff");
    const char *const names[] = {"a.xyz", "a.gro", "a.off", "a.ply", "a.stl", "a.bcif"};
    for (size_t i = 0; i < GESSO_COUNT(names); i++) {
        assert_refused(" short", names[i]);
    }
    /* The header and an empty scan of an arithmetic-coded picture, 16000 pixels a side. */
    static const char JPEG[] = "\xff\xd8\xff\xc9\0\x0b\x08\x3e\x80\x3e\x80\1\1\x11\0"
                               "\xff\xda\0\x08\1\1\0\0\x3f\0\xff\xd9";
    write_bytes("a.jpg", JPEG, sizeof JPEG - 1);
    assert_refused("limit of 512 pixels for each byte", "a.jpg");
}

static void a_list_of_millions_in_binary_cif_is_refused(void **state) {
    (void)state;
    size_t size = 5 + (1 << 24);
    char *list = keep(calloc(size, 1));
    list[0] = '\xdd';
    list[1] = 1;
    write_gzip("a.bcif.gz", list, size);
    assert_refused("limit of 10000000 MessagePack values", "a.bcif.gz");
}

static void includes_nest_only_so_deep(void **state) {
    (void)state;
    for (int i = 0; i < 40; i++) {
        write_text(formatted("%d.frag", i), formatted("#include \"%d.frag\"\n", i + 1));
    }
    assert_refused("32.frag:1: includes are nested too deeply", "0.frag");
}

static void a_position_that_is_not_finite_names_its_atom(void **state) {
    (void)state;
    const char *cases[][3] = {
        {"a.pdb", "HETATM   17 FE   HEM A  12         nan   2.000   3.000\n", "(atom 17, FE)"},
        {"a.pqr", "ATOM 17 CA GLY 1 1.0 inf 3.0 0.1 1.5\n", "(atom 17, CA)"},
        {"a.gro", "\n1\n    1ALA     CA   17   0.100     nan   0.300\n1 1 1\n", "(atom 17, CA)"},
        {"a.gro", "\n1\n    1ALA     CA   17     nan     nan     nan\n1 1 1\n", "(atom 17, CA)"},
        {"a.xyz", "2\n\nC 0 0 0\nO 0 0 -inf\n", ": -inf (atom 2, O)"},
        {"a.dump", "ITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS x y z element id\nnan 0 0 Fe 17\n",
         "(atom 17, Fe)"},
        {"a.mol2", "@<TRIPOS>MOLECULE\na\n1\n@<TRIPOS>ATOM\n17 C1 0 1e99 0 C.3\n", "(atom 17, C1)"},
        {"a.sdf", "\n\n\n  2  0 V2000\n0 0 0 C\nnan 0 0 N\nM  END\n", "(atom 2)"},
        {"a.sdf", "\n\n\n  0  0 V3000\nM  V30 BEGIN ATOM\nM  V30 17 N 0 nan 0\n", "(atom 17, N)"},
        {"a.cif",
         "data_a loop_ _atom_site.label_atom_id _atom_site.Cartn_x _atom_site.Cartn_y "
         "_atom_site.Cartn_z\nN 1 2 3\nCA 1 NaN 3\n",
         "(atom 2, CA)"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_contains(molecule_error(write_text(cases[i][0], cases[i][1])), cases[i][2]);
    }
    FILE *file = fopen(scratch_path("long.xyz"), "w");
    require(file && fputs("300000\n\n", file) >= 0, "cannot write long.xyz");
    for (int atom = 1; atom <= 300000; atom++) {
        fputs(atom == 250000 ? "S nan 2.0 3.0\n" : "C 1.0 2.0 3.0\n", file);
    }
    assert_int_equal(fclose(file), 0);
    assert_contains(molecule_error(scratch_path("long.xyz")), "(atom 250000, S)");
    write_text("top.xyz", "2\n\nC 0 0 0\nC 1 0 0\n");
    uint8_t xtc[80] = {0, 0, 0x07, 0xcb, [7] = 2, [55] = 2, [72] = 0x7f, 0xc0};
    write_bytes("a.xtc", xtc, sizeof xtc);
    assert_refused("in frame 0, the y of atom 2 is not finite", "top.xyz", "a.xtc");
}

/* A slab of 6 by 5 by 2 atoms, and then the line `last`, if there is one. */
static void write_slab(const char *name, const char *last) {
    const char *text = formatted("%d\n\n", *last ? 61 : 60);
    for (int i = 0; i < 60; i++) {
        text =
            formatted("%s%c %d %d %d\n", text, "CNO"[i % 3], i % 6 * 3, i / 6 % 5 * 2, i / 30 * 2);
    }
    write_text(name, formatted("%s%s", text, last));
}

static picture draw(const char *name, const char *option, const char *warning) {
    outcome result = run_program((const char *[]){CAPPED, name, option, NULL});
    assert_int_equal(result.status, 0);
    assert_string_equal(result.errors, warning);
    return read_png(scratch_path("out.png"));
}

static void a_far_atom_is_named_and_leaves_the_picture_as_it_was(void **state) {
    (void)state;
    write_slab("slab.xyz", "");
    const char *const places[] = {"9999 9999 9999", "0 0 -1e+09", "0 0 1e+09", "-500 0 0"};
    const char *const options[] = {"--style=spacefill", "--color=radial", "--spheres=gl",
                                   "--depth-cue=1"};
    for (size_t i = 0; i < GESSO_COUNT(places); i++) {
        write_slab("far.xyz", formatted("S %s\n", places[i]));
        const char *warning = formatted("gesso: warning: far.xyz: atom 61 (S 61) is too far from "
                                        "the rest to be framed, at %s\n",
                                        places[i]);
        for (size_t j = 0; j < GESSO_COUNT(options); j++) {
            picture near = draw("slab.xyz", options[j], "");
            size_t changed = count_different(near, draw("far.xyz", options[j], warning), 8);
            require(changed < SIDE, "%zu pixels change with %s %s", changed, places[i], options[j]);
        }
    }
}

static void a_far_atom_is_still_drawn_and_can_be_framed(void **state) {
    (void)state;
    write_slab("far.xyz", "S 0 9999 0\n");
    write_text("one.xyz", "1\n\nS 0 9999 0\n");
    picture alone = draw("one.xyz", "--style=ball-and-stick", "");
    assert_int_equal(count_different(alone, draw("far.xyz", "--select=element S", ""), 8), 0);
    assert_int_equal(run_gesso("far.xyz", "--zoom=element S", "--size=96x96", "-oout.png").status,
                     0);
    const uint8_t *middle = pixel_at(read_png(scratch_path("out.png")), SIDE / 2, SIDE / 2);
    require(middle[0] > 2 * middle[2], "the sulphur is not there");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_assembly_past_a_limit_is_refused),
        cmocka_unit_test(a_figure_past_a_limit_is_refused),
        cmocka_unit_test(a_count_in_a_header_allocates_nothing),
        cmocka_unit_test(a_list_of_millions_in_binary_cif_is_refused),
        cmocka_unit_test(includes_nest_only_so_deep),
        cmocka_unit_test(a_position_that_is_not_finite_names_its_atom),
        cmocka_unit_test(a_far_atom_is_named_and_leaves_the_picture_as_it_was),
        cmocka_unit_test(a_far_atom_is_still_drawn_and_can_be_framed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
