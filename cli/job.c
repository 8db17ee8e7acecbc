#include "job.h"

#include "signals.h"
#include "timeline.h"

#include <stdlib.h>
#include <string.h>

/* A shorter video is over before it can be seen. */
static const double BRIEF_SECONDS = 0.3;

typedef struct paths {
    char picture[PATH_MAX], depth[PATH_MAX]; /* empty where not asked for */
} paths;

bool has_frames(const options *given) {
    return gesso_path_is_movie(given->output) || pattern_has_number(given->output) ||
           pattern_has_number(given->depth);
}

bool plays_trajectory(const options *given) {
    return has_frames(given) && !given->holds_frame;
}

bool is_batch(const options *given) {
    return pattern_has_name(given->output) || pattern_has_name(given->depth);
}

size_t shard_start(shard part, size_t count, size_t *end) {
    size_t shares = part.count > 0 ? (size_t)part.count : 1;
    *end = count * ((size_t)part.index + 1) / shares;
    return count * (size_t)part.index / shares;
}

static bool find_paths(paths *files, const options *given, const input *named, size_t frame,
                       gesso_error *error) {
    return pattern_expand(given->output, named, frame, files->picture, error) &&
           pattern_expand(given->depth, named, frame, files->depth, error);
}

bool job_check_outputs(const job *work, const options *given, const input *named, size_t frame,
                       gesso_error *error) {
    paths files;
    return find_paths(&files, given, named, frame, error) &&
           guard_check(&work->read, files.picture, error) &&
           guard_check(&work->read, files.depth, error);
}

bool job_watch(job *work, gesso_error *error) {
    return gesso_draw_list_add_producer(work->set.list, progress_producer(&work->bar), error);
}

/* A single file in a missing folder is more likely a slip, and stays an error. */
static void make_room_for(const char *path, const char *pattern) {
    if (pattern_has_name(pattern) || pattern_has_number(pattern)) {
        make_folders(path);
    }
}

static bool open_image(gesso_image_writer **writer, const stage *set, const char *path,
                       bool is_depth, gesso_error *error) {
    if (!*path) {
        return true;
    }
    if (is_depth && set->kind != STAGE_SCENE) {
        return gesso_fail(error, "%s: only molecules and meshes have depth",
                          set->inputs.items[0].name);
    }
    make_room_for(path, is_depth ? set->given->depth : set->given->output);
    gesso_image_writer_desc file = stage_file(set, path);
    file.is_depth = is_depth;
    file.format = is_depth && strcmp(path, "-") == 0 ? "pfm" : NULL;
    file.dots_per_inch = is_depth ? 0 : set->given->dots_per_inch;
    return (*writer = gesso_image_writer_create(&file, error)) != NULL;
}

/* Neither file gets its name until both are whole. */
static bool write_images(stage *set, const paths *files, gesso_error *error) {
    gesso_image_writer *picture = NULL;
    gesso_image_writer *depth = NULL;
    bool ok = open_image(&picture, set, files->picture, false, error) &&
              open_image(&depth, set, files->depth, true, error) &&
              (!depth || (gesso_scene_write_depth(set->scene, &set->camera, set->picture.width,
                                                  set->picture.height, depth, error) &&
                          gesso_image_writer_finish(depth, error))) &&
              (!picture ||
               (stage_write(set, picture, error) && gesso_image_writer_commit(picture, error))) &&
              (!depth || gesso_image_writer_commit(depth, error));
    gesso_image_writer_destroy(picture);
    gesso_image_writer_destroy(depth);
    if (ok) {
        mark_output(set->given, set->inputs.items, files->picture);
        mark_output(set->given, set->inputs.items, files->depth);
    }
    return ok;
}

static bool write_still(job *work, gesso_error *error) {
    stage *set = &work->set;
    paths files;
    return progress_begin(&work->bar, work->extent, error) &&
           job_check_outputs(work, set->given, set->inputs.items, 0, error) &&
           find_paths(&files, set->given, set->inputs.items, 0, error) &&
           write_images(set, &files, error);
}

static bool write_numbered(job *work, timeline *line, gesso_error *error) {
    stage *set = &work->set;
    const options *given = set->given;
    const input *named = set->inputs.items;
    if (work->frames_apart > 0 && line->frame_count > work->frames_apart) {
        return gesso_fail(error, "the names of these frames could be another input's; put a dash "
                                 "between {name} and the number");
    }
    size_t end;
    size_t start = shard_start(given->shard, line->frame_count, &end);
    size_t count = 0;
    bool ok = true;
    for (size_t frame = start; ok && frame < end; frame++) {
        ok = job_check_outputs(work, given, named, frame, error);
        count += !outputs_are_finished(given, named, frame, &work->kept);
    }
    ok = ok && (count == 0 || timeline_aim(line, set, error));
    for (size_t frame = start, done = 0; ok && frame < end && done < count; frame++) {
        paths files;
        ok = outputs_are_finished(given, named, frame, NULL) ||
             (progress_begin(&work->bar, stretch_part(work->extent, done++, count), error) &&
              find_paths(&files, given, named, frame, error) &&
              timeline_show(line, set, frame, error) && write_images(set, &files, error));
    }
    if (ok) {
        progress_hide(&work->bar);
        warn_of_stale_frames(given, named, line->frame_count);
    }
    return ok;
}

static bool film(job *work, const timeline *line, gesso_movie *movie, gesso_error *error) {
    stage *set = &work->set;
    gesso_image_writer_desc file = stage_file(set, NULL);
    uint8_t *rgba = calloc(file.width * file.height, 4);
    bool ok = rgba || gesso_fail(error, "out of memory");
    for (size_t frame = 0; ok && frame < line->frame_count; frame++) {
        ok = progress_begin(&work->bar, stretch_part(work->extent, frame, line->frame_count),
                            error) &&
             timeline_show(line, set, frame, error) && stage_read_pixels(set, rgba, error) &&
             gesso_movie_add(movie, rgba, error);
    }
    free(rgba);
    return ok;
}

static void warn_if_brief(const options *given, const timeline *line, const char *path) {
    double seconds = (double)line->frame_count / frame_rate(given);
    bool is_timed = given->spin_frames > 0 || given->frame_count > 0 ||
                    given->duration_seconds > 0 || given->frames_per_second > 0;
    if (line->frame_count == 1) {
        print_warning("%s: the video has only one frame; see --spin and --duration", path);
    } else if (!is_timed && seconds < BRIEF_SECONDS) {
        print_warning("%s: the video's %zu frames last only %.2g s; see --duration", path,
                      line->frame_count, seconds);
    }
}

static bool write_video(job *work, timeline *line, gesso_error *error) {
    stage *set = &work->set;
    const input *named = set->inputs.items;
    paths files;
    if (!job_check_outputs(work, set->given, named, 0, error) ||
        !find_paths(&files, set->given, named, 0, error)) {
        return false;
    }
    make_room_for(files.picture, set->given->output);
    gesso_image_writer_desc file = stage_file(set, NULL);
    gesso_movie_desc desc = {files.picture,    (int)file.width,
                             (int)file.height, frame_rate(set->given),
                             file.has_alpha,   .frame_count = line->frame_count};
    gesso_movie *movie = gesso_movie_create(&desc, error);
    bool ok = movie && timeline_aim(line, set, error) && film(work, line, movie, error) &&
              gesso_movie_commit(movie, error);
    gesso_movie_destroy(movie);
    if (ok) {
        mark_output(set->given, named, files.picture);
        warn_if_brief(set->given, line, files.picture);
    }
    return ok;
}

static bool guard_textures(job *work, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < work->set.inputs.count; i++) {
        input *shown = &work->set.inputs.items[i];
        ok = guard_add_textures(&work->read, shown, error);
        if (shown->model) {
            input_unload(shown);
        }
    }
    return ok;
}

bool job_write(job *work, gesso_error *error) {
    const options *given = work->set.given;
    bool is_still = !has_frames(given);
    timeline line;
    if (given->shader && work->set.kind != STAGE_SCENE) {
        return gesso_fail(error, "%s: --shader is for meshes and molecules; use --effect",
                          work->set.inputs.items[0].name);
    }
    if (!guard_textures(work, error) ||
        (!is_still && !timeline_measure(&line, &work->set, error))) {
        return false;
    }
    signals_hold();
    bool ok = is_still                             ? write_still(work, error)
              : gesso_path_is_movie(given->output) ? write_video(work, &line, error)
                                                   : write_numbered(work, &line, error);
    if (signals_have_come() || work->set.blankness != NOT_BLANK) {
        progress_hide(&work->bar);
    }
    signals_release();
    if (ok) {
        stage_warn_if_blank(&work->set);
    }
    return ok;
}
