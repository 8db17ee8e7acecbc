/* Named values for the uniforms of any number of programs, as `--set NAME=VALUE` gives them;
 * and the macros and meanings of names with which users' shaders are compiled.
 *
 * A value takes its type from the uniform that it meets. Settings are for one thread, and for the
 * programs of one context; they hold textures, so destroy them before that context. */
#ifndef GESSO_SETTINGS_H
#define GESSO_SETTINGS_H

#include <gesso/draw.h>

/* Needs no context. */
GESSO_API gesso_settings *gesso_settings_create(gesso_error *error);
GESSO_API void gesso_settings_destroy(gesso_settings *settings);

/* Each of these three copies its name and numbers, and replaces an earlier value of that name. */

/* Takes "NAME=VALUE". The value is numbers with commas, `true` or `false`; a colour, for a vec3 or
 * vec4; or an image file, for a sampler. */
GESSO_API bool gesso_settings_parse(gesso_settings *settings, const char *assignment,
                                    gesso_error *error);

/* Also for integer and boolean uniforms, and for arrays. A matrix goes by columns. */
GESSO_API bool gesso_settings_set_floats(gesso_settings *settings, const char *name,
                                         const float *values, size_t count, gesso_error *error);

/* The texture stays the caller's. */
GESSO_API bool gesso_settings_set_texture(gesso_settings *settings, const char *name,
                                          gesso_texture *texture, gesso_error *error);

/* These two replace an earlier one of that name, and count for shaders that are compiled later. */

/* Takes "NAME=VALUE", or "NAME" for the value 1: a macro for programs, and for looks and effects
 * from files. */
GESSO_API bool gesso_settings_define(gesso_settings *settings, const char *definition,
                                     gesso_error *error);

/* Takes "NAME=MEANING", such as "R=radius". An attribute, varying or uniform of that name is filled
 * as if it were called MEANING, which is any name that Gesso knows. */
GESSO_API bool gesso_settings_bind(gesso_settings *settings, const char *binding,
                                   gesso_error *error);

/* Where to report, once each, the attributes, uniforms and samplers that nothing fills in what is
 * drawn with these settings. They read as zero. */
GESSO_API void gesso_settings_set_warnings(gesso_settings *settings, gesso_warnings warnings);

/* Gives the call each value that its program has a uniform for, in place of any of that name.
 * `call->uniforms` has room for `capacity`. Fails for a value that does not fit its uniform. An
 * image is loaded on first use; nothing else allocates. `settings` may be NULL. What is added
 * lasts until that name is set again. */
GESSO_API bool gesso_settings_apply(gesso_settings *settings, gesso_draw_call *call,
                                    size_t capacity, gesso_error *error);

/* Fails, naming it, if there is a value or a bound name that no program has taken so far.
 * `settings` may be NULL. */
GESSO_API bool gesso_settings_check_used(const gesso_settings *settings, gesso_error *error);
/* Whether the name that starts `assignment`, up to any "=", is one of those. */
GESSO_API bool gesso_settings_is_unused(const gesso_settings *settings, const char *assignment);

#endif
