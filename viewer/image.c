/* Images, and the chequerboard that shows transparency. */
#include "state.h"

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
    float square_pixels; /* of the chequerboard */
} sheet;

static bool draw_sheet(const sheet *drawn, const gesso_view *view, gesso_frame *frame,
                       gesso_error *error) {
    const float *backing = drawn->backing;
    float square = 1 / (drawn->square_pixels * fmaxf((float)view->scale, 1));
    gesso_uniform uniforms[] = {
        {"backing", GESSO_VEC4,
         .value.floats = {backing[0] * backing[3], backing[1] * backing[3], backing[2] * backing[3],
                          backing[3]}},
        {"squares", GESSO_VEC4,
         .value.floats = {(float)view->tile.x * square, (float)view->tile.y * square, square, 1}},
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
    gesso_texture *texture = gesso_texture_load(subject->parts->context, &source, error);
    if (texture) {
        gesso_texture_destroy(subject->image);
        subject->image = texture;
    }
    return texture != NULL;
}

/* Effects run on the image's own pixels, as they do for a file, and not on the window's. */
static bool load_with_effects(showing *subject, gesso_error *error) {
    const gesso_stage_parts *set = subject->parts;
    gesso_image_job job = {gesso_stage_input_at(subject->stage, 0).image,
                           .background =
                               gesso_options_get(gesso_stage_options(subject->stage), "background"),
                           .effects = set->picture.effects, .context = set->context};
    gesso_image_writer_desc file = gesso_image_job_writer_desc(&job, NULL);
    gesso_image result = {.width = file.width,
                          .height = file.height,
                          .mip_levels = 1,
                          .faces = 1,
                          .pixel_format = GESSO_IMAGE_RGBA8,
                          .has_alpha = true};
    uint8_t *rgba = file.pixels = calloc(file.width * file.height, 4);
    result.levels[0][0] =
        (gesso_image_level){file.width, file.height, rgba, file.width * file.height * 4};
    gesso_image_writer *writer = NULL;
    bool ok = (rgba || gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory")) &&
              (writer = gesso_image_writer_create(&file, error)) &&
              gesso_image_job_write(&job, writer, error) &&
              gesso_image_writer_commit(writer, error) && load_texture(subject, &result, error);
    gesso_image_writer_destroy(writer);
    free(rgba);
    return ok;
}

bool viewer_prepare_image(viewer *self, showing *subject, gesso_error *error) {
    const gesso_stage_parts *set = subject->parts;
    float background[4];
    gesso_color_parse(set->picture.background, background, NULL);
    if (set->kind != GESSO_STAGE_IMAGE) {
        gesso_texture_destroy(subject->image);
        subject->image = NULL;
    }
    if (set->kind != GESSO_STAGE_IMAGE && background[3] == 1) {
        return true;
    }
    if (!self->image_program &&
        !(self->image_program = gesso_program_create(set->context, &PROGRAM, error))) {
        return false;
    }
    if (set->kind != GESSO_STAGE_IMAGE) {
        gesso_texture_desc clear = {1, 1, .pixels = (uint8_t[4]){0}};
        return (subject->image = gesso_texture_create(set->context, &clear, error)) != NULL;
    }
    return set->picture.effects
               ? load_with_effects(subject, error)
               : load_texture(subject, gesso_stage_input_at(subject->stage, 0).image, error);
}

bool viewer_draw_image(viewer *self, const gesso_view *view, gesso_frame *frame,
                       gesso_error *error) {
    const showing *shown = self->shown;
    sheet drawn = {self->image_program, shown->image,
                   .fills = shown->parts->kind != GESSO_STAGE_IMAGE,
                   .square_pixels = SQUARE_POINTS * self->app->pixel_ratio};
    if (viewer_get(self, "background") && (drawn.fills || !shown->parts->picture.effects)) {
        gesso_color_parse(viewer_get(self, "background"), drawn.backing, NULL);
    }
    return !shown->image || draw_sheet(&drawn, view, frame, error);
}
