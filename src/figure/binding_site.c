/* The layers of a binding site. Its sets of atoms are found once for each frame, and the layers
 * select them by number, which costs next to nothing however often their texts are combined. */
#include "base/memory.h"
#include "base/word_list.h"
#include "figure/site.h"
#include "geometry/directions.h"
#include "molecule/elements.h"
#include "molecule/graph.h"
#include "molecule/selection_tree.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_LIGAND_ATOMS = 400,
    /* With more, it is surely no ligand. */
    MOST_MATCHED_ATOMS = 10000,
    /* In ångströms: residues touch the ligand, or are taken from further off if none does. */
    TOUCHING = 4,
    FARTHEST_NEIGHBOR = 6,
    RIBBON_REACH = 14,
    SURFACE_REACH = 12,
    MOST_LINKED_RESIDUES = 8, /* in a row */
    IRON = 26
};

/* In ångströms: atoms this near are one ligand. */
static const double JOINED = 2.8;
static const float RIBBON_WIDTH = 0.8F, SPHERES_OPACITY = 0.25F;
static const char RIBBON_COLOR[] = "#b4c2d6", POCKET_COLOR[] = "#aebfd8";
static const uint32_t ORANGE = 0xf5a623, GREEN = 0x4cbb5f;
static const gesso_layer LIGAND = {
    .style = "sticks", .color = "carbon:orange", .settings = "scale=0.84; cut=off"};
static const gesso_layer RESIDUES = {
    .style = "sticks", .color = "carbon:#8fb4c8", .settings = "scale=0.54; orders=off"};
static const gesso_layer VEILED = {.style = "sticks",
                                   .color = "carbon:#8fb4c8",
                                   .settings = "scale=0.54; orders=off; opacity=0.42"};

static bool are_joined(const gesso_molecule *molecule, const gesso_placed_atom *a,
                       const gesso_placed_atom *b) {
    gesso_vector offset = gesso_vector_subtract(a->point, b->point);
    return molecule->residue_indices[a->atom] == molecule->residue_indices[b->atom] ||
           gesso_vector_dot(offset, offset) < JOINED * JOINED;
}

/* Keeps the largest set of the atoms that hangs together in the first copy, the first of equals. */
static bool keep_largest(gesso_figure_site *site, const gesso_molecule *molecule,
                         gesso_placed_atoms *atoms, gesso_error *error) {
    uint32_t count = 0, best = 0;
    while (count < atoms->count && atoms->items[count].copy == atoms->items->copy) {
        count++;
    }
    uint32_t *parents = gesso_allocate(2 * (size_t)count, sizeof *parents, error);
    if (!parents) {
        return false;
    }
    uint32_t *sizes = parents + count;
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = i;
        for (uint32_t k = 0; count <= MOST_MATCHED_ATOMS && k < i; k++) {
            if (are_joined(molecule, &atoms->items[i], &atoms->items[k])) {
                gesso_unite(parents, i, k);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = gesso_root_of(parents, i);
        best = ++sizes[root] > sizes[best] ? root : best;
    }
    atoms->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        atoms->items[atoms->count] = atoms->items[i];
        atoms->count += gesso_root_of(parents, i) == best;
    }
    free(parents);
    site->shown.atom = count > 0 ? atoms->items->atom : 0;
    site->shown.is_one_of_several = atoms->count < count;
    return (count <= MOST_MATCHED_ATOMS && atoms->count <= MOST_LIGAND_ATOMS) ||
           gesso_fail(error, "a site's ligand has at most %d atoms", MOST_LIGAND_ATOMS);
}

/* Takes `text`, which may be NULL after a failure. */
static bool replace_text(char **held, char *text) {
    if (text) {
        free(*held);
        *held = text;
    }
    return text != NULL;
}

/* The ligand stays the same atoms, unless a frame has others, as among docked compounds. */
static bool find_ligand(gesso_figure *figure, const gesso_molecule *molecule, gesso_error *error) {
    gesso_figure_site *site = &figure->site;
    bool is_new = site->molecule_size != molecule->atom_count;
    free(site->ligand.items);
    site->ligand = (gesso_placed_atoms){0};
    if (!gesso_place_atoms(figure, molecule,
                           gesso_copy_text(is_new ? site->asked : site->text, error), &site->ligand,
                           error)) {
        return false;
    }
    if (is_new) {
        free(site->first_near);
        site->first_near = NULL;
        if (!keep_largest(site, molecule, &site->ligand, error) ||
            !replace_text(&site->text, gesso_spell_atoms(figure, site->ligand, error))) {
            return false;
        }
    }
    site->molecule_size = molecule->atom_count;
    site->radius = gesso_bound_atoms(site->ligand, &site->center);
    site->shown.ligand = site->text;
    return true;
}

/* What may be shown round the ligand. A docked pose takes the place of the crystal's own ligand
 * and waters. */
static char *compose_candidates(const gesso_figure *figure, const gesso_molecule *molecule,
                                gesso_error *error) {
    const char *ligand = figure->site.text;
    char *displaced = gesso_freeze_selection(
        figure, molecule,
        gesso_format_text(error,
                          "byres noh and ((ligand and exwithin 1 of noh and (%s)) or "
                          "(water and exwithin 1.7 of noh and (%s))) and not (%s)",
                          ligand, ligand, ligand),
        error);
    char *drawn = displaced ? gesso_compose_drawn(figure, error) : NULL;
    char *text = drawn ? gesso_format_text(error, "(%s) and not (%s)", drawn, displaced) : NULL;
    free(displaced);
    free(drawn);
    return text;
}

/* The atoms at the ends of the ligand's contacts. Unless the caller has asked for other contacts,
 * the figure keeps these. */
static char *find_ends(gesso_figure *figure, const gesso_molecule *molecule, const char *candidates,
                       gesso_error *error) {
    gesso_selection *own = gesso_selection_compose(figure->site.text, error);
    gesso_selection *partners = own ? gesso_selection_compose(candidates, error) : NULL;
    if (partners) {
        partners->named_flags = 0; /* waters take part only as bridges */
    }
    gesso_contacts_desc desc = {
        molecule, own, partners, figure->assembly, figure->has_water_contacts, figure->file_index};
    gesso_contacts *contacts = partners ? gesso_contacts_create(&desc, error) : NULL;
    gesso_placed_atoms ends = {
        0, contacts ? gesso_allocate(2 * contacts->count, sizeof *ends.items, error) : NULL};
    for (; ends.items && ends.count < 2 * contacts->count; ends.count++) {
        const gesso_contact *contact = &contacts->items[ends.count / 2];
        ends.items[ends.count] = (gesso_placed_atom){.atom = contact->atoms[ends.count % 2],
                                                     .copy = contact->copies[ends.count % 2]};
    }
    char *text = ends.items ? gesso_spell_atoms(figure, ends, error) : NULL;
    if (contacts && !figure->contact_sides[0]) {
        gesso_contacts *earlier = figure->contacts;
        figure->contacts = contacts;
        contacts = earlier;
    }
    free(ends.items);
    gesso_contacts_destroy(contacts);
    gesso_selection_destroy(own);
    gesso_selection_destroy(partners);
    return text;
}

/* The heavy atoms that touch the ligand. Those that did in the first frame stay while they are
 * anywhere near, so that a movie's residues do not flicker. */
static char *find_near(gesso_figure *figure, const gesso_molecule *molecule, const char *candidates,
                       int reach, gesso_error *error) {
    const char *ligand = figure->site.text, *first = figure->site.first_near;
    return gesso_freeze_selection(
        figure, molecule,
        gesso_format_text(
            error,
            "noh and not water and (%s) and not (%s) and ((within %d of noh and (%s)) "
            "or (%s) and (within %d of (%s)))",
            candidates, ligand, reach, ligand, first ? first : "none", FARTHEST_NEIGHBOR, ligand),
        error);
}

/* A backbone is shown only where it has a contact or a bond, or is all that a glycine has. */
static char *find_neighbors(const gesso_figure *figure, const gesso_molecule *molecule,
                            const char *near, const char *ends, bool takes_backbones,
                            gesso_error *error) {
    const char *ligand = figure->site.text;
    char *held = gesso_freeze_selection(
        figure, molecule,
        gesso_format_text(error,
                          "((%s) or (%s) and (not polymer or resn GLY and name CA or %s or "
                          "bound_to (%s))) and not (%s)",
                          ends, near, takes_backbones ? "all" : "none", ligand, ligand),
        error);
    char *touching =
        held ? gesso_format_text(error, "(%s) or sidechain and (%s)", held, near) : NULL;
    char *residues = gesso_compose_residues(touching, held, "all", error);
    char *text = residues
                     ? gesso_format_text(error, "(%s or (byres not polymer and (%s))) and not (%s)",
                                         residues, held, ligand)
                     : NULL;
    free(held);
    free(touching);
    free(residues);
    return gesso_freeze_selection(figure, molecule, text, error);
}

static bool choose_neighbors(gesso_figure *figure, const gesso_molecule *molecule,
                             gesso_error *error) {
    gesso_figure_site *site = &figure->site;
    gesso_figure_layer *layer = &figure->layers[GESSO_LAYER_RESIDUES];
    char *candidates = compose_candidates(figure, molecule, error);
    char *ends = candidates ? find_ends(figure, molecule, candidates, error) : NULL, *near = NULL;
    bool ok = ends != NULL, is_empty = true;
    for (int reach = TOUCHING; ok && is_empty && reach <= FARTHEST_NEIGHBOR; reach++) {
        ok = replace_text(&near, find_near(figure, molecule, candidates, reach, error)) &&
             gesso_reselect_layer(
                 layer, find_neighbors(figure, molecule, near, ends, reach > TOUCHING, error),
                 error);
        is_empty = ok && strcmp(layer->text, "none") == 0;
    }
    site->shown.neighbors = layer->text;
    if (ok && !site->first_near) {
        site->first_near = near;
        near = NULL;
    }
    free(candidates);
    free(ends);
    free(near);
    free(site->neighbors.items);
    site->neighbors = (gesso_placed_atoms){0};
    return ok && gesso_place_atoms(figure, molecule, gesso_copy_text(layer->text, error),
                                   &site->neighbors, error);
}

/* The first layer, unless the caller has chosen its atoms. */
static bool choose_surroundings(gesso_figure *figure, const gesso_molecule *molecule,
                                gesso_error *error) {
    const gesso_figure_site *site = &figure->site;
    if (!site->has_any_partner) {
        return true;
    }
    int reach = gesso_is_surface(figure->layers->style) ? SURFACE_REACH : RIBBON_REACH;
    char *text = gesso_freeze_selection(
        figure, molecule,
        gesso_format_text(error, "not (%s) and (byres polymer and within %d of (%s))", site->text,
                          reach, site->text),
        error);
    figure->layers->is_implied = text && strcmp(text, "none") == 0;
    return gesso_reselect_layer(figure->layers, text, error);
}

/* A layer of the caller's with no style only recolours, and so takes the ligand over. */
static char *compose_unclaimed(const gesso_figure *figure, gesso_error *error) {
    char *text = gesso_format_text(error, "(%s) and not (hydrogen and (bound_to element C))",
                                   figure->site.text);
    for (size_t i = 1 + figure->implied_count; text && i < figure->layer_count; i++) {
        if (figure->layers[i].lacks_style) {
            char *longer = gesso_format_text(error, "%s and not (%s)", text,
                                             gesso_layer_text(&figure->layers[i]));
            free(text);
            text = longer;
        }
    }
    return text;
}

static bool choose_atoms(gesso_figure *figure, const gesso_molecule *molecule, gesso_error *error) {
    return choose_neighbors(figure, molecule, error) &&
           choose_surroundings(figure, molecule, error) &&
           gesso_reselect_layer(
               &figure->layers[GESSO_LAYER_LIGAND],
               gesso_freeze_selection(figure, molecule, compose_unclaimed(figure, error), error),
               error);
}

/* Gives the first layer what the caller has left open. */
static void style_surroundings(gesso_figure *figure, const gesso_figure_desc *desc) {
    gesso_figure_layer *base = figure->layers;
    base->style = desc->base.style && *desc->base.style ? base->style : GESSO_STYLE_CARTOON;
    bool is_surface = gesso_is_surface(base->style);
    base->fades = base->style == GESSO_STYLE_CARTOON || is_surface;
    base->width = base->width > 0 ? base->width : RIBBON_WIDTH;
    if (base->style == GESSO_STYLE_SPACEFILL && base->translucency.opacity == 1) {
        base->translucency.opacity = SPHERES_OPACITY;
    }
    if (base->fades && base->coloring.scheme == GESSO_COLOR_AUTO && !figure->name[0] &&
        !desc->potential && !desc->values_path) {
        gesso_coloring_parse(is_surface ? POCKET_COLOR : RIBBON_COLOR, &base->coloring, NULL);
        snprintf(base->name, sizeof base->name, "%s", is_surface ? "Pocket" : "Backbone");
    }
    /* A file's own colour is stronger than that of a lone site's ribbons. */
    base->translucency.opacity *= base->fades && figure->name[0] ? 0.5F : 1;
    figure->site.has_any_partner = !base->text;
}

/* Phosphorus and iron are orange themselves. */
static uint32_t ligand_color(const gesso_figure_site *site, const gesso_molecule *molecule) {
    const gesso_placed_atoms sets[] = {site->ligand, site->neighbors};
    for (size_t set = 0; set < GESSO_COUNT(sets); set++) {
        for (size_t i = 0; i < sets[set].count; i++) {
            uint8_t element = molecule->elements[sets[set].items[i].atom];
            if (element == GESSO_PHOSPHORUS || element == IRON) {
                return GREEN;
            }
        }
    }
    return ORANGE;
}

static bool imply_layers(gesso_figure *figure, gesso_error *error) {
    static const gesso_layer *const LOOKS[] = {[GESSO_LAYER_PARTNERS] = &RESIDUES,
                                               [GESSO_LAYER_RESIDUES] = &RESIDUES,
                                               [GESSO_LAYER_VEILED] = &VEILED,
                                               [GESSO_LAYER_LIGAND] = &LIGAND};
    bool ok = true;
    for (size_t i = GESSO_LAYER_PARTNERS; ok && i < GESSO_COUNT(LOOKS); i++) {
        ok =
            gesso_imply_layer(&figure->layers[i], gesso_copy_text("none", error), *LOOKS[i], error);
    }
    return ok;
}

/* The polymer's atoms that would touch another figure's ligand. */
static char *find_near_other(const gesso_figure *figure, const gesso_molecule *molecule,
                             const gesso_figure *other, gesso_error *error) {
    gesso_placed_atoms atoms;
    if (!gesso_place_atoms(figure, molecule, gesso_copy_text("polymer and noh", error), &atoms,
                           error)) {
        return NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < atoms.count; i++) {
        gesso_vector in_scene = gesso_place_in_scene(figure, atoms.items[i].point);
        atoms.items[kept] = atoms.items[i];
        kept += gesso_distance_to(other->site.ligand, gesso_place_in_assembly(other, in_scene)) <=
                TOUCHING;
    }
    atoms.count = kept;
    char *text = gesso_spell_atoms(figure, atoms, error);
    free(atoms.items);
    return text;
}

static bool fail_for_ligand(const gesso_molecule *molecule, const gesso_figure_desc *desc,
                            gesso_error *error) {
    char names[80] = "";
    size_t used = 0;
    for (size_t i = 0; i < molecule->residue_count && used + 8 < sizeof names; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        if ((residue->kind == GESSO_RESIDUE_LIGAND || residue->kind == GESSO_RESIDUE_ION) &&
            residue->name[0] && !gesso_lists(names + (used > 0), residue->name)) {
            used += (size_t)snprintf(names + used, sizeof names - used, " %s", residue->name);
        }
    }
    return gesso_fail(error, "no atom matches '%s'; %s%s%s", desc->site,
                      used ? "its ligands are resn" : "it has no ligand", names,
                      desc->name ? "; name the structure that has the ligand first" : "");
}

/* For a molecule that lacks the ligand. It then has no site of its own. */
static bool borrow_site(gesso_figure *figure, const gesso_molecule *molecule,
                        const gesso_figure_desc *desc, gesso_error *error) {
    gesso_figure_layer *base = figure->layers;
    if (!desc->site_figure || !desc->site_figure->site.text) {
        return fail_for_ligand(molecule, desc, error);
    }
    free(figure->site.text);
    figure->site.text = NULL;
    if (base->text) {
        return true;
    }
    base->style = GESSO_STYLE_STICKS;
    base->form = GESSO_CARTOON_RIBBONS;
    char *near = find_near_other(figure, molecule, desc->site_figure, error);
    char *side_chains = near ? gesso_format_text(error, "sidechain and (%s)", near) : NULL;
    bool ok = gesso_layer_parse_settings(RESIDUES.settings, base, error) &&
              gesso_reselect_layer(base, gesso_compose_residues(side_chains, "none", "all", error),
                                   error);
    free(near);
    free(side_chains);
    return ok;
}

bool gesso_imply_site(gesso_figure *figure, const gesso_molecule *molecule,
                      const gesso_figure_desc *desc, gesso_error *error) {
    gesso_figure_site *site = &figure->site;
    gesso_figure_layer *layers = figure->layers;
    if (!(site->asked = gesso_copy_text(desc->site, error)) ||
        !find_ligand(figure, molecule, error) || !imply_layers(figure, error) ||
        (site->ligand.count == 0 && !borrow_site(figure, molecule, desc, error))) {
        return false;
    }
    if (site->text) {
        figure->has_water_contacts |= !desc->contacts;
        style_surroundings(figure, desc);
    }
    if (desc->contacts &&
        !gesso_imply_contacts(figure, desc->contacts, desc->contact_partners, error)) {
        return false;
    }
    if (!site->text) {
        return true;
    }
    if (!choose_atoms(figure, molecule, error) ||
        !gesso_find_clear_side(figure, molecule, site->text, site->best_side, error)) {
        return false;
    }
    layers[GESSO_LAYER_LIGAND].coloring.color = ligand_color(site, molecule);
    if (figure->name[0]) {
        layers[GESSO_LAYER_RESIDUES].coloring.scheme = layers[GESSO_LAYER_LIGAND].coloring.scheme =
            GESSO_COLOR_AUTO;
    }
    site->to_eye = site->best_side[0];
    return true;
}

/* What bonds join to the shown ligands, such as the rest of a glycan, with the side chains that
 * hold that. */
static char *find_linked(const gesso_figure *figure, const gesso_molecule *molecule,
                         gesso_error *error) {
    const char *ligand = figure->site.text, *neighbors = figure->site.shown.neighbors;
    char *linked = gesso_format_text(error, "ligand and ((%s) or (%s))", ligand, neighbors);
    for (int step = 0, grows = true; linked && grows && step < MOST_LINKED_RESIDUES; step++) {
        char *wider = gesso_freeze_selection(
            figure, molecule,
            gesso_format_text(error, "byres ligand and ((%s) or bound_to (%s))", linked, linked),
            error);
        grows = wider && strcmp(wider, linked) != 0;
        free(linked);
        linked = wider;
    }
    char *text = linked
                     ? gesso_format_text(error,
                                         "noh and ((%s) or (sidechain or name CA) and (byres "
                                         "sidechain and bound_to (%s))) and not (%s) and not (%s)",
                                         linked, linked, ligand, neighbors)
                     : NULL;
    free(linked);
    return gesso_freeze_selection(figure, molecule, text, error);
}

static char *compose_faint(const gesso_drawing *drawing) {
    char *veiled = gesso_find_veiled(drawing);
    char *linked = veiled ? find_linked(drawing->figure, drawing->molecule, drawing->error) : NULL;
    char *text = linked ? gesso_format_text(drawing->error, "(%s) or (%s)", veiled, linked) : NULL;
    free(veiled);
    free(linked);
    return text;
}

bool gesso_update_site(const gesso_drawing *drawing) {
    gesso_figure *figure = drawing->figure;
    gesso_figure_layer *veiled = &figure->layers[GESSO_LAYER_VEILED];
    if (figure->layers->style == GESSO_STYLE_CARTOON) {
        veiled->translucency.shell = figure->layers->translucency.shell;
    }
    veiled->coloring = figure->layers[GESSO_LAYER_RESIDUES].coloring;
    return (drawing->is_first || (find_ligand(figure, drawing->molecule, drawing->error) &&
                                  choose_atoms(figure, drawing->molecule, drawing->error))) &&
           gesso_reselect_layer(veiled, compose_faint(drawing), drawing->error);
}

void gesso_explain_site(const gesso_figure *figure, gesso_legend *legend) {
    static const char *const NAMES[] = {
        [GESSO_LAYER_RESIDUES] = "Residues", [GESSO_LAYER_LIGAND] = "Ligand"};
    *legend = (gesso_legend){0};
    for (size_t i = 0; figure->site.text && !figure->name[0] && i < GESSO_COUNT(NAMES); i++) {
        if (NAMES[i] && figure->layers[i].atom_count > 0) {
            gesso_legend_add(legend, NAMES[i], figure->layers[i].coloring.color);
        }
    }
}

void gesso_site_release(gesso_figure_site *site) {
    free(site->asked);
    free(site->text);
    free(site->first_near);
    free(site->ligand.items);
    free(site->neighbors.items);
}

const gesso_site_parts *gesso_figure_site_parts(const gesso_figure *figure) {
    return figure->site.text ? &figure->site.shown : NULL;
}
