/* A stress test: 20,000 tinted, blended sprites that bounce and turn, all in one draw call. */
#include <gesso/gesso.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 20000,
    SIDE = 12
};

static gesso_texture *diamond;
static gesso_node *sprites[COUNT];
static float speeds[COUNT][2];

static bool start(gesso_screen *screen, gesso_error *error) {
    uint8_t texels[SIDE][SIDE][4];
    for (int i = 0; i < SIDE * SIDE * 4; i++) {
        int x = i / 4 % SIDE;
        int y = i / 4 / SIDE;
        texels[y][x][i % 4] = abs(2 * x + 1 - SIDE) + abs(2 * y + 1 - SIDE) < SIDE ? 255 : 0;
    }
    gesso_texture_desc image = {SIDE, SIDE, .pixels = texels};
    if (!(diamond = gesso_texture_create(screen->app->context, &image, error))) {
        return false;
    }
    for (int i = 0; i < COUNT; i++) {
        float across = (float)drand48();
        float up = (float)drand48();
        gesso_sprite_desc desc = {
            .place = {{across * (float)screen->app->width, up * (float)screen->app->height},
                      .anchor = {0.5F, 0.5F}},
            .paint = {diamond, .premultiplied = true}};
        if (!(sprites[i] = gesso_node_add_sprite(screen->root, &desc, error))) {
            return false;
        }
        sprites[i]->tint[0] = across;
        sprites[i]->tint[1] = up;
        sprites[i]->tint[2] = 1 - across;
        sprites[i]->opacity = 0.8F;
        speeds[i][0] = (float)(200 * drand48() - 100);
        speeds[i][1] = (float)(200 * drand48() - 100);
    }
    return true;
}

static bool frame(gesso_screen *screen, gesso_error *error) {
    (void)error;
    float step = (float)screen->app->time_step;
    float limits[2] = {(float)screen->app->width, (float)screen->app->height};
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 2; axis++) {
            float at = sprites[i]->position[axis] += speeds[i][axis] * step;
            if (at < 0 || at > limits[axis]) {
                speeds[i][axis] = copysignf(speeds[i][axis], -at);
            }
        }
        sprites[i]->rotation_degrees += speeds[i][0] * step;
    }
    return true;
}

static void stop(gesso_screen *screen) {
    (void)screen;
    gesso_texture_destroy(diamond);
}

int main(void) {
    gesso_screen_desc only = {start, .frame = frame, .stop = stop};
    gesso_error error;
    if (gesso_screen_run(&(gesso_app_desc){.no_depth = true}, &only, &error) != GESSO_APP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
}
