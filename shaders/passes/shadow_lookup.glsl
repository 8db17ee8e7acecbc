// The share of a directional light that is blocked, from its shadow map. Soft shadows follow
// R. Fernando, "Percentage-Closer Soft Shadows" (2005): the height of the blockers round a point
// gives the width of its penumbra. Lengths are in the map's texels.
#include <common/receiver.glsl>

uniform usampler2D depths;
uniform usampler2D layers; // see passes/shadow_layer.glsl
uniform bool has_layers;
uniform vec4 rect;      // the corners of what the map holds
uniform vec4 to_map[3]; // from view space to x, y and depth
uniform float texels_in_unit;
uniform float front_depth; // of the scene
uniform float softness;    // the tangent of the light's angular radius
uniform float widest_penumbra;
uniform vec2 starts[9]; // for each set, the direction of its first tap

out uvec4 result; // in 1023rds

const int TAPS = 6;
// Taps lie on a sunflower's spiral, which the sets share out. This turns from a tap of one set to
// its next: the cosine and sine of nine golden angles.
const vec2 TAP_TURN = vec2(-0.9243, 0.3816);
// In a crease, the next texel lies up to about this far above the tangent plane, and is lit too.
const float CREASE = 0.8;
// Light fades out over this much of a cosine, where a map can no longer tell a surface from itself.
const float GRAZING = 0.08;

float rise_of(uint depth, vec2 aside, vec3 point, vec4 plane) {
    float rise = point.z - uintBitsToFloat(depth) * texels_in_unit;
    return depth != 0u && dot(plane, vec4(aside, rise, 1.0)) > 0.0 ? max(rise, 0.0) : 0.0;
}

// In texels; negative outside the map.
float inset_of(vec2 at) {
    vec2 inside = min(at - rect.xy, rect.zw - at);
    return min(inside.x, inside.y);
}

// Anything at all, outside the map.
uint stored_at(vec2 at) {
    return texelFetch(depths, ivec2(at), 0).x;
}

// How much of the light is blocked at a texel, and how far towards the light that happens. Only
// what lies above the tangent plane blocks, so a slope needs no bias of its own.
vec2 tap(vec2 at, vec3 point, vec4 plane) {
    bool is_inside = inset_of(at) > 0.0;
    ivec2 cell = ivec2(at);
    vec2 aside = vec2(cell) + 0.5 - point.xy;
    float rise = rise_of(is_inside ? stored_at(at) : 0u, aside, point, plane);
    vec2 found = vec2(rise > 0.0 ? 1.0 : 0.0, rise);
    if (has_layers) {
        uint layer = is_inside ? texelFetch(layers, cell, 0).x : 0u;
        float layer_rise = rise_of(layer == 0u ? 0u : layer | 255u, aside, point, plane);
        float alpha = layer_rise > 0.0 ? float(int(layer & 255u)) * (1.0 / 255.0) : 0.0;
        found = rise > 0.0 ? found : vec2(alpha, layer_rise);
    }
    return found;
}

// Whether the four texels from `low` surely hold nothing.
bool is_clear(vec2 low) {
    return (stored_at(low) | stored_at(low + vec2(1.0, 0.0)) | stored_at(low + vec2(0.0, 1.0)) |
            stored_at(low + 1.0) | (has_layers ? 1u : 0u)) == 0u;
}

float hard_shadow(vec2 low, vec3 point, vec4 plane) {
    vec2 along = point.xy - low;
    return mix(
        mix(tap(low, point, plane).x, tap(low + vec2(1.0, 0.0), point, plane).x, along.x),
        mix(tap(low + vec2(0.0, 1.0), point, plane).x, tap(low + 1.0, point, plane).x, along.x),
        along.y);
}

vec2 turned(vec2 direction, vec2 turn) {
    return direction.x * turn + direction.y * vec2(-turn.y, turn.x);
}

// The mean rise of the blockers inside the cone to the light, or 0. Taps crowd towards the middle,
// where small blockers matter.
float find_blockers(vec3 point, vec4 plane, vec2 direction, float first) {
    float reach = clamp((point.z - front_depth) * softness, 1.0, widest_penumbra);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < TAPS; i++) {
        float share = (float(i) + first) / float(TAPS);
        float radius = i == 0 ? 0.7 : reach * share * sqrt(share);
        vec2 found = tap(point.xy + direction * radius, point, plane);
        sum += found.y * softness + 1.0 > radius ? found.x * vec2(found.y, 1.0) : vec2(0.0);
        direction = turned(direction, TAP_TURN);
    }
    return sum.x / (sum.y + 1e-9);
}

float soft_shadow(vec3 point, vec4 plane, vec2 direction, float first, float rise) {
    float penumbra = clamp(rise * softness, 0.8, widest_penumbra);
    float blocked = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float radius = penumbra * sqrt((float(i) + first) / float(TAPS));
        vec2 found = tap(point.xy + direction * radius, point, plane);
        // A low bump beside the point is not between it and any part of the light.
        blocked += found.y * (8.0 * softness) + 1.5 > radius ? found.x : 0.0;
        direction = turned(direction, TAP_TURN);
    }
    return blocked / float(TAPS);
}

void main() {
    Receiver receiver = find_receiver();
    vec4 place = vec4(receiver.position, 1.0);
    vec3 point =
        vec3(dot(to_map[0], place), dot(to_map[1], place), dot(to_map[2], place)) * texels_in_unit;
    vec4 plane = vec4(dot(to_map[0].xyz, receiver.normal), dot(to_map[1].xyz, receiver.normal),
                      -dot(to_map[2].xyz, receiver.normal), -receiver.bias - CREASE);
    float lit = smoothstep(0.0, GRAZING, plane.z);
    float blocked = 0.0;
    if (softness > 0.0) {
        vec2 direction = starts[0];
        for (int i = 1; i < 9; i++) {
            direction = receiver.set == float(i) ? starts[i] : direction;
        }
        // Each sample of a pixel turns the spiral by its own angle, of which this is a quarter's
        // tangent.
        float slope = scattered(receiver, vec2(0.618034)).x;
        vec2 half_turn = vec2(1.0 - slope * slope, 2.0 * slope) / (1.0 + slope * slope);
        direction = turned(turned(direction, half_turn), half_turn);
        float first = (receiver.set + 0.5) / set_count;
        float rise = find_blockers(point, plane, direction, first);
        if (rise == 0.0 && lit == 1.0) {
            discard;
        }
        blocked = soft_shadow(point, plane, direction, first, rise);
    }
    if (softness == 0.0) {
        vec2 low = floor(point.xy - 0.5) + 0.5;
        if (lit == 1.0 && inset_of(low) < -1.0) {
            discard;
        }
        if (lit == 1.0 && is_clear(low)) {
            discard;
        }
        blocked = hard_shadow(low, point, plane);
    }
    result = uvec4(int(1023.5 - 1023.0 * lit * (1.0 - blocked)));
}
