/* Greedy placement over rings of candidates, on a coarse grid of what is already there. */
#include "text/spread.h"

#include <string.h>

enum {
    MOST_CELLS_ACROSS = 512,
    DIRECTIONS = 16,
    RINGS = 20,
    SEVERAL_OWNERS = UINT8_MAX
};

/* In ems. */
static const float CELL = 0.25F, FIRST_GAP = 0.25F, RING_STEP = 0.5F;
/* Another thing this near to a label, or to the point of its leader, could be what it names. */
static const float NEAR_LABEL = 0.6F, NEAR_POINT = 0.4F;
static const float SHORTEST_LEADER = 1.0F, LEADER_GAP = 0.15F, EDGE_GAP = 0.4F;
/* Costs, as the ems of distance that are as bad: of a square em covered, and of an em crossed. */
static const float COVERED_COSTS[] = {9, 6, 25}, CROSSED_COSTS[] = {0.7F, 3, 1.2F, 4};
static const float NEAR_LABEL_COST = 1.5F, NEAR_POINT_COST = 5;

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
    return gesso_reserve(&spread->cells, &spread->capacity, count, sizeof *spread->cells, error) &&
           memset(spread->cells, 0, count * sizeof *spread->cells);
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

static gesso_spread_cell *cell_at(const gesso_spread *spread, int x, int y) {
    return spread->cells + (ptrdiff_t)y * spread->columns + x;
}

/* Labels whose numbers are so far apart that they share a code are seldom neighbours. */
static uint8_t code_of(size_t owner) {
    return owner == GESSO_NO_OWNER ? SEVERAL_OWNERS : (uint8_t)(1 + owner % (SEVERAL_OWNERS - 1));
}

void gesso_spread_mark_disc(gesso_spread *spread, const double center[2], double radius,
                            gesso_occupant occupant, size_t owner) {
    uint8_t code = code_of(owner);
    gesso_rect part = cells_of(spread, center[0] - radius, center[1] - radius, center[0] + radius,
                               center[1] + radius);
    for (int y = part.y; y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            double dx = (x + 0.5) * spread->cell - center[0],
                   dy = (y + 0.5) * spread->cell - center[1];
            gesso_spread_cell *cell = cell_at(spread, x, y);
            if (dx * dx + dy * dy <= radius * radius) {
                cell->occupants |= (uint8_t)occupant;
                cell->owner = cell->owner == 0 || cell->owner == code ? code : SEVERAL_OWNERS;
            }
        }
    }
}

static gesso_rect cells_round(const gesso_spread *spread, gesso_rect box, double beside_ems,
                              double above_ems) {
    double beside = beside_ems * spread->em, above = above_ems * spread->em;
    return cells_of(spread, box.x - beside, box.y - above, box.x + box.width + beside,
                    box.y + box.height + above);
}

void gesso_spread_mark_text(gesso_spread *spread, gesso_rect box) {
    gesso_rect part = cells_round(spread, box, GESSO_GAP_BESIDE, GESSO_GAP_ABOVE);
    for (int y = part.y; box.width > 0 && y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            cell_at(spread, x, y)->occupants = GESSO_OCCUPANT_TEXT;
        }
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
        gesso_spread_cell *cell =
            cell_at(spread, cell_of(spread, ends[0][0] + dx * share, spread->columns),
                    cell_of(spread, ends[0][1] + dy * share, spread->rows));
        for (size_t bit = 0; bit < GESSO_COUNT(CROSSED_COSTS); bit++) {
            cost += cell->occupants >> bit & 1 ? CROSSED_COSTS[bit] * CELL : 0;
        }
        cell->occupants |= mark;
    }
    return cost;
}

/* Infinite where the box is cut by the picture's edge or covers text. */
static float cost_of_covering(const gesso_spread *spread, gesso_rect box) {
    int edge = (int)(EDGE_GAP * spread->em);
    if (box.x < edge || box.y < edge || box.x + box.width > spread->width - edge ||
        box.y + box.height > spread->height - edge) {
        return INFINITY;
    }
    gesso_rect part = cells_of(spread, box.x, box.y, box.x + box.width - 1, box.y + box.height - 1);
    float cost = 0;
    for (int y = part.y; y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            uint8_t cell = cell_at(spread, x, y)->occupants;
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

/* In square ems, how much of other owners' things lies within some ems of a box. */
static float area_of_others(const gesso_spread *spread, gesso_rect box, float reach, size_t owner) {
    gesso_rect part = cells_round(spread, box, reach, reach);
    uint8_t code = code_of(owner);
    int count = 0;
    for (int y = part.y; owner != GESSO_NO_OWNER && y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            count += cell_at(spread, x, y)->owner != 0 && cell_at(spread, x, y)->owner != code;
        }
    }
    return (float)count * CELL * CELL;
}

/* The box's edge, and not its middle, is `reach` away. The first direction is up. */
static gesso_rect candidate(const double point[2], gesso_rect box, int direction, double reach) {
    double angle = 2 * M_PI * direction / DIRECTIONS, toward[2] = {sin(angle), cos(angle)};
    const int size[2] = {box.width, box.height};
    int corner[2];
    for (int i = 0; i < 2; i++) {
        double beyond = fmin(fmax(2 * toward[i], -1), 1) * size[i] / 2;
        corner[i] = (int)floor(point[i] + toward[i] * reach + beyond - size[i] / 2.0 + 0.5);
    }
    return (gesso_rect){corner[0], corner[1], size[0], size[1]};
}

bool gesso_spread_improve(gesso_spread *spread, const double point[2], gesso_rect size,
                          size_t owner, gesso_spot *best) {
    gesso_rect dot = {(int)point[0], (int)point[1], 0, 0};
    float before = best->cost;
    float doubt = NEAR_POINT_COST * area_of_others(spread, dot, NEAR_POINT, owner);
    for (int ring = 0; ring < RINGS; ring++) {
        float reach = FIRST_GAP + (float)ring * RING_STEP;
        for (int direction = 0; direction < DIRECTIONS && doubt + reach < best->cost; direction++) {
            gesso_rect box = candidate(point, size, direction, reach * spread->em);
            float cost = doubt + reach + cost_of_covering(spread, box);
            if (cost < best->cost) {
                cost += trace_leader(spread, point, box, 0) +
                        NEAR_LABEL_COST * area_of_others(spread, box, NEAR_LABEL, owner);
            }
            *best = cost < best->cost ? (gesso_spot){box, cost} : *best;
        }
    }
    return best->cost < before;
}

void gesso_spread_take(gesso_spread *spread, const double point[2], gesso_rect box) {
    trace_leader(spread, point, box, GESSO_OCCUPANT_LEADER);
    gesso_spread_mark_text(spread, box);
}

float gesso_spread_share_on_subject(const gesso_spread *spread, gesso_rect box) {
    gesso_rect part = cells_round(spread, box, 0, 0);
    int count = 0;
    for (int y = part.y; y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            count += (cell_at(spread, x, y)->occupants & GESSO_OCCUPANT_SUBJECT) != 0;
        }
    }
    return (float)count / (float)(part.width * part.height);
}
