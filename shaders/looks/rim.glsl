#include <common/phong.glsl>

uniform vec3 rim_color = vec3(0.0, 0.9, 0.0);
uniform float rim_start = 0.3;
uniform float rim_power = 8.0;

vec3 look(Surface surface) {
    float grazing = 1.0 + rim_start - max(dot(surface.normal, surface.to_eye), 0.0);
    return occluded(phong(surface) + rim_color * pow(max(grazing, 1e-6), rim_power), surface);
}
