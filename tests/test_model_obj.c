#include "support/models.h"

#include <sys/stat.h>

#define SQUARE "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n"
#define TEXTURED SQUARE "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"

static void formats_are_known_by_suffix_or_name(void **state) {
    (void)state;
    assert_string_equal(gesso_model_format("A.OBJ.gz", NULL), "obj");
    assert_string_equal(gesso_model_format("a.obj", "dae"), "collada");
    assert_null(gesso_model_format("a.pdb", NULL));
    const char *path = write_text("square.txt", SQUARE "f 1 2 3\n");
    assert_contains(model_error(path), "not a known mesh format");
    assert_int_equal(load_model_with((gesso_model_desc){path, .format = "obj"})->triangle_count, 1);
}

static void every_spelling_of_a_square_gives_the_square(void **state) {
    (void)state;
    const char *const spellings[] = {
        SQUARE "f 1 2 3 4\n",
        SQUARE "f -4 -3 -2 -1",
        "f 1 2 3 4\n" SQUARE "v 9 9 9\n",
        SQUARE "f 1/1/1 2/2/2 3/3/3 4// # lists that were never written\n",
        SQUARE "vn 0 0 5\nvn nan nan nan\nf 1//1 2//1 3//2\nf 1 3 4\n",
        ("\xef\xbb\xbfv 0 0 0 1\r\n\tv\t2.\t0 0\r\n\r\nv +2 2e0 0 \r\nv 0 2 \\\r\n-0\r\nf 1 2 "
         "\\\r\n3 4\r\n"),
        "# from C:\\\nv 0 0 0\nV 2 0 0\nv 2 2 0\nv 0 2 0\no a\ng b\ns off\nF 1 2 3 4\n",
        "# old\rv 0 0 0\rv 2 0 0\rv 2 2 0\rv 0 2 0\rf 1 2 3 4\r",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        const gesso_model *model =
            load_model(write_gzip("a.obj.gz", spellings[i], strlen(spellings[i])));
        assert_int_equal(model->triangle_count, 2);
        assert_near(mesh_area(model->meshes), 4, 0);
        assert_near(model->max[0], 2, 0);
        for (size_t vertex = 0; vertex < model->meshes->vertex_count; vertex++) {
            assert_near(model->meshes->normals[vertex][2], 1, 1e-6);
        }
        assert_false(model->materials->has_color);
        assert_true(model->materials->two_sided);
        assert_string_equal(model_warnings(), "");
    }
}

static void faults_are_named_with_their_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {SQUARE "f 1 2 5\n", ":5: vertex 5 does not exist: there are 4"},
        {SQUARE "f 1 2 0\n", ":5: vertex 0 does not exist"},
        {SQUARE "f 1 2 -5\n", ":5: vertex -5 does not exist"},
        {SQUARE "vt 0 0\nf 1/1 2/1 3/2\n", ":6: texture coordinate 2 does not exist"},
        {SQUARE "f 1 2", ":5: a face needs 3 corners"},
        {SQUARE "f 1 2 3/", ":5: expected an index, but the file ends"},
        {SQUARE "f 1 2 3.5\n", ":5: expected a space"},
        {"v 0 0 0\nv 1 1", ":2: expected a finite number, but the file ends"},
        {"v 0 nan 0\n", ":1: expected a finite number, not 'nan'"},
        {"v 0 0\u00a00\n", "no-break spaces"},
        {"v 0,5 0 0\n", ":1: expected a finite number, not '0,5'"},
        {"v 0 0 0\nv 1e60 0 0\n", "too large"},
        {"<html>\n", "no vertices"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_contains(model_error(write_text("bad.obj", cases[i][0])), cases[i][1]);
    }
    assert_contains(model_error(write_bytes("wide.obj", "\xff\xfev\0 \0", 6)), "UTF-16");
    load_model(write_text("lines.obj", SQUARE "f 1 2 3\nl 1 2\nl 2 3\n"));
    assert_string_equal(strrchr(model_warnings(), '/'),
                        "/lines.obj:6: 'l' statements are not drawn\n");
}

static void a_file_of_many_chunks_keeps_its_indices_materials_and_lines(void **state) {
    (void)state;
    enum {
        SQUARES = 20000
    };
    const char *path = scratch_path("long.obj");
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    for (int i = 0; i < SQUARES; i++) {
        fprintf(file, "usemtl m%d\nv %d 0 0\nv %d.5 0 0\nv %d.5 1 0\nv %d 1 0\nvt %d 0\n",
                i % 4 == 0, i, i, i, i, i);
        fputs("f -4/-1 -3/-1 \\\n-2/-1 -1/-1\n", file);
    }
    fflush(file);
    const gesso_model *model = load_model(path);
    assert_int_equal(model->mesh_count, 2);
    assert_near(mesh_area(&model->meshes[0]), SQUARES * 0.125, 1e-6);
    assert_near(mesh_area(&model->meshes[1]), SQUARES * 0.375, 1e-6);
    for (size_t i = 0; i < model->meshes[1].vertex_count; i++) {
        assert_near(model->meshes[1].texcoords[i][0], floorf(model->meshes[1].positions[i][0]), 0);
    }
    fputs("f 1 2\n", file);
    fclose(file);
    assert_contains(model_error(path), formatted(":%d: a face", 8 * SQUARES + 1));
}

static void vertices_alone_are_points_with_colours_on_either_scale(void **state) {
    (void)state;
    const char *const files[] = {"v 0 0 0 1 0.2 0\nv 1 0 0\n", "v 0 0 0 255 51 0\nv 1 0 0\n"};
    for (size_t i = 0; i < 2; i++) {
        const gesso_model *model = load_model(write_text("points.obj", files[i]));
        assert_int_equal(model->triangle_count, 0);
        assert_memory_equal(model->meshes->colors, "\xff\x33\0\xff\xff\xff\xff\xff", 8);
        assert_true(model->materials->has_color);
    }
}

static void far_coordinates_keep_their_precision(void **state) {
    (void)state;
    const gesso_model *model = load_model(write_text(
        "far.obj",
        "v 0 0 0\nv 6000000.001 0 0\nv 6000000.004 0 0\nv 6000000.001 0.002 0\nf 2 3 4\n"));
    assert_near(mesh_area(model->meshes), 3e-6, 1e-11);
    assert_near(model->origin[0], 6000000.0025, 1e-8);
    assert_near(model->origin[0] + model->instances->transform[12] + model->meshes->positions[1][0],
                6000000.004, 1e-8);
}

static void a_huge_texture_offset_leaves_finite_coordinates(void **state) {
    (void)state;
    write_text("wood.png", "image");
    write_text("huge.mtl", "newmtl wood\nmap_Kd -s 2 1 -o 0.5 2e60 0 wood.png\n");
    const gesso_model *model =
        load_model(write_text("huge.obj", "mtllib huge.mtl\nusemtl wood\n" TEXTURED));
    assert_memory_equal(model->meshes->texcoords[vertex_at(model->meshes, 2, 2, 0)],
                        ((float[]){2.5F, 0}), sizeof(float[2]));
}

static void materials_come_from_every_library(void **state) {
    (void)state;
    write_text("wood.png", "image");
    write_text("first one.mtl",
               "\xef\xbb\xbfnewmtl clear glass\r\nKd 0.1 0.2 0.3\r\nd 0.25\r\nTr 0.1\r\n"
               "Ke 0.5\r\nPm 1\r\nPr 0.75\r\nnewmtl unused\r\nmap_Kd absent.png");
    write_text("second.mtl",
               "newmtl wood\nKd 0 0 0\nTr 1\nmap_Kd -clamp on -s 2 3 -o .5 0 0 wood.png\n");
    const gesso_model *model =
        load_model(write_text("two.obj", "mtllib first one.mtl second.mtl\nusemtl wood\n" TEXTURED
                                         "usemtl clear glass\nf 1 2 3\n"));
    assert_string_equal(model_warnings(), "");
    assert_int_equal(model->image_count, 1);
    const gesso_model_material *wood = &model->materials[model->instances[0].material];
    assert_memory_equal(wood->base_color, ((float[]){1, 1, 1, 1}), sizeof(float[4]));
    assert_int_equal(wood->textures[GESSO_MODEL_SLOT_BASE_COLOR].sampling.wrap[1],
                     GESSO_WRAP_CLAMP);
    assert_memory_equal(model->meshes->texcoords[vertex_at(model->meshes, 2, 2, 0)],
                        ((float[]){2.5F, -2}), sizeof(float[2]));
    const gesso_model_material *glass = &model->materials[model->instances[1].material];
    assert_memory_equal(glass->base_color, ((float[]){0.1F, 0.2F, 0.3F, 0.25F}), sizeof(float[4]));
    assert_int_equal(glass->alpha_mode, GESSO_MODEL_ALPHA_BLEND);
    assert_int_equal(glass->shading, GESSO_MODEL_SHADING_PBR);
    assert_true(glass->metallic == 1 && glass->roughness == 0.75F && glass->emissive[2] == 0.5F);
    write_text("second.mtl", "newmtl wood\nKd red\n");
    gesso_error error;
    assert_null(gesso_model_load(&(gesso_model_desc){.path = scratch_path("two.obj")}, &error));
    assert_contains(error.message, "second.mtl:2: expected a finite number");
}

static void textures_named_on_windows_are_found(void **state) {
    (void)state;
    assert_int_equal(mkdir(scratch_path("Maps"), 0700), 0);
    write_text("Maps/My Skin.png", "in folder");
    write_text("beside.png", "beside");
    const char *const cases[][2] = {{".\\maps\\MY SKIN.PNG", "in folder"},
                                    {"\"Maps/My%20Skin.png\"", "in folder"},
                                    {"C:\\Users\\x\\model\\Maps\\My Skin.png", "in folder"},
                                    {"D:\\art\\Beside.png", "beside"},
                                    {"/gesso-absent/beside.png", "beside"}};
    const char *path = write_text("skin.obj", "mtllib SKIN.MTL\nusemtl a\n" TEXTURED);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("skin.mtl", formatted("newmtl a\nmap_Kd %s\n", cases[i][0]));
        const gesso_model *model = load_model(path);
        assert_int_equal(model->image_count, 1);
        assert_string_equal(read_bytes(model->images->path, NULL), cases[i][1]);
        assert_true(model->materials->has_color);
    }
}

static void a_missing_library_or_texture_is_one_warning(void **state) {
    (void)state;
    const char *path = write_text("lost.obj", "mtllib lost.mtl\nusemtl a\n" TEXTURED
                                              "mtllib lost.mtl\nusemtl b\nf 1/1 2/2 3/3\n");
    assert_int_equal(load_model(path)->triangle_count, 3);
    assert_string_equal(model_warnings(),
                        formatted("%s: cannot find the material library lost.mtl\n", path));
    write_text("lost.mtl", "newmtl a\nmap_Kd lost.png\nnewmtl b\nmap_Kd lost.png\n");
    const gesso_model *model = load_model(path);
    assert_string_equal(model_warnings(),
                        formatted("%s: cannot find the texture lost.png\n", path));
    assert_false(model->image_count || model->materials->textures->present);
}

static void a_colour_may_be_xyz_and_a_spectrum_is_one_warning(void **state) {
    (void)state;
    const char *path =
        write_text("forms.obj", "mtllib forms.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    /* Half of sRGB's green primary. */
    write_text("forms.mtl", "newmtl a\nKd xyz 0.1788 0.3576 0.0596\n");
    const float *color = load_model(path)->materials->base_color;
    assert_near(color[0] + color[2], 0, 0.003);
    assert_near(color[1], 0.7354, 0.001);
    assert_string_equal(model_warnings(), "");
    const char *library =
        write_text("forms.mtl", "newmtl a\nKd spectral a.rfl\nKe spectral a.rfl 2\n");
    assert_false(load_model(path)->materials->has_color);
    assert_string_equal(model_warnings(),
                        formatted("%s:2: spectral colours are not read\n", library));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_are_known_by_suffix_or_name),
        cmocka_unit_test(every_spelling_of_a_square_gives_the_square),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(a_file_of_many_chunks_keeps_its_indices_materials_and_lines),
        cmocka_unit_test(vertices_alone_are_points_with_colours_on_either_scale),
        cmocka_unit_test(far_coordinates_keep_their_precision),
        cmocka_unit_test(materials_come_from_every_library),
        cmocka_unit_test(a_colour_may_be_xyz_and_a_spectrum_is_one_warning),
        cmocka_unit_test(a_huge_texture_offset_leaves_finite_coordinates),
        cmocka_unit_test(textures_named_on_windows_are_found),
        cmocka_unit_test(a_missing_library_or_texture_is_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
