/* A program that fills the picture, and the buffers that are drawn before it.
 *
 * A step draws each buffer once. It writes one of two targets, by its parity, and so leaves the
 * step before it whole: the last step can be drawn again, as for a frame that stands still. */
#include "effects/backdrop.h"

#include "base/error.h"
#include "base/memory.h"
#include "glsl/meanings.h"
#include "glsl/notes.h"
#include "glsl/settings.h"
#include "gpu/internal.h"
#include "spatial/lens.h"

#include <math.h>
#include <string.h>

enum {
    MOST_MISSED_FRAMES = 1000000
};

static gesso_buffers *buffers_of(const gesso_backdrop *backdrop) {
    return backdrop->program ? backdrop->program->notes->buffers : NULL;
}

bool gesso_backdrop_feeds_back(const gesso_backdrop *backdrop) {
    return buffers_of(backdrop) && buffers_of(backdrop)->feeds_back;
}

void gesso_backdrop_restart(const gesso_backdrop *backdrop) {
    if (buffers_of(backdrop)) {
        buffers_of(backdrop)->steps = 0;
    }
}

static gesso_target *target_of(const gesso_buffers *buffers, size_t pass, int step) {
    return buffers->passes[pass].targets[buffers->feeds_back && step % 2 != 0];
}

/* Gives the pass at `place` the buffers before it as of the last step, and the others as of the
 * step before. The backdrop's textures take the channels that are left. */
static void connect(const gesso_backdrop *backdrop, size_t place, gesso_draw_call *call,
                    gesso_shader_inputs *inputs) {
    const gesso_buffers *buffers = buffers_of(backdrop);
    for (size_t i = 0; buffers && i < buffers->count; i++) {
        const gesso_buffer_pass *pass = &buffers->passes[i];
        gesso_texture *texture =
            gesso_target_texture(target_of(buffers, i, buffers->steps + (i >= place)));
        if (pass->channel >= 0) {
            inputs->textures[pass->channel] = call->program->notes->channels[pass->channel] =
                texture;
        } else {
            call->uniforms[call->uniform_count++] = (gesso_uniform){
                pass->sampler, GESSO_SAMPLER, .value.texture = texture, .optional = true};
        }
    }
    for (size_t channel = 0, next = 0; channel < GESSO_MOST_SHADER_TEXTURES; channel++) {
        if (!inputs->textures[channel]) {
            inputs->textures[channel] = backdrop->textures[next++];
        }
    }
}

static bool is_sized(const gesso_buffer_pass *pass) {
    return pass->size[0] > 0 || pass->scale > 0;
}

static int side_of(const gesso_buffer_pass *pass, int axis, int picture_side) {
    double side = pass->scale > 0 ? pass->scale * picture_side : pass->size[axis];
    return is_sized(pass) ? (int)fmin(fmax(side, 1), INT32_MAX) : picture_side;
}

static bool bind_pass(const gesso_backdrop *backdrop, size_t place, gesso_draw_call call,
                      gesso_shader_inputs inputs, gesso_bound_call *bound, gesso_error *error) {
    const gesso_buffers *buffers = buffers_of(backdrop);
    gesso_uniform uniforms[GESSO_MOST_BUFFERS + 1];
    call.uniforms = uniforms;
    if (call.target && is_sized(&buffers->passes[place])) {
        /* As in glslViewer, it stays that of the picture. */
        uniforms[call.uniform_count++] = (gesso_uniform){
            "u_resolution", GESSO_VEC2,
            .value.floats = {(float)buffers->width, (float)buffers->height}, .optional = true};
    }
    inputs.settings = backdrop->settings;
    connect(backdrop, place, &call, &inputs);
    return gesso_bind_pass(&call, &inputs, bound, error);
}

static bool bind_picture(const gesso_backdrop *backdrop, const gesso_view *view,
                         const gesso_shader_clock *clock, gesso_bound_call *bound,
                         gesso_error *error) {
    gesso_blend blend = backdrop->program ? backdrop->program->notes->blend : GESSO_BLEND_OFF;
    gesso_draw_call call = {.program = backdrop->program, .state.blend = blend};
    gesso_shader_inputs inputs = {view, .clock = clock, .is_opaque = blend == GESSO_BLEND_OFF};
    return bind_pass(backdrop, GESSO_MOST_BUFFERS, call, inputs, bound, error);
}

static bool draw_last_step(const gesso_backdrop *backdrop, const gesso_shader_clock *clock,
                           gesso_error *error) {
    const gesso_buffers *buffers = buffers_of(backdrop);
    bool ok = true;
    for (size_t i = 0; ok && i < buffers->count; i++) {
        gesso_draw_call call = {.target = target_of(buffers, i, buffers->steps),
                                .program = buffers->passes[i].program};
        gesso_rect size = gesso_target_rect(call.target);
        gesso_view whole = {.width = size.width, .height = size.height};
        gesso_shader_inputs inputs = {&whole, .clock = clock, .top_row_first = true};
        gesso_bound_call bound;
        ok = bind_pass(backdrop, i, call, inputs, &bound, error) &&
             gesso_execute(call.program->context, &bound.call, NULL, size, error);
    }
    return ok;
}

/* Shaders count on filtering, which some drivers have only for the smaller floats. */
static gesso_texel_format choose_format(const gesso_backdrop *backdrop) {
    const gesso_driver *driver = gesso_context_driver(backdrop->program->context);
    if (driver->has_float_targets && driver->filters_floats) {
        return GESSO_TEXEL_RGBA32F;
    }
    if (backdrop->settings && driver->has_half_float_targets) {
        gesso_settings_warn_once(backdrop->settings,
                                 "a shader's buffers hold floats of only 16 bits on this driver");
    }
    return GESSO_TEXEL_RGBA16F;
}

/* Gives the buffers their sizes, and fills them with zeros. */
static bool start_buffers(const gesso_backdrop *backdrop, int width, int height,
                          gesso_error *error) {
    gesso_buffers *buffers = buffers_of(backdrop);
    gesso_context *context = backdrop->program->context;
    gesso_target_desc desc = {.format = choose_format(backdrop)};
    gesso_draw_call clear = {.clear.color = true};
    buffers->steps = 0;
    buffers->width = width;
    buffers->height = height;
    for (size_t i = 0; i < buffers->count; i++) {
        desc.width = side_of(&buffers->passes[i], 0, width);
        desc.height = side_of(&buffers->passes[i], 1, height);
        for (int side = 0; side <= buffers->feeds_back; side++) {
            gesso_target **target = &buffers->passes[i].targets[side];
            if (!gesso_target_renew(target, context, &desc, error) ||
                !gesso_execute(context, &clear, *target, gesso_target_rect(*target), error)) {
                const char *path = gesso_program_file(backdrop->program, 0);
                return gesso_blame(error, path ? path : "a shader's buffers");
            }
        }
    }
    return true;
}

/* How many steps lead up to the clock's frame; 0 if the last one lies beyond it. */
static int steps_for(const gesso_buffers *buffers, const gesso_shader_clock *clock) {
    if (!buffers->feeds_back) {
        return 1;
    }
    if (clock->is_live) {
        bool went_back = buffers->steps > 0 && clock->seconds < buffers->clock.seconds;
        bool is_new = buffers->steps == 0 || clock->frame != buffers->clock.frame;
        return went_back ? 0 : buffers->steps + is_new;
    }
    int steps = GESSO_MIN(GESSO_MAX(clock->frame, 0), INT32_MAX - 1) + 1;
    return steps < buffers->steps || (buffers->steps > 0 && buffers->clock.is_live) ? 0 : steps;
}

/* The clock of the last step, where that is `missed` frames before the backdrop's. */
static gesso_shader_clock clock_of_step(const gesso_backdrop *backdrop, int missed) {
    gesso_shader_clock clock = backdrop->clock;
    if (gesso_backdrop_feeds_back(backdrop)) {
        clock.frame = buffers_of(backdrop)->steps - 1;
        clock.seconds -= missed * (double)gesso_clock_delta(&clock);
    }
    return clock;
}

static bool update_buffers(const gesso_backdrop *backdrop, const gesso_view *view,
                           gesso_error *error) {
    gesso_buffers *buffers = buffers_of(backdrop);
    int width = view->width / GESSO_MAX(view->scale, 1);
    int height = view->height / GESSO_MAX(view->scale, 1);
    bool starts = buffers->steps == 0 || buffers->width != width || buffers->height != height ||
                  steps_for(buffers, &backdrop->clock) == 0;
    if (starts && !start_buffers(backdrop, width, height, error)) {
        return false;
    }
    int steps = steps_for(buffers, &backdrop->clock);
    if (steps - buffers->steps > MOST_MISSED_FRAMES) {
        return gesso_fail(error, "a shader that feeds back can skip at most %d frames",
                          MOST_MISSED_FRAMES);
    }
    buffers->steps -= buffers->steps == steps && buffers->is_stale;
    buffers->clock = backdrop->clock;
    buffers->is_stale = false;
    while (buffers->steps < steps) {
        gesso_shader_clock clock = clock_of_step(backdrop, steps - ++buffers->steps);
        if (!draw_last_step(backdrop, &clock, error)) {
            buffers->steps = 0;
            return false;
        }
    }
    return true;
}

static bool draw_passes(void *user, const gesso_view *view, gesso_target *target,
                        gesso_error *error) {
    const gesso_backdrop *backdrop = user;
    buffers_of(backdrop)->is_stale |= view->stage != GESSO_VIEW_PART;
    if (!target || view->stage == GESSO_VIEW_SURVEY) {
        return true;
    }
    if (!update_buffers(backdrop, view, error)) {
        return false;
    }
    gesso_shader_clock clock = clock_of_step(backdrop, 0);
    gesso_rect tile = gesso_lens_of(view).tile;
    gesso_bound_call bound;
    return bind_picture(backdrop, view, &clock, &bound, error) &&
           gesso_execute(backdrop->program->context, &bound.call, target,
                         (gesso_rect){0, 0, tile.width, tile.height}, error);
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    const gesso_backdrop *backdrop = user;
    if (buffers_of(backdrop)) {
        return gesso_frame_add_work(frame, (gesso_work){draw_passes, .user = user}, view, error);
    }
    gesso_bound_call bound;
    return bind_picture(backdrop, view, &backdrop->clock, &bound, error) &&
           gesso_frame_add(frame, &bound.call, error);
}

gesso_producer gesso_backdrop_producer(gesso_backdrop *backdrop) {
    return (gesso_producer){prepare, backdrop};
}
