// The cosine-weighted share of the sky that is blocked, from one set of sixteen sky maps. Each map
// is looked up from whichever of its two sides the surface faces. A second share weighs the sky
// round the first light more, and so shows broad forms as a soft shadow does.
#include <common/receiver.glsl>
#include <common/world_light.glsl>

uniform usampler2D maps;
uniform float side;    // of a map, in texels
uniform vec4 center;   // of the maps in view space, and their texels in a unit of length
uniform vec4 turns[9]; // for each set, the quaternion from view space to that of these axes
uniform vec3 rights[16];
uniform vec3 ups[16];
uniform vec3 backs[16];
uniform float sets_across; // the atlas
uniform vec3 to_light;
// On a plain floor, each direction would show its own faint outline of the scene. There the samples
// of a pixel turn the rays a little, each by its own angles.
uniform bool is_jittered;
uniform vec2 jitter;

uniform vec4 ground;        // its plane in view space, or zeros
uniform float ground_reach; // 1 / the height up to which it darkens what is above it

out uvec4 result;

// The rise, in texels, over which a blocker fades in.
const float RAMP = 0.4;
// A pale ground gives back most of the light that it takes, except close to what shades it.
const float DARKEST_GROUND = 0.75;

vec3 rotate(vec3 vector, vec4 turn) {
    vec3 twice = 2.0 * cross(turn.xyz, vector);
    return vector + turn.w * twice + cross(turn.xyz, twice);
}

// How far a map reaches towards the side that a surface faces, in steps of its depth; 0 is nothing.
int steps_at(ivec2 cell, vec2 across, float facing) {
    int word = int(texelFetch(maps, cell, 0).x);
    bool is_inside = max(abs(across.x), abs(across.y)) < 0.5 * side - 0.01;
    return is_inside ? (facing > 0.0 ? word >> 16 : word) & 0xffff : 0;
}

float height_of(int steps) {
    return (float(steps) - 32768.0) * (side / 65536.0);
}

// From 0 to 1. The outermost point on a texel's ray blocks if it lies above the tangent plane.
float blocked_along(int i, vec3 point, vec4 plane, vec2 set_corner) {
    vec3 right = vec3(rights[i].xy, 0.0);
    vec2 across = vec2(dot(point, right), dot(point, ups[i]));
    vec2 middle = set_corner + (vec2(i % 4, i / 4) + 0.5) * side;
    float facing = dot(plane.xyz, backs[i]);
    if (is_jittered) {
        // Turning the ray moves it aside in step with how far it goes to its blocker.
        int guess = steps_at(ivec2(middle + across), across, facing);
        float start = dot(point, backs[i]) * (facing > 0.0 ? 1.0 : -1.0);
        across += jitter * max(guess != 0 ? height_of(guess) - start : -0.7 * start, 0.0);
    }
    ivec2 cell = ivec2(middle + across);
    int steps = steps_at(cell, across, facing);
    vec4 outermost = vec4(vec2(cell) - (middle - 0.5), height_of(steps), 1.0);
    float rise =
        dot(outermost, vec4(dot(plane.xyz, right), dot(plane.xyz, ups[i]), abs(facing), plane.w));
    return steps != 0 ? clamp(rise * (1.0 / RAMP), 0.0, 1.0) : 0.0;
}

// The share of the sky that the ground leaves.
float past_ground(Receiver receiver) {
    float height = dot(ground, vec4(receiver.position, 1.0)) * ground_reach;
    float hidden = 0.5 * (dot(ground.xyz, ground.xyz) - dot(ground.xyz, receiver.normal));
    return 1.0 - DARKEST_GROUND * max(hidden, 0.0) / (1.0 + height * height);
}

void main() {
    Receiver receiver = find_receiver();
    vec4 turn = turns[0];
    for (int i = 1; i < 9; i++) {
        turn = receiver.set == float(i) ? turns[i] : turn;
    }
    vec3 point = rotate((receiver.position - center.xyz) * center.w, turn);
    vec3 normal = rotate(receiver.normal, turn);
    vec3 light = rotate(to_light, turn);
    vec4 plane = vec4(normal, -dot(normal, point) - receiver.bias);
    float set_row = float(int((receiver.set + 0.5) / sets_across));
    vec2 set_corner = vec2(receiver.set - set_row * sets_across, set_row) * (4.0 * side);

    vec2 blocked = vec2(0.0);
    vec2 total = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        float facing = dot(normal, backs[i]);
        float nearness = max(dot(light, backs[i]) * (facing > 0.0 ? 1.0 : -1.0), 0.1);
        vec2 weights = abs(facing) * vec2(1.0, nearness * nearness);
        blocked += weights * blocked_along(i, point, plane, set_corner);
        total += weights;
    }
    vec2 open = past_ground(receiver) * max(1.0 - blocked / total, 0.0);
    result = uvec4(gesso_pack_sky_loss(1.0 - open));
}
