/* True occlusion, cast shadows and the ground, against a brute-force ray cast and formulas. */
#include "support/rays.h"

#include <math.h>

enum {
    WIDTH = 96,
    HEIGHT = 72,
    PARTS = 12, /* of each kind */
    RAYS = 192
};

static const float BALL_RADIUS = 0.3F;
static const float STICK_RADIUS = 0.1F;
static const gesso_light SUN = {.at = {0.4, 0.8, 0.45}, .in_world = true};
static const gesso_camera OVERVIEW = {.eye = {2, 3, 6}};
static const gesso_capture_desc ONE_SAMPLE = {WIDTH, HEIGHT, 1, .background = "blue"};
static gesso_error error;

/* Spheres, sticks and triangles. The first triangle is a floor. */
static float points[3][3 * PARTS][3];

static gesso_scene_desc showing(const char *shares) {
    const char *text = formatted("vec3 look(Surface s) { return vec3(%s, 0.0); }", shares);
    return (gesso_scene_desc){.look = write_text("shares.glsl", text)};
}

static gesso_scene_desc showing_light(void) {
    return showing("s.occlusion, s.shadow");
}

static gesso_object *add_triangles(gesso_scene *scene, const float *corners, size_t count) {
    gesso_mesh *mesh =
        gesso_mesh_create(scene, &(gesso_mesh_desc){3 * count, .positions.data = corners}, &error);
    gesso_object *object =
        gesso_scene_add_mesh(scene, &(gesso_mesh_object_desc){.mesh = mesh}, &error);
    assert_ok(object);
    return object;
}

static gesso_object *add_square(gesso_scene *scene, float half, float y) {
    const float corners[] = {-half, y, -half, -half, y, half, half, y, half,
                             -half, y, -half, half,  y, half, half, y, -half};
    return add_triangles(scene, corners, 2);
}

static gesso_object *add_ball(gesso_scene *scene, float y, float radius) {
    gesso_object *ball = gesso_scene_add_spheres(
        scene, &(gesso_spheres_desc){1, (float[]){0, y, 0}, .radius = radius}, &error);
    assert_ok(ball);
    return ball;
}

static void light(gesso_scene *scene, gesso_light sun, gesso_lighting lighting) {
    assert_ok(gesso_scene_set_lights(scene, &sun, 1, &error) &&
              gesso_scene_set_lighting(scene, &lighting, &error));
}

static void fill_at_random(gesso_scene *scene, uint64_t seed) {
    uint32_t pairs[2 * PARTS];
    for (uint32_t i = 0; i < 3 * 3 * PARTS * 3; i++) {
        points[i / (9 * PARTS)][i / 3 % (3 * PARTS)][i % 3] = (float)random_between(&seed, -1, 1);
        pairs[i % (2 * PARTS)] = i % (2 * PARTS);
    }
    memcpy(points[2], (float[]){-2, -1, -1.5F, 0, -1, 2, 2, -1, -1.5F}, sizeof(float[9]));
    gesso_scene_clear(scene);
    assert_ok(gesso_scene_add_spheres(
        scene, &(gesso_spheres_desc){PARTS, points[0][0], .radius = BALL_RADIUS}, &error));
    assert_ok(gesso_scene_add_sticks(
        scene, &(gesso_sticks_desc){PARTS, pairs, 2 * PARTS, points[1][0], .radius = STICK_RADIUS},
        &error));
    add_triangles(scene, points[2][0], PARTS / 2);
    light(scene, SUN, (gesso_lighting){.world_occlusion = true, .shadows = true});
}

static double hit_part(ray along, int part, vec *normal) {
    int i = part / 3;
    if (part % 3 == 2) {
        vec a = vec_of(points[2][3 * i]);
        vec b = vec_of(points[2][3 * i + 1]);
        vec c = vec_of(points[2][3 * i + 2]);
        *normal = vec_cross(vec_add(b, a, -1), vec_add(c, a, -1));
        *normal = vec_add((vec){0}, *normal, -vec_dot(*normal, along.direction));
        return i < PARTS / 2 ? hit_triangle(along, a, b, c) : INFINITY;
    }
    vec a = vec_of(points[part % 3][part % 3 ? 2 * i : i]);
    vec axis = part % 3 ? vec_add(vec_of(points[1][2 * i + 1]), a, -1) : (vec){0};
    double depth = part % 3 ? hit_capsule(along, a, vec_add(a, axis, 1), STICK_RADIUS)
                            : hit_sphere(along, a, BALL_RADIUS);
    vec from_a = vec_add(vec_add(along.origin, along.direction, depth), a, -1);
    double share = fmin(fmax(vec_dot(from_a, axis) / (vec_dot(axis, axis) + 1e-30), 0), 1);
    *normal = vec_add(from_a, axis, -share);
    return depth;
}

static double cast(ray along, vec *normal) {
    double nearest = INFINITY;
    for (int part = 0; part < 3 * PARTS; part++) {
        vec found;
        double depth = hit_part(along, part, &found);
        if (depth > 0 && depth < nearest) {
            nearest = depth;
            *normal = vec_unit(found);
        }
    }
    return nearest;
}

/* A point on a unit sphere round the normal's tip gives a direction with a cosine's weight. */
static double open_share(vec point, vec normal) {
    int open = 0;
    for (int i = 0; i < RAYS; i++) {
        double z = 1 - (2 * i + 1.0) / RAYS;
        vec unit = {sqrt(1 - z * z) * cos(i * 2.39996), sqrt(1 - z * z) * sin(i * 2.39996), z};
        open += isinf(cast((ray){point, vec_add(normal, unit, 0.999)}, &(vec){0}));
    }
    return (double)open / RAYS;
}

static void assert_like_ray_cast(picture image, gesso_camera camera) {
    vec sun = vec_unit((vec){SUN.at[0], SUN.at[1], SUN.at[2]});
    double miss = 0;
    int count = 0;
    int shadowed = 0;
    int agreed = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i += 11) {
        int row = HEIGHT - 1 - i / WIDTH;
        ray along = ray_of(camera, WIDTH, HEIGHT, i % WIDTH, row);
        vec normal = {0};
        double depth = cast(along, &normal);
        if (isinf(depth) || image.rgba[4 * i + 2] != 0) {
            continue;
        }
        vec point = vec_add(vec_add(along.origin, along.direction, depth), normal, 1e-5);
        bool is_lit = vec_dot(normal, sun) > 0.04 && isinf(cast((ray){point, sun}, &(vec){0}));
        miss += fabs(image.rgba[4 * i] / 255.0 - open_share(point, normal));
        agreed += is_lit == (image.rgba[4 * i + 1] > 127);
        shadowed += !is_lit;
        count++;
    }
    print_message("occlusion is off by %.3f; %d of %d shadows agree\n", miss / count, agreed,
                  count);
    assert_in_range(shadowed, count / 10, count * 9 / 10);
    assert_true(count > 150 && miss / count < 0.045 && agreed > 0.95 * count);
}

static void check_random_scene(gesso_scene *scene) {
    const gesso_camera close = {.eye = {0.9, 1.5, 3.5}, .target = {0, 0.2, 0.6}, .fov_degrees = 12};
    fill_at_random(scene, 1);
    assert_like_ray_cast(scene_picture(scene, OVERVIEW, ONE_SAMPLE), OVERVIEW);
    assert_like_ray_cast(scene_picture(scene, close, ONE_SAMPLE), close);
}

static void an_overview_and_a_close_up_equal_a_ray_cast(void **state) {
    (void)state;
    on_every_path(check_random_scene, showing_light());
}

/* The floor's middle, seen from under whatever is above it. */
static const uint8_t *floor_middle(gesso_scene *scene) {
    const gesso_camera low = {.eye = {0, 0.4, 4}, .ortho_height = 0.6F};
    return pixel_at(scene_picture(scene, low, (gesso_capture_desc){33, 33, .samples = 2}), 16, 16);
}

/* A ball of radius r at height h hides (r / h)^2 of the sky. None of it is in the picture. */
static void check_unseen_ball(gesso_scene *scene) {
    add_square(scene, 1.5F, 0);
    gesso_object *ball = add_ball(scene, 2, 1.2F);
    light(scene, (gesso_light){.at = {0, 1, 0}, .in_world = true},
          (gesso_lighting){.world_occlusion = true, .shadows = true});
    assert_color(floor_middle(scene), 163, 0, 0, 255, 8);
    assert_ok(gesso_object_set_translucency(ball, &(gesso_translucency){.opacity = 0.4F}, &error));
    assert_color(floor_middle(scene), 218, 153, 0, 255, 9);
    gesso_object *sheet = add_square(scene, 0.2F, 3.5F);
    assert_ok(gesso_object_set_translucency(sheet, &(gesso_translucency){.opacity = 0.5F}, &error));
    assert_in_range(floor_middle(scene)[1], 74, 79);
    assert_ok(
        gesso_scene_set_cut(scene, &(gesso_cut){1, .planes = {{{0, 0.5, 0}, {0, 1, 0}}}}, &error));
    assert_color(floor_middle(scene), 255, 255, 0, 255, 1);
    assert_ok(gesso_scene_set_cut(scene, NULL, &error) &&
              gesso_object_set_translucency(ball, NULL, &error) &&
              gesso_object_place(ball, &(gesso_copies){.origin = {0, 1, 0}}, &error));
    assert_color(floor_middle(scene), 214, 0, 0, 255, 8);
}

static void what_is_unseen_translucent_cut_or_moved_counts_rightly(void **state) {
    (void)state;
    on_every_path(check_unseen_ball, showing_light());
}

/* Whether the first light reaches what is seen in the middle. */
static bool sees_light(gesso_scene *scene, gesso_camera camera) {
    return pixel_at(scene_picture(scene, camera, ONE_SAMPLE), WIDTH / 2, HEIGHT / 2)[1] > 127;
}

static void check_floor(gesso_scene *scene) {
    const gesso_camera at_floor = {.eye = {0, 0.5, 4}};
    const gesso_camera under_ball = {.eye = {0, 0.1, 1}, .target = {0, 1, 0}};
    const gesso_camera on_cellar = {.eye = {1, -1, 1}, .target = {1, -3, 0}};
    const gesso_lighting shadows = {.shadows = true};
    gesso_object *sheet = add_square(scene, 50, 0);
    add_ball(scene, 1, 0.2F);
    light(scene, (gesso_light){.at = {0, -1, 0}, .in_world = true}, shadows);
    assert_false(sees_light(scene, under_ball));
    light(scene, (gesso_light){.at = {0, 1, 0}, .in_world = true}, shadows);
    assert_false(sees_light(scene, at_floor));
    assert_true(sees_light(scene, (gesso_camera){.eye = {0.3, 0.5, 4}, .target = {0.3, 0, 0}}));
    add_square(scene, 2, -3);
    assert_false(sees_light(scene, on_cellar));
    gesso_object_destroy(sheet);
    assert_true(sees_light(scene, on_cellar));
}

static void a_floor_shades_only_what_lies_beyond_it(void **state) {
    (void)state;
    on_every_path(check_floor, showing_light());
}

static void check_convex_mesh(gesso_scene *scene) {
    gesso_mesh *mesh =
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){.kind = GESSO_SHAPE_SPHERE}, &error);
    assert_ok(gesso_scene_add_mesh(scene, &(gesso_mesh_object_desc){.mesh = mesh}, &error));
    for (int softness = 0; softness <= 5; softness += 5) {
        light(scene, SUN, (gesso_lighting){true, true, .softness_degrees = (float)softness});
        picture image = scene_picture(scene, gesso_scene_frame(scene, NULL), ONE_SAMPLE);
        int covered = 0;
        for (const uint8_t *pixel = image.rgba; pixel < image.rgba + 4 * WIDTH * HEIGHT;
             pixel += 4) {
            covered += pixel[2] == 0;
            assert_in_range(pixel[2] ? 255 : pixel[0], 247, 255);
            assert_in_range(pixel[2] ? 255 : pixel[1], 250, 255);
        }
        assert_true(covered > 2000);
    }
}

static void a_convex_mesh_does_not_shade_itself(void **state) {
    (void)state;
    on_every_path(check_convex_mesh, showing("s.occlusion, dot(s.normal, light_at(0, "
                                             "s.position).direction) > 0.15 ? s.shadow : 1.0"));
}

/* The edge of a sheet at height h has a penumbra 2 h tan(softness) wide. Of a round light, 81% of
 * that width lies between a twentieth and nineteen twentieths. */
static void check_penumbra(gesso_scene *scene) {
    add_square(scene, 2, 0);
    add_triangles(scene, (float[]){0, 2, -2, 0, 2, 2, -2, 2, 0}, 1);
    const gesso_camera under = {.eye = {0, 1.5, 0}, .ortho_height = 1.28F};
    for (int softness = 0; softness <= 6; softness += 3) {
        light(scene, (gesso_light){.at = {0, 1, 0}, .in_world = true},
              (gesso_lighting){.shadows = true, .softness_degrees = (float)softness});
        picture image = scene_picture(scene, under, (gesso_capture_desc){128, 128, .samples = 4});
        int partial = 0;
        for (int x = 0; x < 128; x++) {
            partial += pixel_at(image, x, 64)[1] > 12 && pixel_at(image, x, 64)[1] < 243;
        }
        double expected = 0.81 * 2 * 2 * tan(softness * M_PI / 180) / 0.01;
        print_message("the penumbra is %d pixels wide, and should be %.0f\n", partial, expected);
        assert_true(fabs(partial - expected) <= 2 + 0.2 * expected);
        assert_true(pixel_at(image, 20, 64)[1] == 0 && pixel_at(image, 108, 64)[1] == 255);
    }
}

static void a_penumbra_is_as_wide_as_the_light_makes_it(void **state) {
    (void)state;
    on_every_path(check_penumbra, showing_light());
}

/* Each light is one primary, so a shadow lacks just that one. */
static void check_three_lights(gesso_scene *scene) {
    const gesso_light lights[] = {{{1, 1, 0}, .in_world = true, .color = {1, 0, 0}},
                                  {{-1, 1, 0}, .in_world = true, .color = {0, 1, 0}},
                                  {{0, 1, 1}, .in_world = true, .color = {0, 0, 1}}};
    gesso_material white = gesso_material_defaults();
    assert_ok(gesso_object_set_material(add_square(scene, 2, 0), &white, &error));
    add_ball(scene, 1, 0.3F);
    assert_ok(gesso_scene_set_lights(scene, lights, 3, &error) &&
              gesso_scene_set_lighting(scene, &(gesso_lighting){.shadows = true}, &error));
    picture image = scene_picture(scene, (gesso_camera){.eye = {0, 5, 0}, .ortho_height = 4},
                                  (gesso_capture_desc){80, 80, .samples = 1});
    assert_color(pixel_at(image, 20, 40), 0, 180, 180, 255, 2);
    assert_color(pixel_at(image, 60, 40), 180, 0, 180, 255, 2);
    assert_color(pixel_at(image, 40, 20), 180, 180, 0, 255, 2);
    assert_color(pixel_at(image, 40, 60), 180, 180, 180, 255, 2);
}

static void three_lights_cast_their_own_shadows(void **state) {
    (void)state;
    on_every_path(check_three_lights, (gesso_scene_desc){.no_occlusion = true, .look = "lambert"});
}

static void check_ground(gesso_scene *scene) {
    light(scene, (gesso_light){.at = {-1, 1, 0}, .in_world = true},
          (gesso_lighting){.shadows = true, .ground = true});
    add_ball(scene, 6, 1);
    const gesso_camera above = {.eye = {0, 12, 0}, .ortho_height = 10};
    picture clear =
        scene_picture(scene, above, (gesso_capture_desc){80, 80, 1, .background = "transparent"});
    const uint8_t *occluded = pixel_at(clear, 29, 40);
    assert_in_range(occluded[3], 6, 30);
    assert_color(occluded, 0, 0, 0, occluded[3], 0);
    assert_in_range(pixel_at(clear, 54, 40)[3], 45, 90);
    assert_int_equal(pixel_at(clear, 40, 40)[3], 255);
    assert_int_equal(pixel_at(clear, 10, 40)[3], 0);
    picture white = scene_picture(scene, above, (gesso_capture_desc){80, 80, 1, .no_depth = true});
    int grey = 255 - pixel_at(clear, 54, 40)[3];
    assert_color(pixel_at(white, 54, 40), grey, grey, grey, 255, 1);
    /* Only the occlusion is left of a light that has all but faded out. */
    light(scene, (gesso_light){.at = {-1, 1, 0}, .in_world = true, .color = {0.01F}},
          (gesso_lighting){.shadows = true, .ground = true});
    clear =
        scene_picture(scene, above, (gesso_capture_desc){80, 80, 1, .background = "transparent"});
    assert_in_range(pixel_at(clear, 54, 40)[3], 0, 20);
}

static void the_ground_catches_shade_on_any_background(void **state) {
    (void)state;
    on_every_path(check_ground, (gesso_scene_desc){0});
}

static void the_grounds_shade_ends_within_an_overview(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(test_context(), NULL, &error);
    light(scene, (gesso_light){.at = {-2, 1, 0}, .in_world = true},
          (gesso_lighting){.shadows = true, .ground = true});
    add_ball(scene, 6, 1);
    picture image = scene_picture(scene, (gesso_camera){.eye = {0, 12, 0}, .ortho_height = 4},
                                  (gesso_capture_desc){80, 80, 9, .background = "transparent"});
    assert_in_range(pixel_at(image, 66, 40)[3], 40, 160);
    for (int i = 0; i < 80; i++) {
        assert_in_range(pixel_at(image, 79, i)[3] + pixel_at(image, i, 0)[3], 0, 1);
    }
    gesso_scene_destroy(scene);
}

/* Next to no sky and no light reach the floor under a wide, low roof. */
static void a_dark_room_gets_a_fill_light(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(test_context(), NULL, &error);
    add_square(scene, 20, 0);
    add_square(scene, 20, 1);
    const gesso_camera inside = {.eye = {0, 0.8, 0.5}};
    int plain = pixel_at(scene_picture(scene, inside, ONE_SAMPLE), WIDTH / 2, HEIGHT / 2)[0];
    light(scene, SUN, (gesso_lighting){true, true, .softness_degrees = 3});
    int filled = pixel_at(scene_picture(scene, inside, ONE_SAMPLE), WIDTH / 2, HEIGHT / 2)[0];
    assert_in_range(filled, plain / 2, plain * 9 / 10);
    gesso_scene_destroy(scene);
}

static void back_ends_threads_and_earlier_views_change_nothing(void **state) {
    (void)state;
    picture images[3];
    for (int i = 0; i < 3; i++) {
        use_threads(i + 1);
        gesso_scene *scene = gesso_scene_create(
            test_context(),
            &(gesso_scene_desc){.spheres = i < 2 ? GESSO_SPHERES_CPU : GESSO_SPHERES_GL}, &error);
        fill_at_random(scene, 2);
        light(scene, SUN, (gesso_lighting){true, true, 3, .ground = true});
        if (i == 1) {
            scene_picture(scene, (gesso_camera){.eye = {-2, 1, 1}, .fov_degrees = 10}, ONE_SAMPLE);
        }
        images[i] =
            scene_picture(scene, OVERVIEW, (gesso_capture_desc){WIDTH, HEIGHT, .samples = 2});
        gesso_scene_destroy(scene);
    }
    assert_int_equal(count_different(images[0], images[1], 0), 0);
    assert_in_range(count_different(images[0], images[2], 4), 0, WIDTH * HEIGHT / 100);
}

/* The picture is two tiles wide, and the same along each row. */
static void tiles_have_no_seam(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(test_context(), NULL, &error);
    add_square(scene, 3, 0);
    add_triangles(scene, (float[]){-3, 0, 0, 3, 0, 0, 0, 3, 0}, 1);
    light(scene, SUN, (gesso_lighting){true, true, .softness_degrees = 3});
    for (int samples = 1; samples <= 9; samples += 8) {
        picture image =
            scene_picture(scene, (gesso_camera){.eye = {0, 4, 4}, .ortho_height = 0.05F},
                          (gesso_capture_desc){2100, 40, .samples = samples});
        for (int y = 26; y < 40; y++) {
            assert_in_range(pixel_at(image, 1050, y)[0], 60, 240);
            assert_true(abs(pixel_at(image, 1049, y)[0] - pixel_at(image, 1050, y)[0]) <= 2);
        }
    }
    gesso_scene_destroy(scene);
}

/* Draws one view as a window does, and gives its middle's red. */
static int draw_once(gesso_scene *scene, bool is_draft) {
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    gesso_target *target =
        gesso_target_create(test_context(), &(gesso_target_desc){33, .height = 33}, &error);
    gesso_view view = {{.eye = {0, 0.4, 4}, .ortho_height = 0.6F}, 33, 33, .is_draft = is_draft};
    uint8_t middle[4] = {0};
    assert_ok(list && target &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error) &&
              gesso_draw_list_run(list, &view, target, &error) &&
              gesso_target_read(target, (gesso_rect){16, 16, 1, 1}, middle, &error));
    gesso_target_destroy(target);
    gesso_draw_list_destroy(list);
    return middle[0];
}

static void a_draft_uses_the_sky_only_once_it_has_been_found(void **state) {
    (void)state;
    gesso_scene_desc desc = showing_light();
    gesso_scene *scene = gesso_scene_create(test_context(), &desc, &error);
    add_square(scene, 1.5F, 0);
    add_ball(scene, 2, 1.2F);
    light(scene, SUN, (gesso_lighting){.world_occlusion = true});
    assert_in_range(draw_once(scene, true), 240, 255);
    assert_in_range(draw_once(scene, false), 155, 171);
    assert_in_range(draw_once(scene, true), 155, 171);
    gesso_scene_destroy(scene);
}

/* An edge d behind the focus is spread over 2 d tan(aperture), as the picture shows lengths there.
 */
static void check_depth_of_field(gesso_scene *scene) {
    add_triangles(scene, (float[]){0, 0, 0, 0, 9, 0, -9, 0, 0}, 1);
    add_triangles(scene, (float[]){0, 0, -5, 0, -9, -5, -9, 0, -5}, 1);
    for (int i = 0; i < 4; i++) {
        bool is_flat = i % 2;
        gesso_camera camera = {.eye = {0, 0, 5},
                               .ortho_height = is_flat ? 2.68F : 0,
                               .aperture_degrees = 2,
                               .focus_offset = i < 2 ? 0 : -5};
        picture image = scene_picture(
            scene, camera, (gesso_capture_desc){100, 100, 1, .background = "transparent"});
        int widths[2] = {0, 0};
        for (int at = 0; at < 200; at++) {
            int alpha = pixel_at(image, at % 100, at < 100 ? 25 : 75)[3];
            widths[at / 100] += alpha > 0 && alpha < 255;
        }
        double blur = 2 * 5 * tan(2 * M_PI / 180) / 0.0268 / (is_flat ? 1 : 2);
        assert_in_range(widths[i >= 2], 0, 1);
        assert_true(fabs(widths[i < 2] - blur) <= 0.2 * blur);
    }
}

static void depth_of_field_blurs_as_a_thin_lens_does(void **state) {
    (void)state;
    on_every_path(check_depth_of_field, (gesso_scene_desc){.no_occlusion = true, .look = "flat"});
}

static void bad_values_are_refused(void **state) {
    (void)state;
    gesso_scene *scene = flat_scene();
    assert_false(
        gesso_scene_set_lighting(scene, &(gesso_lighting){.softness_degrees = 21}, &error));
    assert_contains(error.message, "from 0 to 20 degrees");
    assert_false(gesso_scene_set_lighting(scene, &(gesso_lighting){.up = {NAN}}, &error));
    assert_false(gesso_camera_check(&(gesso_camera){.aperture_degrees = -1}, &error));
    assert_contains(error.message, "aperture");
    light(scene, SUN, (gesso_lighting){true, true, .ground = true});
    assert_color(scene_picture(scene, OVERVIEW, ONE_SAMPLE).rgba, 0, 0, 255, 255, 0);
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overview_and_a_close_up_equal_a_ray_cast),
        cmocka_unit_test(what_is_unseen_translucent_cut_or_moved_counts_rightly),
        cmocka_unit_test(a_floor_shades_only_what_lies_beyond_it),
        cmocka_unit_test(a_convex_mesh_does_not_shade_itself),
        cmocka_unit_test(a_penumbra_is_as_wide_as_the_light_makes_it),
        cmocka_unit_test(three_lights_cast_their_own_shadows),
        cmocka_unit_test(the_ground_catches_shade_on_any_background),
        cmocka_unit_test(the_grounds_shade_ends_within_an_overview),
        cmocka_unit_test(a_dark_room_gets_a_fill_light),
        cmocka_unit_test(back_ends_threads_and_earlier_views_change_nothing),
        cmocka_unit_test(tiles_have_no_seam),
        cmocka_unit_test(a_draft_uses_the_sky_only_once_it_has_been_found),
        cmocka_unit_test(depth_of_field_blurs_as_a_thin_lens_does),
        cmocka_unit_test(bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
