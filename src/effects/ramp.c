#include "base/memory.h"
#include "effects/chain.h"
#include "os/paths.h"

#include <string.h>

enum {
    WIDEST = 256,
    STOPS = 4
};

/* Each runs through its stops, evenly spaced. */
static const struct {
    const char *name;
    int width;
    uint8_t stops[STOPS][3];
} RAMPS[] = {
    {"invert", WIDEST, {{255, 255, 255}, {170, 170, 170}, {85, 85, 85}, {0, 0, 0}}},
    {"toon", STOPS, {{0, 0, 0}, {85, 85, 85}, {170, 170, 170}, {255, 255, 255}}},
    {"heat", WIDEST, {{0, 0, 0}, {255, 0, 0}, {255, 255, 0}, {255, 255, 255}}},
};

static size_t find_ramp(const char *name) {
    size_t i = 0;
    while (i < GESSO_COUNT(RAMPS) && strcmp(RAMPS[i].name, name) != 0) {
        i++;
    }
    return i;
}

bool gesso_ramp_is_built_in(const char *name) {
    return find_ramp(name) < GESSO_COUNT(RAMPS);
}

bool gesso_ramp_check(const char *name_or_path, gesso_error *error) {
    return gesso_ramp_is_built_in(name_or_path) || strpbrk(name_or_path, "./") ||
           gesso_path_exists(name_or_path) ||
           gesso_fail(error, "'%s' is neither an image file nor one of the ramps: invert toon heat",
                      name_or_path);
}

gesso_texture *gesso_ramp_load(gesso_context *context, const char *name_or_path,
                               gesso_error *error) {
    gesso_sampling nearest = {.magnify_nearest = true, .minify_nearest = true};
    size_t index = find_ramp(name_or_path);
    if (index == GESSO_COUNT(RAMPS)) {
        gesso_texture_source source = {.path = name_or_path, .sampling = nearest};
        return gesso_ramp_check(name_or_path, error) ? gesso_texture_load(context, &source, error)
                                                     : NULL;
    }
    int width = RAMPS[index].width;
    int span = (width - 1) / (STOPS - 1);
    uint8_t texels[WIDEST][4];
    for (int x = 0; x < width; x++) {
        int stop = GESSO_MIN(x / span, STOPS - 2);
        for (int channel = 0; channel < 3; channel++) {
            int low = RAMPS[index].stops[stop][channel];
            int high = RAMPS[index].stops[stop + 1][channel];
            texels[x][channel] = (uint8_t)(low + (high - low) * (x - stop * span) / span);
        }
        texels[x][3] = UINT8_MAX;
    }
    gesso_texture_desc desc = {width, 1, .pixels = texels, .sampling = nearest};
    return gesso_texture_create(context, &desc, error);
}
