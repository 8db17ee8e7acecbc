// Reads a level of the occlusion pyramid for a point of a finer picture.
#include <common/lens.glsl>

uniform usampler2D gesso_occlusion; // depth as a float; occlusion and shadow, 16 bits each
uniform vec2 gesso_occlusion_texel;
uniform vec2 gesso_occlusion_origin; // its first texel's place on the image plane
uniform float gesso_occlusion_scale; // texels in a unit of that plane
uniform float gesso_surface_gap; // a step in depth of this many texels' widths parts two surfaces
uniform float gesso_darkest_pit;
uniform float
    gesso_freed; // 1 / the number of such steps in front of which a point is in full light

// Light is stored as what was lost, with a sign, so that zeros mean full light.
const float LIGHT_STEPS = 32767.0;

uint pack_light(vec2 light) {
    ivec2 lost = ivec2(clamp(1.0 - light, -1.0, 1.0) * LIGHT_STEPS);
    return uint(lost.x & 0xffff | lost.y << 16);
}

// Interpolates among the texels that lie at about the point's depth. A point that lies behind them
// all is in a pit too narrow for that level to have seen, and is darkened for it. One that lies
// far in front of them all is on something too thin for that level, and shares none of their shade.
vec2 occlusion_at(vec2 plane, float depth) {
    vec2 at = (plane - gesso_occlusion_origin) * gesso_occlusion_scale;
    // Many samples lie right on a texel, where rounding must not choose the cell.
    vec2 cell = floor(at + 0.004);
    vec2 along = at - cell;
    vec2 low = (cell + 0.5) * gesso_occlusion_texel;
    vec2 high = low + gesso_occlusion_texel;
    uvec2 a = texture(gesso_occlusion, low).xy;
    uvec2 b = texture(gesso_occlusion, vec2(high.x, low.y)).xy;
    uvec2 c = texture(gesso_occlusion, vec2(low.x, high.y)).xy;
    uvec2 d = texture(gesso_occlusion, high).xy;
    ivec4 lights = ivec4(a.y, b.y, c.y, d.y);

    // An empty texel has depth 0.
    vec4 depths = uintBitsToFloat(uvec4(a.x, b.x, c.x, d.x));
    vec4 behind =
        (depth - depths) * (gesso_occlusion_scale / (gesso_surface_gap * spread_at(depth)));
    vec4 likeness = max(1.0 - abs(behind), 0.002);
    vec4 weights =
        (vec2(1.01 - along.x, along.x + 0.01).xyxy * vec2(1.01 - along.y, along.y + 0.01).xxyy) *
        likeness;
    weights = mix(vec4(0.0), weights, greaterThan(depths, vec4(0.0)));
    float share = 1.0 / (dot(weights, vec4(1.0)) + 1e-20);
    vec2 lost = vec2(dot(weights, vec4(lights << 16 >> 16)), dot(weights, vec4(lights >> 16)));
    float least_depth = min(min(depths.x, depths.y), min(depths.z, depths.w));
    float least_behind = min(min(behind.x, behind.y), min(behind.z, behind.w));
    // A pit as deep as the inside of a capsid, seen through a pore, counts more than twice.
    float pit =
        clamp(least_behind * 2.0, 0.0, 1.0) + clamp(0.4 * least_behind * gesso_freed, 0.0, 1.3);
    pit = gesso_darkest_pit > 0.0 ? (least_depth > 0.0 ? pit : 0.0) : 0.0;
    float most_behind = max(max(behind.x, behind.y), max(behind.z, behind.w));
    lost = min(lost, lost * clamp(1.25 + most_behind * gesso_freed, 0.0, 1.0));
    return (1.0 - lost * (share * (1.0 / LIGHT_STEPS))) * (1.0 - gesso_darkest_pit * pit);
}
