#include "support/gltf.h"

enum {
    MOST_BYTES = 1 << 16,
    SIDE = 64
};

static uint8_t binary[MOST_BYTES];
static size_t binary_size;
static const char *views, *accessors;
static int accessor_count;

int add_accessor(const char *members, const void *data, size_t size) {
    assert_true(binary_size + size + 3 < MOST_BYTES);
    const char *comma = accessor_count > 0 ? "," : "";
    views = formatted("%s%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", views, comma,
                      binary_size, size);
    accessors = formatted("%s%s{'bufferView':%d,%s}", accessors, comma, accessor_count, members);
    memcpy(binary + binary_size, data, size);
    binary_size += (size + 3) / 4 * 4;
    return accessor_count++;
}

int add_floats(const char *type, size_t width, const float *values, size_t count) {
    return add_accessor(formatted("'componentType':5126,'type':'%s','count':%zu", type, count),
                        values, count * width * sizeof *values);
}

void start_gltf(void) {
    views = accessors = "";
    binary_size = 0;
    accessor_count = 0;
    FLOATS("VEC3", 3, -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0);
    FLOATS("VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    FLOATS("VEC2", 2, 0, 1, 1, 1, 1, 0, 0, 0);
    add_accessor("'componentType':5121,'type':'SCALAR','count':6", "\0\1\2\0\2\3", 6);
}

static const char *make_json(const char *uri, const char *format, va_list list) {
    char *members = NULL;
    assert_true(vasprintf(&members, format, list) >= 0);
    char *text = (char *)formatted("{'asset':{'version':'2.0'},'buffers':[{%s'byteLength':%zu}],\n"
                                   "'bufferViews':[%s],\n'accessors':[%s],\n%s}",
                                   uri, binary_size, views, accessors, members);
    free(members);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return text;
}

const char *write_gltf(const char *format, ...) {
    va_list list;
    va_start(list, format);
    const char *text = make_json("'uri':'the%20data.bin',", format, list);
    va_end(list);
    write_bytes("the data.bin", binary, binary_size);
    return write_text("a.gltf", text);
}

const char *write_glb(const char *format, ...) {
    va_list list;
    va_start(list, format);
    const char *text = make_json("", format, list);
    va_end(list);
    uint32_t length = (uint32_t)(strlen(text) + 3) / 4 * 4;
    const uint32_t head[] = {0x46546c67, 2, 28 + length + (uint32_t)binary_size, length,
                             0x4e4f534a};
    const uint32_t middle[] = {(uint32_t)binary_size, 0x004e4942};
    uint8_t *file = keep(calloc(head[2], 1));
    memcpy(file, head, sizeof head);
    snprintf((char *)file + sizeof head, length + 1, "%-*s", (int)length, text);
    memcpy(file + sizeof head + length, middle, sizeof middle);
    memcpy(file + head[2] - binary_size, binary, binary_size);
    return write_bytes("a.glb", file, head[2]);
}

void write_texels(const char *name, size_t width, size_t height, const uint8_t *rgba) {
    gesso_error error;
    gesso_image_writer_desc desc = {scratch_path(name), .width = width, .height = height,
                                    .has_alpha = true};
    assert_ok(gesso_image_save(&desc, rgba, (ptrdiff_t)(4 * width), &error));
}

picture draw_square(const char *path, const char *background) {
    const gesso_model *model = load_model(path);
    picture drawn[2];
    for (int on_gl = 0; on_gl < 2; on_gl++) {
        gesso_error error;
        gesso_scene_desc desc = {on_gl ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU,
                                 .no_occlusion = true};
        gesso_scene *scene = gesso_scene_create(test_context(), &desc, &error);
        gesso_actor *actor = scene ? gesso_scene_add_model(scene, model, NULL, &error) : NULL;
        assert_ok(actor);
        gesso_light lights[GESSO_MOST_LIGHTS];
        size_t count = gesso_actor_lights(actor, lights);
        assert_ok(count == 0 || gesso_scene_set_lights(scene, lights, count, &error));
        drawn[on_gl] = scene_picture(scene, (gesso_camera){.eye = {0, 0, 5}, .ortho_height = 2},
                                     (gesso_capture_desc){SIDE, SIDE, 1, .background = background});
        gesso_scene_destroy(scene);
    }
    assert_int_equal(count_different(drawn[0], drawn[1], 3), 0);
    return drawn[0];
}
