// The default: key, fill and sky light with a gentle highlight, in linear space.
#include <common/lights.glsl>
#include <common/srgb.glsl>

uniform float key = 0.8;
uniform float fill = 0.3;
uniform float sky = 0.55;
uniform float specular = 0.12;

const vec3 WARM = vec3(1.0, 0.97, 0.92);
const vec3 COOL = vec3(0.95, 0.98, 1.04);

vec3 look(Surface surface) {
    vec3 base = to_linear(surface.color.rgb);
    vec3 to_light = gesso_to_light;
    float facing_eye = dot(surface.normal, surface.to_eye);
    float facing_light = dot(surface.normal, to_light);

    // Light bounces in a crevice before it leaves, so bright channels lose less there.
    float open = surface.occlusion;
    vec3 bounced = open + base * (0.6 * open * max(1.0 - open, 0.0));

    float direct = max(facing_light * 0.85 + 0.15, 0.0) * mix(open, surface.shadow, 0.7);
    float around = sky * (0.75 + 0.25 * surface.normal.y) + fill * max(facing_eye, 0.0);
    float highlight = max(2.0 * facing_light * facing_eye - dot(to_light, surface.to_eye), 0.0);
    for (int i = 0; i < 4; i++) {
        highlight *= highlight;
    }
    vec3 color =
        base * (key * direct * WARM + around * bounced * COOL) + specular * highlight * direct;

    // A parabola from 0.6 that levels off at 1 keeps the form of pale colours.
    color = min(color, 1.4);
    vec3 over = max(color - 0.6, 0.0);
    return to_srgb(color - 0.625 * over * over);
}
