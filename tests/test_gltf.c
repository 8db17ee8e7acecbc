/* The glTF reader's geometry, compressions and refusals. */
#include "support/gltf.h"

#include <dlfcn.h>
#include <unistd.h>

#define ONE_SQUARE "'meshes':[{'primitives':[{" SQUARE "}]}]"
static const char WALKER[] = GESSO_SOURCE_DIR "/examples/walker.gltf";

static int start(void **state) {
    (void)state;
    start_gltf();
    return 0;
}

static const gesso_mesh_data *load_primitive(const char *members) {
    return load_model(write_gltf(ONE_NODE ",'meshes':[{'primitives':[{%s}]}]", members))->meshes;
}

static void nodes_become_instances_of_one_mesh_and_assimp_is_not_loaded(void **state) {
    (void)state;
    const char *members =
        ONE_SQUARE ",'scene':1,'scenes':[{'nodes':[3]},{'nodes':[2]}],'nodes':[{'mesh':0},"
                   "{'mesh':0,'scale':[-2,1,1],'rotation':[0,0,0.70710678,0.70710678]},"
                   "{'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,1,2,3,1],'children':[1,0]},{'mesh':0}]";
    const char *text = formatted("\xef\xbb\xbf\r\n%s", read_bytes(write_gltf("%s", members), NULL));
    const char *paths[] = {write_gzip("a.GLTF.gz", text, strlen(text)), write_glb("%s", members)};
    for (size_t i = 0; i < 2; i++) {
        const gesso_model *model = load_model(paths[i]);
        assert_true(model->mesh_count == 1 && model->instance_count == 2 &&
                    model->triangle_count == 4 && model->node_count == 4);
        const float expected[16] = {0, -2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1};
        for (size_t cell = 0; cell < 16; cell++) {
            assert_near(model->instances[1].transform[cell], expected[cell], 1e-6);
        }
        assert_near(model->max[1], 4, 1e-6);
        assert_false(model->materials->has_color);
    }
    assert_null(dlopen("libassimp.so", RTLD_LAZY | RTLD_NOLOAD));
}

static void every_component_type_is_read_plain_and_normalised(void **state) {
    (void)state;
    const struct {
        int type;
        const void *data;
        size_t size;
        double first, full;
    } cases[] = {{5120, (int8_t[8]){-128, 127}, 8, -128, 127},
                 {5121, (uint8_t[8]){51, 255}, 8, 51, 255},
                 {5122, (int16_t[8]){-16384, 32767}, 16, -16384, 32767},
                 {5123, (uint16_t[8]){13107, 65535}, 16, 13107, 65535}};
    for (size_t i = 0; i < 8; i++) {
        int index =
            add_accessor(formatted("'componentType':%d,'normalized':%s,'type':'VEC2','count':4",
                                   cases[i / 2].type, i % 2 ? "true" : "false"),
                         cases[i / 2].data, cases[i / 2].size);
        const gesso_mesh_data *mesh = load_primitive(
            formatted("'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':%d},'indices':3", index));
        assert_near(mesh->texcoords[0][0],
                    i % 2 ? fmax(cases[i / 2].first / cases[i / 2].full, -1) : cases[i / 2].first,
                    1e-7);
        assert_near(mesh->texcoords[0][1], i % 2 ? 1 : cases[i / 2].full, 0);
    }
}

static void a_sparse_accessor_changes_only_its_elements(void **state) {
    (void)state;
    int places = add_accessor("'componentType':5123,'type':'SCALAR','count':1", "\2\0", 2);
    int values = FLOATS("VEC3", 3, 5, 6, 7);
    int sparse = add_accessor(
        formatted("'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,'indices':"
                  "{'bufferView':%d,'componentType':5123},'values':{'bufferView':%d}}",
                  places, values),
        (float[9]){1, 2, 3}, sizeof(float[9]));
    const gesso_mesh_data *mesh = load_primitive(formatted("'attributes':{'POSITION':%d}", sparse));
    assert_memory_equal(mesh->positions, ((float[9]){1, 2, 3, 0, 0, 0, 5, 6, 7}), sizeof(float[9]));
}

static void every_mode_gives_its_points_lines_or_triangles(void **state) {
    (void)state;
    const char *const corners[] = {"", "0123", "01122330", "011223", "012", "012132", "120230"};
    for (int mode = 0; mode < 7; mode++) {
        const gesso_mesh_data *mesh =
            load_primitive(formatted("'attributes':{'POSITION':0,'NORMAL':1},'mode':%d", mode));
        size_t count = 2 * mesh->line_count + 3 * mesh->triangle_count;
        const uint32_t *listed = mode < 4 ? (uint32_t *)mesh->lines : (uint32_t *)mesh->triangles;
        assert_int_equal(count, strlen(corners[mode]));
        assert_int_equal(mesh->vertex_count, mode == 4 ? 3 : 4);
        assert_int_equal(*model_warnings() != '\0', mode == 4);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(listed[i], corners[mode][i] - '0');
        }
    }
}

static void triangles_with_no_normals_are_flat_unless_an_angle_is_given(void **state) {
    (void)state;
    int bent = FLOATS("VEC3", 3, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0.1F);
    const gesso_mesh_data *mesh =
        load_primitive(formatted("'attributes':{'POSITION':%d},'indices':3", bent));
    for (size_t i = 0; i < 6; i++) {
        double area[3];
        triangle_area_vector(mesh, i / 3, area);
        assert_near(mesh->normals[mesh->triangles[i / 3][i % 3]][0],
                    area[0] / hypot(hypot(area[0], area[1]), area[2]), 1e-6);
    }
    gesso_model_desc smooth = {scratch_path("a.gltf"), .crease_degrees = 40};
    assert_int_equal(load_model_with(smooth)->meshes->vertex_count, 4);
}

static void gpu_instances_act_inside_their_node(void **state) {
    (void)state;
    int shifts = FLOATS("VEC3", 3, 10, 0, 0, 0, 20, 0);
    int scales = FLOATS("VEC3", 3, 1, 1, 1, 3, 3, 3);
    const gesso_model *model = load_model(write_gltf(
        ONE_SQUARE ",'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
                   "{'attributes':{'TRANSLATION':%d,'SCALE':%d}}}}]",
        shifts, scales));
    assert_true(model->mesh_count == 1 && model->instance_count == 2);
    assert_true(model->min[0] == -6 && model->max[0] == 22 && model->max[1] == 46);
}

static void a_far_node_moves_the_origin(void **state) {
    (void)state;
    const gesso_model *model =
        load_model(write_gltf(ONE_SQUARE ",'nodes':[{'mesh':0,'translation':[40000001,0,0]}]"));
    assert_near(model->origin[0], 40000001, 0);
    assert_near(model->instances->transform[12], 0, 0);
}

static void assert_walks_alike(const char *path, double tolerance) {
    double boxes[2][2][3];
    double areas[2];
    size_t triangles[2];
    for (size_t i = 0; i < 2; i++) {
        gesso_error error;
        const gesso_model *model = load_model(i ? path : WALKER);
        assert_ok(gesso_model_bounds(model, &(gesso_pose){.first = {"walk", .seconds = 0.25}},
                                     boxes[i][0], boxes[i][1], &error));
        areas[i] = mesh_area(model->meshes);
        triangles[i] = model->triangle_count;
        assert_non_null(model->meshes->colors);
    }
    for (size_t i = 0; i < 6; i++) {
        assert_near(boxes[1][i / 3][i % 3], boxes[0][i / 3][i % 3], tolerance);
    }
    assert_near(areas[1], areas[0], 10 * tolerance);
    /* An encoder may drop the triangles that have no area. */
    assert_in_range(triangles[1], triangles[0] * 8 / 10, triangles[0]);
}

static void what_gltfpack_quantises_and_compresses_walks_alike(void **state) {
    (void)state;
    assert_int_equal(run_program((const char *[]){"gltfpack", "-i", WALKER, "-o", "packed.glb",
                                                  "-cc", "-af", "32", NULL})
                         .status,
                     0);
    assert_contains(read_bytes(scratch_path("packed.glb"), NULL) + 20, "EXT_meshopt_compression");
    assert_walks_alike(scratch_path("packed.glb"), 0.005);
}

static void what_draco_compresses_keeps_its_attributes_and_its_skin(void **state) {
    (void)state;
    int joints = add_accessor("'componentType':5121,'type':'VEC4','count':4",
                              (uint8_t[4][4]){{0, 1}, {0, 1}, {0, 1}, {0, 1}}, 16);
    int weights = FLOATS("VEC4", 4, 1, 0, 0, 0, 1, 0, 0, 0, 0.25F, 0.75F, 0, 0, 1, 0, 0, 0);
    int colors = add_accessor("'componentType':5121,'type':'VEC4','count':4,'normalized':true",
                              (uint8_t[4][4]){[2] = {255, 55, 0, 255}}, 16);
    const float unmoved[2][16] = {{1, [5] = 1, [10] = 1, [15] = 1},
                                  {1, [5] = 1, [10] = 1, [15] = 1}};
    const char *plain = write_glb(
        "'scene':0,'scenes':[{'nodes':[0,1]}],'nodes':[{'mesh':0,'skin':0},{'children':[2]},"
        "{'translation':[0,0,4]}],'skins':[{'joints':[1,2],'inverseBindMatrices':%d}],"
        "'materials':[{}],'meshes':[{'primitives':[{'indices':3,'material':0,"
        "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2,'JOINTS_0':%d,'WEIGHTS_0':%d,"
        "'COLOR_0':%d}}]}]",
        add_floats("MAT4", 16, unmoved[0], 2), joints, weights, colors);
    const char *encode[] = {"draco_transcoder", "-i", plain, "-o", "draco.glb", NULL};
    assert_int_equal(run_program(encode).status, 0);
    assert_contains(read_bytes(scratch_path("draco.glb"), NULL) + 20, "KHR_draco_mesh_compression");
    const gesso_mesh_data *mesh = load_model(scratch_path("draco.glb"))->meshes;
    assert_true(mesh->triangle_count == 2 && mesh->vertex_count == 4);
    for (size_t i = 0; i < 4; i++) {
        const float *at = mesh->positions[i];
        bool is_lifted = at[0] > 0 && at[1] > 0;
        assert_near(at[2], 3 * is_lifted, 0.02);
        assert_near(mesh->texcoords[i][1], (1 - at[1]) / 2, 0.01);
        assert_near(mesh->normals[i][2], 1, 0.01);
        assert_int_equal(mesh->colors[i][1], 128 * is_lifted);
    }
    assert_contains(
        model_error(write_gltf(
            ONE_NODE ",'extensionsUsed':['KHR_draco_mesh_compression'],'extensionsRequired':"
                     "['KHR_draco_mesh_compression'],'meshes':[{'primitives':[{" SQUARE
                     ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':"
                     "{'POSITION':0}}}}]}]")),
        "KHR_draco_mesh_compression: ");
}

static void a_lacking_extension_is_an_error_if_required_and_else_a_warning(void **state) {
    (void)state;
    assert_contains(model_error(write_gltf(
                        ONE_SQUARE "," ONE_NODE ",'extensionsRequired':['KHR_texture_basisu']")),
                    "requires the glTF extension KHR_texture_basisu");
    load_model(write_gltf(ONE_SQUARE "," ONE_NODE ",'extensionsUsed':['KHR_xmp_json_ld',"
                                     "'KHR_materials_sheen','KHR_texture_transform']"));
    assert_string_equal(strrchr(model_warnings(), ':'),
                        ": the glTF extension KHR_materials_sheen is not supported; drawn without "
                        "it\n");
    assert_ptr_equal(strchr(model_warnings(), '\n'), strrchr(model_warnings(), '\n'));
}

static void damaged_files_get_the_place_and_the_cause(void **state) {
    (void)state;
    add_accessor("'componentType':5126,'type':'VEC3','count':2", (float[5]){0}, sizeof(float[5]));
    add_accessor("'componentType':5121,'type':'SCALAR','count':3", "\0\1\4", 3);
    FLOATS("VEC3", 3, 0, 0, 0, 1, NAN, 0, 1, 1, 0);
    FLOATS("SCALAR", 1, 1, 0);
    add_accessor("'componentType':5121,'type':'VEC4','count':4", (uint8_t[16]){2}, 16);
    FLOATS("VEC4", 4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    FLOATS("SCALAR", 1, 0, 1);
#define PRIMITIVE(members) ONE_NODE ",'meshes':[{'primitives':[{" members "}]}]"
#define ANIMATION(sampler)                                                                         \
    ONE_SQUARE "," ONE_NODE ",'animations':[{'samplers':[" sampler "],'channels':[{'sampler':0,"   \
               "'target':{'node':0,'path':'scale'}}]}]"
    const char *const cases[][2] = {
        {PRIMITIVE("'attributes':{'POSITION':4}"),
         "accessors[4]: it reaches to byte 24 of bufferViews[4], which has 20"},
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':5"),
         "meshes[0].primitives[0]: it uses index 4, a vertex that does not exist"},
        {PRIMITIVE("'attributes':{'POSITION':99}"), "names accessors[99], but the file has 11"},
        {PRIMITIVE("'attributes':{'POSITION':-1}"), "POSITION must be a whole number"},
        {PRIMITIVE("'attributes':{'POSITION':2}"), "whose elements have 2 numbers"},
        {PRIMITIVE("'attributes':{'POSITION':6}"), "vertex 2 is NaN"},
        {PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':6},'indices':3"), "NORMAL has 3 elements"},
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':7"), "must be unsigned integers"},
        {PRIMITIVE(SQUARE ",'mode':7"), "7 is no mode"},
        {PRIMITIVE(SQUARE ",'material':0"), "names materials[0], but the file has 0"},
        {ONE_SQUARE ",'nodes':[{'mesh':0},{'children':[2]},{'children':[1]}]", "form a cycle"},
        {ONE_SQUARE ",'nodes':[{'mesh':0,'children':[0]}]", "nodes[0] is its own ancestor"},
        {ONE_SQUARE ",'nodes':[{'mesh':0},{'children':[0]},{'children':[0]}]", "has the parent"},
        {ONE_SQUARE ",'nodes':[{'mesh':0,'scale':[1e300,1,1]}]", "nodes[0]: scale holds"},
        {ONE_SQUARE ",'nodes':[{'mesh':0,'scale':[1,1]}]", "must hold 3 numbers, not 2"},
        {ONE_SQUARE ",'nodes':[{}]", "no faces or points"},
        {ONE_SQUARE ",'nodes':7", "nodes must be an array"},
        {ONE_SQUARE ",\n'nodes':[}", "a.gltf:5: the JSON is damaged"},
        {"'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}],'meshes':[{'primitives':[{"
         "'attributes':{'POSITION':0,'JOINTS_0':8,'WEIGHTS_0':9},'indices':3}]}]",
         "uses joint 2, but skins[0] has 1"},
        {ANIMATION(""), "names samplers[0], but the animation has 0"},
        {ANIMATION("{'input':7,'output':1}"), "they go backwards"},
        {ANIMATION("{'input':10,'output':1}"), "has 4 elements, where 2 times need 2"},
        {ANIMATION("{'input':10,'output':1,'interpolation':'SMOOTH'}"), "'SMOOTH' is no interp"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *message = model_error(write_gltf("%s", cases[i][0]));
        assert_contains(message, cases[i][1]);
    }
    assert_contains(model_error(write_text("b.glb", "OFF\n1 0 0\n0 0 0\n")), "not glTF");
    assert_contains(model_error(write_bytes("b.gltf", "\xff\xfe{\0}\0", 6)), "UTF-16");
    assert_contains(model_error(write_text("b.gltf", "{\"asset\":{\"version\":\"1.0\"}}")),
                    "glTF 1.0 is not supported");
    const char *path = write_gltf(ONE_SQUARE "," ONE_NODE);
    write_text("the data.bin", "short");
    assert_contains(model_error(path), "buffers[0]: it is cut short: it has 5 of");
    assert_int_equal(remove(scratch_path("the data.bin")), 0);
    assert_failure(run_gesso(path, "-o", "out.png"), 1, "cannot find the%20data.bin");
    assert_int_equal(access(scratch_path("out.png"), F_OK), -1);
}

static void every_cut_of_a_glb_is_refused(void **state) {
    (void)state;
    size_t size;
    const char *bytes = read_bytes(write_glb(ONE_SQUARE "," ONE_NODE), &size);
    for (size_t kept = 1; kept < size; kept += 7) {
        model_error(write_bytes("cut.glb", bytes, kept));
    }
}

static void a_small_file_cannot_ask_for_much_memory_or_stack(void **state) {
    (void)state;
    enum {
        DEPTH = 100000
    };
    const char *zeros = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"meshes\":"
                        "[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"accessors\":"
                        "[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":900000000}]}";
    assert_contains(model_error(write_text("vast.gltf", zeros)),
                    "needs more memory than is allowed");
    static char nested[DEPTH] = "{\"a\":";
    memset(nested + strlen(nested), '[', DEPTH - strlen(nested));
    assert_contains(model_error(write_bytes("deep.gltf", nested, DEPTH)), "maximum parsing depth");
    static char chain[DEPTH * 48];
    for (int i = 0, length = 0; i < DEPTH; i++) {
        length += sprintf(chain + length, "{'children':[%d],'translation':[0,0,1]},", i + 1);
    }
    assert_near(load_model(write_gltf(ONE_SQUARE ",'nodes':[%s{'mesh':0}]", chain))->max[2], DEPTH,
                0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(nodes_become_instances_of_one_mesh_and_assimp_is_not_loaded, start),
        cmocka_unit_test_setup(every_component_type_is_read_plain_and_normalised, start),
        cmocka_unit_test_setup(a_sparse_accessor_changes_only_its_elements, start),
        cmocka_unit_test_setup(every_mode_gives_its_points_lines_or_triangles, start),
        cmocka_unit_test_setup(triangles_with_no_normals_are_flat_unless_an_angle_is_given, start),
        cmocka_unit_test_setup(gpu_instances_act_inside_their_node, start),
        cmocka_unit_test_setup(a_far_node_moves_the_origin, start),
        cmocka_unit_test_setup(what_gltfpack_quantises_and_compresses_walks_alike, start),
        cmocka_unit_test_setup(what_draco_compresses_keeps_its_attributes_and_its_skin, start),
        cmocka_unit_test_setup(a_lacking_extension_is_an_error_if_required_and_else_a_warning,
                               start),
        cmocka_unit_test_setup(damaged_files_get_the_place_and_the_cause, start),
        cmocka_unit_test_setup(every_cut_of_a_glb_is_refused, start),
        cmocka_unit_test_setup(a_small_file_cannot_ask_for_much_memory_or_stack, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
