#include "effects/occlusion.h"

#include "base/memory.h"

#include <math.h>

/* The coarsest level has at least this many texels across the picture's shorter side. */
enum {
    COARSEST_TEXELS = 16
};
/* How far in front of a point something may lie and still shade it, as a share of that side. */
static const float REACH = 0.12F;

/* Each level counts for this much of the one above, which keeps the tops of things bright. */
static const float FINER_STRENGTH = 0.94F;
/* How many of the coarsest levels also light the broad slopes that face the light. */
static const float FORM_OCTAVES = 3;

static const float GRANULAR_GAIN = 1.25F;
/* In texels' widths. Smooth surfaces must stay whole on steep slopes; grains must stay apart. */
static const float GRANULAR_GAP = 4;
static const float SMOOTH_GAP = 10;
/* The light that a gap between grains loses at each level that is too coarse to see it. */
static const float DARKEST_PIT = 0.4F;

static gesso_rect shrink(gesso_rect rect, int ratio) {
    int x = rect.x / ratio;
    int y = rect.y / ratio;
    return (gesso_rect){x, y, (rect.x + rect.width + ratio - 1) / ratio - x,
                        (rect.y + rect.height + ratio - 1) / ratio - y};
}

static bool size_level(gesso_occlusion_level *level, gesso_context *context,
                       const gesso_occlusion_level *finer, int ratio, gesso_error *error) {
    level->rect = shrink(finer->rect, ratio);
    level->lens = finer->lens;
    level->lens.tile = shrink(finer->lens.tile, ratio);
    level->lens.step *= (float)ratio;
    for (int axis = 0; axis < 2; axis++) {
        level->lens.origin[axis] += (level->lens.step - finer->lens.step) / 2;
    }
    gesso_target_desc desc = {level->lens.tile.width, level->lens.tile.height,
                              .format = GESSO_TEXEL_R32UI};
    if (!gesso_target_renew(&level->depth, context, &desc, error)) {
        return false;
    }
    desc.format = GESSO_TEXEL_RG32UI;
    return gesso_target_renew(&level->light, context, &desc, error) &&
           (!level->is_smoothed || gesso_target_renew(&level->rough_light, context, &desc, error));
}

/* Clears all of the target, so that reads outside the level's rectangle find nothing. */
static bool start_pass(gesso_pass *pass, const gesso_occlusion_level *level, gesso_target *target,
                       gesso_program *program, gesso_frame *frame, gesso_error *error) {
    gesso_draw_call call = {.target = target, .program = program, .state.scissor = level->rect};
    gesso_pass_start(pass, call, &level->lens);
    return gesso_frame_add(frame, &(gesso_draw_call){.target = target, .clear.color = true}, error);
}

static bool add_reduction(const gesso_occlusion *occlusion, const gesso_occlusion_level *level,
                          const gesso_occlusion_level *finer, int ratio, gesso_frame *frame,
                          gesso_error *error) {
    gesso_pass pass;
    if (!start_pass(&pass, level, level->depth, occlusion->reduce, frame, error)) {
        return false;
    }
    /* A level is clear outside its rectangle, but the surface buffer is stale there. */
    gesso_rect valid = finer->light ? finer->lens.tile : finer->rect;
    gesso_pass_set_target(&pass, "finer", "finer_texel", finer->depth);
    gesso_pass_set_vec2(&pass, "finer_last", (float)(valid.x + valid.width) - 0.5F,
                        (float)(valid.y + valid.height) - 0.5F);
    gesso_pass_set_float(&pass, "gesso_surface_gap", level->surface_gap);
    gesso_pass_set_float(&pass, "ratio", (float)ratio);
    return gesso_frame_add(frame, &pass.call, error);
}

static void bind_level(const gesso_occlusion_level *level, gesso_target *light, gesso_pass *pass) {
    gesso_pass_set_target(pass, "gesso_occlusion", "gesso_occlusion_texel", light);
    gesso_pass_set_vec2(pass, "gesso_occlusion_origin", level->lens.origin[0],
                        level->lens.origin[1]);
    gesso_pass_set_float(pass, "gesso_surface_gap", level->surface_gap);
    gesso_pass_set_float(pass, "gesso_darkest_pit", level->darkest_pit);
    gesso_pass_set_float(pass, "gesso_occlusion_scale", 1 / level->lens.step);
}

static bool add_light(const gesso_occlusion *occlusion, const gesso_occlusion_input *input,
                      const gesso_occlusion_level *level, const gesso_occlusion_level *coarser,
                      gesso_frame *frame, gesso_error *error) {
    gesso_pass pass;
    if (!start_pass(&pass, level, level->is_smoothed ? level->rough_light : level->light,
                    occlusion->occlude, frame, error)) {
        return false;
    }
    const gesso_lens *lens = input->lens;
    float side = (float)GESSO_MIN(lens->tile.width, lens->tile.height) * lens->step;
    /* The coarsest level fades in as the picture grows, so that no size looks unlike the next. */
    float octave = log2f(side / level->lens.step / COARSEST_TEXELS);
    float strength = fminf(fmaxf(octave + 1, 0), 1) * powf(FINER_STRENGTH, fmaxf(octave, 0));
    bind_level(coarser, coarser->light, &pass);
    gesso_pass_set_target(&pass, "depths", "depth_texel", level->depth);
    gesso_pass_set_float(&pass, "strength", strength);
    gesso_pass_set_float(&pass, "form",
                         input->is_granular ? strength * fminf(fmaxf(FORM_OCTAVES - octave, 0), 1)
                                            : 0);
    gesso_pass_set_float(&pass, "gain", input->is_granular && !coarser->depth ? GRANULAR_GAIN : 1);
    gesso_pass_set_float(&pass, "reach", REACH * side);
    gesso_pass_set(&pass, (gesso_uniform){"to_light", GESSO_VEC3,
                                          .value.floats = {input->to_light[0], input->to_light[1],
                                                           input->to_light[2]}});
    return gesso_frame_add(frame, &pass.call, error);
}

static bool add_blur(const gesso_occlusion *occlusion, const gesso_occlusion_level *level,
                     gesso_frame *frame, gesso_error *error) {
    gesso_pass pass;
    if (!start_pass(&pass, level, level->light, occlusion->blur, frame, error)) {
        return false;
    }
    bind_level(level, level->rough_light, &pass);
    return gesso_frame_add(frame, &pass.call, error);
}

static bool start(gesso_occlusion *occlusion, gesso_context *context, gesso_error *error) {
    gesso_target_desc one = {1, 1, .format = GESSO_TEXEL_RG32UI};
    return occlusion->nothing ||
           ((occlusion->reduce =
                 gesso_screen_program(context, "effects/occlusion_reduce.glsl", error)) &&
            (occlusion->occlude =
                 gesso_screen_program(context, "effects/occlusion_level.glsl", error)) &&

            (occlusion->nothing = gesso_target_create(context, &one, error)) &&
            gesso_texture_update(gesso_target_texture(occlusion->nothing), (gesso_rect){0, 0, 1, 1},
                                 (uint32_t[2]){0}, error));
}

bool gesso_occlusion_prepare(gesso_occlusion *occlusion, gesso_context *context,
                             const gesso_occlusion_input *input, gesso_frame *frame,
                             gesso_error *error) {
    if (!start(occlusion, context, error) ||
        (!input->is_granular && !occlusion->blur &&
         !(occlusion->blur =
               gesso_screen_program(context, "effects/occlusion_blur.glsl", error)))) {
        return false;
    }
    const gesso_occlusion_level source = {input->surfaces, .lens = *input->lens,
                                          .rect = input->rect};
    const gesso_occlusion_level *finer = &source;
    int count = 0;
    do {
        gesso_occlusion_level *level = &occlusion->levels[count];
        level->is_smoothed = count > 0 && !input->is_granular;
        level->surface_gap = input->is_granular ? GRANULAR_GAP : SMOOTH_GAP;
        level->darkest_pit = input->is_granular ? DARKEST_PIT : 0;
        int ratio = count++ == 0 ? input->ratio : 2;
        if (!size_level(level, context, finer, ratio, error) ||
            !add_reduction(occlusion, level, finer, ratio, frame, error)) {
            return false;
        }
        finer = level;
    } while (count < GESSO_OCCLUSION_LEVELS &&
             GESSO_MIN(finer->lens.tile.width, finer->lens.tile.height) > COARSEST_TEXELS);

    const gesso_occlusion_level above = {
        .light = occlusion->nothing, .lens = finer->lens, .surface_gap = 1};
    const gesso_occlusion_level *coarser = &above;
    while (count-- > 0) {
        if (!add_light(occlusion, input, &occlusion->levels[count], coarser, frame, error) ||
            (occlusion->levels[count].is_smoothed &&
             !add_blur(occlusion, &occlusion->levels[count], frame, error))) {
            return false;
        }
        coarser = &occlusion->levels[count];
    }
    return true;
}

void gesso_occlusion_bind(const gesso_occlusion *occlusion, gesso_pass *pass) {
    bind_level(&occlusion->levels[0], occlusion->levels[0].light, pass);
}

void gesso_occlusion_release(gesso_occlusion *occlusion) {
    gesso_target_destroy(occlusion->nothing);
    for (int i = 0; i < GESSO_OCCLUSION_LEVELS; i++) {
        gesso_target_destroy(occlusion->levels[i].depth);
        gesso_target_destroy(occlusion->levels[i].light);
        gesso_target_destroy(occlusion->levels[i].rough_light);
    }
}
