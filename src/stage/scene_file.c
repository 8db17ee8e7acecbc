/* Scene files, which docs/scenes.md describes. Every later Gesso must read version 1 as this does.
 */
#include "base/nearest_word.h"
#include "formats/archive.h"
#include "os/file_facts.h"
#include "os/input.h"
#include "os/output.h"
#include "os/paths.h"
#include "stage/pattern.h"
#include "stage/scene_lines.h"
#include "stage/stage.h"

#include <errno.h>
#include <stdlib.h>

static const char VERSION_NAME[] = "gesso-scene";
static const char VERSION[] = "1";
static const char INPUT_NAME[] = "input";

enum {
    LARGEST_FILE_BYTES = 1 << 20,
    /* Room for a --set's name, and a path. */
    VALUE_BYTES = 2 * PATH_MAX
};

bool gesso_path_is_scene(const char *path) {
    return path && gesso_path_has_suffix(path, ".gesso");
}

/* With its last slash, and so empty for the working folder. */
static gesso_text folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return gesso_text_between(path, slash ? slash + 1 : path);
}

typedef struct scene_reader {
    gesso_stage *stage;
    const char *path;
    size_t line;
    bool has_version;
    gesso_options *options;
    char real_path[PATH_MAX]; /* where `path` is a link; else empty */
    char value[VALUE_BYTES];
} scene_reader;

/* The text, with the scene's folder put before the path that starts at `start` within it. */
static const char *locate(scene_reader *job, const char *text, const char *start,
                          gesso_error *error) {
    gesso_text folder = folder_of(*start == '/'     ? ""
                                  : *job->real_path ? job->real_path
                                                    : job->path);
    /* Alone, "-" would mean standard input. */
    folder = folder.length == 0 && strcmp(start, "-") == 0 ? gesso_text_from("./") : folder;
    int length = snprintf(job->value, VALUE_BYTES, "%.*s%.*s%s", (int)(start - text), text,
                          (int)folder.length, folder.start, start);
    if (length >= VALUE_BYTES) {
        gesso_fail(error, "the path is too long");
        return NULL;
    }
    return job->value;
}

/* A device or a pipe could hold up the reader for ever. */
static bool require_file(const char *path, gesso_error *error) {
    gesso_file_facts file = gesso_file_facts_of(path, NULL);
    return file.failure ? gesso_fail_system(error, path, file.failure)
                        : file.is_regular ||
                              gesso_fail_at(error, path, 0, "a scene may name only regular files");
}

static bool read_version(scene_reader *job, const char *name, const char *value,
                         gesso_error *error) {
    if (strcmp(name, VERSION_NAME) != 0 || !value) {
        return gesso_fail(error, "a scene file starts with the line '%s %s'", VERSION_NAME,
                          VERSION);
    }
    job->has_version = true;
    return strcmp(value, VERSION) == 0 ||
           gesso_fail(error, "this is a scene of version %s, and Gesso %s reads only version %s",
                      value, gesso_version(), VERSION);
}

static bool read_input(scene_reader *job, const char *value, gesso_error *error) {
    if (!value || !*value) {
        return gesso_fail(error, "%s needs a file's name", INPUT_NAME);
    }
    if (gesso_path_is_scene(value)) {
        return gesso_fail(error, "a scene cannot hold another scene");
    }
    if (gesso_is_archive_entry(value)) {
        return gesso_stage_add_named(job->stage, value, NULL, error);
    }
    const char *path = locate(job, value, value, error);
    return path && require_file(path, error) &&
           gesso_stage_add_named(job->stage, path, NULL, error);
}

static bool read_option(scene_reader *job, const char *name, const char *text, gesso_error *error) {
    const gesso_option_row *row = gesso_option_row_find(name, error);
    if (!row) {
        bool means_input = gesso_nearest_word_offer(&(gesso_nearest_word){0}, gesso_text_from(name),
                                                    gesso_text_from(INPUT_NAME));
        return means_input &&
               gesso_fail(error, "unknown option %s; did you mean %s?", name, INPUT_NAME);
    }
    if (row->option.is_local) {
        return gesso_fail(error, "a scene cannot hold --%s; give that on the command line",
                          row->option.name);
    }
    if (!text && row->option.value) {
        return gesso_fail(error, "--%s needs a value: %s", row->option.name, row->option.value);
    }
    gesso_option_value value = {row, text ? text : "", job->path, job->line};
    const char *start = *value.text ? gesso_option_path(&value) : NULL;
    if (start && *start) {
        if (!(value.text = locate(job, text, start, error))) {
            return false;
        }
        /* A bare word that names no file is more likely a built-in name, misspelt. */
        bool is_word = !strpbrk(start, "./") && !gesso_path_exists(value.text + (start - text));
        if (is_word &&
            !gesso_options_put(job->options, (gesso_option_value){row, text, job->path, job->line},
                               error)) {
            return false;
        }
    }
    return gesso_options_put(job->options, value, error);
}

static bool read_line(scene_reader *job, char *line, gesso_error *error) {
    const char *name;
    const char *value;
    if (!gesso_scene_line_split(line, &name, &value, error)) {
        return false;
    }
    if (!*name) {
        return true;
    }
    if (!job->has_version) {
        return read_version(job, name, value, error);
    }
    return strcmp(name, INPUT_NAME) == 0 ? read_input(job, value, error)
                                         : read_option(job, name, value, error);
}

static bool read_lines(scene_reader *job, gesso_bytes file, gesso_error *error) {
    if (memchr(file.data, 0, file.size)) {
        return gesso_fail_at(error, job->path, 0,
                             "a scene must be text in UTF-8, not UTF-16 or binary");
    }
    for (char *next = (char *)file.data; *next;) {
        char *line = next;
        char *end = line + strcspn(line, "\r\n");
        next = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        *end = '\0';
        job->line++;
        if (!read_line(job, line, error)) {
            return gesso_option_blame(&(gesso_option_value){.scene = job->path, .line = job->line},
                                      error);
        }
    }
    return job->has_version ||
           gesso_fail_at(error, job->path, 0, "it has no line '%s %s'", VERSION_NAME, VERSION);
}

/* Only of the values that count, so that a file that is gone can be replaced from outside. */
static bool check_paths(const gesso_options *options, gesso_error *error) {
    for (size_t i = 0; i < options->count; i++) {
        const gesso_option_value *value = &options->values[i];
        const char *path = value->scene ? gesso_option_path(value) : NULL;
        if (path && !require_file(path, error)) {
            return gesso_option_blame(value, error);
        }
    }
    return true;
}

bool gesso_stage_load_scene(gesso_stage *stage, const char *path, gesso_error *error) {
    scene_reader *job = gesso_allocate(1, sizeof *job, error);
    if (!job) {
        return false;
    }
    job->stage = stage;
    job->path = path;
    if (!gesso_path_is_link(path) || !gesso_path_resolve(path, job->real_path)) {
        *job->real_path = '\0';
    }
    size_t earlier_count = stage->named_count;
    gesso_bytes file = {0};
    gesso_options *merged = gesso_options_create(stage->options, error);
    bool ok = merged && (job->options = gesso_options_create(NULL, error)) &&
              gesso_read_file(path, LARGEST_FILE_BYTES, &file, error) &&
              read_lines(job, file, error) && gesso_options_merge(merged, job->options, error) &&
              check_paths(merged, error) && gesso_options_assign(stage->options, merged, error);
    gesso_stage_keep_named(stage, ok ? stage->named_count : earlier_count);
    gesso_options_destroy(merged);
    gesso_options_destroy(job->options);
    free(file.data);
    free(job);
    return ok;
}

typedef struct scene_writer {
    gesso_string text;
    char folder[PATH_MAX]; /* the scene's, with its links resolved */
    char file[PATH_MAX];
    char written[PATH_MAX]; /* the folder of a file, with the links that the user named */
    char value[VALUE_BYTES];
} scene_writer;

/* Resolves the folder of `path`, and ends it with a slash. */
static bool resolve_folder(const char *path, char resolved[PATH_MAX], char *scratch,
                           gesso_error *error) {
    gesso_text folder = folder_of(path);
    snprintf(scratch, PATH_MAX, "%.*s.", (int)folder.length, folder.start);
    if (!gesso_path_resolve(scratch, resolved) || strlen(resolved) + 2 > PATH_MAX) {
        return gesso_fail_system(error, path, ENOENT);
    }
    memcpy(resolved + (resolved[1] ? strlen(resolved) : 0), "/", 2);
    return true;
}

/* As resolve_folder, but what follows the last ".." stays as it is written, links and all. */
static bool spell_folder(const char *path, char spelled[PATH_MAX], char *scratch) {
    const char *rest = path + (*path == '/');
    for (const char *at = path; (at = strstr(at, "../")); at++) {
        rest = at + strlen("../");
    }
    snprintf(spelled, PATH_MAX, "%.*s", (int)(rest - path), path);
    if (!resolve_folder(spelled, spelled, scratch, NULL)) {
        return false;
    }
    size_t length = strlen(spelled);
    for (const char *slash; (slash = strchr(rest, '/')); rest = slash + 1) {
        gesso_text part = gesso_text_between(rest, slash + 1);
        if (length + part.length >= PATH_MAX) {
            return false;
        }
        if (part.length > 1 && !gesso_text_equals(part, "./")) {
            memcpy(spelled + length, part.start, part.length);
            length += part.length;
        }
    }
    spelled[length] = '\0';
    return true;
}

/* The length of the folders that both start with. */
static size_t count_shared(const char *a, const char *b) {
    size_t shared = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++) {
        shared = a[i] == '/' ? i + 1 : shared;
    }
    return shared;
}

/* The path that starts at `start` within the text is written as from the scene's folder. It goes
 * through the links that the user named, unless the real folder is fewer steps up from the scene.
 * A file keeps its own name even if it is a link, since its suffix says what it is. */
static bool write_path(scene_writer *job, const char *name, const char *text, const char *start,
                       bool needs_dot, gesso_error *error) {
    if (!require_file(start, error) || !resolve_folder(start, job->file, job->value, error)) {
        return false;
    }
    if (spell_folder(start, job->written, job->value) &&
        count_shared(job->folder, job->written) >= count_shared(job->folder, job->file)) {
        memcpy(job->file, job->written, PATH_MAX);
    }
    size_t shared = count_shared(job->folder, job->file);
    int length = snprintf(job->value, VALUE_BYTES, "%.*s", (int)(start - text), text);
    int path_start = length;
    for (const char *at = job->folder + shared; *at && length < VALUE_BYTES; at++) {
        length += snprintf(job->value + length, (size_t)(VALUE_BYTES - length), "%s",
                           *at == '/' ? "../" : "");
    }
    const char *base = gesso_text_end(folder_of(start));
    /* With no folder before it, it might pass for a built-in name, a colour or an entry. */
    bool is_bare = length == path_start && !job->file[shared] &&
                   ((needs_dot && !strchr(base, '.')) || gesso_is_archive_entry(base));
    if (length >= VALUE_BYTES ||
        snprintf(job->value + length, (size_t)(VALUE_BYTES - length), "%s%s%s", is_bare ? "./" : "",
                 job->file + shared, base) >= VALUE_BYTES - length) {
        return gesso_fail_at(error, start, 0, "the path is too long");
    }
    return gesso_scene_line_write(&job->text, name, job->value, error);
}

bool gesso_stage_check_scene(const gesso_stage *stage, gesso_error *error) {
    for (size_t i = 0; i < stage->named_count; i++) {
        const char *name = stage->named[i]->name;
        bool is_pipe = strcmp(name, "-") == 0 ||
                       (gesso_path_exists(name) && !gesso_path_is_regular_file(name));
        if (stage->named[i]->is_data || is_pipe) {
            return gesso_fail_at(error, name, 0, "a scene names files, and this input is none");
        }
    }
    return true;
}

static bool write_lines(scene_writer *job, const gesso_stage *stage, gesso_error *error) {
    bool ok = gesso_scene_line_write(&job->text, VERSION_NAME, VERSION, error);
    for (size_t i = 0; ok && i < stage->named_count; i++) {
        const char *path = stage->named[i]->name;
        ok = gesso_is_archive_entry(path)
                 ? gesso_scene_line_write(&job->text, INPUT_NAME, path, error)
                 : write_path(job, INPUT_NAME, path, path, false, error);
    }
    const gesso_options *options = stage->given->options;
    for (size_t i = 0; ok && i < options->count; i++) {
        const gesso_option_value *value = &options->values[i];
        const char *name = value->row->option.name;
        const char *path = gesso_option_path(value);
        if (!value->row->option.is_local) {
            ok = path ? write_path(job, name, value->text, path, true, error)
                      : gesso_scene_line_write(&job->text, name, value->text, error);
        }
    }
    return ok;
}

bool gesso_stage_save_scene(gesso_stage *stage, const char *path, gesso_error *error) {
    scene_writer *job = gesso_allocate(1, sizeof *job, error);
    gesso_output *output = job ? gesso_output_open(path, error) : NULL;
    bool is_link = output && gesso_path_is_link(path) && gesso_path_resolve(path, job->file);
    bool ok = output &&
              resolve_folder(is_link ? job->file : path, job->folder, job->value, error) &&
              write_lines(job, stage, error) &&
              gesso_output_write(output, job->text.bytes, job->text.length, error) &&
              gesso_output_commit(output, error);
    if (ok && stage->given->allowed_folders.count > 0) {
        gesso_warn(&stage->desc.warnings,
                   "%s: a scene cannot hold --allow-folder; give it again with the scene", path);
    }
    gesso_output_close(output);
    free(job ? job->text.bytes : NULL);
    free(job);
    return ok;
}
