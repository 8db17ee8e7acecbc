/* A figure's contacts and measurements, as dashes. */
#include "base/memory.h"
#include "figure/figure.h"
#include "geometry/directions.h"
#include "molecule/measure.h"

#include <stdlib.h>

/* In ångströms. A dash's round ends make it longer than its share of the period. */
static const float DASH_RADIUS = 0.055F;
static const double DASH_PERIOD = 0.38, DASH_SHARE = 0.33;
static const uint32_t CONTACT_COLORS[] = {[GESSO_CONTACT_HYDROGEN_BOND] = 0x7b8391,
                                          [GESSO_CONTACT_SALT_BRIDGE] = 0xc9479e,
                                          [GESSO_CONTACT_METAL] = 0x7d62d6};
static const uint32_t MEASUREMENT_COLOR = 0x1f9e89;
/* The first is a share of an angle's shorter arm. */
static const double ARC_RADIUS = 0.55, ARC_CHORD_DEGREES = 15;

enum {
    MOST_DASHES_IN_LINE = 200
};

typedef struct dash_list {
    float (*points)[3];
    uint32_t *pairs, *colors, *atoms;
    size_t count; /* of points */
    float unit;   /* of the sizes above */
} dash_list;

/* With no arrays it only counts. */
static void add_line(dash_list *list, const float (*ends)[3], const uint32_t atoms[2],
                     uint32_t color) {
    gesso_vector from = gesso_vector_load(ends[0]), to = gesso_vector_load(ends[1]);
    double length = gesso_vector_length(gesso_vector_subtract(to, from));
    int count = (int)fmin(ceil(length / (DASH_PERIOD * list->unit)), MOST_DASHES_IN_LINE);
    for (int i = 0; i < 2 * count; i++, list->count++) {
        int dash = i / 2;
        double share = (dash + 0.5 + (i % 2 - 0.5) * DASH_SHARE) / count;
        if (list->points) {
            gesso_vector_store(gesso_vector_mix(from, to, share), list->points[list->count]);
            list->pairs[list->count] = (uint32_t)list->count;
            list->colors[list->count] = color;
            list->atoms[list->count] = atoms[share > 0.5];
        }
    }
}

void gesso_point_on_arc(const float corner[3][3], double share, float point[3]) {
    gesso_vector vertex = gesso_vector_load(corner[1]);
    gesso_vector from = gesso_vector_subtract(gesso_vector_load(corner[0]), vertex);
    gesso_vector to = gesso_vector_subtract(gesso_vector_load(corner[2]), vertex);
    double radius = ARC_RADIUS * fmin(gesso_vector_length(from), gesso_vector_length(to));
    if (radius > 0) {
        from = gesso_vector_unit(from);
        gesso_vector across = gesso_vector_across(to, from);
        double angle =
            share * atan2(fabs(gesso_vector_dot(to, across)), gesso_vector_dot(to, from));
        vertex = gesso_vector_add_scaled(vertex, from, radius * cos(angle));
        vertex = gesso_vector_add_scaled(vertex, across, radius * sin(angle));
    }
    gesso_vector_store(vertex, point);
}

/* Bonds hide the arms of most angles, so an arc shows which is meant. */
static void add_arc(dash_list *list, const gesso_measurement *angle) {
    int chords = (int)ceil(angle->value / ARC_CHORD_DEGREES);
    for (int i = 0; i < chords; i++) {
        float ends[2][3];
        gesso_point_on_arc(angle->points, (double)i / chords, ends[0]);
        gesso_point_on_arc(angle->points, (double)(i + 1) / chords, ends[1]);
        add_line(list, (const float(*)[3])ends, (uint32_t[]){angle->atoms[1], angle->atoms[1]},
                 MEASUREMENT_COLOR);
    }
}

static void add_lines(dash_list *list, const gesso_figure *figure) {
    for (size_t i = 0; figure->contacts && i < figure->contacts->count; i++) {
        const gesso_contact *contact = &figure->contacts->items[i];
        add_line(list, contact->points, contact->atoms, CONTACT_COLORS[contact->kind]);
    }
    for (size_t i = 0; i < figure->measurement_count; i++) {
        const gesso_measurement *measured = &figure->measurements[i].result;
        for (size_t k = 0; k + 1 < measured->count; k++) {
            add_line(list, measured->points + k, measured->atoms + k, MEASUREMENT_COLOR);
        }
        if (measured->count == 3) {
            add_arc(list, measured);
        }
    }
}

static bool find_lines(gesso_drawing *drawing) {
    gesso_figure *figure = drawing->figure;
    gesso_selected_desc among = {drawing->molecule, .assembly = figure->assembly,
                                 .file_index = figure->file_index};
    bool ok = true;
    for (size_t i = 0; ok && i < figure->measurement_count; i++) {
        gesso_figure_measurement *asked = &figure->measurements[i];
        ok = gesso_measure(asked->text, among, &asked->result, drawing->error) &&
             (asked->result.count > 0 || figure->may_be_empty || !drawing->is_first ||
              gesso_fail(drawing->error, "no atom matches a part of '%s'", asked->text));
    }
    if (!ok || !figure->contact_sides[0]) {
        return ok;
    }
    gesso_contacts_desc desc = {drawing->molecule,          figure->contact_sides[0],
                                figure->contact_sides[1],   figure->assembly,
                                figure->has_water_contacts, figure->file_index};
    gesso_contacts_destroy(figure->contacts);
    figure->contacts = gesso_contacts_create(&desc, drawing->error);
    return figure->contacts != NULL;
}

bool gesso_draw_dashes(gesso_drawing *drawing) {
    dash_list list = {.unit = gesso_size_unit(drawing->molecule)};
    if (!find_lines(drawing)) {
        return false;
    }
    add_lines(&list, drawing->figure);
    size_t count = list.count;
    if (count == 0) {
        return true;
    }
    gesso_error *error = drawing->error;
    list = (dash_list){gesso_allocate(count, sizeof *list.points, error),
                       gesso_allocate(count, sizeof(uint32_t), error),
                       gesso_allocate(count, sizeof(uint32_t), error),
                       gesso_allocate(count, sizeof(uint32_t), error), .unit = list.unit};
    bool ok = list.points && list.pairs && list.colors && list.atoms;
    if (ok) {
        add_lines(&list, drawing->figure);
        ok = gesso_draw_sticks(
            drawing, &(gesso_piece){.copies.transforms = drawing->figure->transform},
            (gesso_sticks_desc){count / 2, list.pairs, count, list.points[0], list.colors,
                                .radius = DASH_RADIUS * list.unit, .hit_indices = list.atoms});
    }
    free(list.points);
    free(list.pairs);
    free(list.colors);
    free(list.atoms);
    return ok;
}

const gesso_contacts *gesso_figure_contacts(const gesso_figure *figure) {
    return figure->contacts;
}

void gesso_explain_dashes(const gesso_figure *figure, gesso_legend *legend) {
    static const char *const NAMES[] = {[GESSO_CONTACT_HYDROGEN_BOND] = "Hydrogen bond",
                                        [GESSO_CONTACT_SALT_BRIDGE] = "Salt bridge",
                                        [GESSO_CONTACT_METAL] = "Metal bond"};
    *legend = (gesso_legend){.title = "Dashes"};
    for (size_t kind = 0; figure->contacts && kind < GESSO_COUNT(NAMES); kind++) {
        bool is_shown = false;
        for (size_t i = 0; i < figure->contacts->count; i++) {
            is_shown |= figure->contacts->items[i].kind == kind;
        }
        if (is_shown) {
            gesso_legend_add(legend, NAMES[kind], CONTACT_COLORS[kind]);
        }
    }
}

const gesso_measurement *gesso_figure_measurement_at(const gesso_figure *figure, size_t index) {
    return index < figure->measurement_count ? &figure->measurements[index].result : NULL;
}

void gesso_figure_place(const gesso_figure *figure, const float point[3], double placed[3]) {
    const float *m = figure->transform;
    for (int axis = 0; axis < 3; axis++) {
        placed[axis] = (double)m[axis] * point[0] + (double)m[4 + axis] * point[1] +
                       (double)m[8 + axis] * point[2] + m[12 + axis];
    }
}
