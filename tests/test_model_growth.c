/* Reading a model compares names in step with their number, not with its square. The linker sends
 * the library's comparisons through the counters here. */
#include "support/gltf.h"

#include <stdatomic.h>

enum {
    COUNT = 3000,
    /* A few searches of a balanced tree for each item. A list would take COUNT / 2 for one. */
    MOST_COMPARISONS = 200 * COUNT
};

static atomic_size_t comparisons;

// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(memcmp) __real_memcmp, __wrap_memcmp;
__typeof__(strcmp) __real_strcmp, __wrap_strcmp;

int __wrap_memcmp(const void *a, const void *b, size_t size) {
    comparisons++;
    return __real_memcmp(a, b, size);
}

int __wrap_strcmp(const char *a, const char *b) {
    comparisons++;
    return __real_strcmp(a, b);
}
// NOLINTEND(bugprone-reserved-identifier)

/* COUNT copies, with each '#' replaced by the copy's number in four digits, and each '@' by the
 * plain number. */
static const char *repeated(const char *item, const char *separator) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < COUNT; i++) {
        fputs(i ? separator : "", stream);
        for (const char *c = item; *c; c++) {
            if (*c == '#' || *c == '@') {
                fprintf(stream, "%0*d", *c == '#' ? 4 : 1, i);
            } else {
                fputc(*c, stream);
            }
        }
    }
    fclose(stream);
    return keep(text);
}

static const gesso_model *load_counting(const char *path) {
    comparisons = 0;
    const gesso_model *model = load_model(path);
    assert_in_range(comparisons, COUNT, MOST_COMPARISONS);
    return model;
}

static void obj_materials_and_their_textures(void **state) {
    (void)state;
    write_text("many.mtl", repeated("newmtl m#\nKd 0.# 1 0\nmap_Kd absent/#.png", "\n"));
    const char *faces = repeated("usemtl m#\nf 1/1 2/1 3/1\n", "");
    const gesso_model *model = load_counting(write_text(
        "many.obj", formatted("mtllib many.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n%s", faces)));
    assert_int_equal(model->material_count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        assert_near(model->materials[model->instances[i].material].base_color[0], i * 1e-4, 1e-6);
    }
}

static void ply_textures(void **state) {
    (void)state;
    const char *text = formatted("ply\nformat ascii 1.0\n%selement vertex 1\nproperty float x\n"
                                 "property float y\nproperty float z\nend_header\n0 0 0\n",
                                 repeated("comment TextureFile #.png\n", ""));
    assert_int_equal(load_counting(write_text("many.ply", text))->material_count, COUNT);
}

static void embedded_images(void **state) {
    (void)state;
    start_gltf();
    load_counting(write_gltf(ONE_NODE ",'images':[%s],'textures':[%s],'materials':[%s],"
                                      "'meshes':[{'primitives':[%s]}]",
                             repeated("{'uri':'data:image/png;base64,#'}", ","),
                             repeated("{'source':@}", ","),
                             repeated("{'emissiveTexture':{'index':@}}", ","),
                             repeated("{" SQUARE ",'material':@}", ",")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_materials_and_their_textures),
        cmocka_unit_test(ply_textures),
        cmocka_unit_test(embedded_images),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
