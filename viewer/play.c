/* Playing the frames of a trajectory or, where there are none, the clock of animations and
 * shaders. */
#include "state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A short trajectory is slowed to last about this long, within the two rates. */
static const double LOOP_SECONDS = 4;
static const double SLOWEST_RATE = 8;
static const double FASTEST_RATE = 30;
static const double CLOCK_STEP_SECONDS = 1.0 / 60;

/* Whether a model is animated, or the program's uniforms differ between two moments. */
bool viewer_follows_clock(const showing *subject) {
    if (subject->parts->animation_seconds > 0) {
        return true;
    }
    gesso_shader_clock clocks[2] = {{.seconds = 1}, {2, 1, .frame = 1}};
    gesso_view view = {.width = 1, .height = 1};
    gesso_draw_call call = {.program = subject->parts->backdrop.program};
    gesso_bound_call bound[2] = {0};
    for (int i = 0; call.program && i < 2; i++) {
        gesso_shader_inputs feed = {&view, .clock = &clocks[i],
                                    .settings = subject->parts->backdrop.settings};
        memcpy(feed.textures, subject->parts->backdrop.textures, sizeof feed.textures);
        if (!gesso_draw_call_bind(&call, &feed, &bound[i], NULL)) {
            return true;
        }
    }
    for (size_t i = 0; i < bound[0].call.uniform_count; i++) {
        const gesso_uniform *first = &bound[0].call.uniforms[i];
        if (first->type != GESSO_SAMPLER &&
            memcmp(first->value.ints, bound[1].call.uniforms[i].value.ints,
                   sizeof first->value.ints) != 0) {
            return true;
        }
    }
    return false;
}

void viewer_set_playing(viewer *self, bool is_playing) {
    self->visit.is_playing = is_playing;
    self->visit.played_at = gesso_clock_seconds();
    self->due[CHORE_PLAY] = 0;
    (is_playing ? gesso_app_redraw : gesso_app_redraw_overlay)(self->app);
}

/* An animation starts again at its end. */
static void set_clock(viewer *self, double seconds) {
    double duration = self->shown->parts->animation_seconds;
    seconds = duration > 0 && seconds > duration ? fmod(seconds, duration) : seconds;
    gesso_shader_clock_advance(&self->shown->parts->backdrop.clock, seconds);
    self->visit.is_clock_moved = true;
    gesso_app_redraw(self->app);
}

static void go_to_frame(viewer *self, size_t frame) {
    viewer_set_playing(self, false);
    if (frame != self->visit.wanted_frame) {
        self->visit.wanted_frame = frame;
        gesso_app_redraw(self->app);
    }
}

void viewer_go_to(viewer *self, double share) {
    if (self->shown->frame_count > 1) {
        go_to_frame(self, (size_t)lround(share * (double)(self->shown->frame_count - 1)));
    } else {
        viewer_set_playing(self, false);
        set_clock(self, share * self->shown->parts->animation_seconds);
    }
}

double viewer_played_share(const viewer *self) {
    const showing *shown = self->shown;
    if (!shown) {
        return -1;
    }
    if (shown->frame_count > 1) {
        return (double)shown->frame / (double)(shown->frame_count - 1);
    }
    double duration = shown->parts->animation_seconds;
    return duration > 0 ? fmin(fmax(shown->parts->backdrop.clock.seconds / duration, 0), 1) : -1;
}

const gesso_model *viewer_animated_model(const showing *subject) {
    gesso_stage_input input;
    for (size_t i = 0; (input = gesso_stage_input_at(subject->stage, i)).name; i++) {
        if (input.model && input.model->animation_count > 0) {
            return input.model;
        }
    }
    return NULL;
}

/* The number of its animation on show. Past the last is the rest pose. */
static size_t find_animation(const viewer *self, const gesso_model *model) {
    const char *given = viewer_get(self, "animation");
    for (size_t i = 0; given && i < model->animation_count; i++) {
        if (strcmp(given, model->animation_names[i]) == 0) {
            return i;
        }
    }
    return !given                       ? 0
           : strcmp(given, "none") == 0 ? model->animation_count
                                        : strtoul(given, NULL, 10) % model->animation_count;
}

bool viewer_switch_animation(viewer *self, int step, gesso_error *error) {
    const gesso_model *model = viewer_animated_model(self->shown);
    size_t count = model->animation_count;
    size_t next = (find_animation(self, model) + count + 1 + (size_t)step) % (count + 1);
    char number[32];
    snprintf(number, sizeof number, "%zu", next);
    if (!viewer_set(self, "animation", next < count ? number : "none", error)) {
        return false;
    }
    set_clock(self, 0);
    viewer_set_playing(self, next < count);
    return (self->visit.is_moved || viewer_go_home(self, error)) &&
           (next < count ? viewer_say(self, "Animation %zu %s", next, model->animation_names[next])
                         : viewer_say(self, "Rest pose"));
}

void viewer_step(viewer *self, int frames) {
    size_t count = self->shown->frame_count;
    if (count > 1) {
        go_to_frame(self, (self->visit.wanted_frame + count + (size_t)frames) % count);
    } else {
        viewer_set_playing(self, false);
        set_clock(
            self,
            fmax(self->shown->parts->backdrop.clock.seconds + frames * CLOCK_STEP_SECONDS, 0));
    }
}

static size_t count_first_atoms(const viewer *self) {
    const gesso_molecule *first = viewer_input(self, 0).molecule;
    return first ? first->atom_count : 0;
}

static void seek(viewer *self) {
    showing *shown = self->shown;
    size_t atom_count = count_first_atoms(self);
    gesso_error error;
    bool ok = gesso_stage_seek(shown->stage, self->visit.wanted_frame, &error);
    shown->frame = self->visit.wanted_frame;
    ok = viewer_prepare(self, shown, false, ok ? &error : NULL) && ok;
    self->visit.is_stepped = true;
    viewer_caption(self, CAPTION_ATOM, NULL);
    /* The records of a library are other molecules, in other places. */
    if (ok && !self->visit.is_moved && !self->visit.is_playing &&
        count_first_atoms(self) != atom_count) {
        ok = viewer_go_home(self, &error);
    }
    if (!ok) {
        self->visit.is_playing = false;
        viewer_refuse(self, &error);
    }
}

/* Seeking waits for this, so that any number of events cost one read. */
bool viewer_advance(viewer *self, gesso_error *error) {
    showing *shown = self->shown;
    visit *state = &self->visit;
    size_t count = shown->frame_count;
    double now = gesso_clock_seconds();
    char text[64] = "";
    if (state->is_playing && count == 1) {
        set_clock(self, shown->parts->backdrop.clock.seconds + now - state->played_at);
        state->played_at = now;
    } else if (state->is_playing && self->due[CHORE_PLAY] == 0) {
        state->wanted_frame = (state->wanted_frame + 1) % count;
        double rate = fmin(fmax((double)count / LOOP_SECONDS, SLOWEST_RATE), FASTEST_RATE);
        viewer_schedule(self, CHORE_PLAY, 1 / rate);
    }
    if (state->wanted_frame != shown->frame) {
        seek(self);
    }
    if (count > 1) {
        snprintf(text, sizeof text, "Frame %zu / %zu", shown->frame, count - 1);
    } else if (shown->parts->animation_seconds > 0) {
        snprintf(text, sizeof text, "%.2f / %.2f s", shown->parts->backdrop.clock.seconds,
                 shown->parts->animation_seconds);
    }
    gesso_label_set_text(self->captions[CAPTION_FRAME], text, NULL);
    bool renews_image = state->is_clock_moved && shown->parts->kind == GESSO_STAGE_IMAGE &&
                        shown->parts->picture.effects;
    state->is_clock_moved = false;
    return !renews_image || viewer_prepare_image(self, shown, error);
}
