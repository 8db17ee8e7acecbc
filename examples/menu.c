/* A title and a menu. Its "Color Ramp" item pushes a screen with a full-screen, rotated sprite that
 * a Cocos2D shader recolours through a 64-pixel ramp. A click or a key goes back. */
#include <gesso/gesso.h>
#include <math.h>
#include <stdio.h>

enum {
    PICTURE_WIDTH = 180,
    PICTURE_HEIGHT = 320,
    RAMP_WIDTH = 64
};

static gesso_texture *picture, *ramp;
static gesso_node *title, *menu, *sprite;

/* Rings on a slope of colour, in portrait. */
static gesso_texture *make_picture(gesso_context *context, gesso_error *error) {
    static uint8_t texels[PICTURE_HEIGHT][PICTURE_WIDTH][4];
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        for (int x = 0; x < PICTURE_WIDTH; x++) {
            double distance = hypot(x - PICTURE_WIDTH / 2.0, y - PICTURE_HEIGHT / 2.0);
            texels[y][x][0] = (uint8_t)(255 * x / PICTURE_WIDTH);
            texels[y][x][1] = (uint8_t)(255 * y / PICTURE_HEIGHT);
            texels[y][x][2] = (uint8_t)(127.5 + 127.5 * cos(distance / 6));
            texels[y][x][3] = 255;
        }
    }
    gesso_texture_desc desc = {PICTURE_WIDTH, PICTURE_HEIGHT, .pixels = texels};
    return gesso_texture_create(context, &desc, error);
}

/* From white to black. */
static gesso_texture *make_ramp(gesso_context *context, gesso_error *error) {
    uint8_t texels[RAMP_WIDTH * 4];
    for (int i = 0; i < RAMP_WIDTH * 4; i++) {
        texels[i] = (uint8_t)(255 - 255 * (i / 4) / (RAMP_WIDTH - 1));
    }
    gesso_texture_desc desc = {RAMP_WIDTH, 1, .pixels = texels,
                               .sampling = {.magnify_nearest = true, .minify_nearest = true}};
    return gesso_texture_create(context, &desc, error);
}

static bool start_ramp(gesso_screen *screen, gesso_error *error) {
    if (!(picture = make_picture(screen->app->context, error)) ||
        !(ramp = make_ramp(screen->app->context, error))) {
        return false;
    }
    gesso_sprite_desc desc = {.place = {.anchor = {0.5F, 0.5F}, .rotation_degrees = -90},
                              .shader = FOLDER "/menu_ramp.fsh",
                              .paint = {picture, .extra_textures = {ramp}}};
    return (sprite = gesso_node_add_sprite(screen->root, &desc, error)) != NULL;
}

static bool resize_ramp(gesso_screen *screen, gesso_error *error) {
    (void)error;
    sprite->size[0] = (float)screen->app->height;
    sprite->size[1] = (float)screen->app->width;
    sprite->position[0] = sprite->size[1] / 2;
    sprite->position[1] = sprite->size[0] / 2;
    return true;
}

static bool leave_ramp(gesso_screen *screen, const gesso_event *event, gesso_error *error) {
    (void)error;
    if (event->type == GESSO_EVENT_RELEASE ||
        (event->type == GESSO_EVENT_KEY_DOWN && !event->is_repeat)) {
        gesso_screen_pop(screen);
    }
    return true;
}

static void stop_ramp(gesso_screen *screen) {
    (void)screen;
    gesso_texture_destroy(picture);
    gesso_texture_destroy(ramp);
    picture = ramp = NULL;
}

static bool show_ramp(gesso_node *item, gesso_error *error) {
    gesso_screen_desc next = {start_ramp, resize_ramp, .event = leave_ramp, .stop = stop_ramp};
    return gesso_screen_push(item->user, &next, error);
}

static bool quit(gesso_node *item, gesso_error *error) {
    (void)error;
    gesso_screen_pop(item->user);
    return true;
}

static bool start_menu(gesso_screen *screen, gesso_error *error) {
    float ratio = screen->app->pixel_ratio;
    gesso_node_place centered = {.anchor = {0.5F, 0.5F}};
    gesso_label_style heading = {.size = 72 * ratio, .color = "gold"};
    gesso_menu_item items[] = {{"Color Ramp", show_ramp, screen}, {"Quit", quit, screen}};
    gesso_menu_desc desc = {
        items, 2, {.size = 40 * ratio, .color = "white"}, centered, .padding = 20 * ratio};
    return (title = gesso_node_add_label(screen->root, "Shaders", &heading, &centered, error)) &&
           (menu = gesso_node_add_menu(screen->root, &desc, error));
}

static bool resize_menu(gesso_screen *screen, gesso_error *error) {
    (void)error;
    title->position[0] = menu->position[0] = (float)screen->app->width / 2;
    title->position[1] = (float)screen->app->height * 0.8F;
    menu->position[1] = (float)screen->app->height / 2;
    return true;
}

int main(void) {
    gesso_app_desc app = {.background = "#202830", .no_depth = true, .on_demand = true};
    gesso_screen_desc first = {start_menu, .resize = resize_menu};
    gesso_error error;
    if (gesso_screen_run(&app, &first, &error) != GESSO_APP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
}
