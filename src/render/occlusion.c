#include "render/occlusion.h"

#include "base/memory.h"
#include "render/renderer.h"

#include <math.h>

/* The coarsest level has at least this many texels across the picture's shorter side. */
enum {
    COARSEST_TEXELS = 16
};
/* Something this far in front of a point, as a share of that side, shades it half as much. */
static const float REACH = 0.15F;
/* This far in front of a coarser level, likewise, a point takes nothing of its shade. */
static const float FREED = 0.05F;
/* Where two facets of a smooth mesh meet, the sines of their slopes add up to well under this. The
 * coarsest levels see no facets, and keep their shallow hollows. */
static const float CREASE = 0.6F;
static const float CREASE_OCTAVES = 3;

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

static void place_level(gesso_occlusion_level *level, const gesso_lens *finer, gesso_rect rect,
                        int ratio) {
    level->rect = shrink(rect, ratio);
    level->lens = *finer;
    level->lens.tile = shrink(finer->tile, ratio);
    level->lens.step *= (float)ratio;
    for (int axis = 0; axis < 2; axis++) {
        level->lens.origin[axis] += (level->lens.step - finer->step) / 2;
    }
}

/* A level's buffer has a blank border of one texel, which stands for all that lies outside. */
static void start_pass(gesso_screen_pass *screen, const gesso_occlusion_level *level,
                       const char *path, gesso_screen_buffer *output, size_t words) {
    gesso_rect rect = level->rect;
    gesso_rect tile = level->lens.tile;
    output->is_read_anywhere = true;
    gesso_screen_buffer_reset(output, tile,
                              gesso_rect_intersection((gesso_rect){rect.x - 1, rect.y - 1,
                                                                   rect.width + 2, rect.height + 2},
                                                      (gesso_rect){0, 0, tile.width, tile.height}),
                              words);
    gesso_screen_pass_start(screen, &level->lens, rect);
    screen->path = path;
    screen->output = output;
}

static float surface_gap(const gesso_occlusion *occlusion) {
    return occlusion->is_granular ? GRANULAR_GAP : SMOOTH_GAP;
}

/* With no buffer, all is in full light. */
static void bind_light(const gesso_occlusion *occlusion, const gesso_occlusion_level *level,
                       gesso_screen_buffer *light, gesso_pass *pass, gesso_pass_input *input) {
    *input = (gesso_pass_input){"gesso_occlusion", "gesso_occlusion_texel", light};
    gesso_pass_set_float(pass, "gesso_surface_gap", light ? surface_gap(occlusion) : 1);
    if (light) {
        gesso_pass_set_vec2(pass, "gesso_occlusion_origin", level->lens.origin[0],
                            level->lens.origin[1]);
        gesso_pass_set_float(pass, "gesso_darkest_pit", occlusion->is_granular ? DARKEST_PIT : 0);
        gesso_pass_set_float(pass, "gesso_occlusion_scale", 1 / level->lens.step);
        int side = GESSO_MIN(level->lens.tile.width, level->lens.tile.height);
        gesso_pass_set_float(pass, "gesso_freed", surface_gap(occlusion) / (FREED * (float)side));
    }
}

/* The first level is made from the G-buffer, which has a margin, and is stale outside the render's
 * rectangle. */
static bool reduce_depth(gesso_render *render, int index, int ratio) {
    gesso_occlusion *occlusion = &render->renderer->occlusion;
    gesso_occlusion_level *level = &occlusion->levels[index];
    bool is_first = index == 0;
    gesso_occlusion_level *finer = &occlusion->levels[is_first ? 0 : index - 1];
    place_level(level, is_first ? &render->lens : &finer->lens,
                is_first ? render->rect : finer->rect, ratio);
    gesso_rect valid = is_first ? render->rect : finer->lens.tile;
    gesso_screen_pass screen;
    start_pass(&screen, level, "passes/occlusion_reduce.glsl", &level->depth, 1);
    screen.inputs[0] = (gesso_pass_input){
        "finer", "finer_texel", is_first ? &render->renderer->gbuffer.surfaces : &finer->depth};
    gesso_pass_set_float(&screen.pass, "finer_margin", is_first ? (float)render->margin : 0);
    gesso_pass_set_vec2(&screen.pass, "finer_last", (float)(valid.x + valid.width) - 0.5F,
                        (float)(valid.y + valid.height) - 0.5F);
    gesso_pass_set_int(&screen.pass, "takes_farther", index % 2);
    gesso_pass_set_float(&screen.pass, "ratio", (float)ratio);
    return render->renderer->rasterizer->run_pass(render, &screen);
}

static bool occlude(gesso_render *render, int index, gesso_screen_buffer *output) {
    gesso_occlusion *occlusion = &render->renderer->occlusion;
    gesso_occlusion_level *level = &occlusion->levels[index];
    gesso_occlusion_level *coarser =
        index + 1 < occlusion->level_count ? &occlusion->levels[index + 1] : NULL;
    const gesso_lens *lens = &render->lens;
    float side = (float)GESSO_MIN(lens->tile.width, lens->tile.height) * lens->step;
    /* The coarsest level fades in as the picture grows, so that no size looks unlike the next. */
    float octave = log2f(side / level->lens.step / COARSEST_TEXELS);
    float strength = fminf(fmaxf(octave + 1, 0), 1) * powf(FINER_STRENGTH, fmaxf(octave, 0));
    float form = occlusion->is_granular ? fminf(fmaxf(FORM_OCTAVES - octave, 0), 1) : 0;

    gesso_screen_pass screen;
    gesso_pass *pass = &screen.pass;
    start_pass(&screen, level, "passes/occlusion_level.glsl", output, 2);
    bind_light(occlusion, coarser, coarser ? &coarser->light : NULL, pass, &screen.inputs[0]);
    screen.inputs[1] = (gesso_pass_input){"depths", "depth_texel", &level->depth};
    gesso_pass_set_float(pass, "strength", strength);
    gesso_pass_set_float(pass, "form", strength * form);
    gesso_pass_set_float(pass, "gain", occlusion->is_granular && !coarser ? GRANULAR_GAIN : 1);
    float faceted = occlusion->is_granular ? 0 : fminf(octave / CREASE_OCTAVES, 1);
    gesso_pass_set_float(pass, "crease", CREASE * fmaxf(faceted, 0.01F));
    gesso_pass_set_float(pass, "reach", REACH * side);
    gesso_uniform to_light = {"to_light", .type = GESSO_VEC3};
    gesso_light_direction(&render->scene->lights[0], lens, to_light.value.floats);
    gesso_pass_set(pass, to_light);
    return render->renderer->rasterizer->run_pass(render, &screen);
}

static bool find_light(gesso_render *render, int index) {
    gesso_occlusion *occlusion = &render->renderer->occlusion;
    gesso_occlusion_level *level = &occlusion->levels[index];
    if (index == 0 || occlusion->is_granular) {
        return occlude(render, index, &level->light);
    }
    if (!occlude(render, index, &level->rough_light)) {
        return false;
    }
    gesso_screen_pass screen;
    start_pass(&screen, level, "passes/occlusion_blur.glsl", &level->light, 2);
    bind_light(occlusion, level, &level->rough_light, &screen.pass, &screen.inputs[0]);
    return render->renderer->rasterizer->run_pass(render, &screen);
}

bool gesso_occlusion_find(gesso_render *render, int ratio, bool is_granular) {
    gesso_occlusion *occlusion = &render->renderer->occlusion;
    occlusion->is_granular = is_granular;
    occlusion->level_count = 0;
    bool ok = true;
    for (bool goes_on = render->renderer->opaque.count > 0; ok && goes_on; ratio = 2) {
        ok = reduce_depth(render, occlusion->level_count, ratio);
        gesso_rect tile = occlusion->levels[occlusion->level_count++].lens.tile;
        goes_on = occlusion->level_count < GESSO_OCCLUSION_LEVELS &&
                  GESSO_MIN(tile.width, tile.height) > COARSEST_TEXELS;
    }
    for (int index = occlusion->level_count; ok && index-- > 0;) {
        ok = find_light(render, index);
    }
    return occlusion->is_found = ok;
}

void gesso_occlusion_bind(gesso_occlusion *occlusion, gesso_pass *pass, gesso_pass_input *input) {
    gesso_occlusion_level *finest =
        occlusion && occlusion->level_count > 0 ? occlusion->levels : NULL;
    bind_light(occlusion, finest, finest ? &finest->light : NULL, pass, input);
}

void gesso_occlusion_release(gesso_occlusion *occlusion) {
    for (int i = 0; i < GESSO_OCCLUSION_LEVELS; i++) {
        gesso_screen_buffer_release(&occlusion->levels[i].depth);
        gesso_screen_buffer_release(&occlusion->levels[i].light);
        gesso_screen_buffer_release(&occlusion->levels[i].rough_light);
    }
}
