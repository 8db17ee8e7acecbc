/* A playable level: climb the pillars, and take their coins in turn. W, A, S, D or the left stick
 * walk, Space or A jumps, a drag turns the camera, and Escape or Start pauses. */
#include <cglm/cglm.h>
#include <gesso/gesso.h>
#include <stdio.h>

#define PILLARS 8
#define FIELD 12.0F /* from the middle of the floor to its edge */

static const gesso_app_desc WINDOW = {.title = "Coins",
                                      .camera = {{0, 2, 7}, .fov_degrees = 50},
                                      .no_depth = true,
                                      .keep_escape = true};

static gesso_actor *hero;
static gesso_object *coins;
static gesso_emitter *sparks;
static gesso_node *score, *bar;
static mat4 pillars[PILLARS], coin_places[PILLARS];
static vec3 feet;
static float seconds, rise, heading;
static size_t taken;

static bool start_menu(gesso_screen *screen, gesso_error *error) {
    gesso_menu_item items[] = {{.text = taken == PILLARS ? "You win!" : "Paused"},
                               {"Play on", .action = gesso_action_pop},
                               {"Quit", .action = gesso_action_quit}};
    gesso_menu_desc menu = {items, 3, .style = {.size = 48, .color = "white", .halo = "navy"},
                            .place = {.anchor = {0.5F, 0.5F}, .origin = {0.5F, 0.5F}}};
    return gesso_node_add_menu(screen->root, &menu, error);
}

static bool add_things(gesso_screen *screen, gesso_scene *scene, gesso_error *error) {
    for (int i = 0; i < PILLARS; i++) {
        float half = 0.1F + 0.2F * (float)i, turn = 0.75F * (float)i;
        glm_translate_make(pillars[i], (vec3){4 * sinf(turn), half, 4 * cosf(turn) - 7});
        glm_scale(pillars[i], (vec3){1, half, 1});
    }
    gesso_shape_desc floor = {GESSO_SHAPE_PLANE, .radius = FIELD};
    gesso_shape_desc pillar = {GESSO_SHAPE_CYLINDER, .segments = 32};
    gesso_shape_desc ring = {GESSO_SHAPE_TORUS, .radius = 0.4F, .segments = 20};
    gesso_material grass = {.mappings[0].scale = {8, 8}}, gold = {.color = {1, 0.8F, 0.1F}};
    gesso_copies all = {pillars[0][0], .count = PILLARS};
    gesso_emitter_desc burst = {.size = 0.15F, .speed = 5, .gravity = 6, .color = "gold"};
    return (grass.textures[0] =
                gesso_screen_load_texture(screen, FOLDER "/level_floor.png", error)) &&
           gesso_scene_add_shape(scene, &floor, &grass, NULL, error) &&
           gesso_scene_add_shape(scene, &pillar, NULL, &all, error) &&
           (coins = gesso_scene_add_shape(scene, &ring, &gold, NULL, error)) &&
           (sparks = gesso_scene_add_emitter(scene, &burst, error)) &&
           (hero = gesso_scene_load_model(scene, FOLDER "/walker.gltf", error));
}

static bool start(gesso_screen *screen, gesso_error *error) {
    gesso_scene_desc plain = {.no_occlusion = true, .look = "soft"};
    gesso_light sun = {{-3, 6, 4}, .in_world = true};
    gesso_environment_desc sky = {FOLDER "/level_sky.jpg", .is_skybox = true};
    gesso_node_place corner = {{24, -60}, .origin = {0, 1}};
    gesso_label_style style = {.size = 32, .color = "white", .halo = "navy"};
    gesso_node_shape_desc gauge = {
        GESSO_RECTANGLE, {.position = {0, -20}}, {0, 14}, 7, .color = "gold"};
    gesso_scene *scene = gesso_screen_add_scene(screen, &plain, error);
    return scene && add_things(screen, scene, error) &&
           gesso_scene_set_lights(scene, &sun, 1, error) &&
           gesso_scene_set_lighting(scene, &(gesso_lighting){.shadows = true}, error) &&
           gesso_scene_set_environment(scene, &sky, error) &&
           gesso_screen_add_effect(screen, gesso_effect_shader("vignette"), error) &&
           (score = gesso_node_add_label(screen->root, "", &style, &corner, error)) &&
           (bar = gesso_node_add_shape(score, &gauge, error));
}

static float ground_under(vec3 at) {
    for (int i = 0; i < PILLARS; i++) {
        if (hypotf(at[0] - pillars[i][3][0], at[2] - pillars[i][3][2]) < 1.2F) {
            return 2 * pillars[i][3][1];
        }
    }
    return fmaxf(fabsf(at[0]), fabsf(at[2])) < FIELD ? 0 : INFINITY;
}

static bool was_pressed(const gesso_app *app, int key, unsigned button) {
    return gesso_key_was_pressed(&app->input, key) ||
           app->input.gamepads[0].buttons.pressed & button;
}

static bool move_hero(gesso_app *app, float step, gesso_error *error) {
    vec3 way, next = {feet[0], feet[1], feet[2]};
    float pace = gesso_control_direction(app, way);
    glm_vec3_muladds(way, 4.5F * step, next);
    glm_vec3_copy(ground_under(next) < feet[1] + 0.3F ? next : feet, feet);
    float ground = ground_under(feet), jump = was_pressed(app, ' ', GESSO_PAD_A) ? 7 : 0;
    rise = feet[1] > ground ? rise - 18 * step : jump;
    feet[1] = fmaxf(feet[1] + rise * step, ground);
    heading = pace > 0 ? atan2f(way[0], way[2]) : heading;
    vec3 head = {feet[0], feet[1] + 1.6F, feet[2]};
    gesso_control_orbit(app, &(gesso_orbit_desc){head, .nearest = 3, .stays_above = true});
    mat4 place;
    glm_translate_make(place, feet);
    glm_rotate(place, heading, GLM_YUP);
    gesso_pose pose = {{"idle", seconds, true}, {"walk", 2 * seconds, true}, .blend = pace};
    return gesso_actor_place(hero, &(gesso_copies){.transforms = place[0]}, error) &&
           gesso_actor_pose(hero, &pose, error);
}

static bool frame(gesso_screen *screen, gesso_error *error) {
    float step = (float)screen->app->time_step;
    seconds += step;
    for (int i = 0; i < PILLARS; i++) {
        glm_euler_yxz((vec3){GLM_PI_2f, 3 * seconds, 0}, coin_places[i]);
        glm_vec3_add(pillars[i][3], (vec3){0, pillars[i][3][1] + 0.7F, 0}, coin_places[i][3]);
    }
    bool takes = taken < PILLARS && glm_vec3_distance(coin_places[taken][3], feet) < 1.3F;
    if (takes) {
        gesso_emitter_emit(sparks, coin_places[taken++][3], 150);
    }
    bool pauses = was_pressed(screen->app, GESSO_KEY_ESCAPE, GESSO_PAD_START);
    gesso_copies left = {coin_places[taken % PILLARS][0], PILLARS - taken, .is_exact = true};
    gesso_tween grow = {bar->size, .to = {24 * (float)taken}, .seconds = 0.4};
    gesso_screen_desc menu = {start_menu, .shows_below = true};
    return move_hero(screen->app, step, error) && gesso_object_place(coins, &left, error) &&
           gesso_emitter_advance(sparks, step, error) &&
           gesso_node_print(score, error, "Coins %zu / %d", taken, PILLARS) &&
           (!takes || gesso_node_tween(bar, &grow, error)) &&
           (!(pauses || (takes && taken == PILLARS)) || gesso_screen_push(screen, &menu, error));
}

int main(void) {
    gesso_error error;
    if (gesso_screen_run(&WINDOW, &(gesso_screen_desc){start, .frame = frame}, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
