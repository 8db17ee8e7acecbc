#include "usage.h"

#include "job.h"
#include "timeline.h"

#include <string.h>
#include <strings.h>

static bool is_standard_output(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static bool check_frame_options(const options *given, gesso_error *error) {
    int lengths =
        (given->spin_frames > 0) + (given->frame_count > 0) + (given->duration_seconds > 0);
    bool has_range = given->first.is_given || given->last.is_given || given->stride > 0;
    if (!has_frames(given) && (lengths > 0 || has_range || given->frames_per_second > 0)) {
        return gesso_fail(error, "frames need an output that can hold them: a .mp4, .webm or .gif, "
                                 "or a name with %%04d");
    }
    if (lengths > 1) {
        return gesso_fail(error, "give only one of --spin, --frames and --duration");
    }
    if (has_range && given->holds_frame) {
        return gesso_fail(error, "give either --frame, or --first, --last and --stride");
    }
    if (given->last.is_given && given->last.number < given->first.number) {
        return gesso_fail(error, "--last comes before --first");
    }
    return given->duration_seconds * frame_rate(given) <= MOST_FRAMES ||
           gesso_fail(error, "--duration: that is more than %d frames", MOST_FRAMES);
}

static bool has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

static bool check_formats(const options *given, gesso_error *error) {
    const char *output = given->output;
    if (output && !is_standard_output(output) && !gesso_path_is_movie(output) &&
        !has_suffix(output, ".png") && !has_suffix(output, ".jpg") &&
        !has_suffix(output, ".jpeg")) {
        return gesso_fail(error, "%s: the output must be a .png, .jpg, .mp4, .webm or .gif",
                          output);
    }
    if (given->depth && !is_standard_output(given->depth) && !has_suffix(given->depth, ".pfm")) {
        return gesso_fail(error, "%s: depth can be written only as .pfm", given->depth);
    }
    return !given->format || input_is_format(given->format) ||
           gesso_fail(error, "--format: there is no format '%s'; see gesso --help", given->format);
}

static bool check_outputs(const options *given, gesso_error *error) {
    if (gesso_path_is_movie(given->output)) {
        if (pattern_has_number(given->output) || given->depth) {
            return gesso_fail(error, "a video is one file, with no %%04d and no --depth");
        }
        if (given->shard.count > 0 && !is_batch(given)) {
            return gesso_fail(error, "--shard cannot split a video; write frames with %%04d, and "
                                     "join them afterwards");
        }
    }
    if (given->output && given->depth &&
        (pattern_has_name(given->output) != pattern_has_name(given->depth) ||
         pattern_has_number(given->output) != pattern_has_number(given->depth))) {
        return gesso_fail(error, "-o and --depth need {name} and %%04d in both or in neither");
    }
    bool has_many = has_frames(given) || is_batch(given);
    if (given->shard.count > 0 && !has_many) {
        return gesso_fail(error, "--shard needs an output with %%04d or {name}");
    }
    if (given->benchmark_frames > 0 && (has_many || given->skips_existing || given->resumes)) {
        return gesso_fail(error, "--benchmark writes only its last frame, to one image");
    }
    return check_frame_options(given, error);
}

static bool check_camera(const options *given, gesso_error *error) {
    if (given->fov_degrees > 0 && given->ortho_height != 0) {
        return gesso_fail(error, "give either --fov or --ortho");
    }
    if (given->center && given->target.is_given) {
        return gesso_fail(error, "give either --center or --target");
    }
    bool has_planes = given->near_distance > 0 || given->far_distance > 0;
    if ((has_planes || given->cull) && !given->shader) {
        return gesso_fail(error,
                          "--near, --far and --cull go with --shader; to cut a model, see --cut");
    }
    if (given->far_distance > 0 && given->far_distance <= given->near_distance) {
        return gesso_fail(error, "--far must be greater than --near");
    }
    gesso_camera camera = {0};
    for (int i = 0; i < 3 && given->eye.is_given && given->target.is_given; i++) {
        camera.eye[i] = given->eye.at[i] - given->target.at[i] + 1;
        camera.target[i] = 1;
        camera.up[i] = (float)given->up.at[i];
    }
    return gesso_camera_check(&camera, error);
}

bool usage_check(const options *given, gesso_error *error) {
    if (given->file_count == 0 && !given->demo && !given->list) {
        return gesso_fail(error, "no input file; see gesso --help");
    }
    if (given->info && (given->output || given->depth || given->benchmark_frames)) {
        return gesso_fail(error,
                          "--info draws nothing, so it goes with no -o, --depth or --benchmark");
    }
    if (is_standard_output(given->output) + is_standard_output(given->depth) +
            (given->benchmark_frames > 0) >
        1) {
        return gesso_fail(error, "only one thing can go to standard output");
    }
    return check_formats(given, error) && check_outputs(given, error) && check_camera(given, error);
}
