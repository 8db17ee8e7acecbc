/* Labels beside points of the scene. In a still each takes the best free place. In a movie its
 * place is a continuous function of the view, so that it never jumps, and any frame can be drawn
 * alone: it keeps its first offset, slides past its neighbours, and fades where that fails. */
#include "spatial/lens.h"
#include "text/notes.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_PARTS = 64
};

static const float LEADER_WIDTH = 0.055F;
/* Parts this many of their radii apart are joined. */
static const double JOINED_RADII = 5;
/* Two held labels change places while they are within this share of a line of being level. */
static const float PASSING = 0.3F;
/* A held label fades as this share of it comes to cover a subject. */
static const float COVERING[2] = {0.1F, 0.3F};
/* Below this opacity a label is not drawn, and so is in no other's way. */
static const float FAINTEST = 0.25F;

bool gesso_annotations_keep_clear(gesso_annotations *annotations, const double center[3],
                                  float radius, bool is_subject, gesso_error *error) {
    if (!GESSO_RESERVE(annotations->obstacles, annotations->obstacles.count + 1, error)) {
        return false;
    }
    annotations->obstacles.items[annotations->obstacles.count++] =
        (gesso_obstacle){{center[0], center[1], center[2]},
                         radius,
                         is_subject ? GESSO_OCCUPANT_SUBJECT : GESSO_OCCUPANT_CLUTTER};
    annotations->is_stale = true;
    return true;
}

bool gesso_annotations_add(gesso_annotations *annotations, const gesso_annotation *label,
                           gesso_error *error) {
    gesso_callout added = {{.size = label->size, .name = label->key},
                           .first_part = annotations->obstacles.count,
                           .part_count = GESSO_MIN(label->part_count, (size_t)MOST_PARTS)};
    memcpy(added.point, label->point, sizeof added.point);
    snprintf(added.note.color, sizeof added.note.color, "%s",
             label->color ? label->color : annotations->color);
    bool ok = GESSO_RESERVE(annotations->callouts, annotations->callouts.count + 1, error);
    for (size_t i = 0; ok && label->parts && i < added.part_count; i++) {
        ok = gesso_annotations_keep_clear(annotations, label->parts[i], label->part_radius, false,
                                          error);
    }
    if (!ok || !gesso_note_write(annotations, &added.note, label->text, error)) {
        return false;
    }
    annotations->callouts.items[annotations->callouts.count++] = added;
    return true;
}

bool gesso_annotations_add_label(gesso_annotations *annotations, const char *text,
                                 const double point[3], gesso_error *error) {
    return gesso_annotations_add(
        annotations, &(gesso_annotation){text, .point = {point[0], point[1], point[2]}}, error);
}

void gesso_annotations_clear_labels(gesso_annotations *annotations) {
    for (size_t i = 0; i < annotations->callouts.count; i++) {
        gesso_label_destroy(annotations->callouts.items[i].note.label);
    }
    annotations->callouts.count = annotations->obstacles.count = 0;
    annotations->is_stale = true;
}

typedef struct placing {
    gesso_annotations *annotations;
    const gesso_view *view;
    const int *size;
    gesso_lens lens;
    gesso_rect written[4]; /* all text that does not move */
} placing;

static void mark_sphere(const placing *work, const gesso_obstacle *sphere, size_t owner) {
    double rim[3], center[2], top[2];
    for (int axis = 0; axis < 3; axis++) {
        rim[axis] = sphere->center[axis] + work->lens.axes[1][axis] * sphere->radius;
    }
    if (gesso_project_point(work->view, sphere->center, work->size, center) &&
        gesso_project_point(work->view, rim, work->size, top)) {
        gesso_spread_mark_disc(&work->annotations->spread, center, top[1] - center[1],
                               sphere->occupant, owner);
    }
}

static void mark_parts(const placing *work, const gesso_obstacle *parts, size_t count,
                       size_t owner) {
    for (size_t i = 0; i < count; i++) {
        mark_sphere(work, &parts[i], owner);
        for (size_t k = 0; k < i; k++) {
            gesso_obstacle between = parts[i];
            double apart[3];
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] = parts[k].center[axis] - parts[i].center[axis];
                between.center[axis] += apart[axis] / 2;
            }
            if (sqrt(gesso_dot(apart, apart)) < JOINED_RADII * between.radius) {
                mark_sphere(work, &between, owner);
            }
        }
    }
}

/* The labels' parts lie in their order among the other obstacles. */
static void mark_obstacles(const placing *work) {
    const gesso_annotations *annotations = work->annotations;
    size_t next = 0;
    for (size_t i = 0; i <= annotations->callouts.count; i++) {
        const gesso_callout *callout =
            i < annotations->callouts.count ? &annotations->callouts.items[i] : NULL;
        for (; next < (callout ? callout->first_part : annotations->obstacles.count); next++) {
            mark_sphere(work, &annotations->obstacles.items[next], GESSO_NO_OWNER);
        }
        if (callout && callout->part_count > 0) {
            mark_parts(work, annotations->obstacles.items + next, callout->part_count, i);
            next += callout->part_count;
        }
    }
}

/* Parts are counted back from the last: a residue's side chain stays as its backbone comes and
 * goes. Returns whether that one is in the picture. */
static bool project_part(const placing *work, const gesso_callout *callout, size_t part,
                         double pixel[2]) {
    size_t count = callout->part_count;
    const double *point =
        count > 0 ? work->annotations->obstacles
                        .items[callout->first_part + count - 1 - GESSO_MIN(part, count - 1)]
                        .center
                  : callout->point;
    return gesso_project_point(work->view, point, work->size, pixel) && pixel[0] >= 0 &&
           pixel[1] >= 0 && pixel[0] <= work->size[0] && pixel[1] <= work->size[1];
}

static void take_best_place(const placing *work, size_t index) {
    gesso_annotations *annotations = work->annotations;
    gesso_callout *callout = &annotations->callouts.items[index];
    gesso_rect box = gesso_label_rect(callout->note.label, work->view);
    gesso_spot best = {.cost = INFINITY};
    bool is_seen = false;
    for (size_t part = 0; box.width > 0 && part < GESSO_MAX(callout->part_count, 1); part++) {
        double pixel[2];
        if (project_part(work, callout, part, pixel)) {
            is_seen = true;
            size_t owner = callout->part_count > 0 ? index : GESSO_NO_OWNER;
            if (gesso_spread_improve(&annotations->spread, pixel, box, owner, &best)) {
                callout->part = part;
                memcpy(callout->pixel, pixel, sizeof pixel);
            }
        }
    }
    gesso_spread_take(&annotations->spread, callout->pixel, best.box);
    callout->note.rect = best.box;
    callout->opacity = 1;
    annotations->crowded_count += is_seen && best.box.width == 0;
}

/* Labels mostly come in the same order in every frame, so the search starts at the same place. */
static const gesso_home *home_of(const gesso_annotations *annotations, size_t place) {
    for (size_t i = 0; i < annotations->homes.count; i++) {
        const gesso_home *held = &annotations->homes.items[(place + i) % annotations->homes.count];
        if (held->name == annotations->callouts.items[place].note.name) {
            return held;
        }
    }
    return NULL;
}

static float ramp(float share) {
    return fminf(fmaxf(share, 0), 1);
}

static gesso_rect box_round(const placing *work, gesso_rect size, const float middle[2]) {
    int x = (int)lroundf(middle[0] - (float)size.width / 2);
    int y = (int)lroundf(middle[1] - (float)size.height / 2);
    return (gesso_rect){GESSO_MAX(GESSO_MIN(x, work->size[0] - size.width), 0),
                        GESSO_MAX(GESSO_MIN(y, work->size[1] - size.height), 0), size.width,
                        size.height};
}

/* One that was not there at first stands above its point. */
static void go_home(const placing *work, size_t index) {
    gesso_callout *callout = &work->annotations->callouts.items[index];
    const gesso_home *home = home_of(work->annotations, index);
    gesso_rect box = gesso_label_rect(callout->note.label, work->view);
    callout->part = home ? home->part : 0;
    bool is_seen = box.width > 0 && project_part(work, callout, callout->part, callout->pixel);
    callout->middle[0] = (float)callout->pixel[0] + (home ? home->offset[0] : 0);
    callout->middle[1] = (float)callout->pixel[1] + (home ? home->offset[1] : (float)box.height);
    callout->note.rect = is_seen ? box_round(work, box, callout->middle) : (gesso_rect){0};
}

/* Between two boxes along each axis, in the gaps that labels keep; negative where they overlap. */
static void find_gaps(gesso_rect a, gesso_rect b, float em, float gaps[2]) {
    gaps[0] = (float)GESSO_MAX(a.x - b.x - b.width, b.x - a.x - a.width) / (GESSO_GAP_BESIDE * em);
    gaps[1] = (float)GESSO_MAX(a.y - b.y - b.height, b.y - a.y - a.height) / (GESSO_GAP_ABOVE * em);
}

/* Each of two that meet gives way by half, up or down. */
static void slide_apart(const placing *work, gesso_callout *a, gesso_callout *b) {
    gesso_rect first = a->note.rect, second = b->note.rect;
    float em = work->annotations->em, gaps[2];
    find_gaps(first, second, em, gaps);
    if (first.width > 0 && second.width > 0 && gaps[0] < 1 && gaps[1] < 1) {
        float above = (float)(2 * (first.y - second.y) + first.height - second.height) / 2;
        float needed = (1 - gaps[1]) * GESSO_GAP_ABOVE * em + 1;
        float step = copysignf(needed / 2, above) * ramp(1 - gaps[0]) *
                     ramp(fabsf(above) / (PASSING * (float)first.height));
        a->middle[1] += step;
        b->middle[1] -= step;
    }
}

static float clearness(gesso_rect box, gesso_rect other, float em) {
    float gaps[2];
    find_gaps(box, other, em, gaps);
    return other.width > 0 ? ramp(fmaxf(gaps[0], gaps[1])) : 1;
}

/* The earlier of two labels stays. */
static float find_opacity(const placing *work, size_t index) {
    const gesso_annotations *annotations = work->annotations;
    gesso_rect box = annotations->callouts.items[index].note.rect;
    float covering = gesso_spread_share_on_subject(&annotations->spread, box);
    float opacity = ramp((COVERING[1] - covering) / (COVERING[1] - COVERING[0]));
    for (size_t i = 0; i < GESSO_COUNT(work->written); i++) {
        opacity = fminf(opacity, clearness(box, work->written[i], annotations->em));
    }
    for (size_t i = 0; i < index; i++) {
        const gesso_callout *other = &annotations->callouts.items[i];
        opacity = fminf(opacity, fmaxf(clearness(box, other->note.rect, annotations->em),
                                       1 - other->opacity / FAINTEST));
    }
    return opacity;
}

static void follow_homes(const placing *work) {
    gesso_callout *callouts = work->annotations->callouts.items;
    size_t count = work->annotations->callouts.count;
    for (size_t i = 0; i < count; i++) {
        go_home(work, i);
        for (size_t k = 0; k < i; k++) {
            slide_apart(work, &callouts[i], &callouts[k]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        gesso_note *note = &callouts[i].note;
        note->rect =
            note->rect.width > 0 ? box_round(work, note->rect, callouts[i].middle) : note->rect;
        callouts[i].opacity = note->rect.width > 0 ? find_opacity(work, i) : 0;
    }
}

bool gesso_place_callouts(gesso_annotations *annotations, const gesso_view *view, const int size[2],
                          gesso_error *error) {
    placing work = {annotations,
                    view,
                    size,
                    gesso_lens_of(view),
                    {annotations->legend_rect, annotations->bar, annotations->scale.rect,
                     annotations->caption.rect}};
    if (!gesso_spread_reset(&annotations->spread, size[0], size[1], annotations->em, error)) {
        return false;
    }
    mark_obstacles(&work);
    if (annotations->is_held) {
        follow_homes(&work);
    } else {
        annotations->crowded_count = 0;
        for (size_t i = 0; i < GESSO_COUNT(work.written); i++) {
            gesso_spread_mark_text(&annotations->spread, work.written[i]);
        }
        for (size_t i = 0; i < annotations->callouts.count; i++) {
            take_best_place(&work, i);
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < annotations->callouts.count; i++) {
        gesso_note *note = &annotations->callouts.items[i].note;
        float fading = ramp((1 - annotations->callouts.items[i].opacity) / (1 - FAINTEST));
        note->rect = fading < 1 ? note->rect : (gesso_rect){0};
        if (fading < 1 && fading != note->fading) {
            note->fading = fading;
            ok = gesso_note_restyle(annotations, note, error);
        }
    }
    return ok;
}

bool gesso_annotations_hold(gesso_annotations *annotations, const gesso_view *view,
                            gesso_error *error) {
    annotations->homes.count = 0;
    annotations->is_held = false;
    annotations->is_stale = true;
    bool ok = gesso_place_notes(annotations, view, error) &&
              GESSO_RESERVE(annotations->homes, annotations->callouts.count, error);
    for (size_t i = 0; ok && i < annotations->callouts.count; i++) {
        const gesso_callout *callout = &annotations->callouts.items[i];
        gesso_rect box = callout->note.rect;
        gesso_home home = {callout->note.name,
                           callout->part,
                           {(float)(box.x + box.width / 2.0 - callout->pixel[0]),
                            (float)(box.y + box.height / 2.0 - callout->pixel[1])}};
        annotations->homes.items[annotations->homes.count] = home;
        annotations->homes.count += box.width > 0;
    }
    annotations->is_held = ok;
    return ok;
}

gesso_rect gesso_annotations_label_rect(const gesso_annotations *annotations, size_t index) {
    return index < annotations->callouts.count ? annotations->callouts.items[index].note.rect
                                               : (gesso_rect){0};
}

size_t gesso_annotations_count_crowded(const gesso_annotations *annotations) {
    return annotations->crowded_count;
}

/* An anti-aliased line with round ends, in one grey. Where lines cross, the stronger shows. */
static void paint_leader(gesso_annotations *annotations, const gesso_callout *callout) {
    float ends[2][2];
    if (!gesso_find_leader(callout->pixel, callout->note.rect, annotations->em, ends)) {
        return;
    }
    float reach = fmaxf(LEADER_WIDTH * annotations->em, 0.8F) / 2 + 0.5F;
    float dx = ends[1][0] - ends[0][0], dy = ends[1][1] - ends[0][1];
    gesso_rect part = gesso_overlay_touch(&annotations->overlay,
                                          gesso_round_box(fminf(ends[0][0], ends[1][0]) - reach,
                                                          fminf(ends[0][1], ends[1][1]) - reach,
                                                          fmaxf(ends[0][0], ends[1][0]) + reach,
                                                          fmaxf(ends[0][1], ends[1][1]) + reach));
    uint32_t grey = annotations->is_on_dark ? 0xd0 : 0x48;
    for (int y = part.y; y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            float px = (float)x + 0.5F - ends[0][0], py = (float)y + 0.5F - ends[0][1];
            float along = fminf(fmaxf((px * dx + py * dy) / (dx * dx + dy * dy), 0), 1);
            float cover = fminf(fmaxf(reach - hypotf(px - along * dx, py - along * dy), 0), 1);
            uint32_t alpha = (uint32_t)lrintf(cover * (1 - callout->note.fading) * UINT8_MAX),
                     *pixel = gesso_overlay_at(&annotations->overlay, x, y);
            *pixel = GESSO_MAX(*pixel, alpha << 24 | grey * alpha / UINT8_MAX * 0x010101);
        }
    }
}

void gesso_paint_leaders(gesso_annotations *annotations) {
    for (size_t i = 0; i < annotations->callouts.count; i++) {
        paint_leader(annotations, &annotations->callouts.items[i]);
    }
}
