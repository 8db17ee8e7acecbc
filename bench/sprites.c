/* 20,000 moving, tinted, blended sprites or shapes in a window: Gesso against SDL2's OpenGL ES
 * renderer, with the same texture, places, linear filter and no MSAA. SDL's shapes have jagged
 * edges, and its circles 16 sides. Prints one line of JSON, with the median frame of each side's
 * best round. It needs a display: give Xvfb -noreset.
 */
#include <SDL.h>
#include <gesso/gesso.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 20000,
    WIDTH = 1280,
    HEIGHT = 720,
    TEXELS = 32,
    FRAMES = 9,
    ROUNDS = 2,
    CIRCLE_SIDES = 16,
    LINE_PIXELS = 2,
    KINDS = 4
};

/* After the first, these are in the order of gesso_node_shape_kind. The last has them in turn. */
static const char *const SUBJECTS[] = {"sprites", "rectangles", "circles",
                                       "lines",   "triangles",  "shapes"};

typedef struct trial {
    int subject, side;
    float degrees;
    uint8_t texels[TEXELS][TEXELS][4];
    float places[COUNT][2];
    uint8_t colors[COUNT][4];
    gesso_texture *texture;
    gesso_canvas *canvas;
    gesso_node *nodes[COUNT];
    double starts[FRAMES + 1];
} trial;

static double now_ms(void) {
    return 1e3 * (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times) {
    qsort(times, FRAMES, sizeof *times, compare);
    return times[FRAMES / 2];
}

static double median_frame(const trial *run) {
    double lengths[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        lengths[i] = run->starts[i + 1] - run->starts[i];
    }
    return median(lengths);
}

static void scatter(trial *run) {
    for (int y = 0; y < TEXELS; y++) {
        for (int x = 0; x < TEXELS; x++) {
            double distance = hypot(x + 0.5 - TEXELS / 2.0, y + 0.5 - TEXELS / 2.0) / TEXELS;
            memset(run->texels[y][x], 255, 3);
            run->texels[y][x][3] = (uint8_t)(255 * (1 - distance));
        }
    }
    for (int i = 0; i < COUNT; i++) {
        run->places[i][0] = (float)(TEXELS + drand48() * (WIDTH - 2 * TEXELS));
        run->places[i][1] = (float)(TEXELS + drand48() * (HEIGHT - 2 * TEXELS));
        for (int channel = 0; channel < 4; channel++) {
            run->colors[i][channel] = (uint8_t)(64 + drand48() * 191);
        }
    }
}

static gesso_node_shape_kind kind_of(const trial *run, int index) {
    return (gesso_node_shape_kind)(run->subject > KINDS ? 1 + index % KINDS : run->subject);
}

static gesso_node *add_node(const trial *run, int index, gesso_error *error) {
    float side = (float)run->side;
    float half = side / 2;
    gesso_node *root = gesso_canvas_root(run->canvas);
    gesso_node_place place = {
        {0, run->places[index][1]}, {0.5F, 0.5F}, .rotation_degrees = run->degrees};
    gesso_sprite_desc sprite = {
        .place = place, .size = {side, side}, .paint.texture = run->texture};
    gesso_node_shape_kind kind = kind_of(run, index);
    gesso_node_shape_desc shape = {kind,
                                   place,
                                   {side, side},
                                   .color = "white",
                                   .line_width = kind == GESSO_LINE ? LINE_PIXELS : 0,
                                   .points = (float[]){-half, -half, half, half, half, -half},
                                   .point_count = kind == GESSO_LINE ? 2 : 3};
    return kind ? gesso_node_add_shape(root, &shape, error)
                : gesso_node_add_sprite(root, &sprite, error);
}

static bool start(gesso_app *app, gesso_error *error) {
    trial *run = app->user;
    run->canvas = gesso_canvas_create(app->context, NULL, error);
    run->texture = gesso_texture_create(
        app->context, &(gesso_texture_desc){TEXELS, TEXELS, .pixels = run->texels}, error);
    bool ok = run->canvas && run->texture;
    for (int i = 0; ok && i < COUNT; i++) {
        gesso_node *node = add_node(run, i, error);
        ok = (run->nodes[i] = node) != NULL;
        for (int channel = 0; ok && channel < 4; channel++) {
            *(channel < 3 ? &node->tint[channel] : &node->opacity) =
                (float)run->colors[i][channel] / 255;
        }
    }
    return ok && gesso_draw_list_add_producer(app->list, gesso_canvas_producer(run->canvas), error);
}

static bool frame(gesso_app *app, gesso_error *error) {
    (void)error;
    trial *run = app->user;
    run->starts[app->frame] = now_ms();
    for (int i = 0; i < COUNT; i++) {
        run->nodes[i]->position[0] = run->places[i][0] + (float)app->frame;
    }
    if (app->frame == FRAMES) {
        gesso_app_quit(app);
    }
    return true;
}

static void stop(gesso_app *app) {
    trial *run = app->user;
    gesso_canvas_destroy(run->canvas);
    gesso_texture_destroy(run->texture);
}

static bool run_gesso(trial *run, gesso_error *error) {
    gesso_app_desc desc = {start,
                           frame,
                           .stop = stop,
                           .user = run,
                           .width = WIDTH,
                           .height = HEIGHT,
                           .no_depth = true,
                           .no_vsync = true};
    return gesso_app_run(&desc, error) == GESSO_APP_OK;
}

/* As a fan of triangles, which SDL batches with the others. */
static int fill_with_sdl(SDL_Renderer *renderer, gesso_node_shape_kind kind, SDL_FRect box,
                         SDL_Color color) {
    static float circle[CIRCLE_SIDES][2];
    static int fan[CIRCLE_SIDES][3];
    for (int i = 0; fan[CIRCLE_SIDES - 1][1] == 0; i++) {
        circle[i][0] = (float)(1 + cos(2 * M_PI * i / CIRCLE_SIDES)) / 2;
        circle[i][1] = (float)(1 + sin(2 * M_PI * i / CIRCLE_SIDES)) / 2;
        fan[i][1] = i + 1;
        fan[i][2] = i + 2;
    }
    float aside = LINE_PIXELS / box.w * (float)M_SQRT1_2 / 2;
    const float line[][2] = {
        {-aside, 1 - aside}, {1 - aside, -aside}, {1 + aside, aside}, {aside, 1 + aside}};
    const float square[][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    int count = kind == GESSO_CIRCLE ? CIRCLE_SIDES : kind == GESSO_POLYGON ? 3 : 4;
    SDL_Vertex corners[CIRCLE_SIDES];
    for (int i = 0; i < count; i++) {
        const float *at = kind == GESSO_CIRCLE ? circle[i]
                          : kind == GESSO_LINE ? line[i]
                                               : square[i];
        corners[i] = (SDL_Vertex){{box.x + at[0] * box.w, box.y + at[1] * box.h}, .color = color};
    }
    return SDL_RenderGeometry(renderer, NULL, corners, count, fan[0], 3 * (count - 2));
}

static bool draw_with_sdl(const trial *run, SDL_Renderer *renderer, SDL_Texture *texture,
                          int shift) {
    float side = (float)run->side;
    int status = SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    status |= SDL_RenderClear(renderer);
    for (int i = 0; i < COUNT; i++) {
        const uint8_t *color = run->colors[i];
        SDL_FRect box = {run->places[i][0] + (float)shift - side / 2,
                         HEIGHT - run->places[i][1] - side / 2, side, side};
        if (run->subject > 0) {
            status |= fill_with_sdl(renderer, kind_of(run, i), box,
                                    (SDL_Color){color[0], color[1], color[2], color[3]});
            continue;
        }
        SDL_SetTextureColorMod(texture, color[0], color[1], color[2]);
        SDL_SetTextureAlphaMod(texture, color[3]);
        status |= SDL_RenderCopyExF(renderer, texture, NULL, &box, -run->degrees, NULL, 0);
    }
    SDL_RenderPresent(renderer);
    return status == 0;
}

static bool run_sdl(trial *run, gesso_error *error) {
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengles2");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1"); /* naming a driver switches it off */
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_Texture *texture = NULL;
    SDL_RendererInfo info;
    bool ok = SDL_Init(SDL_INIT_VIDEO) == 0 &&
              SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) == 0 &&
              SDL_GetRendererInfo(renderer, &info) == 0 && strcmp(info.name, "opengles2") == 0 &&
              (texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                           SDL_TEXTUREACCESS_STATIC, TEXELS, TEXELS)) &&
              SDL_UpdateTexture(texture, NULL, run->texels, sizeof run->texels[0]) == 0 &&
              SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND) == 0 &&
              SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND) == 0;
    for (int i = 0; ok && i <= FRAMES; i++) {
        SDL_PumpEvents();
        run->starts[i] = now_ms();
        ok = draw_with_sdl(run, renderer, texture, i);
    }
    ok = ok || gesso_fail(error, "SDL's opengles2 renderer does not run: %s", SDL_GetError());
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return ok;
}

/* Adds its figures to the line. */
static bool compare_sides(trial *run, FILE *line, gesso_error *error) {
    double gesso_ms = INFINITY;
    double sdl_ms = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        if (!run_gesso(run, error)) {
            return false;
        }
        gesso_ms = fmin(gesso_ms, median_frame(run));
        if (!run_sdl(run, error)) {
            return false;
        }
        sdl_ms = fmin(sdl_ms, median_frame(run));
    }
    fprintf(line,
            "{\"pixels\": %d, \"degrees\": %g, \"gesso_ms\": %.2f, "
            "\"sdl_ms\": %.2f, \"ratio\": %.2f}",
            run->side, (double)run->degrees, gesso_ms, sdl_ms, sdl_ms / gesso_ms);
    return true;
}

int main(int argc, char **argv) {
    static trial run;
    gesso_error error = {.message = "usage: sprites PIXELS DEGREES SUBJECT"};
    scatter(&run);
    run.side = argc == 4 ? (int)strtol(argv[1], NULL, 10) : 0;
    run.degrees = argc == 4 ? strtof(argv[2], NULL) : 0;
    for (int i = 0; argc == 4 && i <= KINDS + 1; i++) {
        run.subject = strcmp(argv[3], SUBJECTS[i]) == 0 ? i : run.subject;
    }
    if (run.side < 1 || !compare_sides(&run, stdout, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    putchar('\n');
}
