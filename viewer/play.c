/* Playing the frames of a trajectory or, where there are none, the shaders' clock. */
#include "state.h"

#include <math.h>
#include <string.h>

/* A short trajectory is slowed to last about this long, within the two rates. */
static const double LOOP_SECONDS = 4;
static const double SLOWEST_RATE = 8;
static const double FASTEST_RATE = 30;
static const double CLOCK_STEP_SECONDS = 1.0 / 60;

/* Whether the program's uniforms differ between two moments. */
bool viewer_follows_clock(const showing *subject) {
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

static void set_clock(viewer *self, double seconds) {
    gesso_shader_clock_advance(&self->shown->parts->backdrop.clock, seconds);
    self->visit.is_clock_moved = true;
    gesso_app_redraw(self->app);
}

void viewer_go_to_frame(viewer *self, size_t frame) {
    viewer_set_playing(self, false);
    if (self->shown->frame_count == 1) {
        set_clock(self, 0);
    } else if (frame != self->visit.wanted_frame) {
        self->visit.wanted_frame = frame;
        gesso_app_redraw(self->app);
    }
}

void viewer_step(viewer *self, int frames) {
    size_t count = self->shown->frame_count;
    if (count > 1) {
        viewer_go_to_frame(self, (self->visit.wanted_frame + count + (size_t)frames) % count);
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
    }
    gesso_label_set_text(self->captions[CAPTION_FRAME], text, NULL);
    bool renews_image = state->is_clock_moved && shown->parts->kind == GESSO_STAGE_IMAGE &&
                        shown->parts->picture.effects;
    state->is_clock_moved = false;
    return !renews_image || viewer_prepare_image(self, shown, error);
}
