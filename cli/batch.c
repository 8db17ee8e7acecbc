#include "batch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

typedef struct claim {
    char *path;
    const input *named;
} claim;

static int compare_claims(const void *a, const void *b) {
    const claim *first = a;
    const claim *second = b;
    int order = strcmp(first->path, second->path);
    return order ? order : (first->named > second->named) - (first->named < second->named);
}

static const char *title_of(const input *named) {
    return named->frames_name ? named->frames_name : named->name;
}

/* Over all inputs, so that every shard refuses alike. */
static bool check_names(const job *work, const options *given, const inputs *list,
                        gesso_error *error) {
    claim *claims = calloc(list->count + 1, sizeof *claims);
    if (!claims) {
        return gesso_fail(error, "out of memory");
    }
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        char path[PATH_MAX];
        const input *named = claims[i].named = &list->items[i];
        ok = job_check_outputs(work, given, named, 0, error) &&
             pattern_expand(given->output ? given->output : given->depth, named, 0, path, error) &&
             ((claims[i].path = strdup(path)) || gesso_fail(error, "out of memory"));
    }
    qsort(claims, ok ? list->count : 0, sizeof *claims, compare_claims);
    for (size_t i = 1; ok && i < list->count; i++) {
        ok = strcmp(claims[i - 1].path, claims[i].path) != 0 ||
             gesso_fail(error, "%s: both %s and %s would be written there", claims[i].path,
                        title_of(claims[i - 1].named), title_of(claims[i].named));
    }
    for (size_t i = 0; i < list->count; i++) {
        free(claims[i].path);
    }
    free(claims);
    return ok;
}

/* A pipe can be read only once. */
static bool is_regular(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool may_replace_a_file(const options *given, const input *named) {
    char path[PATH_MAX];
    return pattern_has_number(given->output) ||
           (pattern_expand(given->output, named, 0, path, NULL) && is_regular(path) &&
            !outputs_are_finished(given, named, 0, NULL));
}

/* An early input's picture must not replace a later model's texture. To know that, every model is
 * read beforehand, and so only where a file may be replaced. Its faults are told at its turn. */
static bool guard_all_textures(job *work, const options *given, const inputs *list,
                               gesso_error *error) {
    bool is_needed = false;
    for (size_t i = 0; !is_needed && list->count > 1 && i < list->count; i++) {
        is_needed = may_replace_a_file(given, &list->items[i]);
    }
    bool ok = true;
    for (size_t i = 0; ok && is_needed && i < list->count; i++) {
        input *named = &list->items[i];
        if (named->kind == INPUT_MODEL) {
            gesso_model_desc desc = {named->name, given->format, .skip_normals = true};
            named->model = is_regular(named->name) ? gesso_model_load(&desc, NULL) : NULL;
            ok = guard_add_textures(&work->read, named, error);
            input_unload(named);
        }
    }
    return ok;
}

/* One input at a time: the options that name only it, and the context that all share. */
typedef struct turn {
    options given;
    char *files[2];
    gesso_context *context;
    bool is_staged;
} turn;

static bool write_input(job *work, turn *one, const input *named, gesso_error *error) {
    one->files[0] = (char *)named->name;
    one->files[1] = (char *)named->frames_name;
    one->given.files = one->files;
    one->given.demo = named->kind == INPUT_DEMO;
    one->given.file_count = one->given.demo ? 0 : 1 + (named->frames_name != NULL);
    stage *set = &work->set;
    if (one->is_staged) {
        return stage_replace(set, &one->given, error) && job_write(work, error);
    }
    stage_release(set);
    one->is_staged = stage_read(set, &one->given, plays_trajectory(&one->given), error) &&
                     stage_show(set, one->context, error) && job_watch(work, error);
    return one->is_staged && job_write(work, error);
}

/* Keeps only the inputs that are this shard's and still to do. Numbered frames are skipped one by
 * one, later, when it is known how many there are. */
static void keep_own(inputs *list, const options *given, doubts *kept) {
    size_t end;
    size_t start = shard_start(given->shard, list->count, &end);
    bool is_numbered = pattern_has_number(given->output) || pattern_has_number(given->depth);
    list->count = 0;
    for (size_t i = start; i < end; i++) {
        if (is_numbered || !outputs_are_finished(given, &list->items[i], 0, kept)) {
            list->items[list->count++] = list->items[i];
        }
    }
}

static bool write_all(job *work, const options *given, const inputs *list, gesso_error *error) {
    turn one = {.given = *given};
    one.given.shard = (shard){0};
    if (!(one.context = gesso_context_create(&(gesso_context_desc){.gpu = given->gpu}, error))) {
        return false;
    }
    size_t failures = 0;
    for (size_t i = 0; i < list->count; i++) {
        work->extent = stretch_part((stretch){0, 1}, i, list->count);
        if (write_input(work, &one, &list->items[i], error)) {
            stage_print_notes(&work->set);
        } else {
            input_blame(&list->items[i], error);
            progress_hide(&work->bar);
            print_note("%s", error->message);
            failures++;
        }
    }
    stage_release(&work->set);
    gesso_context_destroy(one.context);
    return failures == 0 || gesso_fail(error, "%zu of %zu inputs failed", failures, list->count);
}

bool batch_write(job *work, const options *given, gesso_error *error) {
    inputs list;
    bool ok = inputs_list(&list, given, error) && guard_all_textures(work, given, &list, error) &&
              check_names(work, given, &list, error);
    if (ok) {
        work->frames_apart = MIN(pattern_frames_apart(given->output, &list),
                                 pattern_frames_apart(given->depth, &list));
        keep_own(&list, given, &work->kept);
        ok = list.count == 0 || write_all(work, given, &list, error);
    }
    inputs_release(&list);
    return ok;
}
