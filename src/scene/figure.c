/* Making figures, and asking about them. */
#include "scene/figure.h"

#include "base/memory.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const STYLE_NAMES[] = {"", "spacefill", "ball-and-stick", "sticks", "cartoon"};

static bool is_given(const char *text) {
    return text && text[strspn(text, " ")];
}

static bool parse_style(const char *text, gesso_style *style, gesso_error *error) {
    for (size_t i = 0; i < GESSO_COUNT(STYLE_NAMES); i++) {
        if (strcasecmp(text ? text : "", STYLE_NAMES[i]) == 0) {
            *style = (gesso_style)i;
            return true;
        }
    }
    return gesso_fail(
        error, "there is no style '%s': use spacefill, ball-and-stick, sticks or cartoon", text);
}

static bool parse_layer(const gesso_layer *given, gesso_figure_layer *layer, gesso_error *error) {
    layer->hidden_flags = GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_SOLVENT;
    if (!parse_style(given->style, &layer->style, error) ||
        !gesso_coloring_parse(given->color, &layer->coloring, error)) {
        return false;
    }
    if (!is_given(given->select)) {
        return true;
    }
    if (!(layer->text = gesso_copy_text(given->select, error)) ||
        !(layer->selection = gesso_selection_create(given->select, error))) {
        return false;
    }
    if (gesso_selection_names_solvent(layer->selection) || strcasecmp(given->select, "all") == 0) {
        layer->hidden_flags = GESSO_ATOM_LATER_ALTLOC;
    }
    return true;
}

static void release_layer(gesso_figure_layer *layer) {
    gesso_selection_destroy(layer->selection);
    free(layer->text);
}

bool gesso_layer_check(const gesso_layer *layer, gesso_error *error) {
    gesso_figure_layer parsed = {0};
    bool ok = parse_layer(layer, &parsed, error);
    release_layer(&parsed);
    return ok;
}

static bool start(gesso_figure *figure, const gesso_molecule *molecule,
                  const gesso_figure_desc *desc, gesso_error *error) {
    if (desc->layer_count > GESSO_MOST_LAYERS) {
        return gesso_fail(error, "a figure takes at most %d further layers", GESSO_MOST_LAYERS);
    }
    if (desc->shows_cell && !molecule->has_cell && !desc->may_be_empty) {
        return gesso_fail(error, "the file gives no unit cell");
    }
    bool ok = (figure->layers =
                   gesso_allocate(desc->layer_count + 1, sizeof *figure->layers, error)) != NULL;
    for (size_t i = 0; ok && i <= desc->layer_count; i++) {
        ok = parse_layer(i == 0 ? &desc->base : &desc->layers[i - 1],
                         &figure->layers[figure->layer_count++], error);
    }
    figure->stored_atom_count = molecule->atom_count;
    return ok && (figure->assembly = gesso_assembly_create(
                      &(gesso_assembly_desc){molecule, desc->assembly, desc->warnings}, error));
}

gesso_figure *gesso_scene_add_molecule(gesso_scene *scene, const gesso_molecule *molecule,
                                       const gesso_figure_desc *desc, gesso_error *error) {
    gesso_figure_desc given = desc ? *desc : (gesso_figure_desc){0};
    gesso_figure *figure = gesso_allocate(1, sizeof *figure, error);
    if (!figure) {
        return NULL;
    }
    *figure = (gesso_figure){scene, scene->figures, .look = given.look,
                             .shows_cell = given.shows_cell, .may_be_empty = given.may_be_empty};
    memcpy(figure->transform, GESSO_IDENTITY, sizeof figure->transform);
    scene->figures = figure;
    if (!start(figure, molecule, &given, error) ||
        !gesso_draw_layers(figure, molecule, &given, error)) {
        gesso_figure_destroy(figure);
        return NULL;
    }
    return figure;
}

void gesso_figure_destroy(gesso_figure *figure) {
    if (!figure) {
        return;
    }
    gesso_figure **link = &figure->scene->figures;
    while (*link != figure) {
        link = &(*link)->next;
    }
    *link = figure->next;
    gesso_drop_objects(figure, 0);
    gesso_object_destroy(figure->cell);
    for (size_t i = 0; i < figure->layer_count; i++) {
        release_layer(&figure->layers[i]);
    }
    gesso_assembly_destroy(figure->assembly);
    free(figure->layers);
    free(figure->objects);
    free(figure);
}

bool gesso_figure_update(gesso_figure *figure, const gesso_molecule *molecule,
                         const float *transform, gesso_error *error) {
    /* An assembly's parts are ranges of atoms, which a frame of another size has elsewhere. */
    if (molecule->atom_count != figure->stored_atom_count) {
        gesso_assembly *assembly = gesso_assembly_create(
            &(gesso_assembly_desc){molecule, .id = figure->assembly->id.text}, error);
        if (!assembly) {
            return false;
        }
        gesso_assembly_destroy(figure->assembly);
        figure->assembly = assembly;
        figure->stored_atom_count = molecule->atom_count;
    }
    memcpy(figure->transform, transform ? transform : GESSO_IDENTITY, sizeof figure->transform);
    return gesso_draw_layers(figure, molecule, NULL, error);
}

size_t gesso_figure_hidden_solvent(const gesso_figure *figure) {
    return figure->hidden_solvent;
}

size_t gesso_figure_count_atoms(const gesso_figure *figure, size_t layer) {
    return layer < figure->layer_count ? figure->layers[layer].atom_count : 0;
}

const gesso_legend *gesso_figure_legend(const gesso_figure *figure, size_t layer) {
    return layer < figure->layer_count ? &figure->layers[layer].legend : NULL;
}

void gesso_figure_orient(const gesso_figure *figure, gesso_framing *framing) {
    if (figure->stands_on_z) {
        memcpy(framing->up, (float[3]){0, 0, 1}, sizeof framing->up);
        memcpy(framing->to_eye, (float[3]){0.45F, -1, 0.3F}, sizeof framing->to_eye);
    }
    /* A square or round sheet has no longest axis, and the default view already faces this one. */
    bool faces_z = fabsf(figure->axes.axes[2][2]) > 0.99F &&
                   figure->axes.deviations[0] < 1.1F * figure->axes.deviations[1];
    if (figure->stands_on_z || figure->axes.is_round || faces_z) {
        return;
    }
    /* In an upright frame the longest axis stands up. */
    bool is_upright = framing->aspect > 0 && framing->aspect < 1;
    memcpy(framing->up, figure->axes.axes[is_upright ? 0 : 1], sizeof framing->up);
    memcpy(framing->to_eye, figure->axes.axes[2], sizeof framing->to_eye);
}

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

/* Parses a selection, narrowed to the atoms that some layer draws. */
static bool parse_within_layers(const gesso_figure *figure, const char *select,
                                gesso_figure_layer *layer, gesso_error *error) {
    if (!parse_layer(&(gesso_layer){.select = select}, layer, error)) {
        return false;
    }
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        fprintf(stream, "(%s) and (none", gesso_layer_text(layer));
        for (size_t i = 0; i < figure->layer_count; i++) {
            fprintf(stream, " or (%s)", gesso_layer_text(&figure->layers[i]));
        }
        fputc(')', stream);
    }
    bool is_written = (stream && fclose(stream) == 0) || gesso_fail(error, "out of memory");
    gesso_selection_destroy(layer->selection);
    layer->selection = is_written ? gesso_selection_create(text, error) : NULL;
    free(text);
    return layer->selection != NULL;
}

bool gesso_figure_find_sites(const gesso_figure *figure, const gesso_molecule *molecule,
                             const char *select, bool by_residue, gesso_atom_site *sites,
                             size_t capacity, size_t *count, gesso_error *error) {
    gesso_figure_layer layer = {0};
    gesso_selected *selected = NULL;
    bool ok = parse_within_layers(figure, select, &layer, error) &&
              (selected = gesso_selected_create(&(gesso_selected_desc){molecule, layer.selection,
                                                                       figure->assembly,
                                                                       layer.hidden_flags},
                                                error));
    *count = 0;
    for (size_t i = 0; ok && i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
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
    release_layer(&layer);
    return ok;
}
