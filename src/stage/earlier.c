/* Outputs that earlier runs have left. Each carries a fingerprint of all that made it. */
#include "os/file_facts.h"
#include "stage/write.h"

#include <inttypes.h>

static const char NOTE_NAME[] = "user.gesso.fingerprint";

enum {
    DIGITS = 16
};

/* What is no file, as pdb:ID is not, goes by its name. */
static uint64_t fingerprint_file(uint64_t print, const char *path) {
    gesso_file_facts file = path ? gesso_file_facts_of(path, NULL) : (gesso_file_facts){0};
    uint64_t facts[] = {file.size_bytes, file.changed_nanoseconds};
    return file.is_regular ? gesso_fingerprint(print, facts, sizeof facts)
                           : gesso_fingerprint_text(print, path ? path : "");
}

/* Of the version, the options, and the size and time of each file that they name or that is an
 * input. Each output of a batch is of one input. */
static void write_fingerprint(const gesso_job *work, const gesso_subject *named,
                              char digits[DIGITS + 1]) {
    const gesso_options *options = work->given->options;
    uint64_t print = gesso_fingerprint_text(0, gesso_version());
    for (gesso_change kind = 0; kind < GESSO_CHANGES_CONTEXT; kind++) {
        print += gesso_options_fingerprint(options, kind);
    }
    for (size_t i = 0; i < options->count; i++) {
        const char *path = gesso_option_path(&options->values[i]);
        print += path ? fingerprint_file(0, path) : 0;
    }
    size_t count = gesso_is_batch(work->given) ? 1 : work->stage->inputs.count;
    for (size_t i = 0; i < count; i++) {
        print = fingerprint_file(fingerprint_file(print, named[i].name), named[i].frames_name);
        for (size_t k = 0; k < named[i].later_count; k++) {
            print = fingerprint_file(print, named[i].later_names[k]);
        }
    }
    snprintf(digits, DIGITS + 1, "%016" PRIx64, print);
}

/* A file gets its name only once it is whole. An empty one is someone else's placeholder. */
static bool is_whole(const char *path) {
    gesso_file_facts file = gesso_file_facts_of(path, NULL);
    return file.is_regular && file.size_bytes > 0;
}

/* The caller's arrays have no size or time to tell whether they are the same as before. */
static bool has_data(const gesso_job *work, const gesso_subject *named) {
    bool has = false;
    for (size_t i = 0; i < (gesso_is_batch(work->given) ? 1 : work->stage->inputs.count); i++) {
        has |= named[i].data != NULL;
    }
    return has;
}

static void count_doubt(gesso_doubts *kept, const char *path) {
    if (kept->count++ == 0) {
        snprintf(kept->first, sizeof kept->first, "%s", path);
    }
}

bool gesso_job_is_finished(gesso_job *work, const gesso_subject *named, size_t frame,
                           bool counts_doubts) {
    const gesso_choices *given = work->given;
    if (!given->skips_existing && (!given->resumes || has_data(work, named))) {
        return false;
    }
    const char *patterns[] = {given->depth, given->output};
    char path[PATH_MAX];
    char digits[DIGITS + 1];
    write_fingerprint(work, named, digits);
    bool is_foreign = false;
    bool is_unknown = false;
    for (size_t i = 0; i < GESSO_COUNT(patterns); i++) {
        if (!patterns[i]) {
            continue;
        }
        if (!gesso_pattern_expand(patterns[i], named, frame, path, NULL) || !is_whole(path)) {
            return false;
        }
        char stored[DIGITS];
        bool has_print = gesso_file_load_note(path, NOTE_NAME, stored, DIGITS);
        is_unknown |= !has_print;
        is_foreign |= has_print && memcmp(stored, digits, DIGITS) != 0;
    }
    if (is_foreign && !given->skips_existing) {
        return false;
    }
    if (counts_doubts && (is_foreign || (is_unknown && given->resumes))) {
        count_doubt(is_foreign ? &work->foreign : &work->unknown, path);
    }
    return true;
}

void gesso_job_mark_output(const gesso_job *work, const gesso_subject *named, const char *path) {
    char digits[DIGITS + 1];
    if (*path && strcmp(path, "-") != 0) {
        write_fingerprint(work, named, digits);
        gesso_file_store_note(path, NOTE_NAME, digits, DIGITS);
    }
}

void gesso_job_warn_of_doubts(const gesso_job *work) {
    const gesso_warnings *warnings = &work->stage->desc.warnings;
    if (work->foreign.count > 0) {
        gesso_warn(warnings,
                   "kept %zu output%s that other options or inputs made, first %s; --resume in "
                   "place of --skip-existing draws such ones again",
                   work->foreign.count, work->foreign.count > 1 ? "s" : "", work->foreign.first);
    }
    if (work->unknown.count > 0) {
        gesso_warn(warnings,
                   "kept %zu output%s with no record of the options used, first %s; remove any "
                   "that are stale",
                   work->unknown.count, work->unknown.count > 1 ? "s" : "", work->unknown.first);
    }
}

static void warn_of_stale(const gesso_job *work, const char *pattern, const gesso_subject *named,
                          size_t frame_count) {
    char path[PATH_MAX];
    size_t end = frame_count;
    while (gesso_pattern_has_number(pattern) &&
           gesso_pattern_expand(pattern, named, end, path, NULL) && is_whole(path)) {
        end++;
    }
    if (end > frame_count && gesso_pattern_expand(pattern, named, frame_count, path, NULL)) {
        gesso_warn(&work->stage->desc.warnings,
                   "this run has %zu frame%s, but %zu stale one%s, from %s on; remove them "
                   "before joining a movie, or give ffmpeg -frames:v %zu",
                   frame_count, frame_count > 1 ? "s" : "", end - frame_count,
                   end - frame_count > 1 ? "s follow" : " follows", path, frame_count);
    }
}

void gesso_job_warn_of_stale_frames(const gesso_job *work, const gesso_subject *named,
                                    size_t frame_count) {
    warn_of_stale(work, work->given->output, named, frame_count);
    warn_of_stale(work, work->given->depth, named, frame_count);
}
