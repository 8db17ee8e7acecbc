/* Greedy placement over rings of candidates, on a coarse grid of what is already there. */
#include "text/spread.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CELLS_ACROSS = 512,
    DIRECTIONS = 16,
    RINGS = 20
};

/* In ems. */
static const float CELL = 0.25F, FIRST_GAP = 0.25F, RING_STEP = 0.5F, HOME_STEP = 0.3F;
static const float SHORTEST_LEADER = 1.05F, LEADER_GAP = 0.15F;
/* Costs, as the ems of distance that are as bad: of a square em covered, and of an em crossed. */
static const float COVERED_COSTS[] = {3, 4, 25}, CROSSED_COSTS[] = {0.25F, 2, 0.8F, 4};

bool gesso_spread_reset(gesso_spread *spread, int width, int height, float em, gesso_error *error) {
    float cell = fmaxf(CELL * em, (float)GESSO_MAX(width, height) / MOST_CELLS_ACROSS);
    *spread = (gesso_spread){width,
                             height,
                             em,
                             cell,
                             (int)((float)width / cell) + 1,
                             (int)((float)height / cell) + 1,
                             spread->cells,
                             spread->capacity};
    size_t count = (size_t)spread->columns * (size_t)spread->rows;
    return gesso_reserve(&spread->cells, &spread->capacity, count, 1, error) &&
           memset(spread->cells, 0, count);
}

static int cell_of(const gesso_spread *spread, double pixel, int count) {
    return (int)fmin(fmax(pixel / spread->cell, 0), count - 1);
}

/* The cells that a box touches. */
static gesso_rect cells_of(const gesso_spread *spread, double left, double bottom, double right,
                           double top) {
    int x = cell_of(spread, left, spread->columns), y = cell_of(spread, bottom, spread->rows);
    return (gesso_rect){x, y, cell_of(spread, right, spread->columns) - x + 1,
                        cell_of(spread, top, spread->rows) - y + 1};
}

static uint8_t *cell_at(const gesso_spread *spread, int x, int y) {
    return spread->cells + (ptrdiff_t)y * spread->columns + x;
}

void gesso_spread_mark_disc(gesso_spread *spread, const double center[2], double radius,
                            gesso_occupant occupant) {
    gesso_rect part = cells_of(spread, center[0] - radius, center[1] - radius, center[0] + radius,
                               center[1] + radius);
    for (int y = part.y; y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            double dx = (x + 0.5) * spread->cell - center[0],
                   dy = (y + 0.5) * spread->cell - center[1];
            *cell_at(spread, x, y) |= dx * dx + dy * dy <= radius * radius ? (uint8_t)occupant : 0;
        }
    }
}

void gesso_spread_mark_text(gesso_spread *spread, gesso_rect box) {
    double gap = spread->cell; /* so that two labels in a row do not read as one */
    gesso_rect part =
        cells_of(spread, box.x - gap, box.y, box.x + box.width + gap, box.y + box.height - 1);
    for (int y = part.y; box.width > 0 && y < part.y + part.height; y++) {
        memset(cell_at(spread, part.x, y), GESSO_OCCUPANT_TEXT, (size_t)part.width);
    }
}

bool gesso_find_leader(const double point[2], gesso_rect box, float em, float ends[2][2]) {
    const double nearest[2] = {fmin(fmax(point[0], box.x), box.x + box.width),
                               fmin(fmax(point[1], box.y), box.y + box.height)};
    double length = hypot(nearest[0] - point[0], nearest[1] - point[1]);
    if (box.width <= 0 || length < SHORTEST_LEADER * em) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        double gap = (nearest[i] - point[i]) / length * LEADER_GAP * em;
        ends[0][i] = (float)(point[i] + gap);
        ends[1][i] = (float)(nearest[i] - gap);
    }
    return true;
}

/* Gives the cost of what a box's leader crosses, and marks its cells with `mark`. */
static float trace_leader(gesso_spread *spread, const double point[2], gesso_rect box,
                          uint8_t mark) {
    float ends[2][2], cost = 0;
    if (!gesso_find_leader(point, box, spread->em, ends)) {
        return 0;
    }
    float dx = ends[1][0] - ends[0][0], dy = ends[1][1] - ends[0][1];
    int steps = (int)(hypotf(dx, dy) / spread->cell) + 1;
    for (int step = 0; step <= steps; step++) {
        float share = (float)step / (float)steps;
        uint8_t *cell = cell_at(spread, cell_of(spread, ends[0][0] + dx * share, spread->columns),
                                cell_of(spread, ends[0][1] + dy * share, spread->rows));
        for (size_t bit = 0; bit < GESSO_COUNT(CROSSED_COSTS); bit++) {
            cost += *cell >> bit & 1 ? CROSSED_COSTS[bit] * CELL : 0;
        }
        *cell |= mark;
    }
    return cost;
}

/* Infinite where the box is cut by the picture's edge or covers text. */
static float cost_of_covering(const gesso_spread *spread, gesso_rect box, uint8_t heeded) {
    if (box.x < 0 || box.y < 0 || box.x + box.width > spread->width ||
        box.y + box.height > spread->height) {
        return INFINITY;
    }
    gesso_rect part = cells_of(spread, box.x, box.y, box.x + box.width - 1, box.y + box.height - 1);
    float cost = 0;
    for (int y = part.y; y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            uint8_t cell = *cell_at(spread, x, y) & heeded;
            if (cell & GESSO_OCCUPANT_TEXT) {
                return INFINITY;
            }
            for (size_t bit = 0; cell && bit < GESSO_COUNT(COVERED_COSTS); bit++) {
                cost += cell >> bit & 1 ? COVERED_COSTS[bit] * CELL * CELL : 0;
            }
        }
    }
    return cost;
}

/* With no home, the box's edge and not its middle is `reach` away. The first direction is up. */
static gesso_rect candidate(const double point[2], gesso_rect box, const float *home, int direction,
                            double reach) {
    double angle = 2 * M_PI * direction / DIRECTIONS, toward[2] = {sin(angle), cos(angle)};
    const int size[2] = {box.width, box.height};
    int corner[2];
    for (int i = 0; i < 2; i++) {
        double beyond = home ? home[i] : fmin(fmax(2 * toward[i], -1), 1) * size[i] / 2;
        corner[i] = (int)floor(point[i] + toward[i] * reach + beyond - size[i] / 2.0 + 0.5);
    }
    return (gesso_rect){corner[0], corner[1], size[0], size[1]};
}

gesso_rect gesso_spread_place(gesso_spread *spread, const double point[2], gesso_rect size,
                              const float *home) {
    gesso_rect best = {0};
    float least = INFINITY;
    uint8_t heeded = home ? GESSO_OCCUPANT_TEXT | GESSO_OCCUPANT_SUBJECT : UINT8_MAX;
    for (int ring = 0; ring < RINGS; ring++) {
        float reach = home ? (float)ring * HOME_STEP : FIRST_GAP + (float)ring * RING_STEP;
        for (int direction = 0; direction < DIRECTIONS && reach < least; direction++) {
            gesso_rect box = candidate(point, size, home, direction, reach * spread->em);
            float cost = reach + cost_of_covering(spread, box, heeded);
            cost += cost < least && !home ? trace_leader(spread, point, box, 0) : 0;
            best = cost < least ? box : best;
            least = fminf(least, cost);
        }
    }
    trace_leader(spread, point, best, GESSO_OCCUPANT_LEADER);
    gesso_spread_mark_text(spread, best);
    return best;
}
