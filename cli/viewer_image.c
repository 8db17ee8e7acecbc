/* Images, and the chequerboard that shows transparency. */
#include "viewer_state.h"

#include <math.h>
#include <stdlib.h>

static const float SQUARE_POINTS = 8;

static const gesso_program_desc PROGRAM = {
    .vertex.text = "#version 300 es\n#include <common/screen.glsl>\n",
    .fragment.text = "#version 300 es\nprecision highp float;\n#include <viewer/image.glsl>\n"};

typedef struct sheet {
    gesso_program *program;
    gesso_texture *texture;
    bool fills; /* with its one texel, whatever the camera */
    float backing[4];
    float square_pixels; /* 0 for no chequerboard */
} sheet;

static bool draw_sheet(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    const sheet *drawn = user;
    const float *backing = drawn->backing;
    float square =
        drawn->square_pixels > 0 ? 1 / (drawn->square_pixels * fmaxf((float)view->scale, 1)) : 0;
    gesso_uniform uniforms[] = {
        {"backing", GESSO_VEC4,
         .value.floats = {backing[0] * backing[3], backing[1] * backing[3], backing[2] * backing[3],
                          backing[3]}},
        {"squares", GESSO_VEC4,
         .value.floats = {(float)view->tile.x * square, (float)view->tile.y * square, square,
                          square > 0}},
        {"placing", .type = GESSO_VEC4},
        {"image", GESSO_SAMPLER, .value.texture = drawn->texture}};
    gesso_rect size = gesso_texture_rect(drawn->texture);
    double corner[3];
    double step = gesso_camera_height(&view->camera) / view->height;
    gesso_view_point(view, (float)view->tile.x, (float)view->tile.y, 1, corner);
    uniforms[2].value.floats[0] = drawn->fills ? 0 : (float)(corner[0] / size.width);
    uniforms[2].value.floats[1] = drawn->fills ? 0 : (float)(1 - corner[1] / size.height);
    uniforms[2].value.floats[2] = drawn->fills ? 0 : (float)(step / size.width);
    uniforms[2].value.floats[3] = drawn->fills ? 0 : (float)(-step / size.height);
    gesso_draw_call call = {.program = drawn->program,
                            .count = 3,
                            .uniforms = uniforms,
                            .uniform_count = sizeof uniforms / sizeof *uniforms,
                            .state.blend = GESSO_BLEND_PREMULTIPLIED};
    return view->stage == GESSO_VIEW_SURVEY || gesso_frame_add(frame, &call, error);
}

static bool load_texture(showing *subject, const gesso_image *image, gesso_error *error) {
    gesso_texture_source source = {image, .sampling = {.magnify_nearest = true, .mipmaps = true},
                                   .premultiply = true};
    gesso_texture_destroy(subject->image);
    return (subject->image = gesso_texture_load(subject->set.context, &source, error)) != NULL;
}

/* Effects run on the image's own pixels, as they do for a file, and not on the window's. */
static bool apply_effects(viewer *self, showing *subject, gesso_error *error) {
    gesso_rect size = gesso_texture_rect(subject->image);
    size_t width = (size_t)size.width;
    size_t height = (size_t)size.height;
    const char *background = subject->given.background;
    gesso_capture_desc desc = {size.width,
                               size.height,
                               1,
                               background ? background : "transparent",
                               .no_depth = true,
                               .effects = subject->set.effects};
    gesso_camera camera = {{size.width / 2.0, size.height / 2.0, 1},
                           {size.width / 2.0, size.height / 2.0, 0},
                           .ortho_height = (float)size.height};
    gesso_image result = {.width = width,
                          .height = height,
                          .mip_levels = 1,
                          .faces = 1,
                          .pixel_format = GESSO_IMAGE_RGBA8,
                          .has_alpha = true};
    uint8_t *rgba = calloc(width * height, 4);
    result.levels[0][0] = (gesso_image_level){width, height, rgba, width * height * 4};
    sheet source = {self->image_program, .texture = subject->image};
    gesso_draw_list *list = gesso_draw_list_create(subject->set.context, error);
    gesso_capture *capture = NULL;
    bool ok = (rgba || gesso_fail(error, "out of memory")) && list &&
              gesso_draw_list_add_producer(list, (gesso_producer){draw_sheet, &source}, error) &&
              (capture = gesso_capture_create(list, &desc, error)) &&
              gesso_capture_read(capture, &camera, rgba, error) &&
              load_texture(subject, &result, error);
    gesso_capture_destroy(capture);
    gesso_draw_list_destroy(list);
    free(rgba);
    return ok;
}

bool viewer_prepare_image(viewer *self, showing *subject, gesso_error *error) {
    const stage *set = &subject->set;
    float background[4];
    gesso_color_parse(set->picture.background, background, NULL);
    if (set->kind != STAGE_IMAGE && background[3] == 1) {
        return true;
    }
    if (!self->image_program &&
        !(self->image_program = gesso_program_create(set->context, &PROGRAM, error))) {
        return false;
    }
    if (set->kind != STAGE_IMAGE) {
        gesso_texture_desc clear = {1, 1, .pixels = (uint8_t[4]){0}};
        return (subject->image = gesso_texture_create(set->context, &clear, error)) != NULL;
    }
    return load_texture(subject, set->inputs.items[0].image, error) &&
           (!set->effects || apply_effects(self, subject, error));
}

bool viewer_draw_image(viewer *self, const gesso_view *view, gesso_frame *frame,
                       gesso_error *error) {
    const showing *shown = self->shown;
    sheet drawn = {self->image_program, shown->image, .fills = shown->set.kind != STAGE_IMAGE,
                   .square_pixels = SQUARE_POINTS * self->app->pixel_ratio};
    if (shown->given.background && (drawn.fills || !shown->set.effects)) {
        gesso_color_parse(shown->given.background, drawn.backing, NULL);
    }
    return !shown->image || draw_sheet(&drawn, view, frame, error);
}
