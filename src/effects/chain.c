#include "effects/chain.h"

#include "base/memory.h"
#include "base/word_list.h"
#include "glsl/traits.h"
#include "gpu/internal.h"
#include "os/paths.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char BUILT_IN[] = "emboss wave blur outline greyscale vignette";

typedef struct effect {
    gesso_program *program;
    gesso_texture *ramp;
    char *ramp_path;           /* NULL for a built-in one */
    const char *built_in_path; /* NULL for a ramp, or a user's shader */
} effect;

struct gesso_effects {
    gesso_context *context;
    gesso_effects_desc desc;
    effect *items;
    size_t count, capacity;
    effect copy;              /* made when first needed */
    gesso_target *targets[2]; /* passes take turns with these */
};

/* One run of the chain. */
typedef struct run {
    gesso_effects *effects;
    gesso_effects_source source; /* of the next pass */
    bool premultiplies;          /* the result */
    gesso_view view;             /* the picture, and the tile of it that the source holds */
    gesso_frame *frame;          /* NULL: draw at once */
    const gesso_view *last_view; /* if set, the last pass goes to the frame's own target */
    gesso_target *drawn;
} run;

gesso_effects *gesso_effects_create(gesso_context *context, const gesso_effects_desc *desc,
                                    gesso_error *error) {
    gesso_effects *effects = gesso_allocate(1, sizeof *effects, error);
    if (effects) {
        effects->context = context;
        effects->desc = desc ? *desc : effects->desc;
    }
    return effects;
}

static void release_effect(effect *item) {
    gesso_program_destroy(item->program);
    gesso_texture_destroy(item->ramp);
    free(item->ramp_path);
}

void gesso_effects_destroy(gesso_effects *effects) {
    if (effects) {
        for (size_t i = 0; i < effects->count; i++) {
            release_effect(&effects->items[i]);
        }
        release_effect(&effects->copy);
        gesso_target_destroy(effects->targets[0]);
        gesso_target_destroy(effects->targets[1]);
        free(effects->items);
        free(effects);
    }
}

gesso_shader gesso_effect_shader(const char *name_or_path) {
    const char *name = strcmp(name_or_path, "grayscale") == 0 ? "greyscale" : name_or_path;
    if (strchr(name, ' ') || (!gesso_lists(BUILT_IN, name) && strcmp(name, "ramp") != 0)) {
        return (gesso_shader){.path = name_or_path};
    }
    char path[64];
    snprintf(path, sizeof path, "effects/%s.glsl", name);
    return gesso_builtin_shader(path);
}

gesso_program_desc gesso_effect_program_desc(gesso_shader shader) {
    gesso_program_desc desc = {.has_texcoords = true};
    if (shader.text) {
        desc.fragment = shader;
    } else {
        desc.path = shader.path;
    }
    return desc;
}

/* As gesso_builtin_shader() gives it, and not a user's text under the same name. */
static bool is_built_in(gesso_shader shader) {
    return shader.path && shader.text && gesso_builtin_shader(shader.path).text == shader.text;
}

static gesso_program *compile(gesso_effects *effects, gesso_shader shader, gesso_error *error) {
    gesso_program_desc desc = gesso_effect_program_desc(shader);
    desc.settings = is_built_in(shader) ? NULL : effects->desc.settings;
    return gesso_program_create_chained(effects->context, &desc, error);
}

/* Takes the item over, whether or not it is whole. */
static bool append(gesso_effects *effects, effect item, gesso_error *error) {
    if (!item.program || !gesso_reserve(&effects->items, &effects->capacity, effects->count + 1,
                                        sizeof item, error)) {
        release_effect(&item);
        return false;
    }
    effects->items[effects->count++] = item;
    return true;
}

bool gesso_effect_check(const char *name_or_path, gesso_error *error) {
    bool is_known = gesso_effect_shader(name_or_path).text || strpbrk(name_or_path, "./") ||
                    gesso_path_exists(name_or_path);
    return (is_known && strcmp(name_or_path, "ramp") != 0) ||
           gesso_fail(error, "'%s' is neither a shader file nor one of the effects: %s",
                      name_or_path, BUILT_IN);
}

bool gesso_effects_add(gesso_effects *effects, const char *name_or_path, gesso_error *error) {
    return gesso_effect_check(name_or_path, error) &&
           gesso_effects_add_shader(effects, gesso_effect_shader(name_or_path), error);
}

bool gesso_effects_add_shader(gesso_effects *effects, gesso_shader shader, gesso_error *error) {
    effect item = {compile(effects, shader, error),
                   .built_in_path = is_built_in(shader) ? shader.path : NULL};
    return append(effects, item, error);
}

bool gesso_effects_add_ramp(gesso_effects *effects, const char *name_or_path, gesso_error *error) {
    effect item = {.ramp = gesso_ramp_load(effects->context, name_or_path, error)};
    if (item.ramp && (gesso_ramp_is_built_in(name_or_path) ||
                      (item.ramp_path = gesso_copy_text(name_or_path, error)))) {
        item.program = compile(effects, gesso_effect_shader("ramp"), error);
    }
    return append(effects, item, error);
}

const char *gesso_effects_file(const gesso_effects *effects, size_t index) {
    for (size_t i = 0; i < effects->count; i++) {
        const effect *item = &effects->items[i];
        if (item->ramp_path && index-- == 0) {
            return item->ramp_path;
        }
        const char *path;
        for (size_t file = 0; (path = gesso_program_file(item->program, file)); file++) {
            if (index-- == 0) {
                return path;
            }
        }
    }
    return NULL;
}

gesso_context *gesso_effects_context(const gesso_effects *effects) {
    return effects->context;
}

gesso_settings *gesso_effects_settings(const gesso_effects *effects) {
    return effects->desc.settings;
}

size_t gesso_effects_count(const gesso_effects *effects) {
    return effects->count;
}

const char *gesso_effects_built_in_path(const gesso_effects *effects, size_t index) {
    return effects->items[index].built_in_path;
}

bool gesso_effects_are_empty(const gesso_effects *effects) {
    return !effects || effects->count == 0;
}

bool gesso_effects_are_ramps(const gesso_effects *effects) {
    bool all = true;
    for (size_t i = 0; i < effects->count; i++) {
        all &= effects->items[i].ramp != NULL;
    }
    return all;
}

bool gesso_effects_may_add_alpha(const gesso_effects *effects) {
    bool may = false;
    for (size_t i = 0; effects && i < effects->count; i++) {
        const effect *item = &effects->items[i];
        may |= !item->built_in_path && !item->ramp &&
               gesso_program_traits(item->program)->form != GESSO_FORM_SHADERTOY;
    }
    return may;
}

static bool is_own_form(const effect *item) {
    return gesso_program_traits(item->program)->form == GESSO_FORM_EFFECT;
}

static int pass_count(const effect *item) {
    return is_own_form(item) ? GESSO_MAX(gesso_program_traits(item->program)->passes, 1) : 1;
}

bool gesso_effects_reach(gesso_effects *effects, double *pixels, gesso_error *error) {
    *pixels = 0;
    for (size_t i = 0; i < effects->count; i++) {
        const effect *item = &effects->items[i];
        double reach = INFINITY;
        if (is_own_form(item) &&
            !gesso_program_reach(item->program, effects->desc.settings, &reach, error)) {
            return false;
        }
        /* One more for reading between pixels. */
        *pixels += (ceil(reach) + 1) * pass_count(item);
    }
    return true;
}

/* Where shaders/dialects/effect.glsl finds its source. */
static void describe_source(const run *state, int pass, gesso_uniform uniforms[4]) {
    const gesso_view *view = &state->view;
    int top = view->height - view->tile.y - view->tile.height;
    uniforms[0] = (gesso_uniform){"source_size", GESSO_VEC2,
                                  .value.floats = {(float)view->width, (float)view->height}};
    uniforms[1] = (gesso_uniform){"gesso_source_corner", GESSO_VEC2,
                                  .value.floats = {(float)view->tile.x, (float)top}};
    uniforms[2] = (gesso_uniform){"gesso_source_is_flipped", GESSO_INT,
                                  .value.ints = {state->source.bottom_row_first}};
    uniforms[3] = (gesso_uniform){"effect_pass", GESSO_INT, .value.ints = {pass}};
    for (int i = 0; i < 4; i++) {
        uniforms[i].optional = true;
    }
}

static bool draw_pass(run *state, const effect *item, int pass, bool is_last, gesso_error *error) {
    gesso_effects *effects = state->effects;
    bool is_shown = is_last && state->last_view;
    /* The source may be the result of an earlier run. */
    gesso_target *first = effects->targets[0];
    gesso_target **target =
        &effects->targets[first && gesso_target_texture(first) == state->source.texture];
    gesso_target_desc size = {state->view.tile.width, .height = state->view.tile.height};
    if (!is_shown && !gesso_target_renew(target, effects->context, &size, error)) {
        return false;
    }
    gesso_uniform uniforms[4];
    describe_source(state, pass, uniforms);
    gesso_draw_call call = {.target = is_shown ? NULL : *target,
                            .clear.color = true,
                            .program = item->program,
                            .uniforms = uniforms,
                            .uniform_count = is_own_form(item) ? GESSO_COUNT(uniforms) : 0,
                            .state.blend = is_last && state->premultiplies ? GESSO_BLEND_ALPHA
                                                                           : GESSO_BLEND_OFF};
    gesso_shader_inputs inputs = {.view = is_shown ? state->last_view : &state->view,
                                  .clock = effects->desc.clock,
                                  .textures = {state->source.texture, item->ramp},
                                  .premultiplied = state->source.premultiplied,
                                  .top_row_first = !is_shown,
                                  .settings = item->ramp ? NULL : effects->desc.settings};
    gesso_bound_call bound;
    if (!gesso_draw_call_bind(&call, &inputs, &bound, error)) {
        return false;
    }
    state->drawn = call.target;
    state->source =
        (gesso_effects_source){.texture = is_shown ? NULL : gesso_target_texture(*target)};
    return state->frame
               ? gesso_frame_add(state->frame, &bound.call, error)
               : gesso_execute(effects->context, &bound.call, NULL, (gesso_rect){0}, error);
}

static bool draw_passes(run *state, gesso_error *error) {
    gesso_effects *effects = state->effects;
    bool is_plain = !state->source.bottom_row_first && !state->source.premultiplied;
    /* Only an effect of Gesso's own form can read any kind of source. */
    if (effects->count == 0 || (!is_plain && !is_own_form(&effects->items[0]))) {
        effect *copy = &effects->copy;
        if (!copy->program) {
            copy->program = compile(effects, gesso_builtin_shader("effects/copy.glsl"), error);
        }
        if (!copy->program || !draw_pass(state, copy, 1, effects->count == 0, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < effects->count; i++) {
        int passes = pass_count(&effects->items[i]);
        for (int pass = 1; pass <= passes; pass++) {
            bool is_last = i + 1 == effects->count && pass == passes;
            if (!draw_pass(state, &effects->items[i], pass, is_last, error)) {
                return false;
            }
        }
    }
    return true;
}

static run whole_run(gesso_effects *effects, const gesso_effects_source *source) {
    gesso_rect all = gesso_texture_rect(source->texture);
    return (run){effects, *source, source->premultiplied,
                 .view = {.width = all.width, .height = all.height, .tile = all}};
}

gesso_texture *gesso_effects_apply(gesso_effects *effects, const gesso_effects_source *source,
                                   gesso_error *error) {
    run state = whole_run(effects, source);
    return draw_passes(&state, error) ? state.source.texture : NULL;
}

bool gesso_effects_draw(gesso_effects *effects, const gesso_effects_source *source,
                        const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    run state = whole_run(effects, source);
    state.frame = frame;
    state.last_view = view;
    state.premultiplies = true;
    return view->stage == GESSO_VIEW_SURVEY || draw_passes(&state, error);
}

gesso_target *gesso_effects_run_tile(gesso_effects *effects, gesso_texture *texture,
                                     const gesso_view *view, gesso_error *error) {
    run state = {effects, {.texture = texture}, .view = *view};
    return draw_passes(&state, error) ? state.drawn : NULL;
}
