/* The molecules on a stage: their figures and their frames. */
#include "molecule/roles.h"
#include "stage/stage.h"

#include "base/text.h"
#include "figure/figure.h"
#include "volume/map.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* With fewer, all sticks can be told apart in a mesh. */
    FEWEST_FOLDED_RESIDUES = 30
};

static const char ENSEMBLE_WIDTH[] = "; width=0.3";

static bool update_figure(gesso_build *set, gesso_subject *shown, gesso_error *error) {
    gesso_placement placed;
    bool ok = gesso_build_place(set, shown, &placed, error) &&
              gesso_figure_update(shown->figure, &placed.molecule, shown->transform, error);
    gesso_placement_release(&placed);
    return ok || gesso_subject_blame(shown, error);
}

/* A file that is given twice is told apart by its number. */
static void name_in_legend(const gesso_subjects *inputs, const gesso_subject *loaded,
                           char name[64]) {
    const char *slash = strrchr(loaded->name, '/');
    bool is_twice =
        (loaded > inputs->items && strcmp(loaded[-1].name, loaded->name) == 0) ||
        (loaded + 1 < inputs->items + inputs->count && strcmp(loaded[1].name, loaded->name) == 0);
    const char *base = slash ? slash + 1 : loaded->name;
    if (is_twice) {
        snprintf(name, 64, "%.40s (%u)", base, (unsigned)(loaded - inputs->items) + 1);
    } else {
        snprintf(name, 64, "%s", base);
    }
}

/* Moves it first. Among several molecules, each has a colour of its own. */
static bool add_placed(gesso_build *set, gesso_subject *loaded, gesso_figure_desc desc,
                       gesso_error *error) {
    char name[64];
    name_in_legend(set->inputs, loaded, name);
    size_t figures = set->molecule_count - (size_t)__builtin_popcount(set->joined.guests);
    desc.name = figures < 2 ? NULL : name;
    desc.is_overlaid = set->given->superpose != NULL;
    desc.transform = loaded->transform;
    for (size_t i = 0; !desc.site_figure && i < desc.file_index; i++) {
        desc.site_figure = set->inputs->items[i].figure;
    }
    gesso_placement placed;
    loaded->figure =
        gesso_build_place(set, loaded, &placed, error)
            ? gesso_scene_add_molecule(set->parts.scene, &placed.molecule, &desc, error)
            : NULL;
    if (loaded->figure && placed.fit && !set->stage->has_noted) {
        gesso_warn(&set->stage->desc.notes,
                   "%s: RMSD %.2f Å over %zu of %zu matched atoms, and %.2f Å over all",
                   loaded->name, placed.fit->rmsd, placed.fit->kept_count, placed.fit->pair_count,
                   placed.fit->rmsd_all);
    }
    const gesso_site_parts *site = loaded->figure ? gesso_figure_site_parts(loaded->figure) : NULL;
    if (site && site->is_one_of_several && !set->stage->has_noted) {
        const gesso_residue *residue = gesso_residue_of(&placed.molecule, site->atom);
        gesso_warn(&set->stage->desc.notes,
                   "%s: of several sites, that of %s %d in chain '%s' is shown", loaded->name,
                   residue->name, residue->number,
                   placed.molecule.chains[residue->chain].name.text);
    }
    gesso_placement_release(&placed);
    return loaded->figure != NULL;
}

bool gesso_choices_export(const gesso_choices *given) {
    return given->output && gesso_path_is_geometry(given->output);
}

static bool list_shared_settings(const gesso_choices *given, gesso_string *list,
                                 gesso_error *error) {
    const char *const settings[][2] = {{";colormap=", given->color_map},
                                       {";probe=", given->probe},
                                       {";resolution=", given->resolution},
                                       {";spacing=", given->spacing},
                                       {";cavities=", given->cavities},
                                       {";patch-of=", given->patch_of},
                                       {";per-chain=", given->is_per_chain ? "on" : NULL}};
    bool ok = true;
    for (size_t i = 0; ok && i < GESSO_COUNT(settings); i++) {
        ok =
            !settings[i][1] || (gesso_string_append(list, gesso_text_from(settings[i][0]), error) &&
                                gesso_string_append(list, gesso_text_from(settings[i][1]), error));
    }
    return ok && gesso_string_append(list, (gesso_text){"", 1}, error);
}

bool gesso_build_refine(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    gesso_view view = {set->parts.camera, set->parts.picture.width,
                       .height = set->parts.picture.height};
    bool stays = given->spin_frames == 0 && given->rock_degrees == 0 && given->flight.count == 0 &&
                 given->benchmark_frames == 0 && (given->output || set->stage->desc.draws_once);
    for (size_t i = 0; i < set->inputs->count; i++) {
        gesso_subject *shown = &set->inputs->items[i];
        if (!shown->figure || !shown->molecule) {
            continue;
        }
        bool has_turned = gesso_figure_face(shown->figure, &view.camera), is_stale;
        if (!gesso_figure_take_view(shown->figure, &view, stays, &is_stale, error) ||
            ((is_stale || has_turned) && !update_figure(set, shown, error))) {
            return false;
        }
    }
    return true;
}

bool gesso_stage_refine(gesso_stage *stage, const gesso_view *view, bool *has_changed,
                        gesso_error *error) {
    gesso_build *set = stage->set;
    bool ok = gesso_view_check(view, error);
    *has_changed = false;
    for (size_t i = 0; ok && set && !set->needs_filling && i < set->inputs->count; i++) {
        gesso_subject *shown = &set->inputs->items[i];
        bool is_stale = false;
        ok = !shown->figure || !shown->molecule ||
             gesso_figure_take_resting_view(shown->figure, view, &is_stale, error);
        if (ok && is_stale) {
            ok = update_figure(set, shown, error);
            set->needs_filling = !ok;
            /* Further frames of a trajectory are not to pay for this view. */
            shown->figure->view.width = 0;
            *has_changed = true;
        }
    }
    return ok;
}

/* Solvent is mostly hidden. */
static size_t count_solute(const gesso_molecule *molecule) {
    size_t count = 0;
    for (size_t i = 0; molecule && i < molecule->atom_count; i++) {
        count += !(molecule->flags[i] & GESSO_ATOM_SOLVENT);
    }
    return count;
}

void gesso_build_count_atoms(gesso_build *set) {
    set->molecule_count = gesso_count_molecules(set->inputs);
    set->solute_count = 0;
    for (size_t i = 0; set->inputs->count > 1 && i < set->inputs->count; i++) {
        set->solute_count += count_solute(set->inputs->items[i].molecule);
    }
}

/* NULL leaves it to the figure. Spheres would hide a map, and an ensemble's models each other. */
static const char *imply_style(const gesso_build *set, const gesso_subject *loaded) {
    const gesso_choices *given = set->given;
    bool is_in_map = !loaded->map && gesso_build_has_density(set);
    if (given->site || !(is_in_map || given->shows_all_models)) {
        return NULL;
    }
    size_t residues =
        gesso_cartoon_count_residues(loaded->molecule, NULL, loaded->molecule->atom_count);
    if (!is_in_map) {
        return residues > 0 ? "tube" : "sticks";
    }
    const gesso_map_figure_desc *map = &given->map.desc;
    /* A solid that takes the atoms' colours hides them, and would be speckled by elements. */
    bool lends_colors = map->color && strcasecmp(map->color, "atoms") == 0 &&
                        map->style == GESSO_MAP_STYLE_SOLID && residues > 0;
    bool is_overview = residues >= FEWEST_FOLDED_RESIDUES && !given->layer.select &&
                       !given->zoom.select && !map->carve_select &&
                       map->style != GESSO_MAP_STYLE_MESH;
    for (size_t i = 0; i < set->inputs->count; i++) {
        is_overview &= !set->inputs->items[i].map || !gesso_map_repeats(set->inputs->items[i].map);
    }
    return lends_colors || is_overview ? "cartoon" : "sticks";
}

static bool is_tube(const char *style) {
    return style && strcasecmp(style, "tube") == 0;
}

bool gesso_build_add_figure(gesso_build *set, gesso_subject *loaded, gesso_error *error) {
    const gesso_choices *given = set->given;
    gesso_figure_desc desc = {given->layer,
                              given->layers.items,
                              given->layers.count,
                              given->assembly,
                              given->shows_cell,
                              .warnings = gesso_stage_new_warnings(set->stage),
                              .may_be_empty = set->inputs->count > 1,
                              .file_index = (size_t)(loaded - set->inputs->items),
                              .values_path = given->values,
                              .values_column = given->values_column,
                              .potential = set->potential,
                              .picture_side =
                                  GESSO_MIN(set->parts.picture.width, set->parts.picture.height),
                              .is_for_export = gesso_choices_export(given),
                              .has_water_contacts = given->has_water_contacts,
                              .measurements = given->measurements.items,
                              .measurement_count = given->measurements.count,
                              .site = given->site,
                              .arrows = given->arrows};
    size_t own_count = set->solute_count > 0 ? count_solute(loaded->molecule) : 0;
    desc.crowding = own_count > 0 ? (float)set->solute_count / (float)own_count : 1;
    char *sides[2];
    if (!gesso_split_contacts(given->contacts, sides, error)) {
        return false;
    }
    desc.contacts = sides[0];
    desc.contact_partners = sides[1];
    /* The options' own texts, which no locale changes. */
    const char *opacity = loaded->map ? NULL : gesso_options_get(given->options, "opacity");
    const char *rim = gesso_options_get(given->options, "rim");
    desc.base.style = desc.base.style ? desc.base.style : imply_style(set, loaded);
    char settings[256];
    snprintf(settings, sizeof settings, "opacity=%.100s; rim=%.100s; orders=%.8s%s",
             opacity ? opacity : "1", opacity && rim ? rim : "0",
             given->bond_orders ? given->bond_orders : "auto",
             given->shows_all_models && is_tube(desc.base.style) ? ENSEMBLE_WIDTH : "");
    desc.base.settings = settings;
    gesso_string shared = {0};
    bool ok = list_shared_settings(given, &shared, error);
    desc.settings = shared.bytes;
    ok = ok && add_placed(set, loaded, desc, error);
    free(shared.bytes);
    free(sides[0]);
    return ok;
}

void gesso_stage_give_notes(gesso_stage *stage) {
    for (size_t i = 0; !stage->has_noted && i < stage->inputs.count; i++) {
        const gesso_subject *shown = &stage->inputs.items[i];
        size_t count = shown->figure ? gesso_figure_count_hidden_solvent(shown->figure) : 0;
        if (count > 0) {
            gesso_warn(&stage->desc.notes, "%s: %zu %s hidden; --select all shows %s", shown->name,
                       count, count == 1 ? "atom of solvent is" : "atoms of solvent are",
                       count == 1 ? "it" : "them");
        }
        count = shown->figure ? gesso_figure_count_hidden_sites(shown->figure) : 0;
        if (count > 0) {
            gesso_warn(&stage->desc.notes, "%s: %zu virtual %s hidden; --select all shows %s",
                       shown->name, count, count == 1 ? "site is" : "sites are",
                       count == 1 ? "it" : "them");
        }
    }
    for (size_t i = 0; !stage->has_noted && stage->set && i < stage->set->map_count; i++) {
        const gesso_shown_map *shown = &stage->set->maps[i];
        if (shown->note[0]) {
            gesso_warn(&stage->desc.notes, "%s: %s", stage->inputs.items[shown->input].name,
                       shown->note);
        }
    }
    const gesso_annotations *annotations = stage->set ? stage->set->annotations : NULL;
    size_t crowded =
        annotations && !stage->has_noted ? gesso_annotations_count_crowded(annotations) : 0;
    if (crowded > 0) {
        gesso_warn(&stage->desc.notes, "there is no room for %zu of the labels; see --label-size",
                   crowded);
    }
    stage->has_noted = true;
}

bool gesso_build_require_match(const gesso_build *set, const char *select, size_t count,
                               gesso_error *error) {
    return !select || count > 0 ||
           gesso_fail_at(error, set->inputs->items[0].name, 0, "no atom matches '%s'%s", select,
                         set->inputs->count > 1 ? ", here or in the other inputs" : "");
}

bool gesso_build_check_matches(const gesso_build *set, gesso_error *error) {
    if (set->inputs->count == 1 && set->inputs->items[0].figure) {
        return true;
    }
    const gesso_choices *given = set->given;
    bool ok = true;
    for (size_t layer = 0; ok && layer <= given->layers.count; layer++) {
        size_t count = 0;
        for (size_t i = 0; i < set->inputs->count; i++) {
            const gesso_figure *figure = set->inputs->items[i].figure;
            count += figure ? gesso_figure_count_atoms(figure, layer) : 0;
        }
        const gesso_layer *asked = layer == 0 ? &given->layer : &given->layers.items[layer - 1];
        ok = gesso_build_require_match(set, asked->select, count, error);
    }
    bool has_cell = !given->shows_cell;
    for (size_t i = 0; i < set->inputs->count; i++) {
        has_cell |= set->inputs->items[i].molecule && set->inputs->items[i].molecule->has_cell;
    }
    return ok && (has_cell || gesso_fail_at(error, set->inputs->items[0].name, 0,
                                            "no input gives a unit cell"));
}

bool gesso_build_seek(gesso_build *set, size_t frame, gesso_error *error) {
    for (size_t i = 0; i < set->inputs->count; i++) {
        gesso_subject *shown = &set->inputs->items[i];
        if (gesso_subject_can_move(shown) && !gesso_subject_go_to(shown, frame, true, error)) {
            return false;
        }
    }
    if (!gesso_complex_renew(&set->joined, set->inputs, error)) {
        return false;
    }
    for (size_t i = 0; i < set->inputs->count; i++) {
        gesso_subject *shown = &set->inputs->items[i];
        bool moves = gesso_subject_can_move(shown) || set->given->superpose || set->joined.molecule;
        if (shown->figure && moves && !update_figure(set, shown, error)) {
            return false;
        }
    }
    set->frame = frame;
    return gesso_build_move_maps(set, error) && gesso_build_relabel(set, error);
}
