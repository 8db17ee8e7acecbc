/* The formats that Assimp reads, and what happens when it cannot. */
#include "support/models.h"
#include "support/render.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

/* One triangle in Collada, under `nodes`. `count` is how many numbers its array claims. */
static const char *write_collada(const char *nodes, long count) {
    return write_text(
        "a.dae",
        formatted(
            "<?xml version='1.0'?><COLLADA version='1.4.1'><library_geometries><geometry "
            "id='g'><mesh><source id='p'><float_array id='a' count='%ld'>0 0 0 2 0 0 0 1 0"
            "</float_array><technique_common><accessor source='#a' count='3' stride='3'>"
            "<param name='X'/><param name='Y'/><param name='Z'/></accessor></technique_common>"
            "</source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
            "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2"
            "</p></triangles></mesh></geometry></library_geometries><library_visual_scenes>"
            "<visual_scene id='s'>%s</visual_scene></library_visual_scenes><scene>"
            "<instance_visual_scene url='#s'/></scene></COLLADA>",
            count, nodes));
}

#define SHOWN "<instance_geometry url='#g'/>"
static const char ONE_NODE[] = "<node>" SHOWN "</node>";

static void assimp_is_loaded_only_when_a_file_needs_it(void **state) {
    (void)state;
    load_model(write_text("a.off", "OFF\n1 0 0\n0 0 0\n"));
    assert_null(dlopen("libassimp.so", RTLD_LAZY | RTLD_NOLOAD));
    load_model(write_collada(ONE_NODE, 9));
    assert_non_null(dlopen("libassimp.so", RTLD_LAZY | RTLD_NOLOAD));
}

static pthread_barrier_t turns;
static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;
static int forks, stalling_forks;

static void count_fork(void) {
    forks++;
}

static void want_held_lock(void) {
    if (forks <= stalling_forks) {
        pthread_mutex_lock(&held);
    }
}

/* Runs under the lock that the loader needs to add a library. */
static int hold_locks(struct dl_phdr_info *info, size_t size, void *user) {
    (void)info, (void)size, (void)user;
    pthread_mutex_lock(&held);
    pthread_barrier_wait(&turns);
    pthread_barrier_wait(&turns);
    pthread_mutex_unlock(&held);
    return 1;
}

static void *stand_in_the_loader(void *user) {
    dl_iterate_phdr(hold_locks, user);
    return NULL;
}

static void locks_held_by_other_threads_do_not_stop_the_child(void **state) {
    (void)state;
    gesso_model_desc desc = {write_collada(ONE_NODE, 9), .time_limit_seconds = 20};
    load_model_with(desc);
    pthread_t holder;
    assert_int_equal(pthread_barrier_init(&turns, NULL, 2), 0);
    assert_int_equal(pthread_atfork(count_fork, NULL, want_held_lock), 0);
    assert_int_equal(pthread_create(&holder, NULL, stand_in_the_loader, NULL), 0);
    pthread_barrier_wait(&turns);
    stalling_forks = 1;
    gesso_error error;
    gesso_model *model = gesso_model_load(&desc, &error);
    pthread_barrier_wait(&turns);
    pthread_join(holder, NULL);
    assert_ok(model);
    assert_true(model->triangle_count == 1 && forks > stalling_forks);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    gesso_model_destroy(model);
}

static void nodes_become_instances_of_one_mesh_in_the_child_or_in_process(void **state) {
    (void)state;
    const char *text =
        read_bytes(write_collada("<node><translate>1 2 3</translate><node>" SHOWN
                                 "</node><node><translate>0 0 "
                                 "1</translate><scale>-2 1 1</scale>" SHOWN "</node></node>",
                                 9),
                   NULL);
    for (size_t in_process = 0; in_process < 2; in_process++) {
        const gesso_model *model = load_model_with((gesso_model_desc){
            write_gzip("a.DAE.gz", text, strlen(text)), .in_process = in_process});
        assert_true(model->mesh_count == 1 && model->instance_count == 2 &&
                    model->triangle_count == 2);
        const float expected[16] = {-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 4, 1};
        for (size_t i = 0; i < 16; i++) {
            assert_near(model->instances[1].transform[i], expected[i], 0);
        }
        assert_true(model->min[0] == -3 && model->max[0] == 3 && model->max[2] == 4);
    }
}

/* The command gives the library's message, and no picture. */
static void assert_command_refuses(const char *path) {
    assert_failure(run_gesso(path, "-o", "out.png"), 1, model_error(path));
    assert_int_equal(access(scratch_path("out.png"), F_OK), -1);
}

static void a_crash_or_a_passed_limit_is_an_error_and_leaves_no_child(void **state) {
    (void)state;
    enum {
        DEPTH = 300000
    };
    static char nested[DEPTH * sizeof "<node></node>"];
    char *end = nested;
    for (size_t i = 0; i < 2 * (size_t)DEPTH; i++) {
        end = stpcpy(end, i < DEPTH ? "<node>" : "</node>");
    }
    const char *path = write_collada(nested, 9);
    assert_contains(model_error(path), "Assimp crashed");
    assert_command_refuses(path);
    assert_contains(model_error_with((gesso_model_desc){path, .time_limit_seconds = 0.001}),
                    "within the limit of 0.001 s");
    path = write_collada(ONE_NODE, 400000000);
    assert_contains(model_error_with((gesso_model_desc){path, .memory_limit_bytes = 200 << 20}),
                    "needs over 200 MB");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static void export_with_assimp(const char *from, const char *format, const char *to) {
    void *library = dlopen("libassimp.so", RTLD_LAZY);
    require(library, "%s", dlerror());
    __typeof__(aiImportFile) *import_file = dlsym(library, "aiImportFile");
    __typeof__(aiExportScene) *export_scene = dlsym(library, "aiExportScene");
    __typeof__(aiReleaseImport) *release = dlsym(library, "aiReleaseImport");
    const struct aiScene *scene = import_file(from, 0);
    assert_non_null(scene);
    assert_int_equal(export_scene(scene, format, to, 0), aiReturn_SUCCESS);
    release(scene);
}

static void every_other_format_is_read_whole_and_never_in_part(void **state) {
    (void)state;
    write_text("red.mtl", "newmtl red\nKd 1 0 0\n");
    const char *from = write_text("a.obj", "mtllib red.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                           "v 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    /* FBX is text here: Assimp 5.2 writes binary FBX that is not valid. */
    const char *const formats[][2] = {{"glb2", "a.glb"},
                                      {"fbxa", "a.fbx"},
                                      {"collada", "a.dae"},
                                      {"3ds", "a.3ds"},
                                      {"3mf", "a.3mf"}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        const char *path = scratch_path(formats[i][1]);
        export_with_assimp(from, formats[i][0], path);
        size_t size;
        const char *bytes = read_bytes(path, &size);
        const gesso_model *model = load_model(write_gzip(formats[i][1], bytes, size));
        assert_int_equal(model->triangle_count, 4);
        assert_near(mesh_volume(model->meshes), 1.0 / 6, 1e-6);
        const gesso_model_material *material = &model->materials[model->instances->material];
        require(material->has_color && material->base_color[1] == 0, "%s is not red", path);
        for (size_t part = 1; part < 16; part++) {
            model_error(write_bytes(formats[i][1], bytes, size * part / 16));
        }
        assert_command_refuses(path);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assimp_is_loaded_only_when_a_file_needs_it),
        cmocka_unit_test(locks_held_by_other_threads_do_not_stop_the_child),
        cmocka_unit_test(nodes_become_instances_of_one_mesh_in_the_child_or_in_process),
        cmocka_unit_test(a_crash_or_a_passed_limit_is_an_error_and_leaves_no_child),
        cmocka_unit_test(every_other_format_is_read_whole_and_never_in_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
