/* The files that a model names: which it may take, and what becomes of its masks. */
#include "support/models.h"
#include "support/outputs.h"

#include "base/memory.h"

#include <unistd.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
#define POSITIONS "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"

static gesso_error error;

/* Models are in "model". The name of "model-private" starts alike. */
static int make_folders(void **state) {
    (void)state;
    assert_success(run_script("mkdir -p model/maps model-private && cd model && "
                              "echo secret >../model-private/a.png && echo own >maps/own.png && "
                              "echo 'newmtl m\nKd 1 0 0' >../model-private/a.mtl && "
                              "base64 -d <<<" POSITIONS " >../model-private/a.bin && "
                              "for kind in png mtl bin; do "
                              "ln -s ../model-private/a.$kind link.$kind; done && "
                              "ln -s ../model-private door && ln -s maps/own.png alias.png && "
                              "ln -s model ../shortcut"));
    return 0;
}

static const char *write_obj(const char *statements) {
    write_text("model/a.mtl", formatted("newmtl m\n%s\n", statements));
    return write_text("model/a.obj", "mtllib a.mtl\n" TRIANGLE);
}

static const char *obj_with_texture(const char *name) {
    return write_obj(formatted("map_Kd %s", name));
}

static const char *obj_with_mask(const char *name) {
    return write_obj(formatted("map_d %s", name));
}

static const char *obj_with_library(const char *name) {
    return write_text("model/a.obj", formatted("mtllib %s\n" TRIANGLE, name));
}

static const char *ply_with_texture(const char *name) {
    return write_text("model/a.ply",
                      formatted("ply\nformat ascii 1.0\ncomment TextureFile %s\nelement vertex 1\n"
                                "property float x\nproperty float y\nproperty float z\n"
                                "property float s\nproperty float t\nend_header\n0 0 0 0 0\n",
                                name));
}

static const char *write_gltf(const char *buffer, const char *image) {
    char *text = (char *)formatted(
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],"
        "'textures':[{'source':0}],'images':[{'uri':'%s'}],"
        "'buffers':[{'byteLength':36,'uri':'%s'}],'bufferViews':[{'buffer':0,'byteLength':36}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC2'}]}",
        image, buffer);
    for (char *c = text; (c = strchr(c, '\''));) {
        *c = '"';
    }
    return write_text("model/a.gltf", text);
}

static const char *gltf_with_texture(const char *name) {
    return write_gltf("data:application/octet-stream;base64," POSITIONS, name);
}

static const char *collada_with_texture(const char *name) {
    return write_text(
        "model/a.dae",
        formatted(
            "<COLLADA version='1.4.1'><library_images><image id='i'><init_from>%s</init_from>"
            "</image></library_images><library_effects><effect id='e'><profile_COMMON>"
            "<technique sid='t'><phong><diffuse><texture texture='i' texcoord='uv'/></diffuse>"
            "</phong></technique></profile_COMMON></effect></library_effects><library_materials>"
            "<material id='m'><instance_effect url='#e'/></material></library_materials>"
            "<library_geometries><geometry id='g'><mesh><source id='p'>"
            "<float_array id='f' count='9'>0 0 0 1 0 0 0 1 0</float_array><technique_common>"
            "<accessor source='#f' count='3' stride='3'><param name='X' type='float'/>"
            "<param name='Y' type='float'/><param name='Z' type='float'/></accessor>"
            "</technique_common></source><vertices id='v'><input semantic='POSITION' source='#p'/>"
            "</vertices><triangles count='1' material='m'>"
            "<input semantic='VERTEX' source='#v' offset='0'/>"
            "<input semantic='TEXCOORD' source='#p' offset='0'/><p>0 1 2</p></triangles></mesh>"
            "</geometry></library_geometries><library_visual_scenes><visual_scene id='s'><node>"
            "<instance_geometry url='#g'><bind_material><technique_common>"
            "<instance_material symbol='m' target='#m'/></technique_common></bind_material>"
            "</instance_geometry></node></visual_scene></library_visual_scenes>"
            "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
            name));
}

enum {
    WAYS_OUT = 6
};

static const char *way_out(size_t way, const char *suffix) {
    const char *stems[WAYS_OUT] = {
        "../model-private/a",         scratch_path("model-private/a"), "link", "door/a",
        "maps/../../MODEL-private/A", "%2e%2e/model-private/a"};
    return formatted("%s.%s", stems[way], suffix);
}

static const gesso_model *load_allowing(const char *path, const char *folder) {
    const char *folders[] = {"no such folder", scratch_path(folder)};
    return load_model_with(
        (gesso_model_desc){path, .allowed_folders = folders, .allowed_folder_count = 2});
}

static void assert_one_warning_names_the_option(void) {
    assert_contains(model_warnings(), "--allow-folder");
    assert_string_equal(strchr(model_warnings(), '\n'), "\n");
}

static void a_texture_outside_needs_its_folder_allowed(void **state) {
    (void)state;
    const char *(*writers[])(const char *) = {obj_with_texture, obj_with_mask, ply_with_texture,
                                              gltf_with_texture, collada_with_texture};
    for (size_t i = 0; i < GESSO_COUNT(writers) * WAYS_OUT; i++) {
        const char *path = writers[i / WAYS_OUT](way_out(i % WAYS_OUT, "png"));
        assert_int_equal(load_allowing(path, "model/maps")->image_count, 0);
        assert_one_warning_names_the_option();
        const gesso_model *model = load_allowing(path, "model/door");
        assert_string_equal(model_warnings(), "");
        assert_string_equal(read_bytes(model->images[0].path, NULL), "secret\n");
    }
}

static void so_do_a_library_and_a_buffer(void **state) {
    (void)state;
    for (size_t way = 0; way < WAYS_OUT; way++) {
        unlink(scratch_path("model/a.mtl"));
        const char *path = obj_with_library(way_out(way, "mtl"));
        assert_false(load_model(path)->materials[0].has_color);
        assert_one_warning_names_the_option();
        assert_true(load_allowing(path, "model-private")->materials[0].has_color);

        path = write_gltf(way_out(way, "bin"), "alias.png");
        assert_contains(model_error(path), "--allow-folder");
        assert_int_equal(load_allowing(path, "model-private")->triangle_count, 1);
    }
}

static void the_warning_comes_once_and_does_not_tell_what_exists(void **state) {
    (void)state;
    load_model(write_obj("map_Kd link.png\nmap_Ke door/a.png\nnorm ../model-private/a.png"));
    assert_one_warning_names_the_option();
    load_model(obj_with_texture("../model-private/absent.png"));
    assert_one_warning_names_the_option();
}

static void names_that_stay_inside_are_taken(void **state) {
    (void)state;
    const char *names[] = {"alias.png", "../model/maps/own.png", scratch_path("model/maps/own.png"),
                           "/home/author/maps/own.png"};
    for (size_t i = 0; i < GESSO_COUNT(names); i++) {
        obj_with_texture(names[i]);
        const gesso_model *model = load_model(scratch_path("shortcut/a.obj"));
        assert_string_equal(model_warnings(), "");
        assert_string_equal(read_bytes(model->images[0].path, NULL), "own\n");
    }
}

static void standard_input_has_no_folder(void **state) {
    (void)state;
    write_obj("Kd 1 0 0");
    const char *line = "cd model && $0 - --format obj --info <a.obj";
    assert_contains(run_script(line).errors, "--allow-folder");
    assert_string_equal(run_script(formatted("%s --allow-folder .", line)).errors, "");
}

/* One row of pixels, each blue, green, red and alpha. */
static void write_tga(const char *name, size_t width, const char *pixels) {
    uint8_t file[64] = {[2] = 2, [12] = (uint8_t)width, [14] = 1, [16] = 32};
    memcpy(file + 18, pixels, 4 * width);
    write_bytes(formatted("model/%s", name), file, 18 + 4 * width);
}

static void assert_base_map(const char *statements, gesso_model_alpha mode, const char *pixels) {
    const gesso_model *model = load_model(write_obj(statements));
    const gesso_model_texture *base = &model->materials[0].textures[GESSO_MODEL_SLOT_BASE_COLOR];
    assert_true(base->present);
    assert_int_equal(model->materials[0].alpha_mode, mode);
    gesso_image *image = gesso_model_load_image(model, base->image, &error);
    assert_ok(image);
    assert_int_equal(image->width, 2);
    assert_memory_equal(image->levels[0][0].data, pixels, 8);
    gesso_image_destroy(image);
}

static void a_mask_gives_the_colour_map_its_alpha(void **state) {
    (void)state;
    write_tga("red.tga", 1, "\0\0\xff\xff");
    write_tga("holes.tga", 2, "\xff\xff\xff\xff\0\0\0\xff");
    write_tga("veil.tga", 2, "\x80\x80\x80\xff\x20\x20\x20\xff");
    write_tga("leaf.tga", 2, "\0\x70\0\x40\0\x70\0\xff");
    const gesso_model_alpha cut = GESSO_MODEL_ALPHA_MASK;
    const gesso_model_alpha blend = GESSO_MODEL_ALPHA_BLEND;
    const char *white_and_hole = "\xff\xff\xff\xff\xff\xff\xff\0";
    assert_base_map("map_d holes.tga", cut, white_and_hole);
    assert_base_map("map_d holes.tga\nd 0.5", blend, white_and_hole);
    assert_base_map("map_Kd absent.tga\nmap_d holes.tga", cut, white_and_hole);
    assert_base_map("map_d veil.tga\nmap_Kd red.tga", blend, "\xff\0\0\x80\xff\0\0\x20");
    assert_base_map("map_Kd red.tga\nmap_d leaf.tga", blend, "\xff\0\0\x40\xff\0\0\xff");
    assert_base_map("map_Kd leaf.tga\nmap_d leaf.tga", blend, "\0\x70\0\x40\0\x70\0\xff");
    assert_base_map("map_Kd leaf.tga\nmap_d absent.tga", blend, "\0\x70\0\x40\0\x70\0\xff");
    assert_near(load_model(write_obj("Kd 0 0 0\nmap_d holes.tga"))->materials[0].base_color[0], 0,
                0);
}

/* A red square whose right half is masked out, on blue. */
static void the_command_draws_a_mask_from_an_allowed_folder(void **state) {
    (void)state;
    write_tga("red.tga", 1, "\0\0\xff\xff");
    write_tga("../model-private/half.tga", 2, "\xff\xff\xff\xff\0\0\0\xff");
    write_text("model/a.mtl", "newmtl m\nmap_Kd red.tga\nmap_d ../model-private/half.tga\n");
    write_text("model/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\n"
                              "usemtl m\nf 1/1 2/2 3/2 4/1\n");
    const char *line = "$0 model/a.obj --look flat --size 64x64 --background blue -o out.png";
    assert_contains(run_script(line).errors, "--allow-folder");
    assert_color(pixel_at(read_png(scratch_path("out.png")), 44, 32), 255, 0, 0, 255, 2);
    assert_string_equal(run_script(formatted("%s --allow-folder model-private", line)).errors, "");
    picture masked = read_png(scratch_path("out.png"));
    assert_color(pixel_at(masked, 20, 32), 255, 0, 0, 255, 2);
    assert_color(pixel_at(masked, 44, 32), 0, 0, 255, 255, 2);
}

static void only_colour_maps_are_converted(void **state) {
    (void)state;
    const gesso_model *model = load_model(write_obj("map_Kd alias.png\nnorm alias.png"));
    const gesso_model_texture *maps = model->materials[0].textures;
    assert_int_equal(model->images[maps[GESSO_MODEL_SLOT_BASE_COLOR].image].use,
                     GESSO_MODEL_IMAGE_COLOR);
    assert_int_equal(model->images[maps[GESSO_MODEL_SLOT_NORMAL].image].use,
                     GESSO_MODEL_IMAGE_AS_STORED);
    assert_int_equal(load_model(collada_with_texture("alias.png"))->images[0].use,
                     GESSO_MODEL_IMAGE_COLOR);
    assert_int_equal(load_model(gltf_with_texture("alias.png"))->images[0].use,
                     GESSO_MODEL_IMAGE_AS_STORED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_outside_needs_its_folder_allowed),
        cmocka_unit_test(so_do_a_library_and_a_buffer),
        cmocka_unit_test(the_warning_comes_once_and_does_not_tell_what_exists),
        cmocka_unit_test(names_that_stay_inside_are_taken),
        cmocka_unit_test(standard_input_has_no_folder),
        cmocka_unit_test(a_mask_gives_the_colour_map_its_alpha),
        cmocka_unit_test(the_command_draws_a_mask_from_an_allowed_folder),
        cmocka_unit_test(only_colour_maps_are_converted),
    };
    return cmocka_run_group_tests(tests, make_folders, NULL);
}
