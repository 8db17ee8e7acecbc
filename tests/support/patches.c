#include "support/patches.h"

#include "base/memory.h"

patch find_color(picture image, uint32_t color, int tolerance) {
    patch found = {.left = image.width, .top = image.height};
    for (int i = 0; i < image.width * image.height; i++) {
        int x = i % image.width, y = i / image.width;
        const uint8_t *pixel = pixel_at(image, x, y);
        bool matches = pixel[3] == 255;
        for (int channel = 0; channel < 3; channel++) {
            matches &= abs(pixel[channel] - (int)(color >> (16 - 8 * channel) & 255)) <= tolerance;
        }
        if (matches) {
            found = (patch){found.count + 1,
                            GESSO_MIN(found.left, x),
                            GESSO_MIN(found.top, y),
                            GESSO_MAX(found.right, x + 1),
                            y + 1,
                            found.x + x + 0.5,
                            found.y + y + 0.5};
        }
    }
    found.x /= (double)GESSO_MAX(found.count, 1);
    found.y /= (double)GESSO_MAX(found.count, 1);
    return found;
}
