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

/* One triangle, with every attribute. */
static const struct {
    float positions[3][3], normals[3][3], tangents[3][4], texcoords[3][2], colors[3][3];
    float weights[3][4];
    uint8_t joints[3][4];
    uint32_t bad_indices[6];
    float inverse_bind[16];
} BUFFER = {{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}},
            {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
            {{1, 0, 0, 1}, {1, 0, 0, -1}, {1, 0, 0, 1}},
            {{0, 0}, {1, 0.25F}, {0, 1}},
            {{0.5F, 0, 1}},
            {{1}, {1}, {1}},
            {{0}},
            {0, 1, 2, 0, 1, 7},
            {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1}};

static const char ALL_ATTRIBUTES[] =
    "'attributes':{'POSITION':0,'NORMAL':1,'TANGENT':2,'TEXCOORD_0':3,'COLOR_0':4},'material':0";
static const char POSITIONS[] = "'attributes':{'POSITION':0}";
static const char ONE_NODE[] = "'nodes':[{'mesh':0}]";

/* Single quotes stand for double ones. */
static const char *gltf_text(const char *primitive, const char *rest) {
    write_bytes("the data.bin", &BUFFER, sizeof BUFFER);
    char *text = (char *)formatted(
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],"
        "'buffers':[{'uri':'the%%20data.bin','byteLength':328}],"
        "'bufferViews':[{'buffer':0,'byteLength':328}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','byteOffset':36},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC4','byteOffset':72},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC2','byteOffset':120},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','byteOffset':144},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC4','byteOffset':180},"
        "{'bufferView':0,'componentType':5121,'count':3,'type':'VEC4','byteOffset':228},"
        "{'bufferView':0,'componentType':5125,'count':6,'type':'SCALAR','byteOffset':240},"
        "{'componentType':5126,'count':60000000,'type':'VEC3','sparse':{'count':1,'indices':"
        "{'bufferView':0,'byteOffset':240,'componentType':5125},'values':{'bufferView':0}}},"
        "{'bufferView':0,'componentType':5126,'count':1,'type':'MAT4','byteOffset':264}],"
        "'meshes':[{'weights':[0.5],'primitives':[{%s}]}],%s}",
        primitive, rest);
    for (char *c = text; (c = strchr(c, '\''));) {
        *c = '"';
    }
    return text;
}

static const char *write_gltf(const char *primitive, const char *rest) {
    return write_text("a.gltf", gltf_text(primitive, rest));
}

static void assimp_is_loaded_only_when_a_file_needs_it(void **state) {
    (void)state;
    load_model(write_text("a.off", "OFF\n1 0 0\n0 0 0\n"));
    assert_null(dlopen("libassimp.so", RTLD_LAZY | RTLD_NOLOAD));
    load_model(write_gltf(POSITIONS, ONE_NODE));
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
    gesso_model_desc desc = {write_gltf(POSITIONS, ONE_NODE), .time_limit_seconds = 20};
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
        gltf_text(POSITIONS, "'nodes':[{'translation':[1,2,3],'children':[1,2]},{'mesh':0},"
                             "{'mesh':0,'scale':[-2,1,1],'translation':[0,0,1]}]");
    text = formatted("\xef\xbb\xbf\r\n%s", text);
    for (size_t in_process = 0; in_process < 2; in_process++) {
        const gesso_model *model = load_model_with((gesso_model_desc){
            write_gzip("a.GLTF.gz", text, strlen(text)), .in_process = in_process});
        assert_true(model->mesh_count == 1 && model->instance_count == 2 &&
                    model->triangle_count == 2);
        const float expected[16] = {-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 4, 1};
        for (size_t i = 0; i < 16; i++) {
            assert_near(model->instances[1].transform[i], expected[i], 0);
        }
        assert_true(model->min[0] == -3 && model->max[0] == 3 && model->max[2] == 4);
        assert_false(model->materials[model->instances->material].has_color);
    }
}

static void a_far_node_moves_the_origin(void **state) {
    (void)state;
    const gesso_model *model =
        load_model(write_gltf(POSITIONS, "'nodes':[{'mesh':0,'translation':[4e7,0,0]}]"));
    assert_near(model->origin[0], 40000001, 0);
    assert_near(model->instances->transform[12], -1, 0);
}

static void a_material_and_its_attributes_arrive_whole(void **state) {
    (void)state;
    write_text("outside.png", "outside");
    const gesso_model *model = load_model(write_gltf(
        ALL_ATTRIBUTES,
        "'nodes':[{'mesh':0}],'images':[{'uri':'outside.png'},{'uri':'data:image/"
        "png;base64,aW5zaWRl'},"
        "{'uri':'lost.png'}],'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':"
        "9729}],"
        "'textures':[{'source':0,'sampler':0},{'source':1},{'source':2}],'materials':[{"
        "'pbrMetallicRoughness':{'baseColorFactor':[0.5,0,1,0.5],'metallicFactor':0.25,"
        "'roughnessFactor':0.75,'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':"
        "1}},"
        "'normalTexture':{'index':1,'scale':2},'occlusionTexture':{'index':1,'strength':0.5},"
        "'emissiveTexture':{'index':2},'emissiveFactor':[0,0.5,0],'alphaMode':'MASK','alphaCutoff':"
        "0.25}]"));
    const gesso_model_material *material = &model->materials[model->instances->material];
    assert_near(material->base_color[0], 0.735357, 1e-5);
    assert_near(material->emissive[1], 0.735357, 1e-5);
    assert_true(material->base_color[3] == 0.5F && material->metallic == 0.25F &&
                material->roughness == 0.75F);
    assert_true(material->normal_scale == 2 && material->occlusion_strength == 0.5F);
    assert_true(material->alpha_mode == GESSO_MODEL_ALPHA_MASK && material->alpha_cutoff == 0.25F);
    assert_true(material->shading == GESSO_MODEL_SHADING_PBR && !material->two_sided);
    const gesso_model_texture *base = &material->textures[GESSO_MODEL_SLOT_BASE_COLOR];
    assert_true(base->sampling.wrap[0] == GESSO_WRAP_CLAMP &&
                base->sampling.wrap[1] == GESSO_WRAP_MIRROR);
    assert_true(base->sampling.magnify_nearest && !base->sampling.minify_nearest &&
                !base->sampling.mipmaps);
    assert_string_equal(read_bytes(model->images[base->image].path, NULL), "outside");
    for (size_t slot = GESSO_MODEL_SLOT_METALLIC_ROUGHNESS; slot <= GESSO_MODEL_SLOT_OCCLUSION;
         slot++) {
        assert_true(material->textures[slot].present);
        assert_string_equal(model->images[material->textures[slot].image].bytes, "inside");
    }
    assert_false(material->textures[GESSO_MODEL_SLOT_EMISSIVE].present);
    assert_string_equal(strrchr(model_warnings(), ':'), ": cannot find the texture lost.png\n");
    assert_memory_equal(model->meshes->texcoords, BUFFER.texcoords, sizeof BUFFER.texcoords);
    assert_memory_equal(model->meshes->tangents, BUFFER.tangents, sizeof BUFFER.tangents);
    assert_memory_equal(model->meshes->colors, "\xbc\0\xff\xff", 4);
}

static void a_texture_transform_is_baked_into_the_coordinates(void **state) {
    (void)state;
    write_text("outside.png", "outside");
    const gesso_model *model = load_model(write_gltf(
        ALL_ATTRIBUTES,
        "'nodes':[{'mesh':0}],'extensionsUsed':['KHR_texture_transform','KHR_materials_unlit'],"
        "'images':[{'uri':'outside.png'}],'textures':[{'source':0}],'materials':[{'doubleSided':"
        "true,"
        "'alphaMode':'BLEND','extensions':{'KHR_materials_unlit':{}},'emissiveTexture':{'index':0},"
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{'KHR_texture_"
        "transform':"
        "{'offset':[0.1,0.2],'rotation':0.5,'scale':[2,3]}}}}}]"));
    assert_near(model->meshes->texcoords[1][0], 0.1 + 2 * cos(0.5) + 0.75 * sin(0.5), 1e-5);
    assert_near(model->meshes->texcoords[1][1], 0.2 - 2 * sin(0.5) + 0.75 * cos(0.5), 1e-5);
    assert_int_equal(model->materials->shading, GESSO_MODEL_SHADING_UNLIT);
    assert_true(model->materials->two_sided &&
                model->materials->alpha_mode == GESSO_MODEL_ALPHA_BLEND);
    assert_contains(model_warnings(), "outside.png is left out");
}

static void skins_and_morphs_stand_in_their_rest_pose(void **state) {
    (void)state;
    const gesso_model *model =
        load_model(write_gltf("'attributes':{'POSITION':0,'WEIGHTS_0':5,'JOINTS_0':6}",
                              "'nodes':[{'children':[1,2]},{'mesh':0,'skin':0,'translation':[9,0,0]"
                              "},{'translation':[0,0,5]}],"
                              "'skins':[{'joints':[2],'inverseBindMatrices':9}]"));
    assert_true(model->min[0] == 0 && model->min[2] == 4);
    model =
        load_model(write_gltf("'attributes':{'POSITION':0},'targets':[{'POSITION':1}]", ONE_NODE));
    assert_near(model->min[2], 0.5, 0);
}

static void damaged_gltf_gets_its_cause(void **state) {
    (void)state;
    assert_contains(model_error(write_gltf("'attributes':{'POSITION':0},'indices':7", ONE_NODE)),
                    "a vertex that does not exist");
    assert_contains(model_error(write_gltf(POSITIONS, "'nodes':[{}]")), "no faces or points");
    assert_contains(model_error(write_gltf(POSITIONS, "'nodes':[{'mesh':0,'scale':[1e300,1,1]}]")),
                    "a transform is NaN");
    assert_contains(
        model_error(write_gltf(POSITIONS, "'extensionsRequired':['KHR_mesh_quantization']")),
        "is not supported");
    assert_contains(model_error(write_text("a.glb", "OFF\n1 0 0\n0 0 0\n")), "not glTF");
    const char *path = write_gltf(POSITIONS, ONE_NODE);
    assert_int_equal(remove(scratch_path("the data.bin")), 0);
    assert_contains(model_error(path), "cannot find the%20data.bin");
}

/* The command gives the library's message, and no picture. */
static void assert_command_refuses(const char *path) {
    assert_failure(run_gesso(path, "-o", "out.png"), 1, model_error(path));
    assert_int_equal(access(scratch_path("out.png"), F_OK), -1);
}

static void a_crash_or_a_passed_limit_is_an_error_and_leaves_no_child(void **state) {
    (void)state;
    enum {
        DEPTH = 4000000
    };
    static char nested[DEPTH] = "{\"a\":";
    memset(nested + strlen(nested), '[', DEPTH - strlen(nested));
    assert_contains(model_error(write_bytes("deep.gltf", nested, DEPTH)), "Assimp crashed");
    assert_command_refuses(scratch_path("deep.gltf"));
    const char *path = write_gltf("'attributes':{'POSITION':8}", ONE_NODE);
    assert_contains(model_error_with((gesso_model_desc){path, .time_limit_seconds = 0.001}),
                    "within the limit of 0.001 s");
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
    const char *text = gltf_text(POSITIONS, ONE_NODE);
    assert_command_refuses(write_bytes("cut.gltf", text, strlen(text) / 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assimp_is_loaded_only_when_a_file_needs_it),
        cmocka_unit_test(locks_held_by_other_threads_do_not_stop_the_child),
        cmocka_unit_test(nodes_become_instances_of_one_mesh_in_the_child_or_in_process),
        cmocka_unit_test(a_far_node_moves_the_origin),
        cmocka_unit_test(a_material_and_its_attributes_arrive_whole),
        cmocka_unit_test(a_texture_transform_is_baked_into_the_coordinates),
        cmocka_unit_test(skins_and_morphs_stand_in_their_rest_pose),
        cmocka_unit_test(damaged_gltf_gets_its_cause),
        cmocka_unit_test(a_crash_or_a_passed_limit_is_an_error_and_leaves_no_child),
        cmocka_unit_test(every_other_format_is_read_whole_and_never_in_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
