/* The labels and the caption that the options ask for. */
#include "base/numbers.h"
#include "figure/figure.h"
#include "geometry/directions.h"
#include "molecule/measure.h"
#include "molecule/roles.h"
#include "molecule/sequence_alignment.h"
#include "stage/stage.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_LABELS = 2000,
    MOST_PARTS = 64,
    MOST_TEXT_ATOMS = 200000
};

static const char *const FORMS[] = {"full", "three", "one", NULL};
enum form {
    FORM_FULL,
    FORM_THREE,
    FORM_ONE
};

/* In ångströms: discs this large cover an atom's sticks, its own ball, the rings of a ligand, and
 * an ion. */
static const float STICKS_RADIUS = 0.7F, ATOM_RADIUS = 0.35F, LIGAND_RADIUS = 1, ION_RADIUS = 1;
/* The same for the atoms of a labelled residue, whose bonds are covered too. */
static const float PART_RADIUS = 0.38F;
/* And for all of a residue, or its piece of a ribbon. */
static const float RESIDUE_RADIUS = 2.8F;
/* A residue's atoms are this near to its middle, unlike those of its other copies. */
static const double RESIDUE_REACH = 7;

bool gesso_value_label_form(const char *text, void *field, gesso_error *error) {
    *(const char **)field = FORMS[gesso_place_among(FORMS, text)];
    return *(const char **)field || gesso_fail(error, "'%s' is not full, three or one", text);
}

bool gesso_value_label_size(const char *text, void *field, gesso_error *error) {
    float *size = field;
    return (gesso_value_distance(text, size, NULL) && *size >= 0.2F && *size <= 10) ||
           gesso_fail(error, "'%s' is not a number from 0.2 to 10", text);
}

static char *next_part(char **rest) {
    char *part = strsep(rest, ";");
    for (size_t length = part ? strlen(part) : 0; length > 0 && part[length - 1] == ' ';) {
        part[--length] = '\0';
    }
    return part ? part + strspn(part, " ") : NULL;
}

/* Cuts up 'EXPR; TEXT; KEY=VALUE'. */
static bool parse_text(char *rest, const char **select, gesso_annotation *label,
                       gesso_error *error) {
    *select = next_part(&rest);
    *label = (gesso_annotation){.text = next_part(&rest)};
    bool ok = (**select && label->text && *label->text) ||
              gesso_fail(error, "a text is 'SELECTION; TEXT', and then color=COLOR or size=X");
    for (char *part; ok && (part = next_part(&rest));) {
        const char *key = strsep(&part, "=");
        ok = part && strcmp(key, "color") == 0 ? gesso_value_color(part, &label->color, error)
             : part && strcmp(key, "size") == 0
                 ? gesso_value_label_size(part, &label->size, error)
                 : gesso_fail(error, "a text has no setting '%s': use color=COLOR or size=X", key);
    }
    return ok && gesso_layer_check(&(gesso_layer){.select = *select}, error);
}

bool gesso_value_free_text(const char *text, void *field, gesso_error *error) {
    char *copy = gesso_copy_text(text, error);
    const char *select;
    bool ok = copy && parse_text(copy, &select, &(gesso_annotation){0}, error);
    free(copy);
    return ok && gesso_value_texts(text, field, error);
}

/* Returns NULL on failure. */
static gesso_atom_site *find_sites(const gesso_subject *shown, const char *select, bool by_residue,
                                   size_t most, size_t *count, gesso_error *error) {
    gesso_atom_site *sites = gesso_allocate(most, sizeof *sites, error);
    if (!sites || !gesso_figure_find_sites(shown->figure, shown->molecule, select, by_residue,
                                           sites, most, count, error)) {
        free(sites);
        *count = 0;
        return NULL;
    }
    return sites;
}

static bool keep_clear(gesso_build *set, const double point[3], float radius, bool is_subject,
                       gesso_error *error) {
    return gesso_cut_removes(&set->parts.cut, point) ||
           gesso_annotations_keep_clear(set->annotations, point, radius, is_subject, error);
}

typedef enum obstacle {
    AS_STICKS,
    AS_LIGAND,
    AS_RESIDUES
} obstacle;

/* Atoms too many for labels to avoid are passed over. */
static bool avoid(gesso_build *set, const gesso_subject *shown, const char *select, obstacle kind,
                  gesso_error *error) {
    const float radii[] = {STICKS_RADIUS, LIGAND_RADIUS, RESIDUE_RADIUS};
    size_t count;
    gesso_error cause;
    gesso_atom_site *sites =
        find_sites(shown, select, kind == AS_RESIDUES, MOST_LABELS, &count, &cause);
    bool ok = sites || !gesso_is_out_of_memory(&cause) || gesso_pass_on(error, &cause);
    for (size_t i = 0; ok && sites && i < count; i++) {
        bool is_ion = gesso_residue_of(shown->molecule, sites[i].atom)->kind == GESSO_RESIDUE_ION;
        ok = keep_clear(set, sites[i].position,
                        (is_ion ? ION_RADIUS : radii[kind]) * gesso_size_unit(shown->molecule),
                        kind == AS_LIGAND, error);
    }
    free(sites);
    return ok;
}

static const char *chain_of(const gesso_molecule *molecule, uint32_t atom) {
    return molecule->chains[gesso_residue_of(molecule, atom)->chain].name.text;
}

/* The full form names the chain if the file has several, and a short one if the labels do. */
static bool names_chains(const gesso_build *set, const gesso_molecule *molecule, int form,
                         const gesso_atom_site *sites, size_t count) {
    bool differ = form == FORM_FULL && set->inputs->count > 1 && !set->joined.molecule;
    for (size_t i = 1; form == FORM_FULL && i < molecule->chain_count; i++) {
        differ |= strcmp(molecule->chains[i].name.text, molecule->chains[0].name.text) != 0;
    }
    for (size_t i = 1; i < count; i++) {
        differ |= strcmp(chain_of(molecule, sites[i].atom), chain_of(molecule, sites->atom)) != 0;
    }
    return differ;
}

/* Rewrites a site's residue as "His87" or "H87". */
static void shorten(const gesso_molecule *molecule, int form, gesso_atom_site *site) {
    const gesso_residue *residue = gesso_residue_of(molecule, site->atom);
    char name[sizeof residue->name + 1], letter = gesso_residue_letter(residue);
    snprintf(name, sizeof name, "%s%s", residue->name, letter ? "" : " ");
    for (char *at = name + 1; residue->kind == GESSO_RESIDUE_PROTEIN && *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    if (form == FORM_ONE && residue->kind == GESSO_RESIDUE_PROTEIN && letter != 'X') {
        snprintf(name, sizeof name, "%c", letter);
    }
    const char *chain = chain_of(molecule, site->atom);
    snprintf(site->residue, sizeof site->residue, "%s%s%s%d%.1s", chain, *chain ? "/" : "", name,
             residue->number, &residue->insertion_code);
}

/* The atoms of labelled residues that are drawn as sticks. */
typedef struct sticks {
    gesso_atom_site *sites;
    size_t count;
} sticks;

/* Finds none where there are too many for each label to choose among. */
static bool find_sticks(const gesso_subject *shown, const char *select, sticks *found,
                        gesso_error *error) {
    gesso_error cause;
    if (!(found->sites = gesso_allocate(MOST_LABELS / 2, sizeof *found->sites, error))) {
        return false;
    }
    bool ok = gesso_figure_find_stick_sites(shown->figure, shown->molecule, select, found->sites,
                                            MOST_LABELS / 2, &found->count, &cause);
    found->count = ok ? found->count : 0;
    return ok || !gesso_is_out_of_memory(&cause) || gesso_pass_on(error, &cause);
}

static bool add_label(gesso_build *set, const gesso_molecule *molecule, const gesso_atom_site *site,
                      const char *text, sticks drawn, gesso_error *error) {
    double parts[MOST_PARTS][3];
    gesso_annotation label = {text, .parts = parts, .part_radius = PART_RADIUS};
    memcpy(label.point, site->position, sizeof label.point);
    for (size_t i = 0; i < drawn.count && label.part_count < MOST_PARTS; i++) {
        const double *at = drawn.sites[i].position;
        if (molecule->residue_indices[drawn.sites[i].atom] ==
                molecule->residue_indices[site->atom] &&
            hypot(hypot(at[0] - label.point[0], at[1] - label.point[1]), at[2] - label.point[2]) <
                RESIDUE_REACH &&
            !gesso_cut_removes(&set->parts.cut, at)) {
            memcpy(parts[label.part_count++], at, sizeof *parts);
        }
    }
    if (gesso_residue_of(molecule, site->atom)->kind == GESSO_RESIDUE_ION) {
        label.part_count = 0;
    }
    return gesso_cut_removes(&set->parts.cut, site->position) ||
           ((label.part_count > 0 ||
             keep_clear(set, site->position, ATOM_RADIUS * gesso_size_unit(molecule), true,
                        error)) &&
            gesso_annotations_add(set->annotations, &label, error));
}

static bool add_labels(gesso_build *set, const gesso_subject *shown, const char *select,
                       bool by_residue, size_t *total, gesso_error *error) {
    const gesso_choices *given = set->given;
    int form =
        gesso_place_among(FORMS, given->label_form || !given->site ? given->label_form : "three");
    size_t count;
    sticks drawn = {0};
    gesso_atom_site *sites = find_sites(shown, select, by_residue, MOST_LABELS, &count, error);
    bool ok = sites &&
              (!by_residue || (find_sticks(shown, select, &drawn, error) &&
                               (drawn.count > 0 || avoid(set, shown, select, AS_STICKS, error))));
    bool has_chain = ok && by_residue && names_chains(set, shown->molecule, form, sites, count);
    for (gesso_atom_site *site = sites; ok && site < sites + count; site++) {
        if (form != FORM_FULL) {
            shorten(shown->molecule, form, site);
        }
        const char *name = by_residue ? site->residue : site->name;
        const char *slash = has_chain ? NULL : strrchr(name, '/');
        ok = add_label(set, shown->molecule, site, slash ? slash + 1 : name, drawn, error);
    }
    free(drawn.sites);
    free(sites);
    *total += count;
    return ok;
}

/* One label, at the middle of the atoms. */
static bool add_text(gesso_build *set, const gesso_subject *shown, const char *select,
                     gesso_annotation label, size_t *total, gesso_error *error) {
    gesso_atom_site *sites = find_sites(shown, select, true, MOST_TEXT_ATOMS, total, error);
    bool ok = sites != NULL;
    for (size_t i = 0; ok && i < *total; i++) {
        for (int axis = 0; axis < 3; axis++) {
            label.point[axis] += sites[i].position[axis] / (double)*total;
        }
        ok = *total > MOST_LABELS ||
             keep_clear(set, sites[i].position, RESIDUE_RADIUS * gesso_size_unit(shown->molecule),
                        true, error);
    }
    free(sites);
    return ok && (*total == 0 || gesso_annotations_add(set->annotations, &label, error));
}

/* An input with the molecule that its figure shows. */
static gesso_subject shown_at(const gesso_build *set, size_t index) {
    gesso_subject shown = set->inputs->items[index];
    shown.molecule = gesso_build_molecule(set, &set->inputs->items[index]);
    return shown;
}

static bool add_texts(gesso_build *set, bool must_match, gesso_error *error) {
    bool ok = true;
    for (size_t k = 0; ok && k < set->given->texts.count; k++) {
        char *copy = gesso_copy_text(set->given->texts.items[k], error);
        const char *select;
        gesso_annotation label;
        size_t total = 0;
        ok = copy && parse_text(copy, &select, &label, error);
        for (size_t i = 0; ok && total == 0 && i < set->inputs->count; i++) {
            gesso_subject shown = shown_at(set, i);
            ok = !shown.figure || add_text(set, &shown, select, label, &total, error);
        }
        ok = ok && (!must_match || gesso_build_require_match(set, select, total, error));
        free(copy);
    }
    return ok;
}

/* A ligand of one atom is a ball, which does not say what it is. */
static bool name_lone_atom(gesso_build *set, const gesso_subject *shown, const char *ligand,
                           gesso_error *error) {
    size_t count;
    gesso_atom_site *sites = find_sites(shown, ligand, false, MOST_LABELS, &count, error);
    bool ok = sites &&
              (count != 1 || gesso_annotations_add_label(
                                 set->annotations,
                                 gesso_element_at(shown->molecule->elements[sites->atom])->symbol,
                                 sites->position, error));
    free(sites);
    return ok;
}

/* --label takes the place of the site's own labels, which of several files only the first gets.
 * An O3' may be there only to complete the next nucleotide's phosphate. */
static bool label_site(gesso_build *set, const gesso_subject *shown, size_t *totals,
                       gesso_error *error) {
    const gesso_site_parts *site = gesso_figure_site_parts(shown->figure);
    if (!site) {
        return true;
    }
    const gesso_contacts *contacts = gesso_figure_contacts(shown->figure);
    const char *asked = set->given->label_residues;
    bool has_own = !asked && totals[0] == 0;
    char *named = gesso_format_text(error, "(%s) and not water and not name O3'", site->neighbors);
    char *rest = named ? gesso_format_text(error, "(%s) and not (%s)", site->neighbors,
                                           has_own ? named
                                           : asked ? asked
                                                   : "none")
                       : NULL;
    bool ok = rest && avoid(set, shown, site->ligand, AS_LIGAND, error) &&
              avoid(set, shown, rest, AS_STICKS, error) &&
              (!has_own || (name_lone_atom(set, shown, site->ligand, error) &&
                            add_labels(set, shown, named, true, totals, error)));
    for (size_t i = 0; ok && i < 2 * contacts->count; i++) {
        const gesso_contact *contact = &contacts->items[i / 2];
        float point[3];
        gesso_vector_store(gesso_vector_mix(gesso_vector_load(contact->points[0]),
                                            gesso_vector_load(contact->points[1]),
                                            i % 2 ? 0.35 : 0.65),
                           point);
        double placed[3];
        gesso_figure_place(shown->figure, point, placed);
        ok = keep_clear(set, placed, ATOM_RADIUS, true, error);
    }
    free(named);
    free(rest);
    return ok;
}

static bool label_figure(gesso_build *set, const gesso_subject *shown, size_t totals[2],
                         gesso_error *error) {
    const char *residues = set->given->label_residues, *atoms = set->given->label_atoms;
    return (gesso_build_label_lengths(set, shown, error) && label_site(set, shown, totals, error) &&
            (set->given->texts.count == 0 || set->given->site ||
             avoid(set, shown, "polymer", AS_RESIDUES, error)) &&
            (!residues || add_labels(set, shown, residues, true, &totals[0], error)) &&
            (!atoms || add_labels(set, shown, atoms, false, &totals[1], error)) &&
            (!(residues || atoms || set->given->has_contact_lengths ||
               set->given->texts.count > 0) ||
             set->given->site || avoid(set, shown, "ligand or ion", AS_LIGAND, error))) ||
           gesso_subject_blame(shown, error);
}

bool gesso_build_label(gesso_build *set, bool must_match, gesso_error *error) {
    gesso_annotations_clear_labels(set->annotations);
    size_t totals[2] = {0, 0};
    bool ok = add_texts(set, must_match, error);
    for (size_t i = 0; ok && i < set->inputs->count; i++) {
        gesso_subject shown = shown_at(set, i);
        ok = !shown.figure || label_figure(set, &shown, totals, error);
    }
    return ok && (!must_match ||
                  (gesso_build_require_match(set, set->given->label_residues, totals[0], error) &&
                   gesso_build_require_match(set, set->given->label_atoms, totals[1], error)));
}
