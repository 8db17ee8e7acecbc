#include "stage/write.h"

#include "os/paths.h"
#include "stage/timeline.h"

#include <stdlib.h>
#include <string.h>

/* A shorter video is over before it can be seen. */
static const double BRIEF_SECONDS = 0.3;

typedef struct paths {
    char picture[PATH_MAX], depth[PATH_MAX]; /* empty where not asked for */
} paths;

size_t gesso_shard_start(gesso_shard part, size_t count, size_t *end) {
    size_t shares = part.count > 0 ? (size_t)part.count : 1;
    *end = count * ((size_t)part.index + 1) / shares;
    return count * (size_t)part.index / shares;
}

static bool find_paths(paths *files, const gesso_choices *given, const gesso_subject *named,
                       size_t frame, gesso_error *error) {
    return gesso_pattern_expand(given->output, named, frame, files->picture, error) &&
           gesso_pattern_expand(given->depth, named, frame, files->depth, error);
}

bool gesso_job_check_outputs(const gesso_job *work, const gesso_subject *named, size_t frame,
                             gesso_error *error) {
    paths files;
    return find_paths(&files, work->given, named, frame, error) &&
           gesso_guard_check(&work->stage->guard, files.picture, error) &&
           gesso_guard_check(&work->stage->guard, files.depth, error);
}

/* A single file in a missing folder is more likely a slip, and stays an error. */
static void make_room_for(const char *path, const char *pattern) {
    if (gesso_pattern_has_name(pattern) || gesso_pattern_has_number(pattern)) {
        gesso_make_folders(path, false);
    }
}

static bool open_image(gesso_image_writer **writer, const gesso_build *set, const char *path,
                       bool is_depth, gesso_error *error) {
    if (!*path) {
        return true;
    }
    if (is_depth && set->parts.kind != GESSO_STAGE_SCENE) {
        return gesso_fail_at(error, set->inputs->items[0].name, 0,
                             "only molecules and meshes have depth");
    }
    make_room_for(path, is_depth ? set->given->depth : set->given->output);
    gesso_image_writer_desc file = gesso_build_file(set, path);
    file.is_depth = is_depth;
    file.format = is_depth && strcmp(path, "-") == 0 ? "pfm" : NULL;
    file.dots_per_inch = is_depth ? 0 : file.dots_per_inch;
    return (*writer = gesso_image_writer_create(&file, error)) != NULL;
}

static bool write_geometry(gesso_job *work, const char *path, gesso_error *error) {
    gesso_build *set = work->stage->set;
    if (!set->parts.scene) {
        return gesso_fail_at(error, set->inputs->items[0].name, 0,
                             "an image or a shader has no geometry");
    }
    make_room_for(path, set->given->output);
    gesso_warnings warnings = gesso_stage_new_warnings(work->stage);
    return gesso_scene_export(set->parts.scene, path, &warnings, error);
}

/* Neither file gets its name until both are whole. */
static bool write_images(gesso_job *work, const paths *files, size_t frame, gesso_error *error) {
    gesso_build *set = work->stage->set;
    gesso_image_writer *picture = NULL;
    gesso_image_writer *depth = NULL;
    bool is_geometry = gesso_path_is_geometry(files->picture);
    bool ok = (is_geometry || open_image(&picture, set, files->picture, false, error)) &&
              open_image(&depth, set, files->depth, true, error) &&
              (!depth || (gesso_scene_write_depth(set->parts.scene, &set->parts.camera,
                                                  set->parts.picture.width,
                                                  set->parts.picture.height, depth, error) &&
                          gesso_image_writer_finish(depth, error))) &&
              (!is_geometry || write_geometry(work, files->picture, error)) &&
              (!picture || ((work->flight ? gesso_flight_write(work->flight, frame, picture, error)
                                          : gesso_build_write(set, picture, error)) &&
                            gesso_image_writer_commit(picture, error))) &&
              (!depth || gesso_image_writer_commit(depth, error));
    gesso_image_writer_destroy(picture);
    gesso_image_writer_destroy(depth);
    if (ok) {
        gesso_job_mark_output(work, set->inputs->items, files->picture);
        gesso_job_mark_output(work, set->inputs->items, files->depth);
    }
    return ok;
}

static bool write_still(gesso_job *work, gesso_error *error) {
    gesso_build *set = work->stage->set;
    paths files;
    return gesso_job_check_outputs(work, set->inputs->items, 0, error) &&
           find_paths(&files, set->given, set->inputs->items, 0, error) &&
           write_images(work, &files, 0, error);
}

static bool write_numbered(gesso_job *work, gesso_timeline *line, gesso_error *error) {
    gesso_build *set = work->stage->set;
    const gesso_choices *given = set->given;
    const gesso_subject *named = set->inputs->items;
    if (work->frames_apart > 0 && line->frame_count > work->frames_apart) {
        return gesso_fail(error, "the names of these frames could be another input's; put a dash "
                                 "between {name} and the number");
    }
    size_t end;
    size_t start = gesso_shard_start(work->shard, line->frame_count, &end);
    size_t count = 0;
    bool ok = true;
    for (size_t frame = start; ok && frame < end; frame++) {
        ok = gesso_job_check_outputs(work, named, frame, error);
        count += !gesso_job_is_finished(work, named, frame, true);
    }
    ok = ok && (count == 0 || gesso_timeline_aim(line, set, error));
    for (size_t frame = start, done = 0; ok && frame < end && done < count; frame++) {
        paths files;
        ok = gesso_job_is_finished(work, named, frame, false) ||
             (gesso_stage_begin_picture(work->stage,
                                        gesso_stretch_part(work->extent, done++, count), error) &&
              find_paths(&files, given, named, frame, error) &&
              (work->flight || gesso_timeline_show(line, set, frame, error)) &&
              write_images(work, &files, frame, error));
    }
    if (ok) {
        gesso_job_warn_of_stale_frames(work, named, line->frame_count);
    }
    return ok;
}

static bool film(gesso_job *work, const gesso_timeline *line, gesso_movie *movie,
                 gesso_error *error) {
    gesso_build *set = work->stage->set;
    gesso_image_writer_desc file = gesso_build_file(set, NULL);
    uint8_t *rgba = gesso_allocate(file.width * file.height, 4, error);
    bool ok = rgba != NULL;
    for (size_t frame = 0; ok && frame < line->frame_count; frame++) {
        ok = gesso_stage_begin_picture(
                 work->stage, gesso_stretch_part(work->extent, frame, line->frame_count), error) &&
             (work->flight ? gesso_flight_draw(work->flight, frame, rgba, error)
                           : gesso_timeline_show(line, set, frame, error) &&
                                 gesso_build_read_pixels(set, rgba, error)) &&
             gesso_movie_add(movie, rgba, error);
    }
    free(rgba);
    return ok;
}

static void warn_if_brief(const gesso_job *work, const gesso_timeline *line, const char *path) {
    const gesso_choices *given = work->given;
    const gesso_warnings *warnings = &work->stage->desc.warnings;
    double seconds = (double)line->frame_count / gesso_frame_rate(given);
    bool is_timed = given->spin_frames > 0 || given->frame_count > 0 ||
                    given->duration_seconds > 0 || given->frames_per_second > 0;
    if (line->frame_count == 1) {
        gesso_warn(warnings, "%s: the video has only one frame; see --spin and --duration", path);
    } else if (!is_timed && seconds < BRIEF_SECONDS) {
        gesso_warn(warnings, "%s: the video's %zu frames last only %.2g s; see --duration", path,
                   line->frame_count, seconds);
    }
}

static bool write_video(gesso_job *work, gesso_timeline *line, gesso_error *error) {
    gesso_build *set = work->stage->set;
    const gesso_subject *named = set->inputs->items;
    paths files;
    if (!gesso_job_check_outputs(work, named, 0, error) ||
        !find_paths(&files, set->given, named, 0, error)) {
        return false;
    }
    make_room_for(files.picture, set->given->output);
    gesso_image_writer_desc file = gesso_build_file(set, NULL);
    gesso_movie_desc desc = {files.picture,    (int)file.width,
                             (int)file.height, gesso_frame_rate(set->given),
                             file.has_alpha,   .frame_count = line->frame_count};
    gesso_movie *movie = gesso_movie_create(&desc, error);
    bool ok = movie && gesso_timeline_aim(line, set, error) && film(work, line, movie, error) &&
              gesso_movie_commit(movie, error);
    gesso_movie_destroy(movie);
    if (ok) {
        gesso_job_mark_output(work, named, files.picture);
        warn_if_brief(work, line, files.picture);
    }
    return ok;
}

static bool write_page(gesso_job *work, gesso_error *error) {
    const gesso_subject *named = work->stage->inputs.items;
    paths files;
    if (!find_paths(&files, work->given, named, 0, error)) {
        return false;
    }
    make_room_for(files.picture, work->given->output);
    bool ok = gesso_stage_write_page(work->stage, files.picture, error);
    if (ok) {
        gesso_job_mark_output(work, named, files.picture);
        gesso_stage_give_notes(work->stage);
    }
    return ok;
}

bool gesso_job_write(gesso_job *work, gesso_error *error) {
    gesso_stage *stage = work->stage;
    const gesso_choices *given = work->given;
    if (gesso_path_is_page(given->output)) {
        return write_page(work, error);
    }
    bool is_still = !gesso_has_frames(given);
    bool streams = !is_still && !given->frame.is_given;
    bool ok = (gesso_is_batch(given) ? gesso_stage_update
                                     : gesso_stage_update_or_blame)(stage, streams, false, error);
    for (size_t i = 0; ok && i < stage->inputs.count; i++) {
        ok = gesso_guard_add_textures(&stage->guard, &stage->inputs.items[i], error);
    }
    gesso_timeline line;
    if (!ok || (!is_still && !gesso_timeline_measure(&line, stage->set, error))) {
        return false;
    }
    if (!is_still && given->flight.count > 0 &&
        !(work->flight = gesso_flight_create(stage, &line, error))) {
        return false;
    }
    stage->set->blankness = GESSO_BLANK_UNTRIED;
    ok = gesso_stage_begin_picture(stage, work->extent, error) &&
         (is_still                             ? write_still(work, error)
          : gesso_path_is_movie(given->output) ? write_video(work, &line, error)
                                               : write_numbered(work, &line, error));
    gesso_flight_destroy(work->flight);
    work->flight = NULL;
    stage->picture.length = 0;
    if (ok) {
        gesso_build_warn_if_blank(stage->set);
        gesso_stage_give_notes(stage);
    }
    return ok;
}

bool gesso_guard_add_named(gesso_guard *read, const gesso_stage *stage, gesso_error *error) {
    const gesso_options *options = stage->given->options;
    bool ok = gesso_guard_add(read, stage->given->list, error);
    for (size_t i = 0; ok && i < options->count; i++) {
        ok = gesso_guard_add(read, gesso_option_path(&options->values[i]), error);
    }
    for (size_t i = 0; ok && i < stage->named_count; i++) {
        ok = stage->named[i]->is_data || gesso_guard_add(read, stage->named[i]->name, error);
    }
    return ok;
}

static bool guard_named_files(gesso_stage *stage, gesso_error *error) {
    /* Its models are at hand, and files may have come and gone since it last wrote. */
    if (!stage->desc.draws_once) {
        gesso_guard_release(&stage->guard);
    }
    return gesso_guard_add_named(&stage->guard, stage, error);
}

static bool write_together(gesso_job *work, gesso_error *error) {
    const gesso_subject *first = work->stage->inputs.items;
    work->shard = work->given->shard;
    if (gesso_has_numbers(work->given)) {
        return gesso_job_write(work, error);
    }
    /* Before the slow work, since these names do not depend on it. */
    return gesso_job_check_outputs(work, first, 0, error) &&
           (gesso_job_is_finished(work, first, 0, true) || gesso_job_write(work, error));
}

static bool write_pictures(gesso_stage *stage, gesso_error *error) {
    gesso_job *work = gesso_allocate(1, sizeof *work, error);
    if (!work) {
        return false;
    }
    work->stage = stage;
    work->given = stage->given;
    work->extent.length = 1;
    bool ok = (gesso_is_batch(work->given) ? gesso_job_write_each : write_together)(work, error);
    gesso_job_warn_of_doubts(work);
    free(work);
    return ok;
}

/* The stage's options, with the path as their one output. */
static gesso_options *options_for(const gesso_stage *stage, const char *path, gesso_error *error) {
    const char *name = gesso_path_is_scene(path)             ? "save-scene"
                       : gesso_path_has_suffix(path, ".pfm") ? "depth"
                                                             : "output";
    gesso_options *options = gesso_options_create(stage->options, error);
    bool ok = options && gesso_options_set(options, "output", NULL, error) &&
              gesso_options_set(options, "depth", NULL, error) &&
              gesso_options_set(options, "save-scene", NULL, error) &&
              gesso_options_set(options, name, path, error);
    gesso_options_destroy(ok ? NULL : options);
    return ok ? options : NULL;
}

bool gesso_stage_save(gesso_stage *stage, const char *path, gesso_error *error) {
    gesso_options *options = path ? options_for(stage, path, error) : NULL;
    bool ok = (options || !path) && gesso_stage_begin(stage, options, error);
    gesso_options_destroy(options);
    const gesso_choices *given = stage->given;
    if (!ok || !gesso_choices_check_outputs(given, error)) {
        return false;
    }
    bool draws = given->output || given->depth;
    if (!draws && !given->scene_output) {
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "no output is named");
    }
    /* A scene that cannot be saved is refused before the drawing, and one that cannot be drawn is
     * not saved. */
    return guard_named_files(stage, error) &&
           (!given->scene_output ||
            (gesso_stage_check_scene(stage, error) &&
             gesso_guard_check(&stage->guard, given->scene_output, error))) &&
           (draws ? write_pictures(stage, error)
                  : gesso_stage_update_or_blame(stage, false, false, error)) &&
           (!given->scene_output || gesso_stage_save_scene(stage, given->scene_output, error));
}
