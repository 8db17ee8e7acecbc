#include "names.h"

#include <ctype.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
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

/* The file's name, less its folder, its suffix and a further .gz; the ID of pdb:ID. Runs often
 * share a topology, so a trajectory goes by its own name. */
static const char *stem_of(const input *named, int *length) {
    const char *path = named->frames_name ? named->frames_name : named->name;
    const char *slash = strrchr(path, '/');
    const char *stem = slash ? slash + 1 : path;
    if (!slash && strncasecmp(path, "pdb:", strlen("pdb:")) == 0) {
        stem += strlen("pdb:");
    }
    size_t end = strlen(stem);
    if (end > strlen(".gz") && strcasecmp(stem + end - strlen(".gz"), ".gz") == 0) {
        end -= strlen(".gz");
    }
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

typedef struct file_id {
    dev_t device;
    ino_t inode;
} file_id;

static int compare_ids(const void *a, const void *b) {
    const file_id *first = a;
    const file_id *second = b;
    if (first->device != second->device) {
        return first->device < second->device ? -1 : 1;
    }
    return (first->inode > second->inode) - (first->inode < second->inode);
}

/* "-" is the file behind the standard stream. */
static bool identify(const char *path, FILE *standard, file_id *id) {
    struct stat status;
    if (!path ||
        (strcmp(path, "-") == 0 ? fstat(fileno(standard), &status) : stat(path, &status)) != 0) {
        return false;
    }
    *id = (file_id){status.st_dev, status.st_ino};
    return S_ISREG(status.st_mode);
}

static bool guard_add(guard *read, const char *path, gesso_error *error) {
    file_id id;
    if (!identify(path, stdin, &id) || tfind(&id, &read->tree, compare_ids)) {
        return true;
    }
    file_id *kept = malloc(sizeof *kept);
    if (kept && tsearch(memcpy(kept, &id, sizeof id), &read->tree, compare_ids)) {
        return true;
    }
    free(kept);
    return gesso_fail(error, "out of memory");
}

bool guard_add_options(guard *read, const options *given, gesso_error *error) {
    bool ok = guard_add(read, given->list, error) && guard_add(read, given->texture, error) &&
              guard_add(read, given->shader, error) && guard_add(read, given->look, error);
    for (size_t i = 0; ok && i < given->file_count; i++) {
        ok = guard_add(read, given->files[i], error);
    }
    for (size_t i = 0; ok && i < given->effects.names.count; i++) {
        ok = guard_add(read, given->effects.names.items[i], error);
    }
    for (size_t i = 0; ok && i < given->settings.count; i++) {
        ok = guard_add(read, strchr(given->settings.items[i], '=') + 1, error);
    }
    return ok;
}

bool guard_add_textures(guard *read, const input *loaded, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && loaded->model && i < loaded->model->image_count; i++) {
        const gesso_model_image *image = &loaded->model->images[i];
        ok = image->bytes || guard_add(read, image->path, error);
    }
    return ok;
}

bool guard_check(const guard *read, const char *path, gesso_error *error) {
    file_id id;
    return !identify(path, stdout, &id) || !tfind(&id, &read->tree, compare_ids) ||
           gesso_fail(error, "%s: the output would overwrite an input", path);
}

void guard_release(guard *read) {
    tdestroy(read->tree, free);
    read->tree = NULL;
}
