#include "stage/inputs.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/map/readers.h"
#include "formats/molecule/source.h"
#include "os/file_facts.h"
#include "os/paths.h"
#include "stage/motion.h"
#include "stage/pattern.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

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
    named.file_index = list->count;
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

static bool needs_vectors(const gesso_subject *named, const gesso_choices *given) {
    return named->kind == GESSO_SUBJECT_MOLECULE && !named->data && given->arrows;
}

static bool needs_stream(const gesso_subject *named, const gesso_reading *how) {
    return named->kind == GESSO_SUBJECT_MOLECULE && !named->data &&
           (how->streams || how->keeps_stills || named->frames_name || named->later_count > 0 ||
            how->given->align || how->given->smoothed_frames > 1) &&
           !needs_all_models(named, how->given);
}

static bool open_trajectory(gesso_subject *named, const gesso_reading *how, gesso_error *error) {
    const char *format = topology_format(how->given);
    gesso_trajectory_desc desc = {named->name,
                                  format,
                                  .warnings = how->warnings,
                                  .progress = how->progress,
                                  .later_paths = named->later_names,
                                  .later_count = named->later_count,
                                  .types = how->given->types.items,
                                  .type_count = how->given->types.count,
                                  .reads_vectors = named->has_vectors};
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

static bool is_pipe(const char *path) {
    return strcmp(path, "-") == 0 || (gesso_path_exists(path) && !gesso_path_is_regular_file(path));
}

/* An empty frame takes its camera and its cell from another, so it needs the whole run. */
static bool read_still(gesso_subject *named, const gesso_reading *how,
                       const gesso_molecule_desc *desc, gesso_error *error) {
    bool is_empty;
    named->molecule = named->still = gesso_load_frame(desc, &is_empty, error);
    return named->still ||
           (is_empty && !is_pipe(named->name) && open_trajectory(named, how, error));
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
                                    .all_models = named->has_all_models,
                                    .types = given->types.items,
                                    .type_count = given->types.count,
                                    .reads_vectors = named->has_vectors};
    switch (named->kind) {
    case GESSO_SUBJECT_DEMO:
        return (named->molecule = named->still = gesso_molecule_generate(error)) != NULL;
    case GESSO_SUBJECT_MOLECULE:
        return read_still(named, how, &molecule, error);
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

static bool needs_file(const gesso_subject *named, const gesso_reading *how) {
    bool is_other_still =
        named->kind == GESSO_SUBJECT_MOLECULE && named->still &&
        (needs_stream(named, how) || named->frame != gesso_opening_frame(how->given));
    return !named->is_read || is_other_still ||
           needs_vectors(named, how->given) > named->has_vectors ||
           named->has_all_models != needs_all_models(named, how->given);
}

static bool needs_moving(const gesso_subject *named, const gesso_reading *how) {
    return gesso_subject_can_move(named) && named->frame != gesso_opening_frame(how->given);
}

bool gesso_subject_is_ready(const gesso_subject *named, const gesso_reading *how) {
    return !needs_file(named, how) && !gesso_subject_needs_reference(named, how->given->align) &&
           !needs_moving(named, how);
}

/* For a subject that has only its names. */
static bool open_subject(gesso_subject *named, const gesso_reading *how, gesso_periodic_mode mode,
                         gesso_error *error) {
    named->map = named->data ? named->data->map : NULL;
    named->molecule = named->map    ? named->map->molecule
                      : named->data ? named->data->molecule
                                    : NULL;
    named->is_empty = false;
    named->has_vectors = needs_vectors(named, how->given);
    named->frame = named->data ? GESSO_UNKNOWN_FRAME : 0;
    if (named->data && named->molecule && how->given->types.count > 0) {
        return gesso_fail_at(error, named->name, 0,
                             "--type is for files; give these atoms their own elements and radii");
    }
    return (named->data || read_file(named, how, error) || read_as_map(named, how, error)) &&
           (!named->molecule || gesso_motion_start(named, mode, error));
}

/* `names` is the same subject, unread. Its warnings would be the same too. */
static bool start_smoothing(gesso_subject *named, gesso_subject names, gesso_reading how,
                            gesso_error *error) {
    if (!named->data &&
        (is_pipe(named->name) || (named->frames_name && is_pipe(named->frames_name)))) {
        return gesso_fail_at(error, named->name, 0, "--smooth needs files, and no pipe");
    }
    how.warnings = (gesso_warnings){0};
    if (!open_subject(&names, &how, GESSO_PERIODIC_WHOLE, error)) {
        gesso_subject_unload(&names);
        return false;
    }
    named->frame = GESSO_UNKNOWN_FRAME;
    return (named->smoother = gesso_smoother_create(names, how.given->smoothed_frames, error)) !=
           NULL;
}

/* The cells of a supercell must meet in all their bonds. */
static gesso_periodic_mode choose_mode(const gesso_choices *given) {
    bool is_supercell = given->assembly && gesso_parse_supercell(given->assembly, (size_t[3]){0});
    return is_supercell && given->periodic == GESSO_PERIODIC_WHOLE ? GESSO_PERIODIC_CRYSTAL
                                                                   : given->periodic;
}

static bool go_to_opening_frame(gesso_subject *named, const gesso_reading *how,
                                gesso_error *error) {
    size_t count = 0;
    if (how->keeps_stills && !gesso_subject_count_frames(named, &count, error)) {
        return false;
    }
    named->lacks_frame = count == 1;
    return gesso_subject_go_to(named, gesso_opening_frame(how->given), named->lacks_frame, error);
}

bool gesso_subject_load(gesso_subject *named, const gesso_reading *how, gesso_error *error) {
    const gesso_choices *given = how->given;
    if (needs_file(named, how)) {
        gesso_subject_unload(named);
        gesso_subject names = *named;
        if (!open_subject(named, how, choose_mode(given), error) ||
            (given->smoothed_frames > 1 && gesso_subject_can_move(named) &&
             !start_smoothing(named, names, *how, error))) {
            return false;
        }
        named->is_read = true;
    }
    return (!gesso_subject_needs_reference(named, given->align) ||
            gesso_subject_take_reference(named, given->align, error)) &&
           (!needs_moving(named, how) || go_to_opening_frame(named, how, error));
}

void gesso_subject_unload(gesso_subject *loaded) {
    gesso_molecule_destroy(loaded->still);
    gesso_trajectory_destroy(loaded->trajectory);
    gesso_map_destroy(loaded->loaded_map);
    gesso_motion_destroy(loaded->motion);
    gesso_smoother_destroy(loaded->smoother);
    gesso_model_destroy(loaded->model);
    gesso_image_destroy(loaded->image);
    *loaded = (gesso_subject){loaded->name,
                              loaded->frames_name,
                              loaded->kind,
                              loaded->data,
                              .later_names = loaded->later_names,
                              .later_count = loaded->later_count,
                              .later_capacity = loaded->later_capacity,
                              .figure = loaded->figure,
                              .is_empty = loaded->is_empty,
                              .moment = loaded->moment,
                              .file_index = loaded->file_index,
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
