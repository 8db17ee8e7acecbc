// One level of the depth pyramid: the mean of 2x2 depths, less those far behind the nearest.
#include <common/lens.glsl>

uniform usampler2D finer;
uniform vec2 finer_texel;
uniform float finer_margin; // texels that it has round the picture
uniform vec2 finer_last;    // the centre of the last texel that holds anything
uniform float gesso_surface_gap;
uniform float ratio; // of the two levels' sizes

out uvec4 result;

float finer_depth(vec2 at) {
    return uintBitsToFloat(texture(finer, (min(at, finer_last) + finer_margin) * finer_texel).x);
}

void main() {
    // With an odd ratio these are one texel, and with an even one the middle two.
    vec2 low = gl_FragCoord.xy * ratio - 0.25;
    vec2 high = low + 0.5;
    vec4 depths = vec4(finer_depth(low), finer_depth(vec2(high.x, low.y)),
                       finer_depth(vec2(low.x, high.y)), finer_depth(high));
    vec4 held = mix(vec4(1e30), depths, greaterThan(depths, vec4(0.0)));
    float nearest = min(min(held.x, held.y), min(held.z, held.w));
    vec4 behind =
        min((held - nearest) / (gesso_surface_gap * gesso_lens_step * spread_at(nearest)), 1e6);
    vec4 weights = 1.0 / (1.0 + behind * behind);
    float mean = dot(weights, depths) / dot(weights, vec4(1.0));
    result = uvec4(floatBitsToUint(mean));
}
