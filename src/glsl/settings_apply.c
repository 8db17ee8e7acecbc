/* Giving settings to the uniforms of a linked program. */
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "glsl/notes.h"
#include "glsl/settings.h"

#include <math.h>
#include <string.h>

static gesso_sampling sampling_for(gesso_program *program, const char *name) {
    if (strcasestr(name, "ramp")) {
        return (gesso_sampling){.magnify_nearest = true, .minify_nearest = true};
    }
    gesso_wrap wrap = program->notes->traits.is_for_sprites ? GESSO_WRAP_CLAMP : GESSO_WRAP_REPEAT;
    return (gesso_sampling){.mipmaps = true, .wrap = {wrap, wrap}};
}

static bool resolve_texture(gesso_setting *item, gesso_program *program, gesso_error *error) {
    if (!item->texture && item->text) {
        gesso_texture_source source = {.path = item->text,
                                       .sampling = sampling_for(program, item->name)};
        item->texture = gesso_texture_load(program->context, &source, error);
        item->destroy_texture = gesso_texture_destroy;
        return item->texture || gesso_blame(error, item->name);
    }
    return item->texture || gesso_fail(error, "'%s' is a sampler, and takes an image", item->name);
}

static bool resolve(gesso_setting *item, gesso_program *program, const gesso_variable *variable,
                    gesso_uniform *uniform, gesso_error *error) {
    item->was_used = true;
    *uniform = (gesso_uniform){variable->name, .type = variable->type->given_as};
    if (uniform->type != GESSO_SAMPLER) {
        return gesso_setting_numbers(item, variable->type, variable->array_length, uniform, error);
    }
    bool ok = resolve_texture(item, program, error);
    uniform->value.texture = item->texture;
    return ok;
}

static void offer_names(gesso_setting *item, const gesso_variables *uniforms) {
    for (size_t i = 0; !item->was_used && i < uniforms->count; i++) {
        gesso_setting_offer_name(item, gesso_text_from(uniforms->items[i].name));
    }
}

bool gesso_settings_apply(gesso_settings *settings, gesso_draw_call *call, size_t capacity,
                          gesso_error *error) {
    for (size_t i = 0; settings && call->program && i < settings->values.count; i++) {
        gesso_setting *item = &settings->values.items[i];
        const gesso_variable *variable = gesso_variables_find(&call->program->uniforms, item->name);
        if (!variable) {
            offer_names(item, &call->program->uniforms);
            continue;
        }
        const gesso_uniform *same = gesso_draw_call_uniform(call, item->name);
        size_t place = same ? (size_t)(same - call->uniforms) : call->uniform_count;
        if (place >= capacity) {
            return gesso_fail(error, "a call has room for only %zu uniforms", capacity);
        }
        if (!resolve(item, call->program, variable, &call->uniforms[place], error)) {
            return false;
        }
        call->uniform_count += place == call->uniform_count;
    }
    return true;
}

bool gesso_program_reach(gesso_program *program, gesso_settings *settings, double *pixels,
                         gesso_error *error) {
    const char *reach = program->notes->traits.reach;
    const gesso_variable *variable = gesso_variables_find(&program->uniforms, reach);
    *pixels = INFINITY;
    if (!variable || variable->type->given_as == GESSO_SAMPLER) {
        gesso_parse_real(reach, reach + strlen(reach), pixels);
        return true;
    }
    gesso_uniform uniform = {.data = variable->fallback};
    gesso_setting *item = gesso_settings_find(settings, reach);
    if (item && !resolve(item, program, variable, &uniform, error)) {
        return false;
    }
    *pixels = 0;
    for (int i = 0; uniform.data && i < variable->type->rows; i++) {
        double value = gesso_uniform_type_is_float(variable->type->given_as)
                           ? (double)((const float *)uniform.data)[i]
                           : ((const int32_t *)uniform.data)[i];
        *pixels = fmax(*pixels, fabs(value));
    }
    return true;
}
