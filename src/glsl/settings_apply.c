/* Giving settings to the uniforms of a linked program. */
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "glsl/notes.h"
#include "glsl/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static gesso_sampling sampling_for(gesso_program *program, const char *name) {
    if (strcasestr(name, "ramp")) {
        return (gesso_sampling){.magnify_nearest = true, .minify_nearest = true};
    }
    gesso_wrap wrap = program->notes->traits.is_for_sprites ? GESSO_WRAP_CLAMP : GESSO_WRAP_REPEAT;
    return (gesso_sampling){.mipmaps = true, .wrap = {wrap, wrap}};
}

/* Its slices are squares, in one row or one column, as a colour table's are. */
static gesso_texture *volume_of(gesso_context *context, const gesso_image *image, const char *path,
                                gesso_error *error) {
    size_t side = GESSO_MIN(image->width, image->height);
    size_t depth = GESSO_MAX(image->width, image->height) / side;
    size_t count = image->width * image->height;
    if (side * side * depth != count) {
        gesso_fail_at(error, path, 0, "a 3D texture's image is a row or a column of squares");
        return NULL;
    }
    uint32_t *texels = gesso_allocate(2 * count, sizeof *texels, error);
    gesso_texture *texture = NULL;
    if (texels && gesso_image_decode(image, 0, 0, (uint8_t *)(texels + count), error)) {
        gesso_image_make_upright(image, 0, (uint8_t *)(texels + count));
        size_t slice_step = image->width > side ? side : side * side;
        for (size_t row = 0; row < side * depth; row++) {
            memcpy(texels + row * side,
                   texels + count + row / side * slice_step + row % side * image->width,
                   side * sizeof *texels);
        }
        gesso_texture_desc desc = {(int)side, (int)side, .pixels = texels, .depth = (int)depth};
        texture = gesso_texture_create(context, &desc, error);
    }
    free(texels);
    return texture;
}

static gesso_texture *load_volume(gesso_context *context, const char *path, gesso_error *error) {
    gesso_image *image = gesso_image_load(&(gesso_image_desc){path, .keep_values = true}, error);
    gesso_texture *texture = image ? volume_of(context, image, path, error) : NULL;
    gesso_image_destroy(image);
    return texture;
}

static bool names_buffer(const gesso_setting *item, const gesso_program *program) {
    return program->notes->scope && item->text && strlen(item->text) == 1 &&
           strchr("ABCD", gesso_to_upper(*item->text));
}

static bool resolve_texture(gesso_setting *item, gesso_program *program,
                            const gesso_variable *sampler, gesso_error *error) {
    if (!item->texture && item->text) {
        gesso_texture_source source = {.path = item->text,
                                       .sampling = sampling_for(program, item->name)};
        item->texture = strcmp(sampler->type->name, "sampler3D") == 0
                            ? load_volume(program->context, item->text, error)
                            : gesso_texture_load(program->context, &source, error);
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
    if (names_buffer(item, program)) {
        uniform->value.texture = program->notes->channels[gesso_to_upper(*item->text) - 'A'];
        return uniform->value.texture ||
               gesso_fail(error, "'%s' is to read buffer %s, which is not given", item->name,
                          item->text);
    }
    bool ok = resolve_texture(item, program, variable, error);
    uniform->value.texture = item->texture;
    return ok;
}

static void offer_names(gesso_setting *item, const gesso_variables *uniforms) {
    for (size_t i = 0; !item->was_used && i < uniforms->count; i++) {
        gesso_setting_offer_name(item, gesso_text_from(uniforms->items[i].name));
    }
}

/* The uniform that the item is for, or NULL. A pass's own setting comes before one for all. */
static const gesso_variable *find_taker(const gesso_settings *settings, const gesso_setting *item,
                                        const gesso_program *program) {
    const char *scope = program->notes->scope;
    const char *name = item->name;
    if (scope && gesso_text_starts_any_case(gesso_text_from(name), scope)) {
        return gesso_variables_find(&program->uniforms, name + strlen(scope));
    }
    for (size_t i = 0; scope && i < settings->values.count; i++) {
        const char *other = settings->values.items[i].name;
        if (gesso_text_starts_any_case(gesso_text_from(other), scope) &&
            strcmp(other + strlen(scope), name) == 0) {
            return NULL;
        }
    }
    return gesso_variables_find(&program->uniforms, name);
}

bool gesso_settings_apply(gesso_settings *settings, gesso_draw_call *call, size_t capacity,
                          gesso_error *error) {
    for (size_t i = 0; settings && call->program && i < settings->values.count; i++) {
        gesso_setting *item = &settings->values.items[i];
        const gesso_variable *variable = find_taker(settings, item, call->program);
        if (!variable) {
            offer_names(item, &call->program->uniforms);
            continue;
        }
        const gesso_uniform *same = gesso_draw_call_uniform(call, variable->name);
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
