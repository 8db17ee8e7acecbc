#include "earlier.h"

#include "fingerprint.h"
#include "job.h"

#include <string.h>
#include <sys/stat.h>

/* Each output of a batch is of one input; any other is of them all. */
static uint64_t fingerprint_of(const options *given, const input *named) {
    if (is_batch(given)) {
        return fingerprint_of_run(given, (const char *[]){named->name, named->frames_name}, 2);
    }
    return fingerprint_of_run(given, (const char *const *)given->files, given->file_count);
}

/* A file gets its name only once it is whole. An empty one is someone else's placeholder. */
static bool is_whole(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

static void count_doubt(size_t *count, char first[PATH_MAX], const char *path) {
    if ((*count)++ == 0) {
        snprintf(first, PATH_MAX, "%s", path);
    }
}

bool outputs_are_finished(const options *given, const input *named, size_t frame, doubts *kept) {
    if (!given->skips_existing && !given->resumes) {
        return false;
    }
    const char *patterns[] = {given->depth, given->output};
    char path[PATH_MAX];
    bool is_foreign = false;
    bool is_unknown = false;
    for (size_t i = 0; i < 2; i++) {
        if (!patterns[i]) {
            continue;
        }
        if (!pattern_expand(patterns[i], named, frame, path, NULL) || !is_whole(path)) {
            return false;
        }
        uint64_t print;
        bool has_print = fingerprint_load(path, &print);
        is_unknown |= !has_print;
        is_foreign |= has_print && print != fingerprint_of(given, named);
    }
    if (is_foreign && !given->skips_existing) {
        return false;
    }
    if (kept && is_foreign) {
        count_doubt(&kept->foreign_count, kept->foreign, path);
    } else if (kept && is_unknown && given->resumes) {
        count_doubt(&kept->unknown_count, kept->unknown, path);
    }
    return true;
}

void mark_output(const options *given, const input *named, const char *path) {
    if (*path && strcmp(path, "-") != 0) {
        fingerprint_store(path, fingerprint_of(given, named));
    }
}

void warn_of_doubts(const doubts *kept) {
    if (kept->foreign_count > 0) {
        print_warning("kept %zu output%s that other options or inputs made, first %s; --resume in "
                      "place of --skip-existing draws such ones again",
                      kept->foreign_count, kept->foreign_count > 1 ? "s" : "", kept->foreign);
    }
    if (kept->unknown_count > 0) {
        print_warning("kept %zu output%s with no record of the options used, first %s; remove any "
                      "that are stale",
                      kept->unknown_count, kept->unknown_count > 1 ? "s" : "", kept->unknown);
    }
}

static void warn_of_stale(const char *pattern, const input *named, size_t frame_count) {
    char path[PATH_MAX];
    size_t end = frame_count;
    while (pattern_has_number(pattern) && pattern_expand(pattern, named, end, path, NULL) &&
           is_whole(path)) {
        end++;
    }
    if (end > frame_count && pattern_expand(pattern, named, frame_count, path, NULL)) {
        print_warning("this run has %zu frame%s, but %zu stale one%s, from %s on; remove them "
                      "before joining a movie, or give ffmpeg -frames:v %zu",
                      frame_count, frame_count > 1 ? "s" : "", end - frame_count,
                      end - frame_count > 1 ? "s follow" : " follows", path, frame_count);
    }
}

void warn_of_stale_frames(const options *given, const input *named, size_t frame_count) {
    warn_of_stale(given->output, named, frame_count);
    warn_of_stale(given->depth, named, frame_count);
}
