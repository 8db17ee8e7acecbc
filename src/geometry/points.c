#include "geometry/points.h"

#include "base/sort.h"

/* Adding zero makes -0 into 0. */
static uint32_t ascending_key(float value) {
    return ~gesso_descending_key(value + 0.0F);
}

bool gesso_order_points(const gesso_point *points, size_t count, gesso_point_order *order,
                        gesso_error *error) {
    if (!GESSO_RESERVE(order->indices, count, error) ||
        !GESSO_RESERVE(order->distinct, count, error) ||
        !GESSO_RESERVE(order->ranks, count, error) ||
        !GESSO_RESERVE(order->entries, 3 * count + 1, error)) {
        return false;
    }
    uint64_t *by_x = order->entries.items;
    uint64_t *by_y = by_x + count;
    uint64_t *spare = by_y + count;
    for (size_t i = 0; i < count; i++) {
        by_x[i] = gesso_sort_entry(ascending_key(points[i].x), i);
    }
    gesso_radix_sort(by_x, spare, count);
    for (size_t i = 0; i < count; i++) {
        by_y[i] = gesso_sort_entry(ascending_key(points[(uint32_t)by_x[i]].y), i);
    }
    gesso_radix_sort(by_y, spare, count);

    gesso_point *distinct = order->distinct.items;
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = (uint32_t)by_x[(uint32_t)by_y[i]];
        gesso_point point = points[index];
        if (found == 0 || point.x != distinct[found - 1].x || point.y != distinct[found - 1].y) {
            distinct[found++] = point;
        }
        order->indices.items[i] = index;
        order->ranks.items[index] = found - 1;
    }
    order->indices.count = order->ranks.count = count;
    order->distinct.count = found;
    return true;
}

void gesso_point_order_release(gesso_point_order *order) {
    free(order->indices.items);
    free(order->distinct.items);
    free(order->ranks.items);
    free(order->entries.items);
}
