/* PLY, STL and OFF. Most files here hold the same tetrahedron, of volume 1/6. */
#include "support/models.h"

static const float CORNERS[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const uint32_t FACES[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define LIST "property list uchar int vertex_indices\n"
#define CORNER_LINES "0 0 0\n1 0 0\n0 1 0\n0 0 1\n"
#define FACE_LINES "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n"
#define TEXT_PLY "ply\nformat ascii 1.0\n"
#define TETRAHEDRON_HEADER TEXT_PLY "element vertex 4\n" XYZ "element face 4\n" LIST "end_header\n"

typedef struct bytes {
    char data[2048];
    size_t size;
    bool is_big_endian;
} bytes;

static void put(bytes *file, const void *value, size_t size) {
    bool is_swapped = file->is_big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    for (size_t i = 0; i < size; i++) {
        file->data[file->size++] = ((const char *)value)[is_swapped ? size - 1 - i : i];
    }
}

static void put_text(bytes *file, const char *text) {
    file->size +=
        (size_t)snprintf(file->data + file->size, sizeof file->data - file->size, "%s", text);
}

static void check_tetrahedron(const char *path) {
    const gesso_model *model = load_model(path);
    assert_int_equal(model->triangle_count, 4);
    assert_near(mesh_volume(model->meshes), 1.0 / 6, 1e-9);
    assert_near(mesh_area(model->meshes), 1.5 + sqrt(0.75), 1e-9);
    assert_string_equal(model_warnings(), "");
}

/* The last `slack` bytes can go without a loss. */
static void check_whole_and_cut(const char *name, const char *data, size_t size, size_t slack) {
    check_tetrahedron(write_bytes(name, data, size));
    for (size_t kept = 0; kept < size - slack; kept++) {
        model_error(write_bytes(name, data, kept));
    }
}

static void binary_ply_is_read_in_both_byte_orders_and_never_when_cut(void **state) {
    (void)state;
    for (size_t order = 0; order < 2; order++) {
        bytes file = {.is_big_endian = order};
        put_text(&file,
                 formatted("ply\r\nformat binary_%s_endian 1.0\r\nelement vertex 4\r\n"
                           "property short label\r\nproperty double x\r\nproperty float32 y\r\n"
                           "property char z\r\nelement face 4\r\n" LIST "end_header\r\n",
                           order ? "big" : "little"));
        for (size_t i = 0; i < 4; i++) {
            put(&file, &(int16_t){'\n'}, 2);
            put(&file, &(double){CORNERS[i][0]}, 8);
            put(&file, &CORNERS[i][1], 4);
            put(&file, &(int8_t){(int8_t)CORNERS[i][2]}, 1);
        }
        for (size_t i = 0; i < 12; i++) {
            put(&file, "\3", i % 3 == 0);
            put(&file, &FACES[i / 3][i % 3], 4);
        }
        check_whole_and_cut("a.ply", file.data, file.size, 0);
        file.data[file.size - (order ? 1 : 4)] = 4;
        assert_contains(model_error(write_bytes("a.ply", file.data, file.size)),
                        "face 4 of 4: vertex index 4 does not exist");
    }
}

static void text_ply_is_read_with_strips_and_elements_in_any_order(void **state) {
    (void)state;
    const char plain[] = TETRAHEDRON_HEADER CORNER_LINES FACE_LINES;
    check_whole_and_cut("a.ply", plain, strlen(plain), 1);
    check_tetrahedron(write_text(
        "a.ply", TEXT_PLY "element face 4\n" LIST
                          "element edge 1\nproperty list int int ends\nelement vertex 4\n" XYZ
                          "end_header\n" FACE_LINES "2 7 8\n\n" CORNER_LINES));
    check_tetrahedron(write_text("a.ply",
                                 TEXT_PLY "element vertex 4\n" XYZ "element tristrips 1\n" LIST
                                          "end_header\n" CORNER_LINES "9 0 2 1 3 0 -1 0 3 2\n"));
}

static void ply_vertices_bring_normals_colours_and_texture_coordinates(void **state) {
    (void)state;
    const gesso_model *model = load_model(write_text(
        "a.ply", TEXT_PLY
        "element vertex 2\n" XYZ
        "property float nx\nproperty float ny\nproperty float nz\nproperty uchar red\n"
        "property float green\nproperty ushort blue\nproperty uchar alpha\nproperty float s\n"
        "property float t\nend_header\n5e6 0 0 0 2 0 10 0.2 65535 128 0.5 0.25\n"
        "5000000.01 0 0 nan nan nan 0 0 0 0 0 0\n"));
    const gesso_mesh_data *mesh = model->meshes;
    assert_memory_equal(mesh->colors, "\x0a\x33\xff\x80", 4);
    assert_true(mesh->normals[0][1] == 1 && mesh->texcoords[0][1] == 0.75F);
    assert_near(mesh->positions[1][0] - mesh->positions[0][0], 0.01, 1e-8);
    assert_int_equal(model->materials->alpha_mode, GESSO_MODEL_ALPHA_BLEND);
}

static void ply_faces_bring_colours_and_textures(void **state) {
    (void)state;
    write_text("one.png", "one");
    write_text("two.png", "two");
    const gesso_model *model = load_model(write_text(
        "a.ply", TEXT_PLY
        "comment TextureFile one.png\ncomment TextureFile two.png\nelement vertex 4\n" XYZ
        "element face 2\n" LIST "property list uchar float texcoord\nproperty int texnumber\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
        "end_header\n" CORNER_LINES "3 0 2 1 6 0 0 0 0 0 0 0 1 2 3 0\n"
        "3 0 1 3 6 0 0 0.5 1 0 0 1 4 5 6 0\n"));
    const gesso_mesh_data *second = &model->meshes[model->instances[1].mesh];
    size_t image = model->materials[model->instances[1].material].textures->image;
    assert_string_equal(read_bytes(model->images[image].path, NULL), "two");
    assert_memory_equal(second->texcoords[vertex_at(second, 1, 0, 0)], ((float[]){0.5F, 0}), 8);
    assert_memory_equal(second->colors[2], "\4\5\6\xff", 4);
}

static void stl_is_read_as_binary_or_text_and_never_when_cut(void **state) {
    (void)state;
    bytes binary = {.data = "solid, but binary", .size = 80};
    bytes text = {0};
    put(&binary, &(uint32_t){4}, 4);
    put_text(&text, "\xef\xbb\xbfsolid a name\r\n");
    for (size_t face = 0; face < 4; face++) {
        binary.size += 12;
        put_text(&text, " FACET NORMAL -1.#IND00 nan 0\r\n\touter  loop\r\n");
        for (size_t corner = 0; corner < 3; corner++) {
            const float *at = CORNERS[FACES[face][corner]];
            for (size_t axis = 0; axis < 3; axis++) {
                put(&binary, &at[axis], 4);
            }
            put_text(&text, formatted("vertex %e %e %e\r\n", at[0], at[1], at[2]));
        }
        binary.size += 2;
        put_text(&text, "endloop\r\nendfacet\r\n");
    }
    put_text(&text, "endsolid");
    check_whole_and_cut("a.stl", binary.data, binary.size, 0);
    check_whole_and_cut("a.STL", text.data, text.size, 0);
    const char *path = write_gzip("a.stl.gz", binary.data, binary.size);
    assert_int_equal(
        load_model_with((gesso_model_desc){path, .skip_normals = true})->meshes->vertex_count, 4);
    assert_int_equal(load_model(path)->meshes->vertex_count, 12);
    binary.size = 96;
    put(&binary, &(float){NAN}, 4);
    assert_contains(model_error(write_bytes("a.stl", binary.data, 284)), "NaN");
}

/* Two facets that share an edge: the first has the corner (1, 0, 0), and the second (0, 1, 0). */
static const gesso_model *load_colored_stl(const char *header, uint16_t first, uint16_t second) {
    const float facets[2][12] = {{[6] = 1, [9] = 1, 1}, {[6] = 1, 1, [10] = 1}};
    bytes file = {0};
    put_text(&file, header);
    file.size = 80;
    put(&file, &(uint32_t){2}, 4);
    for (size_t facet = 0; facet < 2; facet++) {
        for (size_t i = 0; i < 12; i++) {
            put(&file, &facets[facet][i], 4);
        }
        put(&file, facet ? &second : &first, 2);
    }
    return load_model(write_bytes("colors.stl", file.data, file.size));
}

static void assert_facet_colors(const gesso_model *model, const char *first, const char *second) {
    const gesso_mesh_data *mesh = model->meshes;
    assert_true(model->materials->has_color);
    for (size_t corner = 0; corner < 6; corner++) {
        uint32_t vertex = mesh->triangles[corner / 3][corner % 3];
        for (size_t i = 0; i < 3; i++) {
            double level = model->materials->base_color[i] *
                           (mesh->colors ? (double)mesh->colors[vertex][i] : 255);
            assert_near(level, (uint8_t)(corner < 3 ? first : second)[i], 1e-3);
        }
    }
}

static void stl_facets_have_colours_by_either_convention(void **state) {
    (void)state;
    const char *red = "\xff\0\0";
    const char *blue = "\0\0\xff";
    const char *magics = "COLOR=abc\xff";
    assert_facet_colors(load_colored_stl("VisCAM", 0xfc00, 0x801f), red, blue);
    assert_facet_colors(load_colored_stl("VisCAM", 0xfc00, 0xfc00), red, red);
    assert_facet_colors(load_colored_stl("VisCAM", 0, 0xfc00), "\xcc\xcc\xcc", red);
    assert_facet_colors(load_colored_stl(magics, 0x7c00, 0x001f), blue, red);
    assert_facet_colors(load_colored_stl(magics, 0x8000, 0x001f), "abc", red);
    assert_facet_colors(load_colored_stl(magics, 0, 0), "abc", "abc");
    assert_false(load_colored_stl("plain", 0x2020, 0)->materials->has_color);
}

static void off_is_read_with_colours_and_never_when_cut(void **state) {
    (void)state;
    const char plain[] = "OFF\n# remark\n4 4 6\n" CORNER_LINES FACE_LINES;
    check_whole_and_cut("a.off", plain, strlen(plain), 1);
    check_tetrahedron(write_text("a.off", "OFF4 4 0\n" CORNER_LINES FACE_LINES));
    const gesso_model *model =
        load_model(write_text("a.off", "OFF 4 1 0\n" CORNER_LINES "3 0 1 2 1 0.2 0\n"));
    assert_memory_equal(model->meshes->colors, "\xff\x33\0\xff", 4);
    model = load_model(write_text("a.off", "STCNOFF\n1 0 0\n0 0 0 0 1 0 10 20 30 255 0.5 1\n"));
    assert_memory_equal(model->meshes->colors, "\x0a\x14\x1e\xff", 4);
    assert_true(model->meshes->normals[0][1] == 1 && model->meshes->texcoords[0][0] == 0.5F);
}

static void faults_are_named_with_their_line(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"a.ply", "plywood\n", ":1: expected 'ply'"},
        {"a.ply", TEXT_PLY "element vertex 1\nproperty real x\n", ":4: expected a PLY number type"},
        {"a.ply", TEXT_PLY "element vertex 999999999\n" XYZ "end_header\n0 0 0\n", "cut short"},
        {"a.ply", TEXT_PLY "element vertex 1\nproperty float x\nend_header\n0\n", "lack x, y or z"},
        {"a.ply", TETRAHEDRON_HEADER "0 inf 0\n" CORNER_LINES,
         ":10: vertex 1 of 4: a coordinate is NaN"},
        {"a.ply", TETRAHEDRON_HEADER CORNER_LINES "3 0 1 2 3\n", ":14: face 1 of 4: more values"},
        {"a.ply", TETRAHEDRON_HEADER CORNER_LINES "3 0 1 -1\n",
         ":14: face 1 of 4: vertex index -1"},
        {"a.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 x\n", ":4: expected a finite"},
        {"a.off", "OFF\n4 1 0\n" CORNER_LINES "3 0 1 4\n",
         ":7: a vertex index must be from 0 to 3"},
        {"a.off", "OFF\n999999999 0 0\n", ":2: the file is too short"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_contains(model_error(write_text(cases[i][0], cases[i][1])), cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_ply_is_read_in_both_byte_orders_and_never_when_cut),
        cmocka_unit_test(text_ply_is_read_with_strips_and_elements_in_any_order),
        cmocka_unit_test(ply_vertices_bring_normals_colours_and_texture_coordinates),
        cmocka_unit_test(ply_faces_bring_colours_and_textures),
        cmocka_unit_test(stl_is_read_as_binary_or_text_and_never_when_cut),
        cmocka_unit_test(stl_facets_have_colours_by_either_convention),
        cmocka_unit_test(off_is_read_with_colours_and_never_when_cut),
        cmocka_unit_test(faults_are_named_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
