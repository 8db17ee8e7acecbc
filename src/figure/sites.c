/* Finding and naming the atoms that a figure shows. */
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/selection_tree.h"

#include "base/error.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>

gesso_atom_site gesso_site_of(const gesso_molecule *molecule, uint32_t atom,
                              const float transform[16]) {
    gesso_atom_site site = {.atom = atom};
    for (int axis = 0; axis < 3; axis++) {
        site.position[axis] = transform[12 + axis];
        for (int column = 0; column < 3; column++) {
            site.position[axis] +=
                (double)transform[4 * column + axis] * molecule->positions[atom][column];
        }
    }
    const gesso_residue *residue = &molecule->residues[molecule->residue_indices[atom]];
    const char *chain = molecule->chains[residue->chain].name.text;
    const char *name = molecule->names[molecule->name_indices[atom]].text;
    snprintf(site.residue, sizeof site.residue, "%s%s%s %d%.1s", chain, *chain ? "/" : "",
             residue->name, residue->number, &residue->insertion_code);
    if (residue->name[0]) {
        snprintf(site.name, sizeof site.name, "%s/%s", site.residue, name);
    } else {
        snprintf(site.name, sizeof site.name, "%s %u", name, atom + 1);
    }
    return site;
}

bool gesso_figure_identify(const gesso_figure *figure, const gesso_molecule *molecule,
                           const gesso_hit *hit, gesso_atom_site *site) {
    for (size_t i = 0; i < figure->object_count && hit->index < molecule->atom_count; i++) {
        if (figure->objects[i] == hit->object) {
            *site = gesso_site_of(molecule, hit->index, hit->object->copies[hit->copy].transform);
            return true;
        }
    }
    return false;
}

/* Of the listed atoms that share the first's residue, the one nearest to their mean. Gives how many
 * they are. */
static uint32_t central_atom(const gesso_molecule *molecule, const uint32_t *atoms, size_t most,
                             size_t *count) {
    vec3 mean = {0};
    for (*count = 0; *count < most && molecule->residue_indices[atoms[*count]] ==
                                          molecule->residue_indices[atoms[0]];
         ++*count) {
        glm_vec3_add(mean, (float *)molecule->positions[atoms[*count]], mean);
    }
    glm_vec3_divs(mean, (float)*count, mean);
    uint32_t best = atoms[0];
    for (size_t i = 1; i < *count; i++) {
        if (glm_vec3_distance2(mean, (float *)molecule->positions[atoms[i]]) <
            glm_vec3_distance2(mean, (float *)molecule->positions[best])) {
            best = atoms[i];
        }
    }
    return best;
}

/* Brings together the atoms of residues that the file lists apart. */
static bool sort_by_residue(const gesso_molecule *molecule, gesso_atom_group *group,
                            gesso_error *error) {
    bool *is_listed = gesso_allocate(molecule->atom_count, 1, error);
    if (!is_listed) {
        return false;
    }
    for (size_t i = 0; i < group->atom_count; i++) {
        is_listed[group->atoms[i]] = true;
    }
    for (size_t i = 0, count = 0; count < group->atom_count; i++) {
        group->atoms[count] = molecule->residue_atoms[i];
        count += is_listed[molecule->residue_atoms[i]];
    }
    free(is_listed);
    return true;
}

/* Parses a selection, narrowed to the atoms that some layer draws. */
static bool parse_within_layers(const gesso_figure *figure, const char *select, bool needs_sticks,
                                gesso_figure_layer *layer, gesso_error *error) {
    if (!gesso_layer_parse(&(gesso_layer){.select = select}, NULL, layer, error)) {
        return false;
    }
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        fprintf(stream, "(%s) and (none", gesso_layer_text(layer));
        for (size_t i = 0; i < figure->layer_count; i++) {
            gesso_style style = figure->layers[i].style;
            if (!needs_sticks || style == GESSO_STYLE_STICKS ||
                style == GESSO_STYLE_BALL_AND_STICK) {
                fprintf(stream, " or (%s)", gesso_layer_text(&figure->layers[i]));
            }
        }
        fputc(')', stream);
    }
    bool is_written = (stream && fclose(stream) == 0) || gesso_fail_memory(error);
    gesso_selection_destroy(layer->selection);
    layer->selection = is_written ? gesso_selection_compose(text, error) : NULL;
    free(text);
    return layer->selection != NULL;
}

static bool find_sites(const gesso_figure *figure, const gesso_molecule *molecule,
                       const char *select, bool by_residue, bool needs_sticks,
                       gesso_atom_site *sites, size_t capacity, size_t *count, gesso_error *error) {
    gesso_figure_layer layer = {0};
    gesso_selected *selected = NULL;
    bool ok = parse_within_layers(figure, select, needs_sticks, &layer, error) &&
              (selected = gesso_figure_select(figure, molecule, layer.selection, layer.hidden_flags,
                                              error));
    *count = 0;
    for (size_t i = 0; ok && i < selected->group_count; i++) {
        gesso_atom_group *group = &selected->groups[i];
        ok = !by_residue || !molecule->residue_atoms || sort_by_residue(molecule, group, error);
        for (size_t at = 0, step = 1; ok && at < group->atom_count; at += step) {
            uint32_t atom = by_residue ? central_atom(molecule, group->atoms + at,
                                                      group->atom_count - at, &step)
                                       : group->atoms[at];
            ok = group->copy_count <= capacity - *count ||
                 gesso_fail(error, "'%s' matches more than %zu places", select, capacity);
            for (size_t copy = 0; ok && copy < group->copy_count; copy++) {
                float transform[16];
                gesso_multiply(figure->transform, group->transforms[copy], transform);
                sites[(*count)++] = gesso_site_of(molecule, atom, transform);
            }
        }
    }
    gesso_selected_destroy(selected);
    gesso_layer_release(&layer);
    return ok;
}

bool gesso_figure_find_sites(const gesso_figure *figure, const gesso_molecule *molecule,
                             const char *select, bool by_residue, gesso_atom_site *sites,
                             size_t capacity, size_t *count, gesso_error *error) {
    return find_sites(figure, molecule, select, by_residue, false, sites, capacity, count, error);
}

bool gesso_figure_find_stick_sites(const gesso_figure *figure, const gesso_molecule *molecule,
                                   const char *select, gesso_atom_site *sites, size_t capacity,
                                   size_t *count, gesso_error *error) {
    return find_sites(figure, molecule, select, false, true, sites, capacity, count, error);
}
