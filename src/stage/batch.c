/* Outputs with {name}: the stage shows each of its inputs in turn. */
#include "os/file_facts.h"
#include "stage/write.h"

#include <stdlib.h>

typedef struct claim {
    char *path;
    const gesso_subject *named;
} claim;

static int compare_claims(const void *a, const void *b) {
    const claim *first = a;
    const claim *second = b;
    int order = strcmp(first->path, second->path);
    return order ? order : (first->named > second->named) - (first->named < second->named);
}

static const char *title_of(const gesso_subject *named) {
    return named->frames_name ? named->frames_name : named->name;
}

/* Over all inputs, so that every shard refuses alike. */
static bool check_names(const gesso_job *work, const gesso_subjects *list, gesso_error *error) {
    const gesso_choices *given = work->given;
    claim *claims = gesso_allocate(list->count, sizeof *claims, error);
    if (!claims) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        char path[PATH_MAX];
        const gesso_subject *named = claims[i].named = &list->items[i];
        ok = gesso_job_check_outputs(work, named, 0, error) &&
             gesso_pattern_expand(given->output ? given->output : given->depth, named, 0, path,
                                  error) &&
             (claims[i].path = gesso_copy_text(path, error));
    }
    qsort(claims, ok ? list->count : 0, sizeof *claims, compare_claims);
    for (size_t i = 1; ok && i < list->count; i++) {
        ok = strcmp(claims[i - 1].path, claims[i].path) != 0 ||
             gesso_fail_at(error, claims[i].path, 0, "both %s and %s would be written there",
                           title_of(claims[i - 1].named), title_of(claims[i].named));
    }
    for (size_t i = 0; i < list->count; i++) {
        free(claims[i].path);
    }
    free(claims);
    return ok;
}

static bool may_replace_a_file(gesso_job *work, const gesso_subject *named) {
    char path[PATH_MAX];
    const char *output = work->given->output;
    return gesso_pattern_has_number(output) ||
           (gesso_pattern_expand(output, named, 0, path, NULL) &&
            gesso_file_facts_of(path, NULL).is_regular &&
            !gesso_job_is_finished(work, named, 0, false));
}

/* An early input's picture must not replace a later model's texture. To know that, every model is
 * read beforehand, and so only where a file may be replaced. Its faults are told at its turn. */
static bool guard_all_textures(gesso_job *work, const gesso_subjects *list, gesso_error *error) {
    bool is_needed = false;
    for (size_t i = 0; !is_needed && list->count > 1 && i < list->count; i++) {
        is_needed = may_replace_a_file(work, &list->items[i]);
    }
    bool ok = true;
    for (size_t i = 0; ok && is_needed && i < list->count; i++) {
        gesso_subject *named = &list->items[i];
        /* A pipe can be read only once. */
        if (named->kind == GESSO_SUBJECT_MODEL && !named->data &&
            gesso_file_facts_of(named->name, NULL).is_regular) {
            gesso_subject_load(named, &(gesso_reading){work->given, .for_facts = true}, NULL);
            ok = gesso_guard_add_textures(&work->stage->guard, named, error);
            gesso_subject_unload(named);
        }
    }
    return ok;
}

/* Keeps only the inputs that are this shard's and still to do. Numbered frames are skipped one by
 * one, later, when it is known how many there are. */
static size_t choose_own(gesso_job *work, const gesso_subjects *list, gesso_subject **own) {
    size_t count = 0;
    size_t end;
    for (size_t i = gesso_shard_start(work->given->shard, list->count, &end); i < end; i++) {
        if (gesso_has_numbers(work->given) ||
            !gesso_job_is_finished(work, &list->items[i], 0, true)) {
            own[count++] = &list->items[i];
        }
    }
    return count;
}

static bool write_alone(gesso_job *work, gesso_subject *named, gesso_error *error) {
    gesso_stage *stage = work->stage;
    gesso_subjects all = stage->inputs;
    stage->inputs = (gesso_subjects){1, .items = named};
    gesso_stage_forget_figures(stage);
    bool ok = gesso_job_write(work, error);
    gesso_stage_forget_figures(stage);
    gesso_subject_unload(named);
    stage->inputs = all;
    return ok;
}

static bool write_own(gesso_job *work, gesso_subject **own, size_t count, gesso_error *error) {
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        gesso_error cause;
        work->extent = gesso_stretch_part((gesso_stretch){0, 1}, i, count);
        if (write_alone(work, own[i], &cause)) {
            continue;
        }
        /* These are no fault of the input, and would stop the others too. */
        if (cause.code == GESSO_ERROR_CANCELLED ||
            (cause.code == GESSO_ERROR_DRIVER && !work->stage->context)) {
            return gesso_pass_on(error, &cause);
        }
        gesso_subject_blame(own[i], &cause);
        gesso_warn(&work->stage->desc.notes, "%s", cause.message);
        failures++;
    }
    return failures == 0 || gesso_fail(error, "%zu of %zu inputs failed", failures, count);
}

bool gesso_job_write_each(gesso_job *work, gesso_error *error) {
    const gesso_subjects *list = &work->stage->inputs;
    if (!guard_all_textures(work, list, error) || !check_names(work, list, error)) {
        return false;
    }
    work->frames_apart = GESSO_MIN(gesso_pattern_frames_apart(work->given->output, list),
                                   gesso_pattern_frames_apart(work->given->depth, list));
    gesso_subject **own = gesso_allocate(list->count, sizeof(gesso_subject *), error);
    bool ok = own && write_own(work, own, choose_own(work, list, own), error);
    free(own);
    return ok;
}
