#include "render/cpu/shaders.h"

#include "base/memory.h"
#include "glsl/settings.h"

#include <string.h>

/* Each ends with a row of zeros. The looks and the other passes are compiled side by side. */
extern const gesso_cpu_shader gesso_passes_baseline[], gesso_passes_avx2[], gesso_passes_avx512[],
    gesso_looks_baseline[], gesso_looks_avx2[], gesso_looks_avx512[];
/* In the order of gesso_kernel. */
static const gesso_cpu_shader *const TABLES[][2] = {
    {gesso_passes_baseline, gesso_looks_baseline},
#ifdef __x86_64__
    {gesso_passes_avx2, gesso_looks_avx2},
    {gesso_passes_avx512, gesso_looks_avx512},
#endif
};

const gesso_cpu_shader *gesso_cpu_shader_find(gesso_kernel kernel, const char *path) {
    for (size_t i = 0; i < GESSO_COUNT(TABLES[kernel]); i++) {
        for (const gesso_cpu_shader *shader = TABLES[kernel][i]; shader->path; shader++) {
            if (strcmp(shader->path, path) == 0) {
                return shader;
            }
        }
    }
    return NULL;
}

const gesso_cpu_uniform *gesso_cpu_uniform_find(const gesso_cpu_shader *shader, const char *name) {
    const gesso_cpu_uniform *uniform = shader->uniforms;
    while (uniform->name && strcmp(uniform->name, name) != 0) {
        uniform++;
    }
    return uniform->name ? uniform : NULL;
}

bool gesso_cpu_apply_settings(const gesso_cpu_shader *shader, gesso_settings *settings,
                              gesso_cpu_inputs *inputs, gesso_error *error) {
    static const char *const TYPE_NAMES[] = {"float", "vec2", "vec3", "vec4"};
    for (size_t i = 0; settings && i < settings->values.count; i++) {
        gesso_setting *item = &settings->values.items[i];
        const gesso_cpu_uniform *place = gesso_cpu_uniform_find(shader, item->name);
        if (!place) {
            for (const gesso_cpu_uniform *other = shader->uniforms; other->name; other++) {
                gesso_setting_offer_name(item, gesso_text_from(other->name));
            }
            continue;
        }
        if (place->count == 0 || place->count > GESSO_COUNT(TYPE_NAMES)) {
            return gesso_fail(error, "'%s' is Gesso's own, and cannot be set", place->name);
        }
        gesso_glsl_type type = {.name = TYPE_NAMES[place->count - 1],
                                .given_as = (gesso_uniform_type)(GESSO_FLOAT + place->count - 1),
                                .rows = (int)place->count,
                                .columns = 1};
        gesso_uniform given = {0};
        if (!gesso_setting_numbers(item, &type, 1, &given, error)) {
            return false;
        }
        memcpy(&inputs->numbers[place->first], given.data, place->count * sizeof(float));
    }
    return true;
}
