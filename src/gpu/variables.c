/* The attributes and uniforms of a linked program. */
#include "base/text.h"
#include "gpu/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A round number that both a float and an int32_t hold. */
static const float LARGEST_INT = 2e9F;

void gesso_glsl_store(const gesso_glsl_type *type, void *values, int index, float value) {
    if (gesso_uniform_type_is_float(type->given_as)) {
        ((float *)values)[index] = value;
    } else {
        ((int32_t *)values)[index] = (int32_t)fmaxf(fminf(value, LARGEST_INT), -LARGEST_INT);
    }
}

void gesso_variables_release(gesso_variables *variables) {
    for (size_t i = 0; i < variables->count; i++) {
        free(variables->items[i].name);
        free(variables->items[i].fallback);
        free(variables->items[i].current);
    }
    free(variables->items);
}

gesso_variable *gesso_variables_find(const gesso_variables *variables, const char *name) {
    for (size_t i = 0; name && i < variables->count; i++) {
        if (variables->items[i].name[0] == name[0] && strcmp(variables->items[i].name, name) == 0) {
            return &variables->items[i];
        }
    }
    return NULL;
}

bool gesso_variable_is_element(const gesso_variable *variable, const char *name, size_t length) {
    return variable->type->given_as == GESSO_SAMPLER &&
           strncmp(variable->name, name, length) == 0 && variable->name[length] == '[';
}

bool gesso_variables_lack(const gesso_variables *variables, const char *kind, const char *name,
                          gesso_error *error) {
    char names[sizeof error->message / 2] = "none";
    size_t length = 0;
    for (size_t i = 0; i < variables->count && length < sizeof names; i++) {
        if (!gesso_text_starts_with(gesso_text_from(variables->items[i].name), "gesso_")) {
            length += (size_t)snprintf(names + length, sizeof names - length, "%s%s",
                                       length ? ", " : "", variables->items[i].name);
        }
    }
    return gesso_fail(error, "the program uses no %s '%s' (it uses %s)", kind, name ? name : "",
                      names);
}
