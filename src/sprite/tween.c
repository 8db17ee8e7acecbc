#include "base/memory.h"
#include "gpu/internal.h"
#include "spatial/lens.h"
#include "sprite/canvas.h"

#include <cglm/cglm.h>
#include <gesso/tween.h>
#include <stdlib.h>
#include <string.h>

static const float DEFAULT_FRAMES_PER_SECOND = 12;
/* A sum of frames' lengths may fall this short of the time that it is meant to be. */
static const double ROUNDING_SECONDS = 1e-9;

/* In the order of gesso_easing. */
static float (*const EASINGS[])(float) = {
    glm_ease_quad_inout, glm_ease_linear,     glm_ease_quad_in,  glm_ease_quad_out,
    glm_ease_back_out,   glm_ease_bounce_out, glm_ease_elast_out};

/* A tween or, with no `tween.values`, an animation. */
struct gesso_motion {
    gesso_motion *next;
    gesso_branch *branch;
    double seconds; /* since it was added */
    bool has_started, has_ended;
    gesso_tween tween;
    float from[4];
    gesso_frame_animation frames; /* with its defaults filled in */
};

static bool add(gesso_node *node, gesso_motion motion, gesso_error *error) {
    gesso_branch *branch = (gesso_branch *)node;
    gesso_motion **end = &branch->motions;
    while (*end) {
        end = &(*end)->next;
    }
    if (!(*end = gesso_allocate(1, sizeof motion, error))) {
        return false;
    }
    **end = motion;
    (*end)->branch = branch;
    branch->canvas->motion_count++;
    return true;
}

static void drop(gesso_motion **link) {
    gesso_motion *motion = *link;
    *link = motion->next;
    motion->branch->canvas->motion_count--;
    free(motion);
}

void gesso_node_stop(gesso_node *node) {
    gesso_branch *branch = (gesso_branch *)node;
    while (branch->motions) {
        drop(&branch->motions);
    }
    for (gesso_motion **link = &branch->canvas->ended; branch->ended_count > 0;) {
        if ((*link)->branch == branch) {
            branch->ended_count--;
            drop(link);
        } else {
            link = &(*link)->next;
        }
    }
}

bool gesso_node_tween(gesso_node *node, const gesso_tween *tween, gesso_error *error) {
    if (!tween->values || tween->count > GESSO_COUNT(tween->to) ||
        (size_t)tween->easing >= GESSO_COUNT(EASINGS)) {
        return gesso_fail(error, "a tween needs from 1 to 4 values, and a known easing");
    }
    if (!(tween->seconds >= 0 && tween->delay >= 0 && isfinite(tween->seconds + tween->delay)) ||
        (tween->loops && tween->seconds == 0)) {
        return gesso_fail(error, "a tween's times must be 0 or more, and a loop's above 0");
    }
    gesso_motion motion = {.tween = *tween};
    motion.tween.count = GESSO_MAX(tween->count, 1);
    return add(node, motion, error);
}

static void start_tween(gesso_motion *motion) {
    for (gesso_motion *other = motion->branch->motions; other; other = other->next) {
        if (other->has_started && !other->has_ended &&
            other->tween.values == motion->tween.values) {
            other->has_ended = true;
            other->tween.done = NULL;
        }
    }
    motion->has_started = true;
    memcpy(motion->from, motion->tween.values, motion->tween.count * sizeof(float));
}

static void step_tween(gesso_motion *motion) {
    const gesso_tween *tween = &motion->tween;
    double seconds = motion->seconds - tween->delay + ROUNDING_SECONDS;
    if (seconds < 0 || motion->has_ended) {
        return;
    }
    if (!motion->has_started) {
        start_tween(motion);
    }
    double legs = tween->reverses ? 2 : 1;
    motion->has_ended = !tween->loops && seconds >= legs * tween->seconds;
    double phase = motion->has_ended ? legs : fmod(seconds / tween->seconds, legs);
    float share = (float)(phase > 1 ? 2 - phase : phase);
    share = motion->has_ended ? share : EASINGS[tween->easing](share);
    for (size_t i = 0; i < tween->count; i++) {
        tween->values[i] = (1 - share) * motion->from[i] + share * tween->to[i];
    }
}

static gesso_rect region_of_frame(const gesso_frame_animation *frames, int frame) {
    int across = (frames->sheet.width + frames->gap) / frames->columns;
    int down = (frames->sheet.height + frames->gap) / frames->rows;
    return (gesso_rect){frames->sheet.x + frame % frames->columns * across,
                        frames->sheet.y + frame / frames->columns * down, across - frames->gap,
                        down - frames->gap};
}

static void step_frames(gesso_motion *motion) {
    const gesso_frame_animation *frames = &motion->frames;
    double played = floor((motion->seconds + ROUNDING_SECONDS) * frames->frames_per_second);
    motion->has_ended = frames->plays_once && played >= frames->count;
    int frame = motion->has_ended ? frames->count - 1 : (int)fmod(played, frames->count);
    motion->branch->node.region = region_of_frame(frames, frames->first + frame);
}

static bool complete_frames(gesso_frame_animation *frames, gesso_rect whole, gesso_error *error) {
    frames->sheet = gesso_rect_is_empty(frames->sheet) ? whole : frames->sheet;
    frames->columns += frames->columns == 0;
    frames->rows += frames->rows == 0;
    frames->frames_per_second += frames->frames_per_second == 0 ? DEFAULT_FRAMES_PER_SECOND : 0;
    gesso_rect sheet = frames->sheet;
    if (!gesso_check_inside(sheet, whole.width, whole.height, error)) {
        return false;
    }
    if (frames->columns < 0 || frames->rows < 0 || frames->gap < 0 || frames->gap > sheet.width ||
        (sheet.width + frames->gap) % frames->columns != 0 ||
        (sheet.height + frames->gap) % frames->rows != 0 ||
        gesso_rect_is_empty(region_of_frame(frames, 0))) {
        return gesso_fail(error, "%dx%d texels do not divide into %dx%d frames with gaps of %d",
                          sheet.width, sheet.height, frames->columns, frames->rows, frames->gap);
    }
    int all = frames->columns * frames->rows;
    int left = frames->first >= 0 ? all - frames->first : 0;
    frames->count = frames->count ? frames->count : left;
    return (frames->count > 0 && frames->count <= left && frames->frames_per_second > 0 &&
            isfinite(frames->frames_per_second)) ||
           gesso_fail(error, "an animation needs a positive rate, and frames from 0 to %d",
                      all - 1);
}

static bool is_same_animation(const gesso_frame_animation *a, const gesso_frame_animation *b) {
    return a->columns == b->columns && a->rows == b->rows && a->first == b->first &&
           a->count == b->count && a->frames_per_second == b->frames_per_second &&
           a->plays_once == b->plays_once && a->gap == b->gap &&
           memcmp(&a->sheet, &b->sheet, sizeof a->sheet) == 0;
}

bool gesso_node_play(gesso_node *node, const gesso_frame_animation *animation, gesso_error *error) {
    if (!node->paint.texture) {
        return gesso_fail(error, "only a sprite with a texture has frames to play");
    }
    gesso_rect whole = gesso_texture_rect(node->paint.texture);
    gesso_motion motion = {.branch = (gesso_branch *)node, .frames = *animation};
    if (!complete_frames(&motion.frames, whole, error)) {
        return false;
    }
    gesso_motion *playing = motion.branch->motions;
    while (playing && playing->tween.values) {
        playing = playing->next;
    }
    motion.tween.done = animation->done;
    if (playing && is_same_animation(&playing->frames, &motion.frames)) {
        return true;
    }
    if (playing) {
        motion.next = playing->next;
        *playing = motion;
    } else if (!add(node, motion, error)) {
        return false;
    }
    gesso_rect earlier = gesso_rect_is_empty(node->region) ? whole : node->region;
    step_frames(&motion);
    if (node->size[0] == (float)earlier.width && node->size[1] == (float)earlier.height) {
        node->size[0] = (float)node->region.width;
        node->size[1] = (float)node->region.height;
    }
    return true;
}

/* Puts the motions that end at `*last`, and returns the link after them. */
static gesso_motion **step_branch(gesso_branch *branch, double seconds, gesso_motion **last) {
    for (gesso_motion *motion = branch->motions; motion; motion = motion->next) {
        motion->seconds += seconds;
        (motion->tween.values ? step_tween : step_frames)(motion);
    }
    for (gesso_motion **link = &branch->motions; *link;) {
        gesso_motion *motion = *link;
        if (motion->has_ended) {
            branch->ended_count++;
            *link = motion->next;
            motion->next = NULL;
            *last = motion;
        }
        *(motion->has_ended ? &last : &link) = &motion->next;
    }
    for (gesso_branch *child = branch->first; child; child = child->next) {
        last = step_branch(child, seconds, last);
    }
    return last;
}

bool gesso_canvas_advance(gesso_canvas *canvas, double seconds, gesso_error *error) {
    if (canvas->motion_count > 0 && !canvas->ended && seconds >= 0 && isfinite(seconds)) {
        step_branch(&canvas->root, seconds, &canvas->ended);
    }
    bool ok = true;
    while (canvas->ended) {
        gesso_node_action done = canvas->ended->tween.done;
        gesso_branch *branch = canvas->ended->branch;
        branch->ended_count--;
        drop(&canvas->ended);
        ok = ok && (!done || done(&branch->node, error));
    }
    return ok;
}
