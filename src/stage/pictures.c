/* Drawing one picture of a build, into a file or into memory. */
#include "base/word_list.h"
#include "stage/stage.h"

#include <stdlib.h>

static gesso_image_job image_job(const gesso_build *set) {
    const gesso_choices *given = set->given;
    return (gesso_image_job){set->inputs->items[0].image,
                             given->size[0],
                             given->size[1],
                             given->background,
                             set->parts.picture.effects,
                             .context = set->parts.context};
}

gesso_image_writer_desc gesso_build_file(const gesso_build *set, const char *path) {
    gesso_image_job job = image_job(set);
    gesso_image_writer_desc file = set->parts.kind == GESSO_STAGE_IMAGE
                                       ? gesso_image_job_writer_desc(&job, path)
                                       : gesso_capture_writer_desc(&set->parts.picture, path);
    file.dots_per_inch = set->given->dots_per_inch;
    return file;
}

static bool start_picture(gesso_build *set, gesso_error *error) {
    if (set->given->shaders[0] && set->parts.kind != GESSO_STAGE_SCENE) {
        return gesso_fail_at(error, set->inputs->items[0].name, 0,
                             "--shader is for meshes and molecules; use --effect");
    }
    bool has_tabs = set->given->common != NULL;
    for (size_t i = 0; i < GESSO_SHADERTOY_BUFFERS; i++) {
        has_tabs |= set->given->buffers[i] != NULL;
    }
    if (has_tabs && !set->parts.backdrop.program) {
        return gesso_fail_at(error, set->inputs->items[0].name, 0,
                             "--buffer and --common are for a shader that is the input");
    }
    gesso_capture_desc desc = set->parts.picture;
    desc.summary = &set->summary;
    return set->parts.kind == GESSO_STAGE_IMAGE || set->capture ||
           (set->capture = gesso_capture_create(set->parts.list, &desc, error));
}

/* The first --set or --bind that no shader has taken, or NULL. */
static const gesso_option_value *find_unused(const gesso_build *set) {
    const gesso_options *options = set->given->options;
    for (size_t i = 0; i < options->count; i++) {
        const gesso_option_value *value = &options->values[i];
        if (gesso_lists("set bind", value->row->option.name) &&
            gesso_settings_is_unused(set->settings, value->text)) {
            return value;
        }
    }
    return NULL;
}

static bool finish_picture(gesso_build *set, gesso_error *error) {
    return gesso_settings_check_used(set->settings, error)
               ? gesso_build_judge_picture(set, error)
               : gesso_option_blame(find_unused(set), error);
}

bool gesso_build_write(gesso_build *set, gesso_image_writer *writer, gesso_error *error) {
    gesso_image_job job = image_job(set);
    job.summary = &set->summary;
    return start_picture(set, error) &&
           (set->parts.kind == GESSO_STAGE_IMAGE
                ? gesso_image_job_write(&job, writer, error)
                : gesso_capture_write(set->capture, &set->parts.camera, writer, error)) &&
           finish_picture(set, error);
}

bool gesso_build_read_pixels(gesso_build *set, uint8_t *rgba, gesso_error *error) {
    if (set->parts.kind != GESSO_STAGE_IMAGE) {
        return start_picture(set, error) &&
               gesso_capture_read(set->capture, &set->parts.camera, rgba, error) &&
               finish_picture(set, error);
    }
    gesso_image_writer_desc memory = gesso_build_file(set, NULL);
    memory.pixels = rgba;
    gesso_image_writer *writer = gesso_image_writer_create(&memory, error);
    bool ok =
        writer && gesso_build_write(set, writer, error) && gesso_image_writer_commit(writer, error);
    gesso_image_writer_destroy(writer);
    return ok;
}

bool gesso_build_glance(gesso_build *set, const gesso_capture_desc *desc, gesso_error *error) {
    uint8_t *rgba = gesso_allocate((size_t)desc->width * (size_t)desc->height, 4, error);
    gesso_capture *capture = rgba ? gesso_capture_create(set->parts.list, desc, error) : NULL;
    bool ok = capture && gesso_capture_read(capture, &set->parts.camera, rgba, error);
    gesso_capture_destroy(capture);
    free(rgba);
    return ok;
}
