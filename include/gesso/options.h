/* The one table of options, and lists of their values. The command line, scene files, the viewer
 * and Python all take their names from it. Nothing here needs GL. */
#ifndef GESSO_OPTIONS_H
#define GESSO_OPTIONS_H

#include <gesso/base.h>

/* Every value is given as text, with a point in numbers whatever the locale. */
typedef enum gesso_option_kind {
    GESSO_OPTION_SWITCH, /* "" or "true" for on, "false" for off */
    GESSO_OPTION_INTEGER,
    GESSO_OPTION_NUMBER,
    GESSO_OPTION_NUMBER_OR_TEXT, /* such as a length or "auto" */
    GESSO_OPTION_NUMBERS,        /* with commas between */
    GESSO_OPTION_SIZE,           /* "WxH" */
    GESSO_OPTION_TEXT,
    GESSO_OPTION_PATH /* of a file or a folder; some also take a built-in name */
} gesso_option_kind;

typedef struct gesso_option {
    const char *name;         /* as on the command line, less the "--" */
    const char *value;        /* a placeholder such as "X,Y,Z"; NULL for a switch */
    const char *help;         /* a phrase */
    const char *default_text; /* in words; NULL if the option is simply off */
    const char *heading;      /* of the group that starts with this option; else NULL */
    gesso_option_kind kind;
    char letter;         /* its short form, or 0 */
    bool repeats;        /* it takes a list of values */
    bool is_local;       /* it belongs to one run or machine, and no scene file may hold it */
    bool is_for_command; /* only the command acts on it */
    bool moves_camera;
} gesso_option;

/* In the order of `gesso --help`; NULL past the last. */
GESSO_API const gesso_option *gesso_option_at(size_t index);
/* Here and below, a name may have underscores for its dashes. The error suggests a like name. */
GESSO_API const gesso_option *gesso_option_find(const char *name, gesso_error *error);
/* The option that an unknown name was most likely meant for, or NULL. */
GESSO_API const gesso_option *gesso_option_suggest(const char *name);

/* Values in the order given. Texts are copied. A bad name or value is GESSO_ERROR_USAGE, and any
 * failure leaves the list as it was. */
typedef struct gesso_options gesso_options;

/* A copy of `source`, or empty if that is NULL. */
GESSO_API gesso_options *gesso_options_create(const gesso_options *source, gesso_error *error);
GESSO_API void gesso_options_destroy(gesso_options *options);
GESSO_API bool gesso_options_assign(gesso_options *options, const gesso_options *source,
                                    gesso_error *error);

/* Replaces all of the option's values, and drops those of any that it rules out, as "ortho" does
 * "fov". NULL brings back the default. */
GESSO_API bool gesso_options_set(gesso_options *options, const char *name, const char *value,
                                 gesso_error *error);
/* As on the command line: a further value for an option that repeats, else its only one. */
GESSO_API bool gesso_options_add(gesso_options *options, const char *name, const char *value,
                                 gesso_error *error);
/* Takes a line as a scene file has it, such as "style cartoon", and gives its option in `*option`
 * unless that is NULL. A name alone brings back the default, or turns a switch on. */
GESSO_API bool gesso_options_parse(gesso_options *options, const char *line,
                                   const gesso_option **option, gesso_error *error);

/* The option's last value, or NULL. A switch that is on has "". It lasts until the list changes. */
GESSO_API const char *gesso_options_get(const gesso_options *options, const char *name);
/* Each value in turn, with its option; NULL past the last. */
GESSO_API const char *gesso_options_value_at(const gesso_options *options, size_t index,
                                             const gesso_option **option);

#endif
