/* A line with the format's name, then a file. */
#include "support.h"

#include <gesso/map.h>

#include <math.h>

static void check_map(const gesso_map *map) {
    for (size_t i = 0; i < map->size[0] * map->size[1] * map->size[2]; i++) {
        require(map->values[i] >= map->value_min && map->values[i] <= map->value_max);
    }
    require(isfinite(map->value_min) && isfinite(map->value_max) && isfinite(map->mean));
    require(isfinite(gesso_map_default_level(map)));
    float places[3][3] = {{-70, 31, 900}};
    float values[3];
    gesso_map_bounds(map, places[1], places[2]);
    require(isfinite(places[1][0] + places[2][2]));
    gesso_map_sample(map, (const float(*)[3])places, 3, values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gesso_text rest = {(const char *)data, size};
    char *format = copy_string(take_until(&rest, "\n"));
    gesso_map_desc desc = {write_file("fuzzed", rest), .format = format};
    gesso_map *map = gesso_map_load(&desc, fresh_error());
    if (is_done(map)) {
        check_map(map);
    }
    gesso_map_destroy(map);
    free(format);
    return 0;
}
