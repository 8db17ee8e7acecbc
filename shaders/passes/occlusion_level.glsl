// One level of the occlusion pyramid: what the coarser level lets through, less what is blocked by
// the ring of this level's neighbours. Opposite neighbours are taken in pairs, so that a flat slope
// blocks nothing and no normals, random rotations or blur are needed. The weights were set by eye.
#include <passes/occlusion_lookup.glsl>

uniform usampler2D depths;
uniform vec2 depth_texel;
uniform float strength;
uniform float gain;
uniform float form;   // how much a slope towards the light brightens, and one away from it dims
uniform float reach;  // on the image plane: what lies this far in front counts for about half
uniform float crease; // a hollow well under this deep is a crease between facets
uniform vec3 to_light;

out uvec4 result;

// The change in occlusion and in shadow for each unit of what is measured below.
const vec2 PER_BLOCKED = vec2(0.26, 0.55);
const vec2 PER_SLOPE = vec2(0.06, 0.15);
// Averaged depths leave hollows this shallow on smooth ground.
const float FLAT_ENOUGH = 0.06;
// The sine of the elevation below which nothing casts a shadow.
const float LOW_HORIZON = 0.35;

// The four directions, as x and y in texels.
const vec4 ACROSS = vec4(2.0, 0.0, 1.0, 1.0);
const vec4 UP = vec4(0.0, 2.0, 1.0, -1.0);
const vec4 DISTANCES = sqrt(ACROSS * ACROSS + UP * UP);

float depth_at(float x, float y) {
    return uintBitsToFloat(texture(depths, (gl_FragCoord.xy + vec2(x, y)) * depth_texel).x);
}

// How far the neighbours on one side rise towards the viewer. Past an edge the ground falls away.
vec4 rises(float side, float depth, vec4 spans) {
    vec4 x = side * ACROSS;
    vec4 y = side * UP;
    vec4 found = vec4(depth_at(x[0], y[0]), depth_at(x[1], y[1]), depth_at(x[2], y[2]),
                      depth_at(x[3], y[3]));
    return mix(-20.0 * spans, depth - found, greaterThan(found, vec4(0.0)));
}

void main() {
    float depth = depth_at(0.0, 0.0);
    if (depth == 0.0) {
        discard;
    }
    vec4 spans = DISTANCES * gesso_lens_step * spread_at(depth);
    vec4 ahead = rises(1.0, depth, spans);
    vec4 behind = rises(-1.0, depth, spans);

    // What is far in front is a separate object, and blocks next to nothing of the sky.
    vec4 gap = max(max(ahead, behind), 0.0) / (reach * spread_at(depth) + 2.0 * spans);
    vec4 nearness = 1.0 - smoothstep(0.4, 1.7, gap);
    ahead /= sqrt(ahead * ahead + spans * spans);
    behind /= sqrt(behind * behind + spans * spans);
    vec4 hollow = max(ahead + behind - FLAT_ENOUGH, 0.0);
    hollow *= smoothstep(0.3, 1.0, hollow / crease) * nearness;
    float blocked = dot(hollow, vec4(1.0));

    vec4 facing = (ACROSS * to_light.x + UP * to_light.y) * (1.0 / DISTANCES);
    vec4 lit_side = mix(behind, ahead, greaterThan(facing, vec4(0.0)));
    float shaded = dot(abs(facing), min(max(lit_side - LOW_HORIZON, 0.0), 1.5 * hollow));
    float slope = form * dot(facing * (behind - ahead), nearness);

    vec2 kept = 1.0 - strength * PER_BLOCKED * vec2(blocked, shaded) + PER_SLOPE * slope;
    vec2 light = occlusion_at(plane_at(gl_FragCoord.xy), depth) * max(kept, 0.0) * gain;
    result = uvec4(floatBitsToUint(depth), pack_light(light), 0u, 0u);
}
