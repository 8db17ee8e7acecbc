#include "pattern.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <sys/stat.h>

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

bool pattern_has_name(const char *pattern) {
    return pattern && strstr(pattern, NAME_MARK);
}

bool pattern_has_number(const char *pattern) {
    while (pattern && *pattern && !number_mark(pattern)) {
        pattern++;
    }
    return pattern && *pattern;
}

/* The file's name, less its folder, its suffix and that of its compression; the ID of pdb:ID. Runs
 * often share a topology, so a trajectory goes by its own name. */
static const char *stem_of(const input *named, int *length) {
    const char *path = named->frames_name ? named->frames_name : named->name;
    const char *slash = strrchr(path, '/');
    const char *stem = slash ? slash + 1 : path;
    if (!slash && strncasecmp(path, "pdb:", strlen("pdb:")) == 0) {
        stem += strlen("pdb:");
    }
    size_t end = strlen(stem) - gesso_compression_suffix_length(stem);
    const char *dot = memrchr(stem, '.', end);
    end = dot ? (size_t)(dot - stem) : end;
    /* Dots alone would name another folder. */
    *length = (int)(strspn(stem, ".") >= end ? strlen(stem) : end);
    return stem;
}

bool pattern_expand(const char *pattern, const input *named, size_t number, char path[PATH_MAX],
                    gesso_error *error) {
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
    return used < PATH_MAX || gesso_fail(error, "%s: the output's name is too long", named->name);
}

/* A number that fills its padding exactly leaves no doubt, and nor do names of one length. */
size_t pattern_frames_apart(const char *pattern, const inputs *list) {
    int shortest = INT_MAX;
    int longest[2] = {0}; /* of the names that start, and that end, with a digit */
    for (size_t i = 0; i < list->count; i++) {
        int length;
        const char *stem = stem_of(&list->items[i], &length);
        shortest = MIN(shortest, length);
        for (int end = 0; end < 2 && length > 0; end++) {
            bool is_digit = isdigit((unsigned char)stem[end * (length - 1)]);
            longest[end] = MAX(longest[end], is_digit ? length : 0);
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
            frames = MIN(frames, (size_t)pow(10, at[1] == '0' ? MAX(at[2] - '0', 1) : 1));
        }
    }
    return frames;
}

void make_folders(const char *path) {
    char folder[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, ACCESSPERMS);
    }
}
