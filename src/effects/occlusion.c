#include "effects/occlusion.h"

#include "base/memory.h"
#include "glsl/compose.h"

#include <math.h>
#include <stdlib.h>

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

typedef enum step {
    REDUCE,
    OCCLUDE,
    BLUR
} step;
static const char *const SHADERS[GESSO_OCCLUSION_SHADERS] = {
    "effects/occlusion_reduce.glsl", "effects/occlusion_level.glsl", "effects/occlusion_blur.glsl"};

typedef struct job {
    gesso_occlusion *occlusion;
    gesso_context *context;
    const gesso_occlusion_input *input;
    gesso_frame *frame;
    gesso_error *error;
} job;

static gesso_rect shrink(gesso_rect rect, int ratio) {
    int x = rect.x / ratio;
    int y = rect.y / ratio;
    return (gesso_rect){x, y, (rect.x + rect.width + ratio - 1) / ratio - x,
                        (rect.y + rect.height + ratio - 1) / ratio - y};
}

/* A level's planes have a border of one texel, which stands for all that lies outside. */
static gesso_rect with_border(gesso_rect rect, gesso_rect tile) {
    return gesso_rect_intersection(
        (gesso_rect){rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2},
        (gesso_rect){0, 0, tile.width, tile.height});
}

static void place_level(gesso_occlusion_level *level, const gesso_occlusion_level *finer,
                        int ratio) {
    level->rect = shrink(finer->rect, ratio);
    level->lens = finer->lens;
    level->lens.tile = shrink(finer->lens.tile, ratio);
    level->lens.step *= (float)ratio;
    for (int axis = 0; axis < 2; axis++) {
        level->lens.origin[axis] += (level->lens.step - finer->lens.step) / 2;
    }
}

static void start_pass(gesso_pass *pass, const gesso_occlusion_level *level) {
    gesso_pass_start(pass, (gesso_draw_call){.state.scissor = level->rect}, &level->lens);
}

/* Clears all of the sheet first, so that reads outside the level's rectangle find nothing. */
static bool run_pass(const job *work, gesso_pass *pass, step shader,
                     const gesso_occlusion_level *level, gesso_sheet *sheet) {
    gesso_rect tile = level->lens.tile;
    bool is_light = shader != REDUCE;
    if (work->occlusion->is_on_cpu) {
        gesso_software_pass bound;
        if (!gesso_planes_resize(&sheet->planes, tile, with_border(level->rect, tile),
                                 is_light ? 2 : 1, work->error) ||
            !gesso_software_pass_start(
                &bound, gesso_software_shader_find(work->input->kernel, SHADERS[shader]),
                &pass->call, work->error)) {
            return false;
        }
        gesso_software_run(&bound, 1, &sheet->planes, &(uint32_t){0});
        return true;
    }
    gesso_target_desc desc = {tile.width, tile.height,
                              .format = is_light ? GESSO_TEXEL_RG32UI : GESSO_TEXEL_R32UI};
    gesso_program **program = &work->occlusion->programs[shader];
    if (!gesso_target_renew(&sheet->target, work->context, &desc, work->error) ||
        (!*program &&
         !(*program = gesso_screen_program(work->context, SHADERS[shader], work->error)))) {
        return false;
    }
    pass->call.program = *program;
    pass->call.target = sheet->target;
    gesso_draw_call clear = {.target = sheet->target, .clear.color = true};
    return gesso_frame_add(work->frame, &clear, work->error) &&
           gesso_frame_add(work->frame, &pass->call, work->error);
}

static void bind_sheet(bool on_cpu, gesso_pass *pass, const char *name, const char *texel_name,
                       const gesso_sheet *sheet) {
    if (!on_cpu) {
        gesso_pass_set_target(pass, name, texel_name, sheet->target);
    } else if (sheet->planes.words) {
        gesso_pass_set_planes(pass, name, texel_name, &sheet->planes);
    }
}

/* A level is clear outside its rectangle, but the surface buffer is stale there: `valid` is the
 * part that may be read. */
static bool add_reduction(const job *work, gesso_occlusion_level *level, const gesso_sheet *finer,
                          gesso_rect valid, int ratio) {
    gesso_pass pass;
    start_pass(&pass, level);
    bind_sheet(work->occlusion->is_on_cpu, &pass, "finer", "finer_texel", finer);
    gesso_pass_set_vec2(&pass, "finer_last", (float)(valid.x + valid.width) - 0.5F,
                        (float)(valid.y + valid.height) - 0.5F);
    gesso_pass_set_float(&pass, "gesso_surface_gap", level->surface_gap);
    gesso_pass_set_float(&pass, "ratio", (float)ratio);
    return run_pass(work, &pass, REDUCE, level, &level->depth);
}

static void bind_level(bool on_cpu, const gesso_occlusion_level *level, const gesso_sheet *light,
                       gesso_pass *pass) {
    bind_sheet(on_cpu, pass, "gesso_occlusion", "gesso_occlusion_texel", light);
    gesso_pass_set_vec2(pass, "gesso_occlusion_origin", level->lens.origin[0],
                        level->lens.origin[1]);
    gesso_pass_set_float(pass, "gesso_surface_gap", level->surface_gap);
    gesso_pass_set_float(pass, "gesso_darkest_pit", level->darkest_pit);
    gesso_pass_set_float(pass, "gesso_occlusion_scale", 1 / level->lens.step);
}

static bool add_light(const job *work, gesso_occlusion_level *level,
                      const gesso_occlusion_level *coarser) {
    const gesso_occlusion_input *input = work->input;
    gesso_pass pass;
    start_pass(&pass, level);
    const gesso_lens *lens = input->lens;
    float side = (float)GESSO_MIN(lens->tile.width, lens->tile.height) * lens->step;
    /* The coarsest level fades in as the picture grows, so that no size looks unlike the next. */
    float octave = log2f(side / level->lens.step / COARSEST_TEXELS);
    float strength = fminf(fmaxf(octave + 1, 0), 1) * powf(FINER_STRENGTH, fmaxf(octave, 0));
    bind_level(work->occlusion->is_on_cpu, coarser, &coarser->light, &pass);
    bind_sheet(work->occlusion->is_on_cpu, &pass, "depths", "depth_texel", &level->depth);
    gesso_pass_set_float(&pass, "strength", strength);
    gesso_pass_set_float(&pass, "form",
                         input->is_granular ? strength * fminf(fmaxf(FORM_OCTAVES - octave, 0), 1)
                                            : 0);
    gesso_pass_set_float(&pass, "gain",
                         input->is_granular && coarser == &work->occlusion->nothing ? GRANULAR_GAIN
                                                                                    : 1);
    gesso_pass_set_float(&pass, "reach", REACH * side);
    gesso_pass_set(&pass, (gesso_uniform){"to_light", GESSO_VEC3,
                                          .value.floats = {input->to_light[0], input->to_light[1],
                                                           input->to_light[2]}});
    return run_pass(work, &pass, OCCLUDE, level,
                    level->is_smoothed ? &level->rough_light : &level->light);
}

static bool add_blur(const job *work, gesso_occlusion_level *level) {
    gesso_pass pass;
    start_pass(&pass, level);
    bind_level(work->occlusion->is_on_cpu, level, &level->rough_light, &pass);
    return run_pass(work, &pass, BLUR, level, &level->light);
}

static bool make_nothing(const job *work) {
    gesso_occlusion_level *nothing = &work->occlusion->nothing;
    nothing->lens = *work->input->lens;
    nothing->surface_gap = 1;
    if (work->occlusion->is_on_cpu) {
        return true;
    }
    gesso_target_desc desc = {1, 1, .format = GESSO_TEXEL_RG32UI};
    return gesso_target_renew(&nothing->light.target, work->context, &desc, work->error) &&
           gesso_frame_add(work->frame,
                           &(gesso_draw_call){.target = nothing->light.target, .clear.color = true},
                           work->error);
}

/* Returns how many levels there are, or 0 on failure. */
static int add_reductions(const job *work) {
    const gesso_occlusion_input *input = work->input;
    const gesso_occlusion_level source = {input->surfaces, .lens = *input->lens,
                                          .rect = input->rect};
    const gesso_occlusion_level *finer = &source;
    int count = 0;
    do {
        gesso_occlusion_level *level = &work->occlusion->levels[count];
        level->is_smoothed = count > 0 && !input->is_granular;
        level->surface_gap = input->is_granular ? GRANULAR_GAP : SMOOTH_GAP;
        level->darkest_pit = input->is_granular ? DARKEST_PIT : 0;
        int ratio = count == 0 ? input->ratio : 2;
        place_level(level, finer, ratio);
        if (!add_reduction(work, level, &finer->depth, count == 0 ? finer->rect : finer->lens.tile,
                           ratio)) {
            return 0;
        }
        finer = level;
    } while (++count < GESSO_OCCLUSION_LEVELS &&
             GESSO_MIN(finer->lens.tile.width, finer->lens.tile.height) > COARSEST_TEXELS);
    return count;
}

static bool give_to_gl(const job *work, gesso_sheet *light) {
    gesso_target_desc desc = {light->planes.width, light->planes.height,
                              .format = GESSO_TEXEL_RG32UI};
    return gesso_target_renew(&light->target, work->context, &desc, work->error) &&
           gesso_execute(work->context,
                         &(gesso_draw_call){.target = light->target, .clear.color = true}, NULL,
                         (gesso_rect){0}, work->error) &&
           gesso_upload_planes(&light->planes, 0, light->planes.count, light->target,
                               &work->occlusion->band, work->error);
}

bool gesso_occlusion_prepare(gesso_occlusion *occlusion, gesso_context *context,
                             const gesso_occlusion_input *input, gesso_frame *frame,
                             gesso_error *error) {
    const job work = {occlusion, context, input, frame, error};
    occlusion->is_on_cpu = !input->surfaces.target;
    occlusion->is_for_cpu = input->is_for_cpu;
    occlusion->finest = NULL;
    int count = make_nothing(&work) ? add_reductions(&work) : 0;
    bool ok = count > 0;
    const gesso_occlusion_level *coarser = &occlusion->nothing;
    while (ok && count-- > 0) {
        gesso_occlusion_level *level = &occlusion->levels[count];
        ok = add_light(&work, level, coarser) && (!level->is_smoothed || add_blur(&work, level));
        coarser = level;
    }
    ok = ok && (occlusion->is_on_cpu == occlusion->is_for_cpu ||
                give_to_gl(&work, &occlusion->levels->light));
    occlusion->finest = ok ? coarser : NULL;
    return ok;
}

void gesso_occlusion_bind(const gesso_occlusion *occlusion, gesso_pass *pass) {
    bind_level(occlusion->is_for_cpu, occlusion->finest, &occlusion->finest->light, pass);
}

static void release_sheet(gesso_sheet *sheet) {
    gesso_target_destroy(sheet->target);
    gesso_planes_release(&sheet->planes);
}

void gesso_occlusion_release(gesso_occlusion *occlusion) {
    free(occlusion->band.words);
    release_sheet(&occlusion->nothing.light);
    for (int i = 0; i < GESSO_OCCLUSION_LEVELS; i++) {
        release_sheet(&occlusion->levels[i].depth);
        release_sheet(&occlusion->levels[i].light);
        release_sheet(&occlusion->levels[i].rough_light);
    }
}
