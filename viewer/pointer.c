/* The mouse and fingers: dragging, scrubbing, and what lies under the pointer. */
#include "state.h"

#include <math.h>
#include <string.h>

/* For a drag across the window's shorter side. */
static const float DRAG_DEGREES = 200;
static const float NOTCH_ZOOM = 1.15F;
/* A pick costs much of a frame, so it waits for the pointer to rest. */
static const double REST_SECONDS = 0.06;
static const float BAR_REACH_POINTS = 14;

static pick pick_at_pointer(viewer *self) {
    const gesso_stage_parts *set = self->shown->parts;
    gesso_view view = gesso_app_view(self->app);
    view.tile = (gesso_rect){(int)self->pointer[0], (int)self->pointer[1], 1, 1};
    pick found = {0};
    if (!set->scene || view.tile.x < 0 || view.tile.y < 0 || view.tile.x >= view.width ||
        view.tile.y >= view.height) {
        return found;
    }
    gesso_error error;
    if (!gesso_stage_pick(self->shown->stage, &view, &found.hit, &error)) {
        viewer_refuse(self, &error);
        return (pick){0};
    }
    for (size_t i = 0; found.hit.object && !found.owner.name && viewer_input(self, i).name; i++) {
        gesso_stage_input shown = viewer_input(self, i);
        if (shown.figure &&
            gesso_figure_identify(shown.figure, shown.molecule, &found.hit, &found.site)) {
            found.owner = shown;
        }
    }
    return found;
}

size_t viewer_count_molecules(const viewer *self) {
    size_t count = 0;
    for (size_t i = 0; viewer_input(self, i).name; i++) {
        count += viewer_input(self, i).figure != NULL;
    }
    return count;
}

void viewer_hover(viewer *self) {
    pick found = viewer_count_molecules(self) > 0 ? pick_at_pointer(self) : (pick){0};
    float gap = 10 * self->app->pixel_ratio;
    /* The name lies on the side of the pointer that has room. */
    bool is_right = self->pointer[0] > 0.75F * (float)self->app->width;
    bool is_high = self->pointer[1] > (float)self->app->height - 5 * gap;
    gesso_label_place spot = {.anchor = {is_right, is_high},
                              .offset = {self->pointer[0] + (is_right ? -gap : gap),
                                         self->pointer[1] + (is_high ? -2 * gap : gap)}};
    gesso_label_set_place(self->captions[CAPTION_ATOM], &spot);
    viewer_caption(self, CAPTION_ATOM, found.owner.name ? found.site.name : NULL);
}

/* The second click of a pair takes back the label of the first. */
static bool click(viewer *self, const gesso_event *event, gesso_error *error) {
    pick found = pick_at_pointer(self);
    if (event->clicks == 2 && found.hit.object) {
        gesso_view view = gesso_app_view(self->app);
        if (!found.owner.name) {
            gesso_view_point(&view, event->x, event->y, found.hit.depth, found.site.position);
        }
        for (int i = 0; i < 3; i++) {
            self->visit.glide[i] = found.site.position[i] - view.camera.target[i];
        }
        gesso_app_redraw(self->app);
    }
    /* A finger cannot rest on an atom without a tap. */
    if (found.owner.name && event->finger) {
        viewer_say(self, "%s", found.site.name);
    }
    if (found.owner.name && event->modifiers & GESSO_MODIFIER_CONTROL) {
        return viewer_measure_to(self, &found, error);
    }
    return !found.owner.name || event->clicks > 2 ||
           viewer_toggle_label(self, &found, event->modifiers & GESSO_MODIFIER_SHIFT, error);
}

static void drag(viewer *self, const gesso_event *event) {
    gesso_app *app = self->app;
    float degrees_per_pixel = DRAG_DEGREES / fminf((float)app->width, (float)app->height);
    if (event->buttons != GESSO_BUTTON_LEFT || event->modifiers & GESSO_MODIFIER_SHIFT ||
        self->shown->parts->kind == GESSO_STAGE_IMAGE) {
        viewer_pan(self, event->dx, event->dy);
    } else if (event->modifiers & GESSO_MODIFIER_CONTROL) {
        gesso_camera_roll(&app->camera, -event->dx * degrees_per_pixel);
        self->visit.is_moved = true;
    } else {
        viewer_orbit(self, event->dx * degrees_per_pixel, event->dy * degrees_per_pixel);
    }
}

/* Returns whether the bar has taken the event. */
static bool scrub(viewer *self, const gesso_event *event) {
    gesso_rect bar = viewer_bar(self);
    if (event->type == GESSO_EVENT_PRESS) {
        self->visit.is_scrubbing =
            bar.width > 0 && event->button == GESSO_BUTTON_LEFT &&
            event->y < (float)bar.y + BAR_REACH_POINTS * self->app->pixel_ratio;
    }
    if (!self->visit.is_scrubbing || bar.width <= 0) {
        return false;
    }
    double share = fmin(fmax((event->x - (float)bar.x) / (float)bar.width, 0), 1);
    viewer_go_to(self, share);
    self->visit.is_scrubbing = event->type != GESSO_EVENT_RELEASE;
    return true;
}

/* As on Shadertoy, the click's place is negated once the button is up. */
static void feed_shader(viewer *self, const gesso_event *event) {
    float *mouse = self->shown->parts->backdrop.clock.mouse;
    if (event->type == GESSO_EVENT_PRESS) {
        memcpy(mouse + 2, self->pointer, sizeof self->pointer);
    } else if (event->type == GESSO_EVENT_RELEASE) {
        mouse[2] = -fabsf(mouse[2]);
        mouse[3] = -fabsf(mouse[3]);
    } else if (!event->buttons) {
        return;
    }
    memcpy(mouse, self->pointer, sizeof self->pointer);
    gesso_app_redraw(self->app);
}

static bool point_at(viewer *self, const gesso_event *event, gesso_error *error) {
    self->pointer[0] = event->x;
    self->pointer[1] = event->y;
    self->due[CHORE_HOVER] = 0;
    if (self->shown->parts->kind == GESSO_STAGE_SHADER) {
        feed_shader(self, event);
    } else if (scrub(self, event)) {
        return true;
    } else if (event->type == GESSO_EVENT_MOVE && event->buttons) {
        drag(self, event);
    } else if (event->type == GESSO_EVENT_MOVE) {
        viewer_schedule(self, CHORE_HOVER, REST_SECONDS);
    } else if (event->type == GESSO_EVENT_RELEASE && event->button == GESSO_BUTTON_LEFT &&
               event->clicks > 0) {
        return click(self, event, error);
    }
    return true;
}

bool viewer_take_pointer(viewer *self, const gesso_event *event, gesso_error *error) {
    switch (event->type) {
    case GESSO_EVENT_PRESS:
    case GESSO_EVENT_RELEASE:
    case GESSO_EVENT_MOVE:
        return point_at(self, event, error);
    case GESSO_EVENT_WHEEL:
        viewer_zoom(self, powf(NOTCH_ZOOM, event->dy), event->x, event->y);
        return true;
    case GESSO_EVENT_PINCH:
        viewer_pan(self, event->dx, event->dy);
        viewer_zoom(self, event->zoom, event->x, event->y);
        return true;
    case GESSO_EVENT_LEAVE:
        self->due[CHORE_HOVER] = 0;
        viewer_caption(self, CAPTION_ATOM, NULL);
        return true;
    default:
        return true;
    }
}
