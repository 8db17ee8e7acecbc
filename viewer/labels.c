/* The labels and measurements that clicks put on atoms, as selections in the options. */
#include "state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const OPTIONS[] = {"label", "label-atoms"};

/* The labels that the command line asked for, and those clicked since; NULL for none. */
static bool select_labels(const visit *state, bool names_atoms, char **text) {
    const char *first = gesso_options_get(state->first, OPTIONS[names_atoms]);
    size_t size = 0;
    *text = NULL;
    FILE *stream = open_memstream(text, &size);
    if (!stream) {
        return false;
    }
    if (first) {
        fprintf(stream, "(%s)", first);
    }
    for (const clicked_label *label = state->labels; label < state->labels + state->label_count;
         label++) {
        if (label->names_atom == names_atoms) {
            fprintf(stream, "%sindex %u", ftell(stream) > 0 ? " or " : "", label->atom + 1);
            if (label->copy > 0) {
                fprintf(stream, " and copy %u", label->copy);
            }
        }
    }
    bool ok = fclose(stream) == 0;
    if (!ok || size == 0) {
        free(*text);
        *text = NULL;
    }
    return ok;
}

bool viewer_apply_labels(viewer *self, gesso_error *error) {
    gesso_options *options = gesso_options_create(viewer_options(self), error);
    bool ok = options != NULL;
    for (int i = 0; ok && i < 2; i++) {
        char *text;
        ok = select_labels(&self->visit, i, &text)
                 ? gesso_options_set(options, OPTIONS[i], text, error)
                 : gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory");
        free(text);
    }
    ok = ok && viewer_apply(self, options, error);
    gesso_options_destroy(options);
    return ok;
}

static bool part_has(const gesso_assembly_part *part, uint32_t atom) {
    bool has = false;
    for (size_t i = 0; i < part->range_count; i++) {
        has |= atom - part->ranges[i].first < part->ranges[i].count;
    }
    return has;
}

/* The copy's number in a selection, or 0 if there is only one. A hit counts only those drawn. */
static bool find_copy(const viewer *self, const pick *found, uint32_t *nearest,
                      gesso_error *error) {
    const gesso_molecule *molecule = found->owner.molecule;
    const float *stored = molecule->positions[found->site.atom];
    gesso_assembly *assembly = gesso_assembly_create(
        &(gesso_assembly_desc){molecule, .id = viewer_get(self, "assembly")}, error);
    if (!assembly) {
        return false;
    }
    uint32_t number = 0;
    *nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; assembly->copy_count > 1 && i < assembly->part_count; i++) {
        const gesso_assembly_part *part = &assembly->parts[i];
        double penalty = part_has(part, found->site.atom) ? 0 : INFINITY;
        for (size_t copy = 0; copy < part->transform_count; copy++) {
            const float *matrix = part->transforms[copy];
            double distance = penalty;
            for (int row = 0; row < 3; row++) {
                distance += fabs(matrix[row] * stored[0] + matrix[4 + row] * stored[1] +
                                 matrix[8 + row] * stored[2] + matrix[12 + row] -
                                 found->site.position[row]);
            }
            number++;
            *nearest = distance < least ? number : *nearest;
            least = fmin(least, distance);
        }
    }
    gesso_assembly_destroy(assembly);
    return true;
}

bool viewer_toggle_label(viewer *self, const pick *found, bool names_atom, gesso_error *error) {
    visit *state = &self->visit;
    if (viewer_count_molecules(self) > 1) {
        return viewer_say(self, "%s: %s", found->owner.name, found->site.name);
    }
    uint32_t copy;
    if (!find_copy(self, found, &copy, error)) {
        return false;
    }
    for (size_t i = 0; i < state->label_count; i++) {
        if (state->labels[i].atom == found->site.atom && state->labels[i].copy == copy) {
            state->labels[i] = state->labels[--state->label_count];
            return viewer_apply_labels(self, error);
        }
    }
    if (state->label_count == MOST_CLICKED_LABELS) {
        return gesso_fail(error, "at most %d labels can be clicked", MOST_CLICKED_LABELS);
    }
    state->labels[state->label_count++] = (clicked_label){
        found->site.atom, copy, names_atom || found->owner.molecule->residue_count <= 1};
    if (viewer_apply_labels(self, error)) {
        return true;
    }
    state->label_count--;
    return false;
}

/* The stage's options, with this measurement after the others or in place of the last. */
static bool apply_measurement(viewer *self, const char *text, bool replaces, gesso_error *error) {
    const gesso_options *earlier = viewer_options(self);
    gesso_options *options = gesso_options_create(earlier, error);
    bool ok = options && gesso_options_set(options, "measure", NULL, error);
    const char *last = replaces ? gesso_options_get(earlier, "measure") : NULL;
    const gesso_option *option;
    const char *value;
    for (size_t i = 0; ok && (value = gesso_options_value_at(earlier, i, &option)); i++) {
        ok = strcmp(option->name, "measure") != 0 || value == last ||
             gesso_options_add(options, "measure", value, error);
    }
    ok = ok && gesso_options_add(options, "measure", text, error) &&
         viewer_apply(self, options, error);
    gesso_options_destroy(options);
    return ok;
}

bool viewer_measure_to(viewer *self, const pick *found, gesso_error *error) {
    visit *state = &self->visit;
    uint32_t copy;
    if (viewer_count_molecules(self) > 1) {
        return viewer_say(self, "Clicks measure in one molecule file only");
    }
    if (!find_copy(self, found, &copy, error)) {
        return false;
    }
    size_t count = state->measured_count % GESSO_MOST_MEASURED_ATOMS;
    if (count > 0 && state->measured[count - 1].atom == found->site.atom &&
        state->measured[count - 1].copy == copy) {
        state->measured_count = 0;
        return viewer_say(self, "The next Ctrl-click starts a measurement");
    }
    state->measured[count++] = (clicked_label){found->site.atom, copy, true};
    state->measured_count = count;
    char text[GESSO_MOST_MEASURED_ATOMS * sizeof "; index 4294967295 and copy 4294967295"];
    for (size_t i = 0, used = 0; i < count; i++) {
        const clicked_label *at = &state->measured[i];
        used += (size_t)snprintf(text + used, sizeof text - used, "%sindex %u", i ? "; " : "",
                                 at->atom + 1);
        if (at->copy > 0) {
            used += (size_t)snprintf(text + used, sizeof text - used, " and copy %u", at->copy);
        }
    }
    return count == 1 ? viewer_say(self, "Measuring from %s", found->site.name)
                      : apply_measurement(self, text, count > 2, error);
}
