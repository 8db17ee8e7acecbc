/* A stage's life, its list of inputs, and the public calls that draw no file. */
#include "stage/stage.h"

#include "stage/pattern.h"

#include <stdio.h>
#include <stdlib.h>

gesso_stage *gesso_stage_create(const gesso_stage_desc *desc, gesso_error *error) {
    gesso_stage *stage = gesso_allocate(1, sizeof *stage, error);
    if (!stage) {
        return NULL;
    }
    stage->desc = desc ? *desc : (gesso_stage_desc){0};
    stage->context = stage->desc.context;
    if (!(stage->options = gesso_options_create(stage->desc.options, error))) {
        free(stage);
        return NULL;
    }
    return stage;
}

void gesso_stage_destroy(gesso_stage *stage) {
    if (!stage) {
        return;
    }
    gesso_build_destroy(stage->set);
    stage->set = NULL;
    gesso_context_destroy(stage->desc.context ? NULL : stage->context);
    gesso_stage_clear_inputs(stage);
    free(stage->named);
    gesso_choices_destroy(stage->given);
    gesso_options_destroy(stage->options);
    free(stage);
}

void gesso_stage_forget_figures(gesso_stage *stage) {
    stage->has_noted = false;
    stage->warned_count = 0;
    if (stage->set) {
        stage->set->needs_filling = true;
    }
}

static void forget_list(gesso_stage *stage) {
    gesso_subjects_release(&stage->inputs);
    gesso_guard_release(&stage->guard);
    stage->listed_count = 0;
    stage->lists_demo = false;
    gesso_stage_forget_figures(stage);
}

void gesso_stage_keep_named(gesso_stage *stage, size_t count) {
    while (stage->named_count > count) {
        gesso_named *last = stage->named[--stage->named_count];
        free(last->name);
        free(last);
    }
}

void gesso_stage_clear_inputs(gesso_stage *stage) {
    forget_list(stage);
    gesso_stage_keep_named(stage, 0);
}

bool gesso_stage_add_named(gesso_stage *stage, const char *name, const gesso_stage_data *data,
                           gesso_error *error) {
#ifdef __EMSCRIPTEN__
    if (!data && gesso_path_has_suffix(name, GESSO_ARRAYS_SUFFIX) &&
        !(data = gesso_read_arrays(name, error))) {
        return false;
    }
#endif
    gesso_named *named = gesso_allocate(1, sizeof *named, error);
    if (!named || !(named->name = gesso_copy_text(name, error)) ||
        !gesso_reserve(&stage->named, &stage->named_capacity, stage->named_count + 1,
                       sizeof(gesso_named *), error)) {
        free(named ? named->name : NULL);
        free(named);
        return false;
    }
    if (data) {
        named->is_data = true;
        named->data = *data;
        if (data->particles) {
            named->data.particles =
                memcpy(&named->particles, data->particles, sizeof named->particles);
        }
        if (data->mesh) {
            named->data.mesh = memcpy(&named->mesh, data->mesh, sizeof named->mesh);
        }
    }
    stage->named[stage->named_count++] = named;
    return true;
}

bool gesso_stage_add_file(gesso_stage *stage, const char *path, gesso_error *error) {
    if (!path) {
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "an input needs a path");
    }
    return gesso_path_is_scene(path) ? gesso_stage_load_scene(stage, path, error)
                                     : gesso_stage_add_named(stage, path, NULL, error);
}

bool gesso_stage_add_data(gesso_stage *stage, const gesso_stage_data *data, gesso_error *error) {
    if ((data->molecule != NULL) + (data->particles != NULL) + (data->mesh != NULL) +
            (data->map != NULL) !=
        1) {
        return gesso_fail_as(
            error, GESSO_ERROR_USAGE,
            "a stage's data is one molecule, one lot of particles, one mesh or one map");
    }
    if (data->read_frame && (!data->molecule || data->frame_count == 0)) {
        return gesso_fail_as(error, GESSO_ERROR_USAGE,
                             "`read_frame` needs a molecule and a `frame_count`");
    }
    bool is_empty =
        data->mesh ? !data->mesh->positions.data || data->mesh->vertex_count == 0
                   : data->particles && (!data->particles->centers || data->particles->count == 0);
    const char *kind = data->molecule ? "molecule"
                       : data->mesh   ? "mesh"
                       : data->map    ? "map"
                                      : "particles";
    const char *name = data->name ? data->name : kind;
    return is_empty ? gesso_fail_at(error, name, 0, "there are no positions")
                    : gesso_stage_add_named(stage, name, data, error);
}

gesso_options *gesso_stage_options(gesso_stage *stage) {
    return stage->options;
}

bool gesso_stage_set(gesso_stage *stage, const char *name, const char *value, gesso_error *error) {
    return gesso_options_set(stage->options, name, value, error);
}

/* Those that were listed before stay as they are read. The demo comes last. */
static bool list_inputs(gesso_stage *stage, gesso_error *error) {
    const gesso_choices *given = stage->given;
    uint64_t print = gesso_options_fingerprint(given->options, GESSO_CHANGES_READING);
    if (print != stage->listing_print) {
        forget_list(stage);
        stage->listing_print = print;
    }
    for (; stage->listed_count < stage->named_count; stage->listed_count++) {
        if (stage->lists_demo) {
            gesso_subject_unload(&stage->inputs.items[--stage->inputs.count]);
            stage->lists_demo = false;
        }
        gesso_stage_forget_figures(stage);
        if (!gesso_subjects_add(&stage->inputs, stage->named[stage->listed_count], given, error)) {
            return false;
        }
    }
    if (given->demo && !stage->lists_demo) {
        return stage->lists_demo = gesso_subjects_add(&stage->inputs, NULL, given, error);
    }
    return true;
}

static bool read_options(gesso_stage *stage, const gesso_options *options, gesso_error *error) {
    gesso_choices *given = gesso_choices_create(options, error);
    if (!given) {
        return false;
    }
    gesso_choices_destroy(stage->given);
    stage->given = given;
    return gesso_choices_check(given, error);
}

static bool require_input(const gesso_stage *stage, gesso_error *error) {
    return stage->named_count > 0 || stage->given->demo ||
           gesso_fail_as(error, GESSO_ERROR_USAGE, "no input file; see gesso --help");
}

bool gesso_stage_begin(gesso_stage *stage, const gesso_options *other, gesso_error *error) {
    return read_options(stage, other ? other : stage->options, error) &&
           require_input(stage, error) && list_inputs(stage, error);
}

bool gesso_stage_check(gesso_stage *stage, gesso_error *error) {
    return read_options(stage, stage->options, error) &&
           (stage->given->list || require_input(stage, error)) &&
           gesso_choices_check_outputs(stage->given, error);
}

static void warn_if_new(void *user, const char *message) {
    gesso_stage *stage = user;
    uint64_t print = gesso_fingerprint_text(0, message);
    for (size_t i = 0; i < stage->warned_count; i++) {
        if (stage->warned[i] == print) {
            return;
        }
    }
    if (stage->warned_count < GESSO_REMEMBERED_WARNINGS) {
        stage->warned[stage->warned_count++] = print;
    }
    gesso_warn(&stage->desc.warnings, "%s", message);
}

gesso_warnings gesso_stage_new_warnings(gesso_stage *stage) {
    return (gesso_warnings){warn_if_new, stage};
}

bool gesso_stage_begin_picture(gesso_stage *stage, gesso_stretch picture, gesso_error *error) {
    stage->picture = picture;
    return gesso_report_progress(&stage->desc.progress, NULL, picture.start, error);
}

static bool read_all(gesso_stage *stage, size_t *frame_count, gesso_error *error) {
    return gesso_stage_begin(stage, NULL, error) &&
           gesso_stage_read_inputs(
               stage,
               (gesso_read_request){stage->inputs,
                                    .streams = frame_count || !stage->desc.draws_once,
                                    .frame_count = frame_count},
               error);
}

bool gesso_stage_read(gesso_stage *stage, gesso_error *error) {
    return read_all(stage, NULL, error);
}

bool gesso_stage_count_frames(gesso_stage *stage, size_t *count, gesso_error *error) {
    *count = 1;
    return read_all(stage, count, error);
}

static bool prepare(gesso_stage *stage, bool rebuilds, gesso_error *error) {
    return gesso_stage_begin(stage, NULL, error) &&
           gesso_stage_update_or_blame(stage, false, rebuilds, error);
}

static gesso_stage_parts *show(gesso_stage *stage, bool rebuilds, gesso_error *error) {
    if (!prepare(stage, rebuilds, error)) {
        return NULL;
    }
    gesso_stage_give_notes(stage);
    return &stage->set->parts;
}

gesso_stage_parts *gesso_stage_prepare(gesso_stage *stage, gesso_error *error) {
    return show(stage, false, error);
}

gesso_stage_parts *gesso_stage_rebuild(gesso_stage *stage, gesso_error *error) {
    stage->warned_count = 0;
    return show(stage, true, error);
}

bool gesso_stage_measure(gesso_stage *stage, gesso_image_writer_desc *picture, gesso_error *error) {
    if (!prepare(stage, false, error)) {
        return false;
    }
    *picture = gesso_build_file(stage->set, NULL);
    return true;
}

bool gesso_stage_draw(gesso_stage *stage, uint8_t *rgba, size_t size_bytes, gesso_error *error) {
    gesso_image_writer_desc picture;
    if (!gesso_stage_measure(stage, &picture, error)) {
        return false;
    }
    if (!rgba || size_bytes < picture.width * picture.height * 4) {
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "a picture of %zux%zu needs %zu bytes",
                             picture.width, picture.height, picture.width * picture.height * 4);
    }
    stage->set->blankness = GESSO_BLANK_UNTRIED;
    bool ok = gesso_stage_begin_picture(stage, (gesso_stretch){0, 1}, error) &&
              gesso_build_read_pixels(stage->set, rgba, error);
    stage->picture.length = 0;
    if (ok) {
        gesso_build_warn_if_blank(stage->set);
        gesso_stage_give_notes(stage);
    }
    return ok;
}

bool gesso_stage_seek(gesso_stage *stage, size_t frame, gesso_error *error) {
    size_t count;
    if (!gesso_stage_count_frames(stage, &count, error)) {
        return false;
    }
    if (frame >= count) {
        return gesso_fail_at(error, stage->inputs.items[0].name, 0, "there is no frame %zu", frame);
    }
    if (!gesso_stage_update_or_blame(stage, true, false, error)) {
        return false;
    }
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, "%zu", frame);
    gesso_build *set = stage->set;
    /* The build is told too, so that it finds nothing changed. */
    bool ok = gesso_build_seek(set, frame, error) && gesso_stage_set(stage, "frame", text, error);
    set->needs_filling = !ok;
    set->option_prints[GESSO_CHANGES_BUILD] =
        gesso_options_fingerprint(stage->options, GESSO_CHANGES_BUILD);
    return ok;
}

gesso_stage_input gesso_stage_input_at(const gesso_stage *stage, size_t index) {
    if (index >= stage->inputs.count) {
        return (gesso_stage_input){0};
    }
    const gesso_subject *shown = &stage->inputs.items[index];
    const gesso_map_figure *drawn = NULL;
    for (size_t i = 0; shown->map && stage->set && i < stage->set->map_count; i++) {
        drawn = stage->set->maps[i].input == index ? &stage->set->maps[i].drawn : drawn;
    }
    return (gesso_stage_input){shown->name,
                               stage->set ? gesso_build_molecule(stage->set, shown)
                                          : shown->molecule,
                               shown->molecule ? shown->figure : NULL,
                               shown->model,
                               shown->image,
                               shown->map,
                               drawn};
}

const char *gesso_stage_path_at(const gesso_stage *stage, size_t index) {
    return index < stage->named_count ? stage->named[index]->name : NULL;
}

bool gesso_render_files(const char *const *inputs, const char *const *options, const char *path,
                        gesso_error *error) {
    gesso_stage *stage = gesso_stage_create(&(gesso_stage_desc){.draws_once = true}, error);
    bool ok = stage != NULL;
    for (; ok && inputs && *inputs; inputs++) {
        ok = gesso_stage_add_file(stage, *inputs, error);
    }
    for (; ok && options && *options; options++) {
        ok = gesso_options_parse(stage->options, *options, NULL, error);
    }
    ok = ok && gesso_stage_save(stage, path, error);
    gesso_stage_destroy(stage);
    return ok;
}
