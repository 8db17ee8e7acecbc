/* The rows of the table of options, and the inside of a list of values. */
#ifndef GESSO_STAGE_OPTIONS_H
#define GESSO_STAGE_OPTIONS_H

#include "base/fingerprint.h"
#include "base/text.h"
#include "stage/choices.h"
#include "stage/values.h"

/* What a live stage must do again when an option changes. The default is right for any option. */
typedef enum gesso_change {
    GESSO_CHANGES_BUILD, /* all but reading the inputs */
    GESSO_CHANGES_READING,
    GESSO_CHANGES_LABELS,
    GESSO_CHANGES_VIEW,
    GESSO_CHANGES_CLOCK,
    GESSO_CHANGES_FILES, /* only what is written */
    /* These have no say in the pictures. */
    GESSO_CHANGES_CONTEXT,
    GESSO_CHANGES_NOTHING,
    GESSO_CHANGE_COUNT
} gesso_change;

typedef struct gesso_option_row {
    gesso_option option;
    gesso_value_reader *read;
    size_t field; /* in gesso_choices */
    gesso_change changes;
    const char *rivals;  /* later options that do not go with this one, with spaces between */
    const char *guesses; /* other words that people try for it; the error then suggests it */
    gesso_path_finder *find_path;
    bool is_one_value; /* it repeats, but its values replace a scene's and do not join them */
} gesso_option_row;

const gesso_option_row *gesso_option_row_find(const char *name, gesso_error *error);
bool gesso_options_are_rivals(const gesso_option_row *a, const gesso_option_row *b);

typedef struct gesso_option_value {
    const gesso_option_row *row;
    const char *text;
    const char *scene; /* the file that gave it; NULL for the caller's own */
    size_t line;
} gesso_option_value;

struct gesso_options {
    size_t count, capacity;
    gesso_option_value *values; /* each `text` is one allocation, which also holds `scene` */
};

/* Checks and appends a copy. It replaces the values from elsewhere that it overrides. */
bool gesso_options_put(gesso_options *options, gesso_option_value value, gesso_error *error);
/* Lays a scene's values over those of earlier scenes, and under the caller's own. */
bool gesso_options_merge(gesso_options *options, const gesso_options *scene, gesso_error *error);
void gesso_options_remove(gesso_options *options, size_t index);

/* The option's last value, or NULL. */
const gesso_option_value *gesso_options_find(const gesso_options *options, const char *name);

/* The file to draw with that a value names, or NULL. */
static inline const char *gesso_option_path(const gesso_option_value *value) {
    return value->row->find_path ? value->row->find_path(value->text) : NULL;
}

/* If the value, which may be NULL, is a scene's, puts its file and line before the message; the
 * fault is then one of input. Returns false. */
bool gesso_option_blame(const gesso_option_value *value, gesso_error *error);

/* Of the values that make one kind of change. The order of different options has no say. */
uint64_t gesso_options_fingerprint(const gesso_options *options, gesso_change kind);

#endif
