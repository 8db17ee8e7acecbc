/* What lies over the picture: captions, the help, and the bar of a trajectory. */
#include "state.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* In points. */
static const float MARGIN = 12;
static const float TEXT_SIZE = 14;
static const float BAR_HEIGHT = 4;
static const float KNOB_SIZE = 12;
/* The longest help fits a window of this size at full size. */
static const float HELP_WIDTH = 440;
static const float HELP_HEIGHT = 520;
static const float HELP_TAB_EMS = 10;

static const double MESSAGE_SECONDS = 2;
static const double SECONDS_PER_LETTER = 0.04;

/* Where each caption lies, and how many margins it stands in from there. */
static const struct {
    float corner[2], inset[2];
} PLACES[CAPTION_COUNT] = {
    [CAPTION_FRAME] = {{1, 0}, {-1, 2.2F}},      [CAPTION_SPEED] = {{1, 1}, {-1, -1}},
    [CAPTION_PROGRESS] = {{0.5F, 0.5F}, {0, 0}}, [CAPTION_MESSAGE] = {{0.5F, 0}, {0, 2.2F}},
    [CAPTION_PROMPT] = {{0, 0}, {1, 2.2F}},      [CAPTION_HELP] = {{0, 1}, {1, -1}},
    [CAPTION_ERROR] = {{0, 1}, {1, -1}},
};

gesso_rect viewer_bar(const viewer *self) {
    float ratio = self->app->pixel_ratio;
    int margin = (int)(MARGIN * ratio);
    bool has_bar = viewer_played_share(self) >= 0 && self->app->width > 2 * margin;
    return (gesso_rect){margin, margin, has_bar ? self->app->width - 2 * margin : 0,
                        (int)(BAR_HEIGHT * ratio)};
}

static bool fill(gesso_frame *frame, gesso_rect rect, const char *color, gesso_error *error) {
    gesso_draw_call call = {.clear.color = true, .state.scissor = rect};
    return rect.width <= 0 || (gesso_color_parse(color, call.clear.rgba, error) &&
                               gesso_frame_add(frame, &call, error));
}

static bool draw_bar(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    (void)view;
    const viewer *self = user;
    gesso_rect bar = viewer_bar(self);
    if (bar.width == 0) {
        return true;
    }
    gesso_rect past = bar;
    past.width = (int)(bar.width * viewer_played_share(self));
    int size = (int)(KNOB_SIZE * self->app->pixel_ratio);
    gesso_rect knob = {bar.x + past.width - size / 4, bar.y + (bar.height - size) / 2, size / 2,
                       size};
    return fill(frame, bar, "#b4b9c0", error) && fill(frame, past, "#3b7dd8", error) &&
           fill(frame, knob, "#3b7dd8", error);
}

bool viewer_open_overlay(viewer *self, gesso_error *error) {
    gesso_app *app = self->app;
    bool ok = (self->font = gesso_font_create(NULL, error)) &&
              gesso_draw_list_add_producer(app->overlay, (gesso_producer){draw_bar, self}, error);
    for (int i = 0; ok && i < CAPTION_COUNT; i++) {
        gesso_label_desc desc = {.style.font = self->font};
        ok = (self->captions[i] = gesso_label_create(app->context, &desc, error)) &&
             gesso_draw_list_add_producer(app->overlay, gesso_label_producer(self->captions[i]),
                                          error);
    }
    return ok && viewer_lay_out_overlay(self, error);
}

bool viewer_lay_out_overlay(viewer *self, gesso_error *error) {
    const gesso_app *app = self->app;
    float margin = MARGIN * app->pixel_ratio;
    float help_scale = fminf((float)app->width / HELP_WIDTH, (float)app->height / HELP_HEIGHT);
    for (int i = 0; i < CAPTION_COUNT; i++) {
        float scale = i == CAPTION_HELP ? fminf(help_scale, app->pixel_ratio) : app->pixel_ratio;
        float size = fmaxf(TEXT_SIZE * scale, 1);
        gesso_label_style style = {self->font,
                                   size,
                                   "white",
                                   .backing = i == CAPTION_ERROR ? "#a01c1cf0" : "#20242ad8",
                                   .wrap_width = fmaxf((float)app->width - 3 * margin, 10 * size),
                                   .tab_width = HELP_TAB_EMS * size};
        gesso_label_place spot = {
            .offset = {PLACES[i].inset[0] * margin, PLACES[i].inset[1] * margin}};
        memcpy(spot.anchor, PLACES[i].corner, sizeof spot.anchor);
        memcpy(spot.origin, PLACES[i].corner, sizeof spot.origin);
        gesso_label_set_place(self->captions[i], &spot);
        if (!gesso_label_set_style(self->captions[i], &style, error)) {
            return false;
        }
    }
    viewer_caption(self, CAPTION_ATOM, NULL);
    return true;
}

void viewer_close_overlay(viewer *self) {
    for (int i = 0; i < CAPTION_COUNT; i++) {
        gesso_label_destroy(self->captions[i]);
    }
    gesso_font_destroy(self->font);
}

void viewer_caption(viewer *self, caption which, const char *text) {
    gesso_view view = gesso_app_view(self->app);
    if (text || gesso_label_rect(self->captions[which], &view).width > 0) {
        gesso_error error;
        if (!gesso_label_set_text(self->captions[which], text, &error)) {
            viewer_note(self, error.message);
        }
        gesso_app_redraw_overlay(self->app);
    }
}

bool viewer_say(viewer *self, const char *format, ...) {
    char text[sizeof(gesso_error)];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start has just run
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    viewer_caption(self, CAPTION_MESSAGE, text);
    viewer_schedule(self, CHORE_MESSAGE,
                    fmax(MESSAGE_SECONDS, (double)strlen(text) * SECONDS_PER_LETTER));
    return true;
}

void viewer_refuse(viewer *self, const gesso_error *refusal) {
    viewer_note(self, refusal->message);
    viewer_tell(self, VIEWER_REFUSED, refusal->message);
    viewer_say(self, "%s", refusal->message);
}

void viewer_update_help(viewer *self) {
    char *text = NULL;
    size_t size;
    FILE *stream = self->shows_help ? open_memstream(&text, &size) : NULL;
    if (stream) {
        viewer_write_help(self, stream);
        fclose(stream);
    }
    if (self->shows_help && !text) {
        viewer_refuse(self, &(gesso_error){.message = "out of memory"});
    }
    viewer_caption(self, CAPTION_HELP, text);
    free(text);
}
