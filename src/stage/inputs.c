#include "stage/inputs.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/map/readers.h"
#include "formats/molecule/source.h"
#include "os/file_facts.h"
#include "stage/pattern.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A caller may move one molecule from frame to frame, so it is asked for the first too. */
static const size_t UNKNOWN_FRAME = SIZE_MAX;

static gesso_subject_kind kind_of(const char *path, const char *format) {
    /* This comes first, since a molecule may be known by the start of its name, as `data.*` is. */
    char suffix[sizeof ".longest"];
    snprintf(suffix, sizeof suffix, ".%s", format ? format : "");
    if (gesso_path_is_shader(format ? suffix : path)) {
        return GESSO_SUBJECT_SHADER;
    }
    if (gesso_map_format(path, format)) {
        return GESSO_SUBJECT_MAP;
    }
    if (gesso_molecule_format(path, format)) {
        return GESSO_SUBJECT_MOLECULE;
    }
    if (gesso_model_format(path, format)) {
        return GESSO_SUBJECT_MODEL;
    }
    if (gesso_image_format(path, format)) {
        return GESSO_SUBJECT_IMAGE;
    }
    return GESSO_SUBJECT_UNKNOWN;
}

bool gesso_is_input_format(const char *format) {
    return kind_of("", format) != GESSO_SUBJECT_UNKNOWN ||
           gesso_trajectory_needs_topology("", format);
}

/* A format that needs a topology is never the topology's own. */
static const char *topology_format(const gesso_choices *given) {
    return given->format && gesso_trajectory_needs_topology("", given->format) ? NULL
                                                                               : given->format;
}

static bool append(gesso_subjects *list, gesso_subject named, gesso_error *error) {
    if (!gesso_reserve(&list->items, &list->capacity, list->count + 1, sizeof named, error)) {
        return false;
    }
    list->items[list->count++] = named;
    return true;
}

/* A file of map coefficients is an input for each --map-columns. */
static bool add_file(gesso_subjects *list, const char *path, const char *format,
                     const gesso_choices *given, gesso_error *error) {
    bool has_columns = gesso_map_format_has_columns(gesso_map_format(path, format));
    bool ok = true;
    for (size_t i = 0; ok && (i == 0 || (has_columns && i < given->map.columns.count)); i++) {
        ok = append(list, (gesso_subject){path, .kind = kind_of(path, format), .map_columns = i},
                    error);
    }
    return ok;
}

/* A shell lists dump.1000 before dump.200, so files of single steps are put in order. */
static bool continue_run(gesso_subject *run, const char *path, bool is_step, gesso_error *error) {
    if (!gesso_reserve(&run->later_names, &run->later_capacity, run->later_count + 1, sizeof path,
                       error)) {
        return false;
    }
    gesso_subject_unload(run);
    const char **first = run->frames_name ? &run->frames_name : &run->name;
    size_t place = run->later_count++;
    for (; is_step && place > 0 && strverscmp(run->later_names[place - 1], path) > 0; place--) {
        run->later_names[place] = run->later_names[place - 1];
    }
    bool is_first = is_step && place == 0 && strverscmp(*first, path) > 0;
    run->later_names[place] = is_first ? *first : path;
    *first = is_first ? path : *first;
    return true;
}

static bool add_path(gesso_subjects *list, const char *path, const gesso_choices *given,
                     gesso_error *error) {
    const char *format = topology_format(given);
    gesso_subject *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    bool can_follow = last && last->kind == GESSO_SUBJECT_MOLECULE && !last->data;
    bool is_step =
        can_follow && !gesso_is_batch(given) &&
        gesso_are_steps_of_one_run(last->frames_name ? last->frames_name : last->name, path);
    bool is_frames = gesso_trajectory_needs_topology(path, NULL) ||
                     (can_follow && format != given->format && !last->frames_name) ||
                     (can_follow && !format && gesso_gives_frames_of(path, last->name));
    if (!is_step && !is_frames) {
        return add_file(list, path, format, given, error);
    }
    if (!can_follow) {
        return gesso_fail_at(error, path, 0,
                             "a trajectory must follow its topology, as in: gesso top.pdb run.xtc");
    }
    if (is_step || last->frames_name) {
        return continue_run(last, path, is_step, error);
    }
    gesso_subject_unload(last);
    last->frames_name = path;
    return true;
}

bool gesso_subjects_add(gesso_subjects *list, const gesso_named *named, const gesso_choices *given,
                        gesso_error *error) {
    if (!named) {
        return append(list, (gesso_subject){"demo", .kind = GESSO_SUBJECT_DEMO}, error);
    }
    if (!named->is_data) {
        return add_path(list, named->name, given, error);
    }
    const gesso_stage_data *data = &named->data;
    gesso_subject_kind kind = data->molecule ? GESSO_SUBJECT_MOLECULE
                              : data->map    ? GESSO_SUBJECT_MAP
                              : data->mesh   ? GESSO_SUBJECT_MODEL
                                             : GESSO_SUBJECT_PARTICLES;
    return append(list, (gesso_subject){named->name, .kind = kind, .data = data}, error);
}

void gesso_subjects_release(gesso_subjects *list) {
    for (size_t i = 0; i < list->count; i++) {
        gesso_subject_unload(&list->items[i]);
        free(list->items[i].later_names);
    }
    free(list->items);
    *list = (gesso_subjects){0};
}

/* Such as 2btv: a digit and three letters or digits. */
static bool is_like_entry(const char *name) {
    return strlen(name) == 4 && isdigit((unsigned char)name[0]) && !strpbrk(name, "./");
}

static bool refuse(const char *name, gesso_error *error) {
    if (strcmp(name, "-") == 0) {
        return gesso_fail_at(error, name, 0, "standard input has no suffix; use --format");
    }
    int cause = gesso_file_facts_of(name, NULL).failure;
    if (cause == ENOENT && is_like_entry(name)) {
        gesso_fail_at(error, name, 0, "%s; pdb:%s downloads that entry", strerror(cause), name);
        return gesso_set_system_code(error, cause);
    }
    return cause ? gesso_fail_system(error, name, cause)
                 : gesso_fail_at(error, name, 0,
                                 "its suffix is none of the formats in gesso --help; if the file "
                                 "is in one of them, use --format");
}

static bool names_models(const char *select) {
    gesso_selection *selection = select ? gesso_selection_create(select, NULL) : NULL;
    bool found = gesso_selection_names_models(selection);
    gesso_selection_destroy(selection);
    return found;
}

/* A layer that chooses among the models needs them all, unless a frame is asked for. */
static bool needs_all_models(const gesso_subject *named, const gesso_choices *given) {
    bool is_named = given->shows_all_models || names_models(given->layer.select);
    for (size_t i = 0; !is_named && i < given->layers.count; i++) {
        is_named = names_models(given->layers.items[i].select);
    }
    return is_named && named->kind == GESSO_SUBJECT_MOLECULE && !named->data &&
           !named->frames_name && named->later_count == 0 && !given->frame.is_given &&
           !given->first.is_given;
}

static bool needs_stream(const gesso_subject *named, const gesso_reading *how) {
    return named->kind == GESSO_SUBJECT_MOLECULE && !named->data &&
           (how->streams || named->frames_name || named->later_count > 0 || how->given->align) &&
           !needs_all_models(named, how->given);
}

static bool open_trajectory(gesso_subject *named, const gesso_reading *how, gesso_error *error) {
    const char *format = topology_format(how->given);
    gesso_trajectory_desc desc = {named->name,
                                  format,
                                  .warnings = how->warnings,
                                  .progress = how->progress,
                                  .later_paths = named->later_names,
                                  .later_count = named->later_count};
    if (named->frames_name) {
        desc.topology_path = named->name;
        desc.topology_format = format;
        desc.path = named->frames_name;
        desc.format = format ? NULL : how->given->format;
    }
    named->trajectory = gesso_trajectory_create(&desc, error);
    named->molecule = named->trajectory ? gesso_trajectory_molecule(named->trajectory) : NULL;
    return named->trajectory != NULL;
}

static bool read_file(gesso_subject *named, const gesso_reading *how, gesso_error *error) {
    const gesso_choices *given = how->given;
    const char *path = named->name;
    if (needs_stream(named, how)) {
        return open_trajectory(named, how, error);
    }
    named->frame = gesso_opening_frame(given);
    named->has_all_models = needs_all_models(named, given);
    gesso_molecule_desc molecule = {path,
                                    given->format,
                                    named->frame,
                                    how->for_facts,
                                    .warnings = how->warnings,
                                    .progress = how->progress,
                                    .all_models = named->has_all_models};
    switch (named->kind) {
    case GESSO_SUBJECT_DEMO:
    case GESSO_SUBJECT_MOLECULE:
        named->still = named->kind == GESSO_SUBJECT_DEMO ? gesso_molecule_generate(error)
                                                         : gesso_molecule_load(&molecule, error);
        return (named->molecule = named->still) != NULL;
    case GESSO_SUBJECT_MAP:
        return gesso_subject_read_map(named, how, given->format, error);
    case GESSO_SUBJECT_MODEL:
        named->model = gesso_model_load(
            &(gesso_model_desc){path, given->format, how->warnings, .skip_normals = how->for_facts,
                                .allowed_folders = given->allowed_folders.items,
                                .allowed_folder_count = given->allowed_folders.count},
            error);
        return named->model != NULL;
    case GESSO_SUBJECT_IMAGE:
        named->image = gesso_image_load(
            &(gesso_image_desc){path, given->format, .header_only = how->for_facts}, error);
        return named->image != NULL;
    case GESSO_SUBJECT_SHADER:
        return true;
    default:
        return refuse(path, error);
    }
}

/* A .cif file may turn out to hold reflections in place of atoms. */
static bool read_as_map(gesso_subject *named, const gesso_reading *how, gesso_error *error) {
    return named->kind == GESSO_SUBJECT_MOLECULE && !named->frames_name &&
           gesso_file_has_reflections(named->name) &&
           gesso_subject_read_map(named, how, "sf-cif", error);
}

bool gesso_subject_can_move(const gesso_subject *loaded) {
    return loaded->trajectory || (loaded->data && loaded->data->read_frame);
}

bool gesso_subject_count_frames(gesso_subject *loaded, size_t *count, gesso_error *error) {
    *count = loaded->data && loaded->data->read_frame ? loaded->data->frame_count : 1;
    loaded->is_counted =
        !loaded->trajectory || gesso_trajectory_count_frames(loaded->trajectory, count, error);
    return loaded->is_counted;
}

static bool fetch_frame(gesso_subject *loaded, size_t frame, bool clamps, gesso_error *error) {
    const gesso_stage_data *data = loaded->data;
    if (frame >= data->frame_count && !clamps) {
        return gesso_fail_at(error, loaded->name, 0, "there is no frame %zu", frame);
    }
    gesso_error cause;
    gesso_fail(&cause, "frame %zu cannot be read", frame);
    const gesso_molecule *molecule =
        data->read_frame(data->user, GESSO_MIN(frame, data->frame_count - 1), &cause);
    loaded->molecule = molecule ? molecule : data->molecule;
    return molecule || gesso_pass_on_at(error, loaded->name, 0, &cause);
}

static bool read_frame(gesso_subject *loaded, size_t frame, bool clamps, gesso_error *error) {
    size_t count;
    gesso_trajectory_status result = gesso_trajectory_read(loaded->trajectory, frame, error);
    if (result == GESSO_TRAJECTORY_PAST_END && clamps &&
        gesso_trajectory_count_frames(loaded->trajectory, &count, error)) {
        result = gesso_trajectory_read(loaded->trajectory, count - 1, error);
    }
    loaded->molecule = gesso_trajectory_molecule(loaded->trajectory);
    return result >= GESSO_TRAJECTORY_MOVED;
}

/* Takes `molecule` as just read, and puts what is to be shown in its place. */
static bool arrange(gesso_subject *loaded, gesso_error *error) {
    loaded->stored = loaded->molecule;
    const gesso_molecule *shown = gesso_periodic_apply(loaded->periodic, loaded->stored, error);
    loaded->molecule = shown ? shown : loaded->stored;
    return shown || gesso_subject_blame(loaded, error);
}

bool gesso_subject_go_to(gesso_subject *loaded, size_t frame, bool clamps, gesso_error *error) {
    bool ok = (loaded->data ? fetch_frame : read_frame)(loaded, frame, clamps, error);
    ok = arrange(loaded, ok ? error : NULL) && ok;
    /* A caller's earlier frame is gone, and a trajectory's is still there. */
    loaded->frame = ok ? frame : loaded->data ? UNKNOWN_FRAME : loaded->frame;
    return ok;
}

static bool keep_reference(gesso_subject *named, gesso_error *error) {
    if (named->frame != 0 && !gesso_subject_go_to(named, 0, false, error)) {
        return false;
    }
    const gesso_molecule *first = named->molecule;
    if (!(named->reference = gesso_allocate(first->atom_count, sizeof *first->positions, error))) {
        return false;
    }
    memcpy(named->reference, first->positions, first->atom_count * sizeof *first->positions);
    named->reference_count = first->atom_count;
    return true;
}

static bool needs_file(const gesso_subject *named, const gesso_reading *how) {
    bool is_other_still =
        named->kind == GESSO_SUBJECT_MOLECULE && named->still &&
        (needs_stream(named, how) || named->frame != gesso_opening_frame(how->given));
    return !named->is_read || is_other_still ||
           named->has_all_models != needs_all_models(named, how->given);
}

static bool needs_reference(const gesso_subject *named, const gesso_reading *how) {
    return named->molecule && gesso_subject_can_move(named) && how->given->align &&
           !named->reference;
}

static bool needs_moving(const gesso_subject *named, const gesso_reading *how) {
    return gesso_subject_can_move(named) && named->frame != gesso_opening_frame(how->given);
}

bool gesso_subject_is_ready(const gesso_subject *named, const gesso_reading *how) {
    return !needs_file(named, how) && !needs_reference(named, how) && !needs_moving(named, how);
}

bool gesso_subject_load(gesso_subject *named, const gesso_reading *how, gesso_error *error) {
    if (needs_file(named, how)) {
        gesso_subject_unload(named);
        named->map = named->data ? named->data->map : NULL;
        named->molecule = named->map    ? named->map->molecule
                          : named->data ? named->data->molecule
                                        : NULL;
        named->frame = named->data ? UNKNOWN_FRAME : 0;
        if (!named->data && !read_file(named, how, error) && !read_as_map(named, how, error)) {
            return false;
        }
        if (named->molecule &&
            !((named->periodic = gesso_periodic_create(how->given->periodic, error)) &&
              arrange(named, error))) {
            return false;
        }
        named->is_read = true;
    }
    return (!needs_reference(named, how) || keep_reference(named, error)) &&
           (!needs_moving(named, how) ||
            gesso_subject_go_to(named, gesso_opening_frame(how->given), false, error));
}

void gesso_subject_unload(gesso_subject *loaded) {
    gesso_molecule_destroy(loaded->still);
    gesso_trajectory_destroy(loaded->trajectory);
    gesso_map_destroy(loaded->loaded_map);
    gesso_periodic_destroy(loaded->periodic);
    gesso_model_destroy(loaded->model);
    gesso_image_destroy(loaded->image);
    free(loaded->reference);
    *loaded = (gesso_subject){loaded->name,
                              loaded->frames_name,
                              loaded->kind,
                              loaded->data,
                              .later_names = loaded->later_names,
                              .later_count = loaded->later_count,
                              .later_capacity = loaded->later_capacity,
                              .figure = loaded->figure,
                              .map_columns = loaded->map_columns};
}

static bool is_about(const gesso_error *error, const char *name) {
    gesso_error shown;
    gesso_fail_at(&shown, name, 0, "%s", "");
    return error->file_length == shown.file_length &&
           memcmp(error->message, shown.message, shown.file_length) == 0;
}

bool gesso_subject_blame(const gesso_subject *loaded, gesso_error *error) {
    bool is_named = !error || is_about(error, loaded->name) ||
                    (loaded->frames_name && is_about(error, loaded->frames_name));
    for (size_t i = 0; !is_named && i < loaded->later_count; i++) {
        is_named = is_about(error, loaded->later_names[i]);
    }
    return !is_named && gesso_blame(error, loaded->name);
}
