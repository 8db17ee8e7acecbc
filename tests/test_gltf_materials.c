/* glTF's materials and lights, as both back ends draw them, against the specification's formulas.
 */
#include "support/gltf.h"

#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"
#define BASE(texture) UNLIT ",'pbrMetallicRoughness':{'baseColorTexture':" texture "}"

/* Texture 0 is sharp, and texture 1 smooth and clamped; texture 2 is the second image, sharp. */
static const char TEXTURES[] =
    "'samplers':[{'magFilter':9728},{'wrapS':33071,'wrapT':33071}],'textures':[{'source':0,"
    "'sampler':0},{'source':0,'sampler':1},{'source':1,'sampler':0}],'images':[{'uri':'first.png'},"
    "{'uri':'second.png'}]";
static const uint8_t QUARTERS[] = {255, 0, 0,   255, 0,   255, 0, 255,
                                   0,   0, 255, 255, 255, 255, 0, 255};

static double decode(double stored) {
    stored /= 255;
    return stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4);
}

static int encode(double light) {
    return (int)lround(255 *
                       (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

static int start(void **state) {
    (void)state;
    start_gltf();
    write_texels("first.png", 2, 2, QUARTERS);
    return 0;
}

static const char *write_square(const char *attributes, const char *material) {
    return write_gltf(ONE_NODE
                      ",%s,'materials':[{%s}],'meshes':[{'primitives':[{'attributes':{"
                      "'POSITION':0,'NORMAL':1,'TEXCOORD_0':2%s},'indices':3,'material':0}]}]",
                      TEXTURES, material, attributes);
}

/* Each letter is the colour of a quarter, from the upper left. */
static void assert_quarters(picture image, const char *letters) {
    for (int i = 0; i < 4; i++) {
        const uint8_t *wanted = QUARTERS + 4 * strcspn("rgby", (char[2]){letters[i]});
        assert_color(pixel_at(image, 16 + i % 2 * 32, 16 + i / 2 * 32), wanted[0], wanted[1],
                     wanted[2], 255, 1);
    }
}

static void every_member_of_a_material_arrives(void **state) {
    (void)state;
    const gesso_model *model = load_model(write_gltf(
        ONE_NODE
        ",'meshes':[{'primitives':[{" SQUARE ",'material':0}]}],'images':[{'uri':"
        "'first.png'},{'uri':'data:image/png;base64,aW5zaWRl'},{'uri':'lost.png'}],'samplers':[{"
        "'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':9729}],'textures':[{'source':0,"
        "'sampler':0},{'source':1},{'source':2}],'materials':[{'pbrMetallicRoughness':{"
        "'baseColorFactor':[0.5,0,1,0.5],'metallicFactor':0.25,'roughnessFactor':0.75,"
        "'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':1}},'normalTexture':{"
        "'index':1,'scale':2},'occlusionTexture':{'index':1,'strength':0.5},'emissiveTexture':{"
        "'index':2},'emissiveFactor':[0,0.5,0],'alphaMode':'MASK','alphaCutoff':0.25}]"));
    const gesso_model_material *material = model->materials;
    assert_near(material->base_color[0], 0.735357, 1e-5);
    assert_near(material->emissive[1], 0.735357, 1e-5);
    assert_true(material->base_color[3] == 0.5F && material->metallic == 0.25F &&
                material->roughness == 0.75F);
    assert_true(material->normal_scale == 2 && material->occlusion_strength == 0.5F);
    assert_true(material->alpha_mode == GESSO_MODEL_ALPHA_MASK && material->alpha_cutoff == 0.25F);
    assert_true(material->shading == GESSO_MODEL_SHADING_PBR && !material->two_sided);
    gesso_sampling sampling = material->textures[GESSO_MODEL_SLOT_BASE_COLOR].sampling;
    assert_true(sampling.wrap[0] == GESSO_WRAP_CLAMP && sampling.wrap[1] == GESSO_WRAP_MIRROR);
    assert_true(sampling.magnify_nearest && !sampling.minify_nearest && !sampling.mipmaps);
    for (size_t slot = GESSO_MODEL_SLOT_METALLIC_ROUGHNESS; slot <= GESSO_MODEL_SLOT_OCCLUSION;
         slot++) {
        assert_true(material->textures[slot].present);
        assert_string_equal(model->images[material->textures[slot].image].bytes, "inside");
    }
    assert_false(material->textures[GESSO_MODEL_SLOT_EMISSIVE].present);
    assert_string_equal(strrchr(model_warnings(), ':'), ": cannot find the texture lost.png\n");
}

static void colours_are_interpolated_and_multiplied_in_linear_light(void **state) {
    (void)state;
    write_texels("first.png", 1, 1, (uint8_t[]){128, 200, 64, 255});
    int colors = FLOATS("VEC3", 3, 1, 0, 1, 0, 1, 1, 0, 1, 1, 1, 0, 1);
    const char *attributes = formatted(",'COLOR_0':%d", colors);
    picture plain = draw_square(write_square(attributes, UNLIT), "black");
    picture all = draw_square(
        write_square(attributes, UNLIT ",'pbrMetallicRoughness':{'baseColorFactor':[0.9,0.2,0.5,1],"
                                       "'baseColorTexture':{'index':0}}"),
        "black");
    for (int x = 4; x < 64; x += 9) {
        double share = (x + 0.5) / 64;
        assert_color(pixel_at(plain, x, 20), encode(1 - share), encode(share), 255, 255, 1);
        assert_color(pixel_at(all, x, 20), encode((1 - share) * 0.9 * decode(128)),
                     encode(share * 0.2 * decode(200)), encode(0.5 * decode(64)), 255, 1);
    }
}

static void textures_are_filtered_in_linear_light_both_near_and_far(void **state) {
    (void)state;
    static uint8_t stripes[512][4];
    for (size_t i = 0; i < 512; i++) {
        memset(stripes[i], i % 2 ? 255 : 0, 3);
        stripes[i][3] = 255;
    }
    const size_t widths[] = {2, 512};
    for (size_t i = 0; i < 2; i++) {
        write_texels("first.png", widths[i], 1, stripes[0]);
        picture image = draw_square(write_square("", BASE("{'index':1}")), "black");
        int grey = encode(i == 0 ? (40.5 - 16) / 32 : 0.5);
        assert_color(pixel_at(image, 40, 32), grey, grey, grey, 255, 2);
    }
}

static void a_transform_that_all_textures_share_goes_into_the_coordinates(void **state) {
    (void)state;
    const gesso_model *model = load_model(write_square(
        "", BASE("{'index':0,'extensions':{'KHR_texture_transform':{'offset':[0.1,0.2],"
                 "'rotation':0.5,'scale':[2,3]}}}")));
    assert_near(model->meshes->texcoords[1][0], 0.1 + 2 * cos(0.5) + 3 * sin(0.5), 1e-5);
    assert_near(model->meshes->texcoords[1][1], 0.2 - 2 * sin(0.5) + 3 * cos(0.5), 1e-5);
}

static void each_texture_has_its_own_set_and_transform(void **state) {
    (void)state;
    const char *mirrored = formatted(",'TEXCOORD_1':%d", FLOATS("VEC2", 2, 1, 1, 0, 1, 0, 0, 1, 0));
    const char *const cases[][2] = {
        {"'texCoord':0", "rgby"},
        {"'texCoord':1", "gryb"},
        {"'extensions':{'KHR_texture_transform':{'offset':[0,0.5]}}", "byrg"},
        {"'extensions':{'KHR_texture_transform':{'rotation':1.5707963}}", "bryg"},
        {"'extensions':{'KHR_texture_transform':{'texCoord':1,'scale':[1,0.5]}}", "grgr"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *wanted = cases[i][1];
        const char *first =
            formatted(UNLIT ",'pbrMetallicRoughness':{'baseColorTexture':{'index':0,"
                            "%s}},'occlusionTexture':{'index':0}",
                      cases[i][0]);
        assert_quarters(draw_square(write_square(mirrored, first), "black"), wanted);
        const char *later = formatted(
            "'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1],'baseColorTexture':{'index':0}},"
            "'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0,%s},'extensions':{"
            "'KHR_materials_emissive_strength':{'emissiveStrength':8}}",
            cases[i][0]);
        picture glowing = draw_square(write_square(mirrored, later), "black");
        for (size_t byte = 0; byte < 4 * 64 * 64; byte++) {
            glowing.rgba[byte] = glowing.rgba[byte] > 200 ? 255 : 0;
        }
        assert_quarters(glowing, wanted);
    }
}

static void emissive_strength_multiplies_the_factor(void **state) {
    (void)state;
    picture pair[2];
    for (int i = 0; i < 2; i++) {
        const char *material =
            formatted("'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]},'emissiveFactor':[%s],'"
                      "extensions'"
                      ":{'KHR_materials_emissive_strength':{'emissiveStrength':%d}}",
                      i ? "0.05,0.02,0" : "0.5,0.2,0", i ? 10 : 1);
        pair[i] = draw_square(write_square("", material), "black");
    }
    assert_color(pixel_at(pair[1], 32, 32), encode(0.5), encode(0.2), 0, 255, 6);
    assert_int_equal(count_different(pair[0], pair[1], 0), 0);
}

static void specular_glossiness_is_drawn_as_the_like_paint_or_metal(void **state) {
    (void)state;
    const uint8_t plain = (uint8_t)encode(0.04);
    write_texels("first.png", 2, 1, (uint8_t[]){200, 40, 40, 255, 0, 0, 0, 255});
    write_texels("second.png", 2, 1, (uint8_t[]){plain, plain, plain, 102, 255, 200, 100, 204});
    picture mapped = draw_square(
        write_square("", "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseTexture':{"
                         "'index':0},'specularGlossinessTexture':{'index':2}}}"),
        "black");
    const char *red = formatted("%f,%f,%f", decode(200), decode(40), decode(40));
    const char *gold = formatted("1,%f,%f", decode(200), decode(100));
    for (int is_metal = 0; is_metal < 2; is_metal++) {
        const char *core = formatted("'pbrMetallicRoughness':{'baseColorFactor':[%s,1],"
                                     "'metallicFactor':%d,'roughnessFactor':%g}",
                                     is_metal ? gold : red, is_metal, is_metal ? 0.2 : 0.6);
        const char *factors = formatted(
            "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[%s,1],"
            "'specularFactor':[%s],'glossinessFactor':%g}}",
            is_metal ? "0,0,0" : red, is_metal ? gold : "0.04,0.04,0.04", is_metal ? 0.8 : 0.4);
        picture wanted = draw_square(write_square("", core), "black");
        assert_int_equal(
            count_different(draw_square(write_square("", factors), "black"), wanted, 1), 0);
        const uint8_t *pixel = pixel_at(wanted, 16 + 32 * is_metal, 32);
        assert_color(pixel_at(mapped, 16 + 32 * is_metal, 32), pixel[0], pixel[1], pixel[2], 255,
                     2);
    }
}

static void glass_shows_what_is_behind_it_where_its_map_says(void **state) {
    (void)state;
#define GLASS(members)                                                                             \
    "'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0},'extensions':{"               \
    "'KHR_materials_transmission':{'transmissionFactor':1" members "}}"
    assert_in_range(pixel_at(draw_square(write_square("", GLASS("")), "transparent"), 32, 32)[3], 1,
                    60);
    picture mapped =
        draw_square(write_square("", GLASS(",'transmissionTexture':{'index':0}")), "transparent");
    assert_in_range(pixel_at(mapped, 16, 16)[3], 1, 60);
    assert_int_equal(pixel_at(mapped, 48, 16)[3], 255);
}

static void a_webp_texture_is_read(void **state) {
    (void)state;
    assert_int_equal(
        run_program((const char *[]){"cwebp", "-lossless", "first.png", "-o", "a.webp", NULL})
            .status,
        0);
    const char *path = write_gltf(
        ONE_NODE
        ",'extensionsRequired':['EXT_texture_webp'],'images':[{'uri':'a.webp'}],'samplers':"
        "[{'magFilter':9728}],'textures':[{'sampler':0,'extensions':{'EXT_texture_webp':{'source':"
        "0}}}"
        "],'materials':[{" BASE("{'index':0}") "}],'meshes':[{'primitives':[{" SQUARE
                                               ",'material':0}]}]");
    assert_quarters(draw_square(path, "black"), "rgby");
    write_bytes("cut.webp", read_bytes(scratch_path("a.webp"), NULL), 30);
    assert_failure(run_gesso("cut.webp", "-o", "out.png"), 1, "cut.webp: ");
}

/* The linear light that one lamp at z = 1 adds to a rough, grey square at x, over that at x = 0. */
static double lit_share(const char *light, int column) {
    double light_at[2][2];
    for (int is_on = 0; is_on < 2; is_on++) {
        picture image = draw_square(
            write_gltf("'nodes':[{'mesh':0},{'translation':[0,0,1],'extensions':{"
                       "'KHR_lights_punctual':{'light':0}}}],'extensions':{'KHR_lights_punctual':{"
                       "'lights':[{'intensity':%d,%s}]}},'materials':[{'pbrMetallicRoughness':{"
                       "'metallicFactor':0,'baseColorFactor':[0.3,0.3,0.3,1]}}],'meshes':[{"
                       "'primitives':[{" SQUARE ",'material':0}]}]",
                       2 * is_on, light),
            "black");
        light_at[is_on][0] = decode(pixel_at(image, 32, 32)[1]);
        light_at[is_on][1] = decode(pixel_at(image, column, 32)[1]);
    }
    /* One lux on a white face gives a radiance of 1 / pi. */
    assert_near(light_at[1][0] - light_at[0][0], 2 * 0.3 / M_PI, 0.07);
    return (light_at[1][1] - light_at[0][1]) / (light_at[1][0] - light_at[0][0]);
}

static void punctual_lights_fall_off_by_distance_cone_and_range(void **state) {
    (void)state;
    double x = (56.5 - 32) / 32;
    double squared = 1 + x * x;
    double plain = pow(squared, -1.5);
    double in_cone = (1 / sqrt(squared) - cos(0.9)) / (cos(0.2) - cos(0.9));
    assert_near(lit_share("'type':'directional'", 56), 1, 0.02);
    assert_near(lit_share("'type':'point'", 56), plain, 0.03);
    assert_near(lit_share("'type':'point','range':1.4", 56),
                plain * (1 - squared * squared / pow(1.4, 4)) / (1 - 1 / pow(1.4, 4)), 0.03);
    assert_near(lit_share("'type':'spot','spot':{'innerConeAngle':0.2,'outerConeAngle':0.9}", 56),
                plain * in_cone * in_cone, 0.03);
}

static void points_and_lines_are_drawn_in_their_colour(void **state) {
    (void)state;
    for (int mode = 0; mode < 2; mode++) {
        const char *path = write_gltf(
            ONE_NODE
            ",'materials':[{" UNLIT ",'pbrMetallicRoughness':{'baseColorFactor':[1,0.2,0,1]"
            "}}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':%d,'material':0}]}]",
            mode);
        assert_success(run_gesso(path, "--eye", "0,0,5", "--target", "0,0,0", "--ortho", "4",
                                 "--size", "801x801", "--samples", "1", "-o", "out.png"));
        picture image = read_png(scratch_path("out.png"));
        assert_color(pixel_at(image, 200, 200), 255, encode(0.2), 0, 255, 1);
        assert_int_equal(pixel_at(image, 400, 200)[2], mode == 1 ? 0 : 255);
        assert_int_equal(pixel_at(image, 200, 400)[2], 255);
    }
}

static void a_users_shader_reads_the_texture_as_it_is_stored(void **state) {
    (void)state;
    write_texels("first.png", 1, 1, (uint8_t[]){128, 200, 64, 255});
    write_text("own.frag", "varying vec2 v_texcoord;\nuniform sampler2D u_tex0;\n"
                           "void main() { gl_FragColor = texture2D(u_tex0, v_texcoord); }\n");
    assert_success(run_gesso(write_square("", BASE("{'index':0}")), "--shader", "own.frag",
                             "--size", "32x32", "-o", "out.png"));
    assert_color(pixel_at(read_png(scratch_path("out.png")), 16, 16), 128, 200, 64, 255, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_member_of_a_material_arrives, start),
        cmocka_unit_test_setup(colours_are_interpolated_and_multiplied_in_linear_light, start),
        cmocka_unit_test_setup(textures_are_filtered_in_linear_light_both_near_and_far, start),
        cmocka_unit_test_setup(a_transform_that_all_textures_share_goes_into_the_coordinates,
                               start),
        cmocka_unit_test_setup(each_texture_has_its_own_set_and_transform, start),
        cmocka_unit_test_setup(emissive_strength_multiplies_the_factor, start),
        cmocka_unit_test_setup(specular_glossiness_is_drawn_as_the_like_paint_or_metal, start),
        cmocka_unit_test_setup(glass_shows_what_is_behind_it_where_its_map_says, start),
        cmocka_unit_test_setup(a_webp_texture_is_read, start),
        cmocka_unit_test_setup(punctual_lights_fall_off_by_distance_cone_and_range, start),
        cmocka_unit_test_setup(points_and_lines_are_drawn_in_their_colour, start),
        cmocka_unit_test_setup(a_users_shader_reads_the_texture_as_it_is_stored, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
