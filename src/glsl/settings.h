/* The values behind gesso_settings. Neither this nor settings.c needs GL; settings_apply.c gives
 * them to GL's programs. */
#ifndef GESSO_GLSL_SETTINGS_H
#define GESSO_GLSL_SETTINGS_H

#include "gpu/program.h"

#include <gesso/settings.h>

typedef struct gesso_setting {
    char *name;
    char *text; /* NULL unless it was given as text */
    float *floats;
    int32_t *ints; /* the same numbers */
    size_t count;
    bool is_whole, is_color, was_used;
    gesso_texture *texture;
    void (*destroy_texture)(gesso_texture *texture); /* NULL unless it was loaded from `text` */
} gesso_setting;

struct gesso_settings {
    gesso_setting *items;
    size_t count, capacity;
};

/* NULL if there is none of that name. `settings` may be NULL. */
gesso_setting *gesso_settings_find(const gesso_settings *settings, const char *name);

/* Points `uniform` at the numbers, if they fit a uniform of this type, and marks them as used. Of
 * the type, only the name, `given_as`, the rows and the columns are read. */
bool gesso_setting_numbers(gesso_setting *item, const gesso_glsl_type *type, int array_length,
                           gesso_uniform *uniform, gesso_error *error);

/* True for NULL. */
bool gesso_settings_is_empty(const gesso_settings *settings);

#endif
