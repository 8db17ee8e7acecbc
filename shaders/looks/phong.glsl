#include <common/phong.glsl>

vec3 look(Surface surface) {
    return occluded(phong(surface), surface);
}
