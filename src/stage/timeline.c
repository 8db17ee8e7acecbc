#include "stage/timeline.h"

#include "effects/backdrop.h"

#include <math.h>

enum {
    DEFAULT_SHADER_SECONDS = 5,
    DEFAULT_ROCKING_SECONDS = 4,
    /* The camera goes by a few steps spread over the range: as many as are quick to read. */
    FEWEST_SAMPLED_STEPS = 4,
    MOST_SAMPLED_STEPS = 64,
    SAMPLED_ATOMS = 500000,
    /* Between these many turns a scene grows by less than the frame's margin. */
    SAMPLED_TURNS = 18
};

/* In frames. It keeps a movie that starts between two frames from wavering between them. */
static const double ROUNDING = 1e-6;

double gesso_frame_rate(const gesso_choices *given) {
    return given->frames_per_second > 0 ? given->frames_per_second : GESSO_DEFAULT_FRAME_RATE;
}

void gesso_count_frames_from_zero(gesso_build *set) {
    gesso_shader_clock *clock = &set->parts.backdrop.clock;
    double rate = gesso_frame_rate(set->given);
    if (!gesso_backdrop_feeds_back(&set->parts.backdrop) || clock->is_live) {
        return;
    }
    if (clock->delta_seconds != (float)(1 / rate)) {
        gesso_backdrop_restart(&set->parts.backdrop);
    }
    clock->delta_seconds = (float)(1 / rate);
    clock->frame = (int)fmin(fmax(floor(clock->seconds * rate + 0.5 + ROUNDING), 0), INT32_MAX);
}

static size_t stride_of(const gesso_choices *given) {
    return given->stride > 0 ? (size_t)given->stride : 1;
}

static bool seek_step(gesso_build *set, size_t step, gesso_error *error) {
    return gesso_build_seek(set, gesso_opening_frame(set->given) + step * stride_of(set->given),
                            error);
}

bool gesso_timeline_measure(gesso_timeline *line, gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    size_t first = gesso_opening_frame(given);
    size_t end = given->frame.is_given ? first + 1 : 1;
    gesso_read_request counting = {*set->inputs, .streams = true, .frame_count = &end};
    if (!given->frame.is_given && !gesso_stage_read_inputs(set->stage, counting, error)) {
        return false;
    }
    if (first >= end) {
        return gesso_fail_at(error, set->inputs->items[0].name, 0, "there is no frame %zu", first);
    }
    size_t last = given->last.is_given && (size_t)given->last.number < end
                      ? (size_t)given->last.number
                      : end - 1;
    line->step_count = (last - first) / stride_of(given) + 1;
    double seconds = given->duration_seconds == 0 && set->parts.kind == GESSO_STAGE_SHADER
                         ? DEFAULT_SHADER_SECONDS
                         : given->duration_seconds;
    seconds = seconds == 0 && line->step_count == 1
                  ? fmin(set->parts.animation_seconds, GESSO_MOST_FRAMES / gesso_frame_rate(given))
                  : seconds;
    seconds = seconds == 0 && given->rock_degrees > 0 && line->step_count == 1
                  ? DEFAULT_ROCKING_SECONDS
                  : seconds;
    int count = given->spin_frames > 0 ? given->spin_frames : given->frame_count;
    line->frame_count = count > 0     ? (size_t)count
                        : seconds > 0 ? (size_t)fmax(round(seconds * gesso_frame_rate(given)), 1)
                                      : line->step_count;
    return true;
}

static double distance_of(const gesso_camera *camera) {
    return hypot(hypot(camera->eye[0] - camera->target[0], camera->eye[1] - camera->target[1]),
                 camera->eye[2] - camera->target[2]);
}

static gesso_camera spun(const gesso_choices *given, gesso_camera camera, size_t frame,
                         size_t frame_count) {
    double share = (double)frame / (double)frame_count;
    gesso_camera_turn(
        &camera, 0,
        given->spin_frames > 0 ? 360 * share : given->rock_degrees * sin(2 * M_PI * share), 0);
    return camera;
}

/* Moves `camera` back until the scene, as it is now, fits when seen from the side of `seen`. */
static void make_room(const gesso_build *set, gesso_camera seen, gesso_camera *camera) {
    gesso_framing framing = {.target = seen.target,
                             .fov_degrees = seen.fov_degrees,
                             .orthographic = seen.ortho_height > 0,
                             .aspect = (float)set->parts.picture.width /
                                       (float)set->parts.picture.height};
    for (int i = 0; i < 3; i++) {
        framing.to_eye[i] = (float)((seen.eye[i] - seen.target[i]) / distance_of(&seen));
        framing.up[i] = seen.up[i];
    }
    gesso_camera needed = gesso_scene_frame(set->parts.scene, &framing);
    const double rounding = 1.001;
    double growth = distance_of(&needed) / distance_of(camera);
    for (int i = 0; growth > rounding && i < 3; i++) {
        camera->eye[i] = camera->target[i] + (camera->eye[i] - camera->target[i]) * growth;
    }
    if (needed.ortho_height > camera->ortho_height * rounding) {
        camera->ortho_height = needed.ortho_height;
    }
}

static size_t count_samples(const gesso_timeline *line, const gesso_build *set) {
    size_t atoms = 1;
    for (size_t i = 0; line->step_count > 1 && i < set->inputs->count; i++) {
        atoms += set->inputs->items[i].molecule ? set->inputs->items[i].molecule->atom_count : 0;
    }
    size_t count = FEWEST_SAMPLED_STEPS + SAMPLED_ATOMS / atoms;
    count = count < MOST_SAMPLED_STEPS ? count : MOST_SAMPLED_STEPS;
    return count < line->step_count ? count : line->step_count;
}

/* Frames that hold only positions change no range. */
static bool has_open_range(const gesso_subject *shown) {
    return shown->figure && gesso_subject_can_move(shown) &&
           gesso_figure_has_open_range(shown->figure) &&
           (shown->has_vectors || !shown->frames_name ||
            !gesso_trajectory_needs_topology(shown->frames_name, NULL));
}

static bool cover_steps(const gesso_timeline *line, gesso_build *set, gesso_subject *shown,
                        gesso_error *error) {
    size_t opening = gesso_opening_frame(set->given);
    for (size_t step = 1; step < line->step_count; step++) {
        if (!gesso_report_progress(&set->stage->desc.progress, NULL, set->stage->picture.start,
                                   error) ||
            !gesso_subject_go_to(shown, opening + step * stride_of(set->given), true, error)) {
            return false;
        }
        if (!gesso_figure_cover(shown->figure, shown->molecule, error)) {
            return gesso_subject_blame(shown, error);
        }
    }
    return gesso_subject_go_to(shown, opening, true, error);
}

/* Ranges of colours come from every step. The legends follow them, and the camera the legends. */
static bool cover_run(const gesso_timeline *line, gesso_build *set, gesso_error *error) {
    bool has_changed = false, starts_empty = false;
    for (size_t i = 0; line->step_count > 1 && i < set->inputs->count; i++) {
        gesso_subject *shown = &set->inputs->items[i];
        if (has_open_range(shown) && !cover_steps(line, set, shown, error)) {
            return false;
        }
        gesso_subject_show_stand_ins(shown);
        has_changed |= has_open_range(shown) && set->given->has_legend;
        starts_empty |= shown->is_empty;
    }
    return !has_changed ||
           (gesso_build_annotate(set, error) && (starts_empty || gesso_build_aim(set, error)));
}

bool gesso_timeline_aim(gesso_timeline *line, gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    /* The next picture after the movie starts afresh. */
    set->needs_filling = set->is_due[GESSO_CHANGES_CLOCK] = true;
    if (!cover_run(line, set, error) ||
        !gesso_build_frame_motion(set, line->frame_count, gesso_frame_rate(given), error)) {
        return false;
    }
    line->camera = set->parts.camera;
    gesso_view opening = {line->camera, set->parts.picture.width,
                          .height = set->parts.picture.height};
    if (set->annotations && !(gesso_build_caption(set, error) &&
                              gesso_annotations_hold(set->annotations, &opening, error))) {
        return false;
    }
    if (set->parts.kind != GESSO_STAGE_SCENE || given->eye.is_given || given->ortho_height > 0 ||
        given->zoom.factor > 0 || given->zoom.select || given->site || given->camera ||
        (set->parts.animation_seconds > 0 && line->step_count == 1)) {
        return true;
    }
    size_t samples = count_samples(line, set);
    size_t turns = given->spin_frames > 0 || given->rock_degrees > 0 ? SAMPLED_TURNS : 1;
    for (size_t sample = 0; sample < samples; sample++) {
        if (sample > 0 && !seek_step(set, sample * (line->step_count - 1) / (samples - 1), error)) {
            return false;
        }
        for (size_t turn = 0; turn < turns && !set->inputs->items->is_empty; turn++) {
            make_room(set, spun(given, set->parts.camera, turn, turns), &line->camera);
        }
    }
    return true;
}

bool gesso_timeline_show(const gesso_timeline *line, gesso_build *set, size_t frame,
                         gesso_error *error) {
    const gesso_choices *given = set->given;
    gesso_shader_clock *clock = &set->parts.backdrop.clock;
    clock->seconds = given->seconds + (double)frame / gesso_frame_rate(given);
    clock->delta_seconds = (float)(1 / gesso_frame_rate(given));
    clock->frame = (int)frame;
    clock->is_live = false;
    gesso_count_frames_from_zero(set);
    gesso_camera camera = line->camera;
    if (set->parts.scene &&
        !(gesso_build_pose(set, error) && gesso_build_take_camera(set, &camera, error))) {
        return false;
    }
    set->parts.camera = spun(given, camera, frame, line->frame_count);
    return (line->step_count == 1 ||
            seek_step(set, frame * line->step_count / line->frame_count, error)) &&
           (!given->site || !set->parts.scene || gesso_build_refine(set, error));
}
