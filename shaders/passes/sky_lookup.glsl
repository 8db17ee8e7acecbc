// The cosine-weighted share of the sky that is blocked, from one set of eight sky maps. Each map
// is looked up from whichever of its two sides the surface faces. A second share weighs the sky
// round the first light more, and so shows broad forms as a soft shadow does.
#include <common/receiver.glsl>
#include <common/world_light.glsl>

uniform usampler2D maps;
uniform float side;     // of a map, in texels
uniform vec4 center;    // of the maps in view space, and their texels in a unit of length
uniform vec4 turns[18]; // for each set, the quaternion from view space to that of these axes
// The maps' right, up and back directions. Each vec4 is one coordinate of four maps: the CPU then
// reads four texels together, and waits for memory once.
uniform vec4 rights[6];
uniform vec4 ups[6];
uniform vec4 backs[6];
uniform float first_set;
uniform bool alternates;   // between the first and the last nine sets, among a pixel's samples
uniform float sets_across; // the atlas
uniform vec3 to_light;
// On a smooth surface, each direction would show its own faint outline of the scene. There the
// samples of a pixel turn the rays a little, each by its own angles.
uniform bool is_jittered;
uniform float widest_jitter;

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

vec4 rightwards(vec3 vector, int group) {
    return vector.x * rights[3 * group] + vector.y * rights[3 * group + 1];
}

vec4 upwards(vec3 vector, int group) {
    return vector.x * ups[3 * group] + vector.y * ups[3 * group + 1] +
           vector.z * ups[3 * group + 2];
}

vec4 backwards(vec3 vector, int group) {
    return vector.x * backs[3 * group] + vector.y * backs[3 * group + 1] +
           vector.z * backs[3 * group + 2];
}

// How far four maps reach towards the sides that a surface faces, in steps of their depth; 0 is
// nothing. src/render/sky_maps.c has the layout.
vec4 steps_at(ivec2 corner, int group, vec4 x, vec4 y, vec4 facing) {
    ivec4 rows = ivec4(y + 0.5 * side);
    ivec4 across = corner.x + (ivec4(x + 0.5 * side) << 2 | rows & 3);
    ivec4 up = corner.y + ivec4((float(group) + vec4(0.0, 0.25, 0.5, 0.75)) * side) + (rows >> 2);
    ivec4 words = ivec4(
        texelFetch(maps, ivec2(across.x, up.x), 0).x, texelFetch(maps, ivec2(across.y, up.y), 0).x,
        texelFetch(maps, ivec2(across.z, up.z), 0).x, texelFetch(maps, ivec2(across.w, up.w), 0).x);
    vec4 steps =
        mix(vec4(words & 0xffff), vec4(words >> 16 & 0xffff), greaterThan(facing, vec4(0.0)));
    return mix(vec4(0.0), steps, lessThan(max(abs(x), abs(y)), vec4(0.5 * side - 0.01)));
}

vec4 heights_of(vec4 steps) {
    return (steps - 32768.0) * (side / 65536.0);
}

// Along the sides that a surface faces.
vec4 outwards(vec3 vector, int group, vec4 facing) {
    vec4 along = backwards(vector, group);
    return mix(-along, along, greaterThan(facing, vec4(0.0)));
}

vec4 texel_middles(vec4 at) {
    return vec4(ivec4(at + 0.5 * side)) + (0.5 - 0.5 * side);
}

// From 0 to 1. The outermost point on a texel's ray blocks if it lies above the tangent plane.
vec4 blocked_along(int group, vec3 point, vec4 plane, ivec2 corner, Receiver receiver) {
    vec4 x = rightwards(point, group);
    vec4 y = upwards(point, group);
    vec4 facing = backwards(plane.xyz, group);
    if (is_jittered) {
        // Turning a ray moves it aside in step with how far it goes to its blocker.
        vec4 guess = steps_at(corner, group, x, y, facing);
        vec4 start = outwards(point, group, facing);
        vec4 way =
            max(mix(-0.7 * start, heights_of(guess) - start, greaterThan(guess, vec4(0.0))), 0.0);
        vec2 jitter = widest_jitter * scattered(receiver, vec2(0.754878, 0.569840));
        // A shift of up to half a texel hides the texels' edges.
        vec2 shift = 0.5 * scattered(receiver, vec2(0.618034, 0.414214));
        x += jitter.x * way + shift.x;
        y += jitter.y * way + shift.y;
    }
    vec4 steps = steps_at(corner, group, x, y, facing);
    vec4 rise = texel_middles(x) * rightwards(plane.xyz, group) +
                texel_middles(y) * upwards(plane.xyz, group) + heights_of(steps) * abs(facing) +
                plane.w;
    return clamp(min(rise * (1.0 / RAMP), steps), 0.0, 1.0);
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
    float set = receiver.set + first_set;
    if (alternates) {
        set += 9.0 * float(int(receiver.sample_number) & 1);
        for (int i = 9; i < 18; i++) {
            turn = set == float(i) ? turns[i] : turn;
        }
    }
    vec3 point = rotate((receiver.position - center.xyz) * center.w, turn);
    vec3 normal = rotate(receiver.normal, turn);
    vec3 light = rotate(to_light, turn);
    vec4 plane = vec4(normal, -dot(normal, point) - receiver.bias);
    float set_row = float(int((set + 0.5) / sets_across));
    ivec2 set_corner = ivec2(vec2(4.0 * (set - set_row * sets_across), 2.0 * set_row) * side);

    vec2 blocked = vec2(0.0);
    vec2 total = vec2(0.0);
    for (int group = 0; group < 2; group++) {
        vec4 facing = backwards(normal, group);
        vec4 nearness = max(outwards(light, group, facing), 0.1);
        vec4 broad = abs(facing) * nearness * nearness;
        vec4 shares = blocked_along(group, point, plane, set_corner, receiver);
        blocked += vec2(dot(abs(facing), shares), dot(broad, shares));
        total += vec2(dot(abs(facing), vec4(1.0)), dot(broad, vec4(1.0)));
    }
    vec2 open = past_ground(receiver) * max(1.0 - blocked / total, 0.0);
    result = uvec4(gesso_pack_sky_loss(1.0 - open));
}
