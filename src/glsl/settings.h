/* The values behind gesso_settings. Neither this nor settings.c needs GL; settings_apply.c gives
 * them to GL's programs. */
#ifndef GESSO_GLSL_SETTINGS_H
#define GESSO_GLSL_SETTINGS_H

#include "base/nearest_word.h"
#include "gpu/program.h"

#include <gesso/settings.h>

typedef struct gesso_setting {
    char *name;
    char *text; /* NULL unless it was given as text */
    float *floats;
    int32_t *ints; /* the same numbers */
    size_t count;
    bool is_whole, is_color, was_used;
    gesso_nearest_word nearest; /* of the names in shaders, for the error if it is never used */
    gesso_texture *texture;
    void (*destroy_texture)(gesso_texture *texture); /* NULL unless it was loaded from `text` */
} gesso_setting;

typedef struct gesso_setting_list {
    gesso_setting *items;
    size_t count, capacity;
} gesso_setting_list;

struct gesso_settings {
    gesso_setting_list values;
    gesso_setting_list macros, bindings; /* these have only names and texts */
    gesso_string directives;             /* a #define for each macro, and then a NUL */
    gesso_warnings warnings;
    gesso_string warned; /* each warning so far, with a NUL after it */
};

/* NULL if there is none of that name. `settings` may be NULL. */
gesso_setting *gesso_settings_find(const gesso_settings *settings, const char *name);

/* Tells a setting of a name that a shader has, which it may be a slip for. */
void gesso_setting_offer_name(gesso_setting *item, gesso_text name);

/* Points `uniform` at the numbers, if they fit a uniform of this type, and marks them as used. Of
 * the type, only the name, `given_as`, the rows and the columns are read. */
bool gesso_setting_numbers(gesso_setting *item, const gesso_glsl_type *type, int array_length,
                           gesso_uniform *uniform, gesso_error *error);

/* The macros, to be joined on before a user's shader; zeros if there are none, or for NULL. */
gesso_shader gesso_settings_macros(const gesso_settings *settings);

/* The meaning that the name is bound to, which then counts as used; or NULL. `settings` may be. */
const char *gesso_settings_meaning(gesso_settings *settings, gesso_text name);

/* Reports a message, unless it has been reported before. */
void gesso_settings_warn_once(gesso_settings *settings, const char *message);

/* Whether there are no values. True for NULL. */
bool gesso_settings_is_empty(const gesso_settings *settings);

#endif
