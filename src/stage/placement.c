/* Where each molecule of a stage is put, by --align and --superpose. */
#include "molecule/selection_tree.h"
#include "spatial/lens.h"
#include "stage/stage.h"

#include <jansson.h>
#include <stdlib.h>

static const gesso_subject *first_molecule(const gesso_subjects *inputs) {
    const gesso_subject *first = inputs->items;
    while (first + 1 < inputs->items + inputs->count && !first->molecule) {
        first++;
    }
    return first;
}

static gesso_superposition *fit_by(const gesso_subjects *inputs, const gesso_subject *moving,
                                   const char *select, gesso_error *error) {
    gesso_selection *selection = select ? gesso_selection_compose(select, error) : NULL;
    gesso_superposition_desc desc = {moving->molecule, first_molecule(inputs)->molecule, selection,
                                     (size_t)(moving - inputs->items)};
    gesso_superposition *fit = selection ? gesso_superposition_create(&desc, error) : NULL;
    gesso_selection_destroy(selection);
    return fit;
}

static bool names_files(const char *select) {
    gesso_selection *selection = select ? gesso_selection_create(select, NULL) : NULL;
    bool found = false;
    for (size_t i = 0; selection && i < selection->term_count; i++) {
        found |= selection->terms[i].kind == GESSO_TERM_FILE;
    }
    gesso_selection_destroy(selection);
    return found;
}

/* Where --select takes other chains from each file, those are what is to be laid together. */
static gesso_superposition *superpose(const gesso_choices *given, const gesso_subjects *inputs,
                                      const gesso_subject *moving, const char *select,
                                      gesso_error *error) {
    if (!names_files(given->layer.select) || names_files(select)) {
        return fit_by(inputs, moving, select, error);
    }
    char *shown = gesso_format_text(error, "(%s) and (bychain (%s))", select, given->layer.select);
    gesso_superposition *fit = fit_by(inputs, moving, shown, error);
    free(shown);
    return fit;
}

bool gesso_check_superposition(const gesso_stage *stage, gesso_error *error) {
    return !stage->given->superpose || gesso_count_molecules(&stage->inputs) > 1 ||
           gesso_fail_as(error, GESSO_ERROR_USAGE,
                         "--superpose needs two molecules; for the frames of one, use --align");
}

size_t gesso_count_molecules(const gesso_subjects *inputs) {
    size_t count = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        count += inputs->items[i].kind == GESSO_SUBJECT_MOLECULE ||
                 inputs->items[i].kind == GESSO_SUBJECT_DEMO;
    }
    return count;
}

/* The first molecule deviates from nothing. */
static bool add_deviations(gesso_placement *placed, gesso_error *error) {
    gesso_molecule *molecule = &placed->molecule;
    size_t count = molecule->column_count;
    if (!(placed->columns = gesso_allocate(count + 1, sizeof *placed->columns, error)) ||
        !(placed->deviations = gesso_allocate(molecule->atom_count, sizeof(float), error))) {
        return false;
    }
    for (size_t i = 0; i < molecule->atom_count; i++) {
        placed->deviations[i] = placed->fit ? placed->fit->deviations[i] : NAN;
    }
    for (size_t i = 0; i <= count; i++) {
        placed->columns[i] =
            i < count ? molecule->columns[i] : (gesso_atom_column){"deviation", placed->deviations};
    }
    molecule->columns = placed->columns;
    molecule->column_count++;
    return true;
}

/* A file of one frame has nothing of its own to be aligned on, so it goes on the first file. */
static bool align_on_first(gesso_build *set, gesso_subject *shown, gesso_placement *placed,
                           gesso_error *error) {
    size_t frames;
    if (!gesso_subject_count_frames(shown, &frames, error)) {
        return false;
    }
    gesso_error cause;
    if (frames == 1 &&
        !(placed->fit = superpose(set->given, set->inputs, shown, set->given->align, &cause))) {
        if (gesso_is_out_of_memory(&cause)) {
            return gesso_pass_on(error, &cause);
        }
        gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
        gesso_warn(&warnings, "%s: --align leaves it where it is: %s", shown->name, cause.message);
    }
    return true;
}

bool gesso_build_place(gesso_build *set, gesso_subject *shown, gesso_placement *placed,
                       gesso_error *error) {
    const gesso_choices *given = set->given;
    const gesso_subject *first = first_molecule(set->inputs);
    *placed = (gesso_placement){0};
    memcpy(shown->transform, GESSO_IDENTITY, sizeof shown->transform);
    if (shown != first &&
        !(given->superpose ? (placed->fit = superpose(set->given, set->inputs, shown,
                                                      given->superpose, error)) != NULL
                           : !given->align || align_on_first(set, shown, placed, error))) {
        return false;
    }
    placed->molecule = *gesso_build_molecule(set, shown);
    if (placed->fit) {
        set->rmsd = placed->fit->rmsd;
        gesso_multiply(first->transform, placed->fit->transform, shown->transform);
    } else if (!gesso_subject_align(shown, shown->transform, error)) {
        return false;
    }
    return !given->superpose ||
           (gesso_check_superposition(set->stage, error) && add_deviations(placed, error));
}

void gesso_placement_release(gesso_placement *placed) {
    gesso_superposition_destroy(placed->fit);
    free(placed->columns);
    free(placed->deviations);
}

bool gesso_report_superposition(json_t *report, const gesso_stage *stage,
                                const gesso_subject *loaded, gesso_error *error) {
    if (!stage->given->superpose || loaded == first_molecule(&stage->inputs)) {
        return true;
    }
    gesso_superposition *fit =
        superpose(stage->given, &stage->inputs, loaded, stage->given->superpose, error);
    if (fit) {
        json_object_update_new(report, json_pack("{sfsIsfsI}", "rmsd", gesso_thousandths(fit->rmsd),
                                                 "rmsd_atoms", (json_int_t)fit->kept_count,
                                                 "rmsd_all", gesso_thousandths(fit->rmsd_all),
                                                 "matched_atoms", (json_int_t)fit->pair_count));
    }
    gesso_superposition_destroy(fit);
    return fit != NULL;
}
