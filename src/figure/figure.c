/* Making figures, and asking about them. */
#include "figure/figure.h"

#include "base/memory.h"
#include "molecule/selection_tree.h"

#include <math.h>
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

bool gesso_layer_parse(const gesso_layer *given, gesso_figure_layer *layer, gesso_error *error) {
    layer->hidden_flags = GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_SOLVENT | GESSO_ATOM_VIRTUAL;
    if (!parse_style(given->style, &layer->style, error) ||
        !gesso_layer_parse_settings(given->settings, layer, error) ||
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
    layer->hidden_flags &= (uint8_t)~layer->selection->named_flags;
    if (strcasecmp(given->select, "all") == 0) {
        layer->hidden_flags = GESSO_ATOM_LATER_ALTLOC;
    }
    return true;
}

void gesso_layer_release(gesso_figure_layer *layer) {
    gesso_selection_destroy(layer->selection);
    free(layer->text);
}

bool gesso_layer_check(const gesso_layer *layer, gesso_error *error) {
    gesso_figure_layer parsed = {0};
    bool ok = gesso_layer_parse(layer, &parsed, error);
    gesso_layer_release(&parsed);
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
        ok = gesso_layer_parse(i == 0 ? &desc->base : &desc->layers[i - 1],
                               &figure->layers[figure->layer_count++], error);
    }
    figure->has_default_assembly = !desc->assembly;
    figure->file_index = desc->file_index;
    figure->stored_atom_count = molecule->atom_count;
    return ok && (figure->assembly = gesso_assembly_create(
                      &(gesso_assembly_desc){molecule, desc->assembly, desc->warnings}, error));
}

/* Takes one of its objects from a figure and destroys it, with its mesh. */
static void drop_object(gesso_owner *owner, gesso_object *object) {
    gesso_figure *figure = (gesso_figure *)owner;
    if (object == figure->cell) {
        figure->cell = NULL;
    } else {
        size_t at = --figure->object_count;
        while (figure->objects[at] != object) {
            at--;
        }
        memmove(&figure->objects[at], &figure->objects[at + 1],
                (figure->object_count - at) * sizeof(gesso_object *));
    }
    object->owner = NULL;
    if (object->mesh) {
        gesso_mesh_destroy(object->mesh);
    } else {
        gesso_object_destroy(object);
    }
}

static void destroy_owner(gesso_owner *owner) {
    gesso_figure_destroy((gesso_figure *)owner);
}

gesso_figure *gesso_scene_add_molecule(gesso_scene *scene, const gesso_molecule *molecule,
                                       const gesso_figure_desc *desc, gesso_error *error) {
    gesso_figure_desc given = desc ? *desc : (gesso_figure_desc){0};
    gesso_figure *figure = gesso_allocate(1, sizeof *figure, error);
    if (!figure) {
        return NULL;
    }
    *figure = (gesso_figure){{scene->owners, drop_object, destroy_owner},
                             scene,
                             .look = given.look,
                             .shows_cell = given.shows_cell,
                             .may_be_empty = given.may_be_empty};
    memcpy(figure->transform, GESSO_IDENTITY, sizeof figure->transform);
    scene->owners = &figure->owner;
    if (!start(figure, molecule, &given, error) ||
        !gesso_draw_layers(figure, molecule, &given, error)) {
        gesso_figure_destroy(figure);
        return NULL;
    }
    return figure;
}

void gesso_drop_objects(gesso_figure *figure, size_t kept) {
    while (figure->object_count > kept) {
        drop_object(&figure->owner, figure->objects[figure->object_count - 1]);
    }
}

void gesso_figure_destroy(gesso_figure *figure) {
    if (!figure) {
        return;
    }
    gesso_owner **link = &figure->scene->owners;
    while (*link != &figure->owner) {
        link = &(*link)->next;
    }
    *link = figure->owner.next;
    gesso_drop_objects(figure, 0);
    gesso_object_destroy(figure->cell);
    for (size_t i = 0; i < figure->layer_count; i++) {
        gesso_layer_release(&figure->layers[i]);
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
            &(gesso_assembly_desc){
                molecule, .id = figure->has_default_assembly ? NULL : figure->assembly->id.text},
            error);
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

size_t gesso_figure_count_hidden_solvent(const gesso_figure *figure) {
    return figure->hidden_solvent;
}

size_t gesso_figure_count_hidden_sites(const gesso_figure *figure) {
    return figure->hidden_sites;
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
