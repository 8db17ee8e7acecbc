/* Distances and angles between named atoms. */
#include <gesso/contacts.h>

#include "base/memory.h"
#include "geometry/directions.h"

#include <stdlib.h>
#include <string.h>

/* Sets `is_found` unless no atom matches. */
static bool find_atom(const char *text, gesso_selected_desc among, gesso_measurement *result,
                      bool *is_found, gesso_error *error) {
    gesso_selection *selection = gesso_selection_create(text, error);
    among.selection = selection;
    among.without_flags = GESSO_ATOM_LATER_ALTLOC;
    gesso_selected *selected =
        selection && among.molecule ? gesso_selected_create(&among, error) : NULL;
    bool ok = selected || (selection && !among.molecule);
    *is_found = selected && selected->atom_count > 0;
    for (size_t i = 0; ok && *is_found && i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        ok = (group->atom_count == 1 && *group->atoms == *selected->groups->atoms) ||
             gesso_fail(error,
                        "'%s' matches several atoms, and a measurement needs one; add its chain, "
                        "resi or name",
                        text + strspn(text, " "));
    }
    if (ok && *is_found) {
        uint32_t atom = result->atoms[result->count] = *selected->groups->atoms;
        gesso_vector_store(
            gesso_vector_place(selected->groups->transforms[0], among.molecule->positions[atom]),
            result->points[result->count]);
    }
    gesso_selected_destroy(selected);
    gesso_selection_destroy(selection);
    return ok;
}

static double value_of(const gesso_measurement *measured) {
    gesso_vector steps[GESSO_MOST_MEASURED_ATOMS - 1];
    for (size_t i = 0; i < GESSO_COUNT(steps); i++) {
        steps[i] = gesso_vector_subtract(gesso_vector_load(measured->points[i + 1]),
                                         gesso_vector_load(measured->points[i]));
    }
    if (measured->count == 2) {
        return gesso_vector_length(steps[0]);
    }
    gesso_vector normal = gesso_vector_cross(steps[0], steps[1]);
    if (measured->count == 3) {
        return atan2(gesso_vector_length(normal), -gesso_vector_dot(steps[0], steps[1])) * 180 /
               M_PI;
    }
    gesso_vector next = gesso_vector_cross(steps[1], steps[2]);
    return atan2(gesso_vector_length(steps[1]) * gesso_vector_dot(steps[0], next),
                 gesso_vector_dot(normal, next)) *
           180 / M_PI;
}

bool gesso_measure(const char *text, gesso_selected_desc among, gesso_measurement *measurement,
                   gesso_error *error) {
    gesso_measurement result = {0};
    char *copy = gesso_copy_text(text, error), *rest = copy;
    bool ok = copy != NULL, has_all = true;
    for (; ok && rest && result.count < GESSO_MOST_MEASURED_ATOMS; result.count++) {
        bool is_found;
        ok = find_atom(strsep(&rest, ";"), among, &result, &is_found, error);
        has_all &= is_found;
    }
    ok = ok && ((result.count >= 2 && !rest) ||
                gesso_fail(error, "a measurement is two, three or four selections, with "
                                  "semicolons between"));
    free(copy);
    result.value = value_of(&result);
    *measurement = ok && has_all ? result : (gesso_measurement){0};
    return ok;
}
