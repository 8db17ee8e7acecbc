/* Hydrogen's 3d orbital from a formula, as a plain array. */
#include <gesso/gesso.h>
#include <math.h>
#include <stdio.h>

enum {
    SIDE = 65
};

int main(void) {
    static float values[SIDE][SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        int x = i % SIDE - SIDE / 2;
        int y = i / SIDE % SIDE - SIDE / 2;
        int z = i / SIDE / SIDE - SIDE / 2;
        int squared = x * x + y * y + z * z;
        values[z + SIDE / 2][y + SIDE / 2][x + SIDE / 2] =
            (float)((3 * y * y - squared) * exp(-sqrt(squared) / 3));
    }
    gesso_error error;
    gesso_map *map = gesso_map_create(
        &(gesso_map_arrays){{SIDE, SIDE, SIDE}, values[0][0], .kind = GESSO_MAP_ORBITAL}, &error);
    gesso_context *context = map ? gesso_context_create(NULL, &error) : NULL;
    gesso_scene *scene = context ? gesso_scene_create(context, NULL, &error) : NULL;
    bool ok = scene && gesso_scene_add_map(scene, map, NULL, NULL, &error) &&
              gesso_scene_save(scene, NULL, NULL, "map.png", &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    gesso_map_destroy(map);
    return !ok;
}
