/* Three balls under a generated sky, with true occlusion, soft shadows and a ground: light.png. */
#include <gesso/gesso.h>

#include <math.h>
#include <stdio.h>

enum {
    ACROSS = 256,
    DOWN = ACROSS / 2
};

/* Blue above a pale horizon, with a bright window in it. */
static bool add_sky(gesso_scene *scene, gesso_error *error) {
    static float rgb[DOWN][ACROSS][3];
    for (int y = 0; y < DOWN; y++) {
        float height = cosf(3.14159F * (float)y / DOWN);
        float blue = sqrtf(fmaxf(height, 0));
        for (int x = 0; x < ACROSS; x++) {
            float gain = y > 25 && y < 45 && x > 20 && x < 45 ? 8 : 0.7F + 0.25F * fminf(height, 0);
            rgb[y][x][0] = gain * (1 - 0.6F * blue);
            rgb[y][x][1] = gain * (1 - 0.35F * blue);
            rgb[y][x][2] = gain;
        }
    }
    gesso_environment_desc sky = {.rgb = rgb[0][0], ACROSS, DOWN, .is_skybox = true};
    return gesso_scene_set_environment(scene, &sky, error);
}

static bool add_balls(gesso_scene *scene, gesso_error *error) {
    const gesso_material materials[] = {{{0.8F, 0.2F, 0.15F}, .roughness = 0.7F},
                                        {{1, 0.85F, 0.55F}, .metallic = 1, .roughness = 0.15F},
                                        {{0.2F, 0.45F, 0.8F}, .roughness = 0.2F}};
    gesso_mesh *ball =
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){.kind = GESSO_SHAPE_SPHERE}, error);
    bool ok = ball != NULL;
    for (int i = 0; ok && i < 3; i++) {
        gesso_mesh_object_desc desc = {ball, materials[i], .copies.origin = {2.1 * (i - 1), 0, 0}};
        ok = gesso_scene_add_mesh(scene, &desc, error) != NULL;
    }
    return ok;
}

int main(void) {
    gesso_error error;
    gesso_context *context = gesso_context_create(NULL, &error);
    gesso_scene *scene =
        context ? gesso_scene_create(context, &(gesso_scene_desc){.look = "pbr"}, &error) : NULL;
    gesso_lighting lighting = {
        .world_occlusion = true, .shadows = true, .softness_degrees = 5, .ground = true};
    gesso_camera camera = {.eye = {3, 2.5, 9}, .target = {0, -0.2, 0}};
    bool ok = scene && add_sky(scene, &error) && add_balls(scene, &error) &&
              gesso_scene_set_lighting(scene, &lighting, &error) &&
              gesso_scene_save(scene, &camera, &(gesso_capture_desc){960, 540, .samples = 4},
                               "light.png", &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    return !ok;
}
