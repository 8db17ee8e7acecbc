// Pools the interleaved samples of the sky and of the lights over those of 3x3 pixels that lie on
// one smooth surface. Such a square holds every set of samples, so no noise is left.
#include <common/gbuffer.glsl>
#include <common/lens.glsl>
#include <common/world_light.glsl>

uniform usampler2D surfaces;
uniform vec2 surface_texel;
uniform usampler2D sky;
uniform vec2 sky_texel;
uniform usampler2D first_shadow;
uniform vec2 first_texel;
uniform usampler2D second_shadow;
uniform vec2 second_texel;
uniform usampler2D third_shadow;
uniform vec2 third_texel;
uniform bool has_sky;
uniform int shadow_count;
uniform bool has_soft_shadows;
uniform float sample_scale; // texels from a sample to the same one of the next pixel
uniform float side_weight;  // of a step to a neighbour, such that all sets count alike

out uvec4 result;

vec2 sky_loss_at(vec2 at) {
    return gesso_unpack_sky_loss(texture(sky, at * sky_texel).x);
}

vec3 shadows_at(vec2 at) {
    return vec3(shadow_count > 0 ? float(int(texture(first_shadow, at * first_texel).x)) : 0.0,
                shadow_count > 1 ? float(int(texture(second_shadow, at * second_texel).x)) : 0.0,
                shadow_count > 2 ? float(int(texture(third_shadow, at * third_texel).x)) : 0.0);
}

// As common/gbuffer.glsl packs it. Steps here go with steps in angle: 2047 make about 90 degrees.
vec2 packed_direction(uint bits) {
    return vec2(ivec2(bits, bits >> 12) & 0xfff);
}

void main() {
    vec2 at = gl_FragCoord.xy;
    uvec2 middle = texture(surfaces, at * surface_texel).xy;
    if (middle.x == 0u) {
        discard;
    }
    float depth = uintBitsToFloat(middle.x);
    vec3 normal = unpack_normal(middle.y);
    // How far a neighbour lies off the tangent plane, in pixels, for each unit that it is deeper.
    float off_plane = dot(normal, vec3(plane_at(gl_FragCoord.xy) * gesso_perspective, -1.0)) /
                      (gesso_lens_step * sample_scale * spread_at(depth));
    vec2 sky_loss = sky_loss_at(at);
    vec3 shadows = shadows_at(at);
    float total = 1.0;
    for (int i = 0; i < 8; i++) {
        vec2 offset = vec2((i + i / 4) % 3 - 1, (i + i / 4) / 3 - 1);
        vec2 other = at + offset * sample_scale;
        uvec2 texel = texture(surfaces, other * surface_texel).xy;
        float apart = abs((uintBitsToFloat(texel.x) - depth) * off_plane + dot(normal.xy, offset));
        vec2 turned = abs(packed_direction(texel.y) - packed_direction(middle.y));
        // All weight is kept up to a pixel off the plane and 10 degrees, and none at 2 and 45.
        float likeness = min(2.0 - apart, 1.3 - 0.0013 * max(turned.x, turned.y));
        float weight = (offset.x * offset.y == 0.0 ? side_weight : side_weight * side_weight) *
                       (texel.x == 0u ? 0.0 : clamp(likeness, 0.0, 1.0));
        sky_loss += weight * sky_loss_at(other);
        shadows += weight * shadows_at(other);
        total += weight;
    }
    ivec3 steps = ivec3((has_soft_shadows ? shadows / total : shadows_at(at)) + 0.5);
    result = uvec4(steps.x | steps.y << 10 | steps.z << 20,
                   has_sky ? gesso_pack_sky_loss(sky_loss / total) : 0u, 0u, 0u);
}
