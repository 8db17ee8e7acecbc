/* The README and the docs: their code compiles and their commands run, on small made-up inputs. */
#include "support/map_files.h"
#include "support/outputs.h"
#include "support/server.h"
#include "support/structures.h"

#include <arpa/inet.h>
#include <glob.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* XTC stores up to nine atoms as plain numbers. */
    TRACE_ATOMS = 9,
    TRACE_FRAMES = 12
};

/* The commands as the pages give them, but in a size that is quick, and `make` as a dry run. Each
 * call is noted, an argument a line, with an empty line after it. */
static const char GESSO[] =
    "#!/bin/sh\nprintf '%s\\n' \"$@\" --size 96x64 '' >> calls\n"
    "exec \"${GESSO_DOCS_COMMAND:-" GESSO_BUILD_DIR "/gesso}\" \"$@\" --size 96x64\n";
static const char MAKE[] =
    "#!/bin/sh\nPATH=${PATH#*:} exec make -n -C '" GESSO_SOURCE_DIR "' \"$@\"\n";
static const char RUN_PAGE[] =
    "export PATH=$PWD/bin:$PATH PKG_CONFIG_PATH='" GESSO_BUILD_DIR "/tests'\n"
    "folder=$(mktemp -d -p .) && ln -sfn \"$folder\" latest && cp -r inputs/. \"$folder\" && cd "
    "\"$folder\" && mkdir build &&\n"
    "ln -s ../../bin/gesso '" GESSO_BUILD_DIR "/examples' build && ln -s '" GESSO_SOURCE_DIR
    "/examples' . &&\n"
    "exec '" GESSO_SOURCE_DIR "/scripts/run-docs' \"$0\"";

/* Two helices, with a haem, retinoic acid and a water of one atom each. It is every PDB entry. */
static void write_protein(void) {
    put_peptide((peptide_desc){'A', 10, -57, -47, .beside = 0});
    put_peptide((peptide_desc){'B', 10, -57, -47, .beside = 16});
    put_atom("A HEM 201 FE FE", 0, 0, 3);
    put_atom("A REA 202 C1 C", 1, 0, -3);
    put_atom("A HOH 203 O O", -4, 0, 0);
    gesso_molecule *protein = take_molecule("");
    write_text("inputs/4hhb.pdb", read_bytes(scratch_path("made.pdb"), NULL));
    const char *text =
        "data_made\nloop_\n_atom_site.type_symbol\n_atom_site.label_atom_id\n"
        "_atom_site.label_comp_id\n_atom_site.label_asym_id\n_atom_site.auth_seq_id\n"
        "_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n";
    for (size_t i = 0; i < protein->atom_count; i++) {
        const gesso_residue *residue = &protein->residues[protein->residue_indices[i]];
        const float *at = protein->positions[i];
        text = formatted("%s%s %s %s %s %d %.3f %.3f %.3f\n", text,
                         gesso_element_at(protein->elements[i])->symbol,
                         protein->names[protein->name_indices[i]].text, residue->name,
                         protein->chains[residue->chain].name.text, residue->number, at[0], at[1],
                         at[2]);
    }
    gesso_molecule_destroy(protein);
    write_text("inputs/virus.cif", text);
    write_text("inputs/AF-V9WDR2-F1-model_v4.cif", text);
    size_t size;
    const char *packed = read_bytes(write_gzip("entry.gz", text, strlen(text)), &size);
    reply("200 OK", packed, size);
}

static uint32_t big_endian(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return htonl(bits);
}

static void write_simulation(void) {
    put_peptide((peptide_desc){'A', TRACE_ATOMS, -57, -47, .is_trace = true});
    gesso_molecule *trace = take_molecule("");
    write_text("inputs/top.pdb", read_bytes(scratch_path("made.pdb"), NULL));
    struct {
        uint32_t magic, atom_count, step, time, box[9], count_again, nanometres[TRACE_ATOMS][3];
    } frames[TRACE_FRAMES] = {0};
    for (int frame = 0; frame < TRACE_FRAMES; frame++) {
        frames[frame].magic = htonl(1995);
        frames[frame].atom_count = frames[frame].count_again = htonl(TRACE_ATOMS);
        for (int i = 0; i < 3 * TRACE_ATOMS; i++) {
            frames[frame].nanometres[i / 3][i % 3] =
                big_endian(trace->positions[i / 3][i % 3] / 10 + 0.01F * sinf((float)(frame + i)));
        }
    }
    gesso_molecule_destroy(trace);
    write_bytes("inputs/run.xtc", frames, sizeof frames);
}

static float waves(double x, double y, double z) {
    return (float)exp(sin(M_PI * x / 2) + sin(M_PI * y / 2) + sin(M_PI * z / 2));
}

static void write_maps(void) {
    ccp4_desc map = {{24, 24, 24}, {-12, -12, -12}, .value_at = waves};
    write_ccp4("inputs/emd.mrc", map);
    map.space_group = 19;
    write_ccp4("inputs/2fofc.ccp4", map);
}

/* What only the recipes need. */
static void write_recipe_inputs(void) {
    write_text("inputs/model.pdb", read_bytes(scratch_path("inputs/4hhb.pdb"), NULL));
    write_text(
        "inputs/4zxb.cif",
        "data_made\nloop_\n_atom_site.type_symbol\n_atom_site.label_atom_id\n"
        "_atom_site.label_comp_id\n_atom_site.label_asym_id\n_atom_site.auth_seq_id\n"
        "_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n"
        "C CA ALA E 100 0 0 0\nC CA ALA E 200 9 0 0\nC CA ALA E 400 0 9 0\nC CA ALA E 500 9 9 0\n");
    write_text("inputs/protein.pqr",
               "ATOM      1  N   ALA     1       0.000   0.000   0.000  0.5000 1.8000\n");
    write_text(
        "inputs/potential.dx",
        "object 1 class gridpositions counts 2 2 2\norigin -9 -9 -9\n"
        "delta 18 0 0\ndelta 0 18 0\ndelta 0 0 18\n"
        "object 2 class gridconnections counts 2 2 2\n"
        "object 3 class array type double rank 0 items 8 data follows\n-4 -3 -2 -1 1 2 3 4\n");
}

static int start(void **state) {
    int status = start_server(state);
    mkdir(scratch_path("bin"), S_IRWXU);
    mkdir(scratch_path("inputs"), S_IRWXU);
    chmod(write_text("bin/gesso", GESSO), S_IRWXU);
    chmod(write_text("bin/make", MAKE), S_IRWXU);
    write_protein();
    write_simulation();
    write_maps();
    write_recipe_inputs();
    write_text("inputs/list.txt", "4hhb.pdb\nvirus.cif\n");
    write_text("inputs/imatinib_gaff.mol2",
               "@<TRIPOS>MOLECULE\nCO\n2 1\nSMALL\nNO_CHARGES\n\n@<TRIPOS>ATOM\n"
               "1 C 0 0 0 C.1\n2 O 1.1 0 0 O.2\n@<TRIPOS>BOND\n1 1 2 3\n");
    write_text("inputs/teapot.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    return status;
}

static outcome run_page(const char *path) {
    return run_program((const char *[]){"bash", "-c", RUN_PAGE, path, NULL});
}

/* The commands of install.md change the system; tests/install runs their like. */
static void every_page_runs(void **state) {
    (void)state;
    glob_t pages;
    assert_int_equal(glob(GESSO_SOURCE_DIR "/{README,docs/*}.md", GLOB_BRACE, NULL, &pages), 0);
    size_t failures = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        const char *page = pages.gl_pathv[i];
        outcome result = strstr(page, "/docs/install.md") ? (outcome){0} : run_page(page);
        if (result.status != 0) {
            fprintf(stderr, "%s\n", result.errors);
            failures++;
        }
    }
    globfree(&pages);
    assert_int_equal(failures, 0);
}

/* Takes the lines of one call off `calls`, and gives them to a stage. */
static gesso_stage *stage_of_call(char **calls) {
    gesso_error error;
    gesso_stage *stage = gesso_stage_create(NULL, &error);
    for (const char *word; *(word = strsep(calls, "\n"));) {
        const char *name = strcmp(word, "-o") == 0 ? "output" : word + strspn(word, "-");
        const gesso_option *option = *word == '-' ? gesso_option_find(name, &error) : NULL;
        assert_ok(option ? gesso_options_add(gesso_stage_options(stage), name,
                                             option->value ? strsep(calls, "\n") : "", &error)
                         : gesso_stage_add_file(stage, word, &error));
    }
    return stage;
}

static void each_recipe_gives_the_same_bytes_from_c_and_from_its_scene(void **state) {
    (void)state;
    assert_int_equal(run_page(GESSO_SOURCE_DIR "/docs/recipes.md").status, 0);
    assert_int_equal(chdir(scratch_path("latest")), 0);
    size_t count = 0;
    gesso_error error;
    for (char *calls = (char *)read_bytes("calls", NULL); *calls; count++) {
        gesso_stage *stage = stage_of_call(&calls);
        const char *output = gesso_options_get(gesso_stage_options(stage), "output");
        assert_ok(gesso_stage_save(stage, formatted("c-%s", output), &error) &&
                  gesso_stage_save(stage, scratch_path("recipe.gesso"), &error));
        assert_int_equal(run_gesso("recipe.gesso", "-o", formatted("scene-%s", output)).status, 0);
        assert_same_bytes(formatted("latest/%s", output), formatted("latest/c-%s", output));
        assert_same_bytes(formatted("latest/%s", output), formatted("scene-%s", output));
        gesso_stage_destroy(stage);
    }
    assert_true(count >= 11);
}

static void a_wrong_page_fails_at_its_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"```sh\ngesso virus.cif --colour red -o a.png\ntrue\n```\n", ":1: a command failed"},
        {"```sh\nmake tea\n```\n", ":1: a command failed"},
        {"Text\n```c\ngesso_context_free(context);\n```\n", ":2: this does not compile"},
        {"<!-- file: a.glsl -->\n```glsl\nvec3\n```\n", ":2: nothing on the page uses a.glsl"},
        {"<!-- file: a.glsl -->\n```glsl\nvec3\n```\n```sh\ngesso top.pdb --look a.glsl -o "
         "a.png\n```\n",
         ":5: a command failed"},
        {"```bash\ntrue\n```\n", ":1: there is no way to check"},
        {"Text\n\n    gesso\n", ":3: put code between fences"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome result = run_page(write_text("page.md", cases[i][0]));
        assert_int_equal(result.status, 1);
        assert_contains(result.errors, formatted("page.md%s", cases[i][1]));
    }
    assert_success(
        run_page(write_text("page.md", "<!-- not run: it fails -->\n```sh\nfalse\n```\n")));
}

/* Runs a script in the source folder, which prints whatever is at fault. */
static void assert_finds_nothing(const char *script) {
    outcome result =
        run_program((const char *[]){"env", "-C", GESSO_SOURCE_DIR, "bash", "-c", script, NULL});
    assert_string_equal(result.errors, "");
    assert_string_equal(result.output, "");
}

static void the_names_in_the_text_exist(void **state) {
    (void)state;
    assert_finds_nothing("names() { grep -rohIwE '(gesso|GESSO)_\\w+' \"$@\" | sort -u; }\n"
                         "comm -23 <(names README.md docs) "
                         "<(names include src cli viewer shaders cmake scripts examples "
                         "tests/support CMakeLists.txt)");
}

static void the_api_page_lists_the_headers_that_there_are(void **state) {
    (void)state;
    assert_finds_nothing(
        "diff <(ls include/gesso) <(grep -oP '`\\K\\w+\\.h(?=`)' docs/api.md | sort -u)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_page_runs),
        cmocka_unit_test(each_recipe_gives_the_same_bytes_from_c_and_from_its_scene),
        cmocka_unit_test(a_wrong_page_fails_at_its_line),
        cmocka_unit_test(the_names_in_the_text_exist),
        cmocka_unit_test(the_api_page_lists_the_headers_that_there_are),
    };
    return cmocka_run_group_tests(tests, start, stop_server);
}
