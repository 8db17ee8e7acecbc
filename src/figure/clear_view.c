/* The side from which some atoms are spread out and least hidden. Each of many sides is tried, by
 * drawing the atoms as discs in a small depth buffer. */
#include "base/memory.h"
#include "figure/figure.h"
#include "geometry/directions.h"
#include "molecule/selection_tree.h"

#include <stdlib.h>

enum {
    SIDES = 300,
    CELLS = 56,
    /* More are a domain or a chain, which its principal axes show best. */
    MOST_SUBJECT_ATOMS = 400
};

/* In ångströms: how far off an atom may be in the way; what the picture takes in round the subject;
 * and discs that cover an atom's sticks, or its share of a ribbon or of a solid. */
static const int REACH = 20;
static const float MARGIN = 4.5F, STICKS_RADIUS = 0.65F, SOLID_RADIUS = 1.7F;
/* What hiding the whole subject costs, and what sticks behind all of it do. */
static const double HIDING_COST = 3, CLUTTER_COST = 0.7;
/* How much of the score the spread of the sticks round it makes, and a faded ribbon's cover. */
static const double COMPANY_SHARE = 0.5;
static const float FADED_COVER = 0.1F;

typedef struct scenery {
    gesso_placed_atoms atoms[1 + GESSO_MOST_IMPLIED_LAYERS + GESSO_MOST_LAYERS];
    gesso_placed_atoms subject;
    const gesso_figure *figure;
    gesso_vector center;
    double cell;
} scenery;

typedef struct cell {
    float depth; /* of the subject, towards the eye */
    float cover;
    bool has_subject, has_sticks;
} cell;

bool gesso_place_atoms(const gesso_figure *figure, const gesso_molecule *molecule, char *select,
                       gesso_placed_atoms *placed, gesso_error *error) {
    gesso_selection *selection = select ? gesso_selection_compose(select, error) : NULL;
    gesso_selected *selected =
        selection ? gesso_figure_select(figure, molecule, selection,
                                        GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_VIRTUAL, error)
                  : NULL;
    *placed = (gesso_placed_atoms){
        0, selected ? gesso_allocate(selected->atom_count, sizeof *placed->items, error) : NULL};
    for (size_t i = 0; placed->items && i < selected->group_count; i++) {
        const gesso_atom_group *group = &selected->groups[i];
        size_t before = gesso_count_copies_before(figure->assembly, group->part);
        for (size_t k = 0; k < group->copy_count * group->atom_count; k++) {
            size_t copy = k / group->atom_count;
            gesso_placed_atom *at = &placed->items[placed->count++];
            at->atom = group->atoms[k % group->atom_count];
            at->copy = (uint32_t)(before + group->copies[copy]);
            at->point = gesso_vector_place(group->transforms[copy], molecule->positions[at->atom]);
        }
    }
    gesso_selected_destroy(selected);
    gesso_selection_destroy(selection);
    free(select);
    return placed->items != NULL;
}

double gesso_bound_atoms(gesso_placed_atoms atoms, gesso_vector *center) {
    *center = (gesso_vector){0, 0, 0};
    for (size_t i = 0; i < atoms.count; i++) {
        *center = gesso_vector_add_scaled(*center, atoms.items[i].point, 1 / (double)atoms.count);
    }
    double radius = 0;
    for (size_t i = 0; i < atoms.count; i++) {
        radius =
            fmax(radius, gesso_vector_length(gesso_vector_subtract(atoms.items[i].point, *center)));
    }
    return radius;
}

/* A `cover` of 0 draws the subject. `axes` are right, up and towards the eye. */
static void draw_discs(const scenery *scene, gesso_placed_atoms atoms, const gesso_vector axes[3],
                       float radius, float cover, cell cells[CELLS][CELLS]) {
    double reach = fmax(radius / scene->cell, 0.75);
    for (size_t i = 0; i < atoms.count; i++) {
        gesso_vector offset = gesso_vector_subtract(atoms.items[i].point, scene->center);
        double x = gesso_vector_dot(offset, axes[0]) / scene->cell + CELLS / 2.0;
        double y = gesso_vector_dot(offset, axes[1]) / scene->cell + CELLS / 2.0;
        float depth = (float)gesso_vector_dot(offset, axes[2]);
        for (int row = GESSO_MAX((int)(y - reach + 1), 0); row <= y + reach && row < CELLS; row++) {
            for (int column = GESSO_MAX((int)(x - reach + 1), 0);
                 column <= x + reach && column < CELLS; column++) {
                cell *at = &cells[row][column];
                if ((column - x) * (column - x) + (row - y) * (row - y) > reach * reach) {
                    continue;
                }
                if (cover == 0) {
                    at->depth = at->has_subject ? GESSO_MAX(at->depth, depth) : depth;
                    at->has_subject = true;
                }
                at->has_sticks |= cover > 0 && radius == STICKS_RADIUS;
                at->cover = depth > at->depth ? GESSO_MAX(at->cover, cover) : at->cover;
            }
        }
    }
}

static double score_side(const scenery *scene, gesso_vector to_eye) {
    gesso_vector up = gesso_vector_across((gesso_vector){0, 1, 0}, to_eye);
    const gesso_vector axes[3] = {gesso_vector_cross(up, to_eye), up, to_eye};
    cell cells[CELLS][CELLS] = {0};
    draw_discs(scene, scene->subject, axes, STICKS_RADIUS, 0, cells);
    for (size_t i = 0; i < scene->figure->layer_count; i++) {
        const gesso_figure_layer *layer = &scene->figure->layers[i];
        bool is_sticks =
            layer->style == GESSO_STYLE_STICKS || layer->style == GESSO_STYLE_BALL_AND_STICK;
        draw_discs(scene, scene->atoms[i], axes, is_sticks ? STICKS_RADIUS : SOLID_RADIUS,
                   layer->fades ? FADED_COVER : fmaxf(layer->translucency.opacity, FADED_COVER),
                   cells);
    }
    double area = 0, hidden = 0, cluttered = 0, company = 1;
    for (int i = 0; i < CELLS * CELLS; i++) {
        const cell *at = &cells[i / CELLS][i % CELLS];
        area += at->has_subject;
        hidden += at->has_subject ? at->cover : 0;
        cluttered += at->has_subject && at->has_sticks;
        company += at->has_subject || at->has_sticks;
    }
    /* The cells cannot tell one atom's area from side to side. */
    return (scene->subject.count > 1 ? area * sqrt(area) : 1) *
           pow(company, scene->figure->site.text ? COMPANY_SHARE : 0) *
           exp(-(HIDING_COST * hidden + CLUTTER_COST * cluttered) / fmax(area, 1));
}

/* Up is across the longest axis of the subject and the sticks of its site, as they are seen. */
static gesso_vector find_up(const scenery *scene, gesso_vector to_eye) {
    gesso_vector up = gesso_vector_across((gesso_vector){0, 1, 0}, to_eye),
                 right = gesso_vector_cross(up, to_eye);
    double wide = 0, slanted = 0;
    const gesso_placed_atoms sets[] = {scene->subject, scene->figure->site.text
                                                           ? scene->atoms[GESSO_LAYER_RESIDUES]
                                                           : scene->subject};
    for (size_t set = 0; set < GESSO_COUNT(sets); set++) {
        for (size_t i = 0; i < sets[set].count; i++) {
            gesso_vector offset = gesso_vector_subtract(sets[set].items[i].point, scene->center);
            double x = gesso_vector_dot(offset, right), y = gesso_vector_dot(offset, up);
            wide += x * x - y * y;
            slanted += 2 * x * y;
        }
    }
    double angle = atan2(slanted, wide) / 2;
    return gesso_vector_add_scaled(gesso_vector_scale(up, cos(angle)), right, -sin(angle));
}

static void choose_side(scenery *scene, gesso_vector side[2]) {
    scene->cell = 2 * (gesso_bound_atoms(scene->subject, &scene->center) + MARGIN) / CELLS;
    double best = -1;
    /* A Fibonacci lattice spreads them evenly. */
    for (int i = 0; i < SIDES; i++) {
        double z = 1 - (2 * i + 1.0) / SIDES, angle = i * M_PI * (3 - sqrt(5));
        gesso_vector to_eye = {sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
        double score = score_side(scene, to_eye);
        side[0] = score > best ? to_eye : side[0];
        best = fmax(best, score);
    }
    side[1] = find_up(scene, side[0]);
}

bool gesso_find_clear_side(const gesso_figure *figure, const gesso_molecule *molecule,
                           const char *select, gesso_vector side[2], gesso_error *error) {
    scenery scene = {.figure = figure};
    side[0] = side[1] = (gesso_vector){0, 0, 0};
    bool ok =
        gesso_place_atoms(figure, molecule, gesso_copy_text(select, error), &scene.subject, error);
    bool is_small = ok && scene.subject.count > 0 && scene.subject.count <= MOST_SUBJECT_ATOMS &&
                    gesso_bound_atoms(scene.subject, &scene.center) < REACH;
    size_t others = 0;
    for (size_t i = 0; ok && is_small && i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        char *text = gesso_format_text(
            error, "(%s) and %s and %s and (exwithin %d of (%s))", gesso_layer_text(layer),
            layer->hidden_flags & GESSO_ATOM_SOLVENT ? "not solvent" : "all",
            layer->style == GESSO_STYLE_CARTOON ? "(name CA P C4' or not polymer)" : "noh", REACH,
            select);
        ok = gesso_place_atoms(figure, molecule, text, &scene.atoms[i], error);
        others += scene.atoms[i].count;
    }
    if (ok && is_small && (others > 0 || figure->site.text)) {
        choose_side(&scene, side);
    }
    for (size_t i = 0; i < figure->layer_count; i++) {
        free(scene.atoms[i].items);
    }
    free(scene.subject.items);
    return ok;
}

bool gesso_figure_find_view(const gesso_figure *figure, const gesso_molecule *molecule,
                            const char *select, gesso_framing *framing, gesso_error *error) {
    gesso_vector side[2] = {figure->site.best_side[0], figure->site.best_side[1]};
    if (select && !gesso_find_clear_side(figure, molecule, select, side, error)) {
        return false;
    }
    if (framing->aspect > 0 && framing->aspect < 1) {
        side[1] = gesso_vector_cross(side[1], side[0]);
    }
    for (int i = 0; i < 2; i++) {
        float direction[3];
        gesso_vector_store(side[i], direction);
        gesso_vector_store_unit(gesso_vector_turn(figure->transform, direction),
                                i ? framing->up : framing->to_eye);
    }
    return true;
}
