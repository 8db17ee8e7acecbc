#include "formats/mesh/sibling.h"

#include "base/error.h"
#include "base/text.h"
#include "os/file_log.h"
#include "os/paths.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct search {
    const gesso_model_desc *desc;
    gesso_text folder; /* of the file that holds the name */
    bool has_led_outside;
} search;

/* With its last slash, and so empty for the working folder. */
static gesso_text folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return gesso_text_between(path, slash ? slash + 1 : path);
}

static bool is_allowed(const gesso_model_desc *desc, const char *path) {
#ifdef __EMSCRIPTEN__
    /* There are no files but those that the page has given. */
    return true;
#endif
    for (size_t i = 0; i < desc->allowed_folder_count; i++) {
        if (gesso_path_is_within(path, desc->allowed_folders[i])) {
            return true;
        }
    }
    /* Standard input has no folder, and the working one may hold anything. */
    if (strcmp(desc->path, "-") == 0 || strcmp(desc->path, "/dev/stdin") == 0) {
        return false;
    }
    gesso_text folder = folder_of(desc->path);
    char own[PATH_MAX];
    return snprintf(own, sizeof own, "%.*s.", (int)folder.length, folder.start) < PATH_MAX &&
           gesso_path_is_within(path, own);
}

static bool find_in(search *job, gesso_text folder, const char *name, char path[PATH_MAX]) {
    /* Alone, "-" would mean standard input. */
    folder = folder.length == 0 && strcmp(name, "-") == 0 ? gesso_text_from("./") : folder;
    if (snprintf(path, PATH_MAX, "%.*s%s", (int)folder.length, folder.start, name) >= PATH_MAX) {
        return false;
    }
    for (char *part = path + folder.length; *part;) {
        char *end = part + strcspn(part, "/");
        char separator = *end;
        *end = '\0';
        if (*part && !gesso_path_exists(path) && !gesso_path_match_case(path)) {
            return false;
        }
        *end = separator;
        part = end + (separator != '\0');
    }
    if (!is_allowed(job->desc, path)) {
        job->has_led_outside = true;
        return false;
    }
    return gesso_path_is_regular_file(path);
}

static bool find_spelling(search *job, const char *name, char path[PATH_MAX]) {
    job->has_led_outside |= *name == '/' || strstr(name, "../");
    bool found = find_in(job, *name == '/' ? gesso_text_from("") : job->folder, name, path);
    while (!found && (name = strchr(name, '/'))) {
        name += strspn(name, "/");
        found = *name && find_in(job, job->folder, name, path);
    }
    return found;
}

static bool decode_percents(char *text) {
    char *out = text;
    for (; *text; text++) {
        *out = *text;
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            const char digits[] = {text[1], text[2], '\0'};
            *out = (char)strtol(digits, NULL, 16);
            text += 2;
        }
        out++;
    }
    *out = '\0';
    return out != text;
}

gesso_sibling gesso_find_sibling(const gesso_model_desc *desc, const char *from, const char *name,
                                 char path[PATH_MAX]) {
    char spelling[PATH_MAX];
    if (!*name || snprintf(spelling, sizeof spelling, "%s", name) >= PATH_MAX) {
        return GESSO_SIBLING_MISSING;
    }
    for (char *c = spelling; (c = strchr(c, '\\'));) {
        *c = '/';
    }
    search job = {desc, .folder = folder_of(from)};
    if (find_spelling(&job, spelling, path) ||
        (decode_percents(spelling) && find_spelling(&job, spelling, path))) {
        gesso_file_log_add(path, desc->path);
        return GESSO_SIBLING_FOUND;
    }
    return job.has_led_outside ? GESSO_SIBLING_OUTSIDE : GESSO_SIBLING_MISSING;
}

void gesso_warn_of_sibling(gesso_draft *draft, gesso_sibling result, const char *what,
                           const char *name) {
    const gesso_model_desc *desc = draft->desc;
    if (result == GESSO_SIBLING_MISSING) {
        gesso_warn(&desc->warnings, "%s: cannot find the %s %s", desc->path, what, name);
    } else if (result == GESSO_SIBLING_OUTSIDE && !draft->has_warned_of_outside) {
        gesso_warn(&desc->warnings, "%s: " GESSO_OUTSIDE_MESSAGE, desc->path, what, name);
        draft->has_warned_of_outside = true;
    }
}
