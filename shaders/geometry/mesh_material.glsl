// What both stages of a triangle's program know of its material.
#include <common/srgb.glsl>

// Metallic, roughness, normal scale, occlusion strength; emissive colour, alpha cutoff; and flags:
// colours are multiplied in linear light, the base map needs decoding, the emissive map does.
uniform vec4 gesso_factors[3];

vec4 decoded_if(float flag, vec4 color) {
    return flag > 0.0 ? vec4(to_linear(color.rgb), color.a) : color;
}
