#include "stage/pattern.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/archive.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char NAME_MARK[] = "{name}";

/* The length of a %d or %0Nd that starts here, or 0. "50%done.png" has none. */
static size_t number_mark(const char *text) {
    if (text[0] != '%') {
        return 0;
    }
    if (text[1] == 'd') {
        return isalpha((unsigned char)text[2]) ? 0 : strlen("%d");
    }
    return text[1] == '0' && isdigit((unsigned char)text[2]) && text[3] == 'd' ? strlen("%04d") : 0;
}

bool gesso_path_has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

bool gesso_path_is_page(const char *path) {
    return path && (gesso_path_has_suffix(path, ".html") || gesso_path_has_suffix(path, ".htm"));
}

bool gesso_pattern_has_name(const char *pattern) {
    return pattern && strstr(pattern, NAME_MARK);
}

bool gesso_pattern_has_number(const char *pattern) {
    while (pattern && *pattern && !number_mark(pattern)) {
        pattern++;
    }
    return pattern && *pattern;
}

/* The file's name, less its folder, its suffix and that of its compression; the ID of pdb:ID. Runs
 * often share a topology, so a trajectory goes by its own name. */
static const char *stem_of(const gesso_subject *named, int *length) {
    const char *path = named->frames_name ? named->frames_name : named->name;
    const char *slash = strrchr(path, '/');
    const char *stem = slash ? slash + 1 : path;
    if (!slash && gesso_is_archive_entry(path)) {
        stem = strchr(path, ':') + 1;
    }
    size_t end = strlen(stem) - gesso_compression_suffix_length(stem);
    const char *dot = memrchr(stem, '.', end);
    end = dot ? (size_t)(dot - stem) : end;
    /* Dots alone would name another folder. */
    *length = (int)(strspn(stem, ".") >= end ? strlen(stem) : end);
    return stem;
}

bool gesso_pattern_expand(const char *pattern, const gesso_subject *named, size_t number,
                          char path[PATH_MAX], gesso_error *error) {
    int stem_length;
    const char *stem = stem_of(named, &stem_length);
    int used = 0;
    path[0] = '\0';
    for (const char *at = pattern; at && *at && used < PATH_MAX;) {
        size_t room = (size_t)(PATH_MAX - used);
        if (number_mark(at)) {
            used += snprintf(path + used, room, "%0*zu", at[1] == '0' ? at[2] - '0' : 0, number);
            at += number_mark(at);
        } else if (strncmp(at, NAME_MARK, strlen(NAME_MARK)) == 0) {
            used += snprintf(path + used, room, "%.*s", stem_length, stem);
            at += strlen(NAME_MARK);
        } else {
            used += snprintf(path + used, room, "%c", *at++);
        }
    }
    return used < PATH_MAX || gesso_fail_at(error, named->name, 0, "the output's name is too long");
}

/* A number that fills its padding exactly leaves no doubt, and nor do names of one length. */
size_t gesso_pattern_frames_apart(const char *pattern, const gesso_subjects *list) {
    int shortest = INT_MAX;
    int longest[2] = {0}; /* of the names that start, and that end, with a digit */
    for (size_t i = 0; i < list->count; i++) {
        int length;
        const char *stem = stem_of(&list->items[i], &length);
        shortest = GESSO_MIN(shortest, length);
        for (int end = 0; end < 2 && length > 0; end++) {
            bool is_digit = isdigit((unsigned char)stem[end * (length - 1)]);
            longest[end] = GESSO_MAX(longest[end], is_digit ? length : 0);
        }
    }
    size_t frames = SIZE_MAX;
    for (const char *at = pattern; at && *at; at++) {
        const char *before = at;
        while (before > pattern && isdigit((unsigned char)before[-1])) {
            before--;
        }
        const char *after = at + number_mark(at);
        after += strspn(after, "0123456789");
        if (number_mark(at) && ((*after == '{' && longest[0] > shortest) ||
                                (before > pattern && before[-1] == '}' && longest[1] > shortest))) {
            frames =
                GESSO_MIN(frames, (size_t)pow(10, at[1] == '0' ? GESSO_MAX(at[2] - '0', 1) : 1));
        }
    }
    return frames;
}

bool gesso_has_numbers(const gesso_choices *given) {
    return gesso_pattern_has_number(given->output) || gesso_pattern_has_number(given->depth);
}

bool gesso_has_frames(const gesso_choices *given) {
    return gesso_path_is_movie(given->output) || gesso_has_numbers(given);
}

bool gesso_is_batch(const gesso_choices *given) {
    return gesso_pattern_has_name(given->output) || gesso_pattern_has_name(given->depth);
}
