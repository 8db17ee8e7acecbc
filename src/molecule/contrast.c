/* Distances are in Oklab (B. Ottosson, "A perceptual color space for image processing", 2020),
 * where black and white are 1 apart. */
#include "molecule/contrast.h"

#include "base/srgb.h"
#include "spatial/neighbors.h"

#include <gesso/color.h>

#include <math.h>

enum {
    LEVELS = 16 /* of each channel, among the colours that are tried */
};

/* Five times the least difference that can be seen side by side, to allow for shading. */
static const float LEAST_DISTANCE = 0.1F;
/* A changed colour must take shading as the others do: not dark, not white and not garish. */
static const float DARKEST = 0.45F, LIGHTEST = 0.93F, MOST_CHROMA = 0.17F;

static void to_oklab(uint32_t color, float lab[3]) {
    static const float TO_CONES[3][3] = {{0.4122215F, 0.5363325F, 0.0514460F},
                                         {0.2119035F, 0.6806995F, 0.1073970F},
                                         {0.0883025F, 0.2817188F, 0.6299787F}};
    static const float TO_LAB[3][3] = {{0.2104543F, 0.7936178F, -0.0040720F},
                                       {1.9779985F, -2.4285922F, 0.4505937F},
                                       {0.0259040F, 0.7827718F, -0.8086758F}};
    float rgb[3], cones[3];
    gesso_color_unpack(color, rgb);
    for (int i = 0; i < 3; i++) {
        rgb[i] = gesso_srgb_decode(rgb[i]);
    }
    for (int i = 0; i < 3; i++) {
        cones[i] =
            cbrtf(TO_CONES[i][0] * rgb[0] + TO_CONES[i][1] * rgb[1] + TO_CONES[i][2] * rgb[2]);
    }
    for (int i = 0; i < 3; i++) {
        lab[i] = TO_LAB[i][0] * cones[0] + TO_LAB[i][1] * cones[1] + TO_LAB[i][2] * cones[2];
    }
}

static bool is_like_any(const float lab[3], float (*others)[3], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (gesso_squared_distance(lab, others[i]) < LEAST_DISTANCE * LEAST_DISTANCE) {
            return true;
        }
    }
    return false;
}

bool gesso_colors_are_alike(uint32_t a, uint32_t b) {
    float labs[2][3];
    to_oklab(a, labs[0]);
    to_oklab(b, labs[1]);
    return is_like_any(labs[0], labs + 1, 1);
}

static uint32_t nearest_free_color(uint32_t wanted, float (*taken)[3], size_t count) {
    float goal[3];
    to_oklab(wanted, goal);
    uint32_t best = wanted;
    float least = INFINITY;
    for (uint32_t i = 0; i < LEVELS * LEVELS * LEVELS; i++) {
        uint32_t levels = i / (LEVELS * LEVELS) << 16 | i / LEVELS % LEVELS << 8 | i % LEVELS;
        uint32_t color = levels * (UINT8_MAX / (LEVELS - 1));
        float lab[3];
        to_oklab(color, lab);
        float distance = gesso_squared_distance(lab, goal);
        if (distance < least && lab[0] >= DARKEST && lab[0] <= LIGHTEST &&
            hypotf(lab[1], lab[2]) <= MOST_CHROMA && !is_like_any(lab, taken, count)) {
            least = distance;
            best = color;
        }
    }
    return best;
}

void gesso_separate_colors(uint32_t *colors, size_t count) {
    float labs[GESSO_MOST_LEGEND_ENTRIES][3];
    for (size_t i = 0; count <= GESSO_MOST_LEGEND_ENTRIES && i < count; i++) {
        to_oklab(colors[i], labs[i]);
        if (is_like_any(labs[i], labs, i)) {
            colors[i] = nearest_free_color(colors[i], labs, i);
            to_oklab(colors[i], labs[i]);
        }
    }
}
