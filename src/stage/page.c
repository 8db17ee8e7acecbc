/* -o FILE.html: the viewer, a scene file, and every file that the scene reads. No folder of this
 * machine is named: each that holds an input gets a number, and the first none at all. */
#include "base/word_list.h"
#include "formats/archive.h"
#include "formats/html.h"
#include "os/file_log.h"
#include "os/input.h"
#include "os/paths.h"
#include "stage/scene_lines.h"
#include "stage/write.h"

#include <stdlib.h>

static const char SCENE_NAME[] = "page.gesso";
/* They need Assimp. */
static const char NOT_IN_BROWSERS[] = "fbx collada 3ds 3mf";

typedef struct page_file {
    const char *path;
    char *name;
} page_file;

typedef struct page {
    gesso_file_log log;
    GESSO_ARRAY(gesso_text) folders; /* as the user wrote them, each with its last slash */
    GESSO_ARRAY(page_file) files;
    size_t named_count; /* of the files: those that the user named, which come first */
    gesso_string scene;
} page;

static const char *base_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The number of the folder that a file lies in, or else the count of folders. */
static size_t find_folder(const page *job, const char *path) {
    gesso_text wanted = gesso_text_between(path, base_of(path));
    size_t i = 0;
    while (i < job->folders.count &&
           (job->folders.items[i].length != wanted.length ||
            memcmp(job->folders.items[i].start, wanted.start, wanted.length) != 0)) {
        i++;
    }
    return i;
}

/* Returns the file's name in the page. */
static const char *add_file(page *job, const char *path, size_t folder, const char *within,
                            gesso_error *error) {
    page_file file = {path, folder > 0
                                ? gesso_format_text(error, "folder-%zu/%s", folder + 1, within)
                                : gesso_copy_text(within, error)};
    for (size_t i = 0; file.name && i < job->files.count; i++) {
        if (strcmp(job->files.items[i].name, file.name) == 0) {
            free(file.name);
            return job->files.items[i].name;
        }
    }
    if (!file.name || !GESSO_APPEND(job->files, file, error)) {
        free(file.name);
        return NULL;
    }
    return file.name;
}

/* An archive's entry is its file in the cache. */
static const char *stored_path(const page *job, const char *path) {
    for (size_t i = 0; gesso_is_archive_entry(path) && i < job->log.files.count; i++) {
        const gesso_logged_file *file = &job->log.files.items[i];
        if (file->owner && strcmp(file->owner, path) == 0) {
            return file->path;
        }
    }
    return path;
}

/* Adds a line of the scene whose text ends in a path, which starts at `start`, and that file. */
static bool add_named(page *job, const char *option, const char *text, const char *start,
                      gesso_error *error) {
    const char *path = stored_path(job, start);
    if (strcmp(path, "-") == 0 || !gesso_path_is_regular_file(path)) {
        return gesso_fail_at(error, start, 0, "a page holds files, and this input is none");
    }
    size_t folder = find_folder(job, path);
    if (folder == job->folders.count &&
        !GESSO_APPEND(job->folders, gesso_text_between(path, base_of(path)), error)) {
        return false;
    }
    const char *name = add_file(job, path, folder, base_of(path), error);
    /* Alone, it might pass for a built-in name, a colour or an entry. */
    bool is_bare = name && (!strchr(name, '.') || gesso_is_archive_entry(name));
    char *value = name ? gesso_format_text(error, "%.*s%s%s", (int)(start - text), text,
                                           is_bare ? "./" : "", name)
                       : NULL;
    bool ok = value && gesso_scene_line_write(&job->scene, option, value, error);
    free(value);
    return ok;
}

static bool add_input(page *job, const char *path, gesso_error *error) {
    return add_named(job, "input", path, path, error);
}

static bool add_subject(page *job, const gesso_subject *named, gesso_error *error) {
    if (named->kind == GESSO_SUBJECT_DEMO || named->map_columns > 0) {
        return true;
    }
    bool ok = add_input(job, named->name, error) &&
              (!named->frames_name || add_input(job, named->frames_name, error));
    for (size_t i = 0; ok && i < named->later_count; i++) {
        ok = add_input(job, named->later_names[i], error);
    }
    return ok;
}

/* The page takes the size of its window. */
static bool add_option(page *job, const gesso_option_value *value, gesso_error *error) {
    const gesso_option *option = &value->row->option;
    const char *path = gesso_option_path(value);
    return option->is_local || strcmp(option->name, "size") == 0 ||
           (path ? add_named(job, option->name, value->text, path, error)
                 : gesso_scene_line_write(&job->scene, option->name, value->text, error));
}

static bool starts_with(const char *path, gesso_text folder) {
    return strncmp(path, folder.start, folder.length) == 0 && path[folder.length] != '/';
}

/* A file that another one names lies where it did beside that one. If it was named by its whole
 * path it lies next to it, where a model's reader also looks. */
static bool add_dependent(page *job, const gesso_logged_file *file, gesso_error *error) {
    for (size_t i = 0; i < job->named_count; i++) {
        bool is_named = strcmp(job->files.items[i].path, file->path) == 0;
        if (is_named && (!file->owner || gesso_is_archive_entry(file->owner))) {
            return true;
        }
    }
    const gesso_text *folders = job->folders.items;
    size_t folder = file->owner ? find_folder(job, file->owner) : job->folders.count;
    for (size_t i = 0; !file->owner && i < job->folders.count; i++) {
        bool is_nearer = folder == job->folders.count || folders[i].length > folders[folder].length;
        folder = is_nearer && starts_with(file->path, folders[i]) ? i : folder;
    }
    folder = folder < job->folders.count ? folder : 0;
    bool is_within = job->folders.count > 0 && starts_with(file->path, folders[folder]);
    return add_file(job, file->path, folder,
                    is_within ? file->path + folders[folder].length : base_of(file->path),
                    error) != NULL;
}

static bool gather(page *job, const gesso_stage *stage, gesso_error *error) {
    bool ok = (!job->log.is_out_of_memory || gesso_fail_memory(error)) &&
              gesso_scene_line_write(&job->scene, "gesso-scene", "1", error);
    for (size_t i = 0; ok && i < stage->inputs.count; i++) {
        ok = add_subject(job, &stage->inputs.items[i], error);
    }
    const gesso_options *options = stage->given->options;
    for (size_t i = 0; ok && i < options->count; i++) {
        ok = add_option(job, &options->values[i], error);
    }
    job->named_count = job->files.count;
    for (size_t i = 0; ok && i < job->log.files.count; i++) {
        ok = add_dependent(job, &job->log.files.items[i], error);
    }
    return ok;
}

/* Draco's decoder comes with Assimp. A file that cannot be read is told of later. */
static bool has_draco(const char *path) {
    const char extension[] = "\"KHR_draco_mesh_compression\"";
    gesso_bytes file;
    bool has = gesso_path_is_regular_file(path) && gesso_read_file(path, INT_MAX, &file, NULL);
    if (has) {
        has = memmem(file.data, file.size, extension, strlen(extension)) != NULL;
        free(file.data);
    }
    return has;
}

static bool check_inputs(const gesso_stage *stage, gesso_error *error) {
    for (size_t i = 0; i < stage->inputs.count; i++) {
        const gesso_subject *named = &stage->inputs.items[i];
        if (named->data && !gesso_path_has_suffix(named->name, GESSO_ARRAYS_SUFFIX)) {
            return gesso_fail_at(error, named->name, 0,
                                 "a page holds files, and this input is none");
        }
        const char *format = named->kind == GESSO_SUBJECT_MODEL
                                 ? gesso_model_format(named->name, stage->given->format)
                                 : NULL;
        if (format && gesso_lists(NOT_IN_BROWSERS, format)) {
            return gesso_fail_at(error, named->name, 0,
                                 "a page cannot read %s; convert the model to glTF first", format);
        }
        if (gesso_path_has_suffix(named->name, ".ccz")) {
            return gesso_fail_at(error, named->name, 0,
                                 "a page cannot read CCZ; convert the image to PNG first");
        }
        if (format && gesso_lists("gltf glb", format) && has_draco(named->name)) {
            return gesso_fail_at(error, named->name, 0,
                                 "a page cannot read Draco; compress the model with meshopt");
        }
    }
    return true;
}

/* Builds the scene from nothing. That finds its faults, and the files that it reads. */
static bool rehearse(page *job, gesso_stage *stage, gesso_error *error) {
    for (size_t i = 0; i < stage->inputs.count; i++) {
        gesso_subject_unload(&stage->inputs.items[i]);
    }
    gesso_file_log_keep(&job->log);
    bool ok = gesso_stage_update_or_blame(stage, false, true, error);
    gesso_file_log_keep(NULL);
    return ok;
}

static bool write_files(const page *job, gesso_stage *stage, const char *path, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < job->files.count; i++) {
        ok = gesso_guard_add(&stage->guard, job->files.items[i].path, error);
    }
    gesso_output *output =
        ok && gesso_guard_check(&stage->guard, path, error) ? gesso_output_open(path, error) : NULL;
    ok = output && gesso_html_begin(output, error) &&
         gesso_html_add_bytes(output, SCENE_NAME, job->scene.bytes, job->scene.length, error);
    for (size_t i = 0; ok && i < job->files.count; i++) {
        ok = gesso_html_add_file(output, job->files.items[i].name, job->files.items[i].path, error);
    }
    ok = ok && gesso_output_commit(output, error);
    gesso_output_close(output);
    return ok;
}

bool gesso_stage_write_page(gesso_stage *stage, const char *path, gesso_error *error) {
    page job = {0};
    bool ok = (gesso_html_check(error) || gesso_blame(error, path)) && check_inputs(stage, error) &&
              rehearse(&job, stage, error) && gather(&job, stage, error) &&
              write_files(&job, stage, path, error);
    for (size_t i = 0; i < job.files.count; i++) {
        free(job.files.items[i].name);
    }
    free(job.files.items);
    free(job.folders.items);
    free(job.scene.bytes);
    gesso_file_log_release(&job.log);
    return ok;
}
