/* Making figures, and asking about them. */
#include "figure/figure.h"

#include "base/memory.h"
#include "molecule/recipes.h"
#include "molecule/selection_tree.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const STYLE_NAMES[] = {"",        "spacefill", "ball-and-stick", "sticks",
                                          "cartoon", "surface",   "gaussian"};

/* More would change nothing. */
static const float MOST_CROWDING = 1e5F;

static bool is_given(const char *text) {
    return text && text[strspn(text, " ")];
}

static bool parse_style(const char *text, gesso_figure_layer *layer, gesso_error *error) {
    static const char *const FORMS[] = {[GESSO_CARTOON_TUBE] = "tube", "putty"};
    for (size_t i = GESSO_CARTOON_TUBE; text && i < GESSO_COUNT(FORMS); i++) {
        if (strcasecmp(text, FORMS[i]) == 0) {
            layer->form = (gesso_cartoon_form)i;
            text = "cartoon";
        }
    }
    layer->is_metallic = text && strcasecmp(text, "metallic") == 0;
    text = layer->is_metallic ? STYLE_NAMES[GESSO_STYLE_BALL_AND_STICK] : text;
    for (size_t i = 0; i < GESSO_COUNT(STYLE_NAMES); i++) {
        if (strcasecmp(text ? text : "", STYLE_NAMES[i]) == 0) {
            layer->style = (gesso_style)i;
            return true;
        }
    }
    return gesso_fail(error,
                      "there is no style '%s': use spacefill, ball-and-stick, sticks, cartoon, "
                      "metallic, tube, putty, surface or gaussian",
                      text);
}

bool gesso_layer_parse(const gesso_layer *given, const char *shared_settings,
                       gesso_figure_layer *layer, gesso_error *error) {
    layer->hidden_flags = GESSO_HIDDEN_BY_DEFAULT;
    layer->translucency = (gesso_translucency){.opacity = 1, .shell = layer};
    layer->scale = 1;
    layer->surface.probe = GESSO_WATER_RADIUS;
    if (!parse_style(given->style, layer, error) ||
        !gesso_coloring_parse(given->color, &layer->coloring, error) ||
        !gesso_layer_parse_settings(shared_settings, layer, error) ||
        !gesso_layer_parse_settings(given->settings, layer, error)) {
        return false;
    }
    layer->lacks_style = !layer->style;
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
    gesso_selection_destroy(layer->surface.whole);
    gesso_selection_destroy(layer->surface.pocket);
    free(layer->coloring.values);
    free(layer->text);
}

bool gesso_layer_check(const gesso_layer *layer, gesso_error *error) {
    gesso_figure_layer parsed = {0};
    bool ok = gesso_layer_parse(layer, NULL, &parsed, error);
    gesso_layer_release(&parsed);
    return ok;
}

/* Spheres would hide what is dashed, or another molecule in the same place. */
static gesso_style open_style(const gesso_molecule *molecule) {
    if (molecule->atom_count < GESSO_FEW_ATOMS) {
        return GESSO_STYLE_BALL_AND_STICK;
    }
    return gesso_has_polymer(molecule) ? GESSO_STYLE_CARTOON : GESSO_STYLE_STICKS;
}

/* Leaves room for the implied ones. */
static bool parse_layers(gesso_figure *figure, const gesso_molecule *molecule,
                         const gesso_figure_desc *desc, gesso_error *error) {
    size_t implied = figure->implied_count = desc->site       ? GESSO_LAYER_LIGAND
                                             : desc->contacts ? GESSO_LAYER_PARTNERS
                                                              : 0;
    size_t count = 1 + implied + desc->layer_count;
    if (!(figure->layers = gesso_allocate(count, sizeof *figure->layers, error))) {
        return false;
    }
    figure->layer_count = count;
    bool ok = gesso_layer_parse(&desc->base, desc->settings, figure->layers, error);
    for (size_t i = 1; ok && i < count; i++) {
        figure->layers[i].is_implied = i <= implied;
        ok = i <= implied || gesso_layer_parse(&desc->layers[i - 1 - implied], desc->settings,
                                               &figure->layers[i], error);
    }
    if (!figure->layers->style && (implied > 0 || desc->is_overlaid)) {
        figure->layers->style = open_style(molecule);
    } else if (!figure->layers->style && desc->measurement_count > 0) {
        figure->layers->style = GESSO_STYLE_BALL_AND_STICK;
    }
    return ok;
}

static bool copy_measurements(gesso_figure *figure, const gesso_figure_desc *desc,
                              gesso_error *error) {
    figure->measurements =
        gesso_allocate(desc->measurement_count, sizeof *figure->measurements, error);
    bool ok = figure->measurements != NULL;
    for (size_t i = 0; ok && i < desc->measurement_count; i++) {
        ok = (figure->measurements[figure->measurement_count++].text =
                  gesso_copy_text(desc->measurements[i], error)) != NULL;
    }
    return ok;
}

static bool start(gesso_figure *figure, const gesso_molecule *molecule,
                  const gesso_figure_desc *desc, gesso_error *error) {
    if (desc->layer_count > GESSO_MOST_LAYERS) {
        return gesso_fail(error, "a figure takes at most %d further layers", GESSO_MOST_LAYERS);
    }
    if (molecule->lacks_positions) {
        return gesso_fail(error, "a topology has no positions; name its coordinates after it");
    }
    if (desc->shows_cell && !molecule->has_cell && !desc->may_be_empty) {
        return gesso_fail(error, "the file gives no unit cell");
    }
    figure->picture_side = desc->picture_side;
    figure->crowding = fminf(fmaxf(desc->crowding, 1), MOST_CROWDING);
    figure->is_for_export = desc->is_for_export;
    figure->has_default_assembly = !desc->assembly;
    figure->file_index = desc->file_index;
    figure->stored_atom_count = molecule->atom_count;
    snprintf(figure->name, sizeof figure->name, "%s", desc->name ? desc->name : "");
    figure->has_water_contacts = desc->has_water_contacts;
    return parse_layers(figure, molecule, desc, error) && copy_measurements(figure, desc, error) &&
           (figure->assembly = gesso_assembly_create(
                &(gesso_assembly_desc){molecule, desc->assembly, desc->warnings}, error)) &&
           (desc->site ? gesso_imply_site(figure, molecule, desc, error)
                       : !desc->contacts || gesso_imply_contacts(figure, desc->contacts,
                                                                 desc->contact_partners, error)) &&
           (!desc->arrows || (figure->arrows = gesso_arrows_create(desc->arrows, error))) &&
           gesso_take_values(figure, desc, error);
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
    memcpy(figure->transform, given.transform ? given.transform : GESSO_IDENTITY,
           sizeof figure->transform);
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
    gesso_scene_remove_owner(figure->scene, &figure->owner);
    gesso_drop_objects(figure, 0);
    gesso_object_destroy(figure->cell);
    for (size_t i = 0; i < figure->layer_count; i++) {
        gesso_layer_release(&figure->layers[i]);
    }
    for (size_t i = 0; i < figure->measurement_count; i++) {
        free(figure->measurements[i].text);
    }
    free(figure->is_seen);
    gesso_site_release(&figure->site);
    free(figure->measurements);
    gesso_contacts_destroy(figure->contacts);
    gesso_selection_destroy(figure->contact_sides[0]);
    gesso_selection_destroy(figure->contact_sides[1]);
    gesso_assembly_destroy(figure->assembly);
    gesso_arrows_destroy(figure->arrows);
    free(figure->table.rows.items);
    free(figure->layers);
    free(figure->objects);
    free(figure);
}

bool gesso_figure_update(gesso_figure *figure, const gesso_molecule *molecule,
                         const float *transform, gesso_error *error) {
    /* An assembly's parts are ranges of atoms, which a frame of another size has elsewhere. A
     * supercell follows the cell. */
    if (molecule->atom_count != figure->stored_atom_count ||
        gesso_parse_supercell(figure->assembly->id.text, (size_t[3]){0})) {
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

/* As the caller counts them, or NULL past the last. */
static const gesso_figure_layer *layer_at(const gesso_figure *figure, size_t layer) {
    size_t implied = figure->implied_count;
    return layer < figure->layer_count - implied ? &figure->layers[layer ? layer + implied : 0]
                                                 : NULL;
}

size_t gesso_figure_count_atoms(const gesso_figure *figure, size_t layer) {
    return layer_at(figure, layer) ? layer_at(figure, layer)->atom_count : 0;
}

const gesso_legend *gesso_figure_legend(const gesso_figure *figure, size_t layer) {
    return layer_at(figure, layer) ? &layer_at(figure, layer)->legend : NULL;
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
