/* Living in someone else's program: its threads, its long life, its locale and its files' names. */
#include "base/memory.h"
#include "shader_checks.h"
#include "support/command.h"
#include "support/interpose.h"
#include "support/outputs.h"

#include <jansson.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    WIDTH = 128,
    HEIGHT = 96,
    DRIVERS_SLACK_BYTES = 64 << 10,
    DEFAULT_ROUNDS = 12 /* $ROUNDS asks for more */
};

static atomic_long made_objects, live_objects;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#define COUNTED_KIND(kind)                                                                         \
    void glGen##kind(GLsizei count, GLuint *ids) {                                                 \
        made_objects += count;                                                                     \
        live_objects += count;                                                                     \
        DRIVERS(glGen##kind)(count, ids);                                                          \
    }                                                                                              \
    void glDelete##kind(GLsizei count, const GLuint *ids) {                                        \
        live_objects -= *ids ? count : 0;                                                          \
        DRIVERS(glDelete##kind)(count, ids);                                                       \
    }
COUNTED_KIND(Buffers)
COUNTED_KIND(Textures)
COUNTED_KIND(Framebuffers)
COUNTED_KIND(Renderbuffers)
COUNTED_KIND(VertexArrays)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

GLuint glCreateProgram(void) {
    live_objects++;
    return DRIVERS(glCreateProgram)();
}

void glDeleteProgram(GLuint program) {
    live_objects--;
    DRIVERS(glDeleteProgram)(program);
}

GLuint glCreateShader(GLenum type) {
    live_objects++;
    return DRIVERS(glCreateShader)(type);
}

void glDeleteShader(GLuint shader) {
    live_objects--;
    DRIVERS(glDeleteShader)(shader);
}

typedef struct drawing {
    gesso_context *context; /* NULL for one of its own */
    gesso_sphere_path path;
    bool ok;
    gesso_error error;
    uint8_t rgba[HEIGHT][WIDTH][4];
} drawing;

/* Every number that can be given as text has a fraction here. */
static bool fill(gesso_scene *scene, gesso_annotations *notes, gesso_error *cause) {
    gesso_molecule *molecule =
        gesso_molecule_load(&(gesso_molecule_desc){.path = "cloud.pdb"}, cause);
    gesso_model *model = gesso_model_load(&(gesso_model_desc){.path = "sheet.obj"}, cause);
    gesso_figure_desc desc = {.base = {"within 9.5 of resi 1-3", "spacefill", .color = "radial"}};
    gesso_figure *figure =
        molecule ? gesso_scene_add_molecule(scene, molecule, &desc, cause) : NULL;
    gesso_camera camera = whole_cloud().camera;
    gesso_cut cut;
    bool ok = figure && model && gesso_scene_add_model(scene, model, NULL, cause) &&
              gesso_cut_parse("plane:1.9", &camera, &cut, cause) &&
              gesso_scene_set_cut(scene, &cut, cause) &&
              gesso_annotations_add_legend(notes, gesso_figure_legend(figure, 0), cause) &&
              gesso_annotations_add_label(notes, "%s%n \xff", (double[3]){0}, cause);
    gesso_model_destroy(model);
    gesso_molecule_destroy(molecule);
    return ok;
}

/* Makes, draws and destroys everything. It asserts nothing, so that any thread can run it. */
static void *draw(void *user) {
    drawing *job = user;
    gesso_error *cause = &job->error;
    gesso_context *context = job->context ? job->context : gesso_context_create(NULL, cause);
    if (!(job->ok = context != NULL)) {
        return NULL;
    }
    gesso_settings *settings = gesso_settings_create(cause);
    gesso_scene_desc lit = {job->path, .look = "look.glsl", .settings = settings};
    gesso_scene *scene = gesso_scene_create(context, &lit, cause);
    gesso_annotations *notes = gesso_annotations_create(
        context, &(gesso_annotations_desc){.scale_bar = true, .scale_length = 7.5F}, cause);
    gesso_effects *chain = gesso_effects_create(context, NULL, cause);
    gesso_draw_list *list = gesso_draw_list_create(context, cause);
    gesso_capture_desc size = {WIDTH, HEIGHT, 1, .effects = chain};
    gesso_capture *capture = NULL;
    gesso_camera camera = whole_cloud().camera;
    job->ok = settings && scene && notes && chain && list && fill(scene, notes, cause) &&
              gesso_settings_parse(settings, "tint=0.9,0.5,0.7", cause) &&
              gesso_effects_add(chain, "outline", cause) &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(scene), cause) &&
              gesso_draw_list_add_producer(list, gesso_annotations_producer(notes), cause) &&
              (capture = gesso_capture_create(list, &size, cause)) &&
              gesso_capture_read(capture, &camera, job->rgba[0][0], cause);
    gesso_capture_destroy(capture);
    gesso_draw_list_destroy(list);
    gesso_effects_destroy(chain);
    gesso_annotations_destroy(notes);
    gesso_scene_destroy(scene);
    gesso_settings_destroy(settings);
    gesso_context_destroy(job->context ? NULL : context);
    return NULL;
}

static void assert_drawn(drawing *job) {
    draw(job);
    require(job->ok, "%s", job->error.message);
}

static int write_inputs(void **state) {
    write_text("look.glsl", "uniform vec3 tint;\nuniform float gain = 0.75;\nvec3 look(Surface s) "
                            "{ return gain * tint * s.color.rgb * s.occlusion; }\n");
    write_text("sheet.obj", "mtllib sheet.mtl\nusemtl m\nv -9.5 -9.5 0\nv 9.5 -9.5 0\nv 0 0.5 0\n"
                            "vt 0.25 0.75\nf 1/1 2/1 3/1\n");
    write_text("sheet.mtl", "newmtl m\nKd 0.5 0.5 0.9\nmap_Kd quarters.png\n");
    write_png("quarters.png", quarters());
    return write_command_inputs(state) || chdir(scratch_path(""));
}

static void two_contexts_draw_on_two_threads_as_they_do_alone(void **state) {
    (void)state;
    static drawing together[2] = {{.path = GESSO_SPHERES_CPU}, {.path = GESSO_SPHERES_GL}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, draw, &together[i]), 0);
    }
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < 2; i++) {
        require(together[i].ok, "%s", together[i].error.message);
        drawing alone = {.path = together[i].path};
        assert_drawn(&alone);
        assert_memory_equal(alone.rgba, together[i].rgba, sizeof alone.rgba);
    }
}

static void *finish(void *context) {
    return gesso_context_finish(context, &error) ? context : NULL;
}

static void a_context_refuses_another_thread(void **state) {
    (void)state;
    gesso_context *context = gesso_context_create(NULL, &error);
    assert_ok(context);
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, finish, context), 0);
    pthread_join(thread, &result);
    assert_null(result);
    assert_contains(error.message, "another thread");
    assert_ok(finish(context));
    gesso_context_destroy(context);
}

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void rounds_leave_no_objects_files_or_memory(void **state) {
    (void)state;
    const char *asked = getenv("ROUNDS");
    long rounds = asked ? strtol(asked, NULL, 10) : DEFAULT_ROUNDS;
    drawing job = {0};
    assert_drawn(&job);
    long objects = live_objects;
    size_t files = count_files("../../proc/self/fd");
    size_t bytes = heap_bytes();
    for (long round = 0; round < rounds; round++) {
        job.path = round % 2 ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU;
        assert_drawn(&job);
        assert_int_equal(live_objects, objects);
    }
    /* The sanitizers have a heap of their own, and check it themselves. */
    assert_in_range(heap_bytes(), 0, bytes + DRIVERS_SLACK_BYTES);
    assert_true(made_objects > rounds && files > 0);
    assert_int_equal(count_files("../../proc/self/fd"), files);
}

static void a_decimal_comma_changes_no_picture(void **state) {
    (void)state;
    write_text("comma.txt", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                            "END LC_NUMERIC\n");
    /* It warns of the categories that are missing. */
    run_script("localedef -c -i comma.txt ./comma");
    drawing plain = {0};
    drawing comma = {0};
    assert_drawn(&plain);
    setenv("LOCPATH", scratch_path(""), 1);
    require(setlocale(LC_NUMERIC, "comma"), "localedef made no locale");
    unsetenv("LOCPATH");
    const char *half = formatted("%.1f", 0.5);
    draw(&comma);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(half, "0,5");
    require(comma.ok, "%s", comma.error.message);
    assert_memory_equal(plain.rgba, comma.rgba, sizeof plain.rgba);
}

static void paths_may_have_spaces_other_scripts_and_capitals(void **state) {
    (void)state;
    write_text("own.vert",
               "attribute vec4 a_position; uniform mat4 u_modelViewProjectionMatrix;\n"
               "void main() { gl_Position = u_modelViewProjectionMatrix * a_position; }");
    write_text("own.frag", "#include \"общий файл.glsl\"\nvoid main() { gl_FragColor = INK; }");
    assert_success(run_script(
        "d='分子 модели'; mkdir \"$d\" && cp quarters.png \"$d/δέρμα 1.PNG\" && "
        "cp cloud.pdb \"$d/云 a.PDB\" && cp look.glsl \"$d/вид 1.GLSL\" && "
        "sed 's/sheet.mtl/лист 1.MTL/' sheet.obj >\"$d/лист 1.OBJ\" && "
        "sed 's/quarters.png/δέρμα 1.PNG/' sheet.mtl >\"$d/лист 1.MTL\" && "
        "$0 cloud.pdb sheet.obj --look look.glsl --set tint=1,1,1 --size 64x48 -o plain.png && "
        "$0 \"$d\"/*.PDB \"$d\"/*.OBJ --look \"$d/вид 1.GLSL\" --set tint=1,1,1 --size 64x48 "
        "-o \"$d/図 1.PNG\" && cmp plain.png \"$d/図 1.PNG\" && "
        "cp own.vert \"$d/свой 1.VERT\" && cp own.frag \"$d/свой 1.FRAG\" && "
        "echo '#define INK vec4(0, 1, 0, 1)' >\"$d/общий файл.glsl\" && "
        "$0 \"$d\"/*.OBJ --shader \"$d/свой 1.FRAG\" --size 64x48 -o green.png"));
    assert_color(pixel_at(read_png("green.png"), 32, 24), 0, 255, 0, 255, 0);
}

static void a_look_saved_as_utf16_is_told_so(void **state) {
    (void)state;
    assert_success(run_script("iconv -t UTF-16 look.glsl >wide.glsl"));
    assert_failure(run_gesso("cloud.pdb", "--look", "wide.glsl", "-o", "wide.png"), 1,
                   "wide.glsl: a shader must be text in UTF-8");
}

static void assert_reported(const char *path, const char *key, size_t index, const char *text) {
    outcome result = run_gesso(path, "--info");
    assert_success(result);
    json_t *report = json_loads(result.output, 0, NULL);
    const char *found = json_string_value(json_array_get(json_object_get(report, key), index));
    require(found && strcmp(found, text) == 0, "%s", result.output);
    json_decref(report);
}

static void names_from_files_reach_the_report_whole(void **state) {
    (void)state;
    write_text("odd.xyz",
               "1\nProperties=species:S:1:pos:R:3:d_\xc5:R:1:é\\\033:R:1\nO 0 0 0 1 2\n");
    assert_reported("odd.xyz", "columns", 0, "d_\\xc5");
    assert_reported("odd.xyz", "columns", 1, "é\\\033");
    assert_success(
        run_script("LC_ALL=C sed 's/BIOMOLECULE: 2/BIOMOLECULE: \\xe9\"/' cloud.pdb >odd.pdb"));
    assert_reported("odd.pdb", "assemblies", 1, "\\xe9\"");
}

static void no_name_drives_the_terminal(void **state) {
    (void)state;
    assert_failure(run_gesso("é\033[2J\n\xc2\x9b.pdb", "--info"), 1,
                   "é?[2J???"
                   ".pdb: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_contexts_draw_on_two_threads_as_they_do_alone),
        cmocka_unit_test(a_context_refuses_another_thread),
        cmocka_unit_test(rounds_leave_no_objects_files_or_memory),
        cmocka_unit_test(a_decimal_comma_changes_no_picture),
        cmocka_unit_test(paths_may_have_spaces_other_scripts_and_capitals),
        cmocka_unit_test(a_look_saved_as_utf16_is_told_so),
        cmocka_unit_test(names_from_files_reach_the_report_whole),
        cmocka_unit_test(no_name_drives_the_terminal),
    };
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
