// The light from all around, as equirectangular panoramas. src/scene/environment.h has the layout.

uniform usampler2D gesso_environment;
uniform vec3 gesso_environment_axes[3]; // its right, up and back in view space
uniform float gesso_exposure;

// atan(y, x) in turns, from the polynomial 4.4.49 of Abramowitz and Stegun.
float gesso_turns_of(float y, float x) {
    float ratio = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + 1e-20);
    float square = ratio * ratio;
    float turns =
        0.15915494 * ratio *
        (0.9998660 +
         square * (-0.3302995 + square * (0.1801410 + square * (-0.0851330 + square * 0.0208351))));
    turns = abs(y) > abs(x) ? 0.25 - turns : turns;
    turns = x < 0.0 ? 0.5 - turns : turns;
    return y < 0.0 ? -turns : turns;
}

// Across and down, in widths of a panorama.
vec2 gesso_panorama_place(vec3 direction) {
    float x = dot(direction, gesso_environment_axes[0]);
    float z = dot(direction, gesso_environment_axes[2]);
    return vec2(0.5 + gesso_turns_of(x, -z),
                gesso_turns_of(sqrt(x * x + z * z), dot(direction, gesso_environment_axes[1])));
}

vec3 gesso_panorama_texel(float x, float y) {
    uint word = texelFetch(gesso_environment, ivec2(x, y), 0).x;
    return vec3(ivec3(word, word >> 9, word >> 18) & 511) *
           uintBitsToFloat((word >> 27) + 103u << 23);
}

vec3 gesso_panorama_at(vec2 place, float width, float first_row) {
    vec2 at = place * width - 0.5;
    vec2 low = floor(at);
    vec2 along = at - low;
    float left = low.x < 0.0 ? width - 1.0 : low.x;
    float right = low.x + 1.0 < width ? low.x + 1.0 : 0.0;
    float top = max(low.y, 0.0) + first_row;
    float bottom = min(low.y + 1.0, 0.5 * width - 1.0) + first_row;
    vec3 root =
        mix(mix(gesso_panorama_texel(left, top), gesso_panorama_texel(right, top), along.x),
            mix(gesso_panorama_texel(left, bottom), gesso_panorama_texel(right, bottom), along.x),
            along.y);
    return root * root * gesso_exposure;
}

vec3 gesso_blurred_at(vec2 place, int level) {
    float width = level == 0 ? 1024.0 : max(float(512 >> level), 64.0);
    return gesso_panorama_at(place, width, level == 0 ? 0.0 : 384.0 + 128.0 * float(level));
}

// What a matt white surface gives back.
vec3 gesso_environment_diffuse(vec3 normal) {
    return gesso_blurred_at(gesso_panorama_place(normal), 5);
}

// What is mirrored along a ray by a surface whose roughness is the root of `alpha`.
vec3 gesso_environment_specular(vec3 ray, float alpha) {
    // Each level is twice as blurred as the last. A float's bits are nearly its logarithm.
    float level = clamp(float(int(floatBitsToUint(alpha))) * (1.0 / 8388608.0) - 121.5, 0.0, 4.999);
    vec2 place = gesso_panorama_place(ray);
    return mix(gesso_blurred_at(place, int(level)), gesso_blurred_at(place, int(level) + 1),
               level - floor(level));
}

// Brings any light below 1. It keeps dim colours as they are, and the hue of bright ones, which
// it pales: the shoulder of Khronos's PBR Neutral curve.
vec3 gesso_tone_map(vec3 light) {
    float peak = max(max(max(light.r, light.g), light.b), 0.76);
    float mapped = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3(mapped), light * (mapped / peak), 1.0 / (0.15 * (peak - mapped) + 1.0));
}
