// One level of the depth pyramid: the mean of those of 2x2 depths that are close to the median.
// Levels take the nearer and the farther median in turn, so that a thin bar or a thin gap, which
// fills two of the four, is gone after two levels. It would otherwise shade as if it were wide.
#include <common/lens.glsl>

uniform usampler2D finer;
uniform vec2 finer_texel;
uniform float finer_margin; // texels that it has round the picture
uniform vec2 finer_last;    // the centre of the last texel that holds anything
uniform bool takes_farther;
uniform float ratio; // of the two levels' sizes

out uvec4 result;

// In texels' widths: depths this far apart are not of one surface.
const float APART = 6.0;
const float EMPTY = 1e30;

float finer_depth(vec2 at) {
    return uintBitsToFloat(texture(finer, (min(at, finer_last) + finer_margin) * finer_texel).x);
}

void main() {
    // With an odd ratio these are one texel, and with an even one the middle two.
    vec2 low = gl_FragCoord.xy * ratio - 0.25;
    vec2 high = low + 0.5;
    vec4 depths = vec4(finer_depth(low), finer_depth(vec2(high.x, low.y)),
                       finer_depth(vec2(low.x, high.y)), finer_depth(high));
    vec4 held = mix(vec4(EMPTY), depths, greaterThan(depths, vec4(0.0)));
    vec2 lows = min(held.xy, held.zw);
    vec2 highs = max(held.xy, held.zw);
    vec2 middle = vec2(max(lows.x, lows.y), min(highs.x, highs.y));
    float nearer = min(middle.x, middle.y);
    float farther = max(middle.x, middle.y);
    float median = nearer < EMPTY ? nearer : min(lows.x, lows.y);
    median = takes_farther && farther < EMPTY ? farther : median;
    vec4 apart = min((held - median) / (APART * gesso_lens_step * spread_at(median)), 1e6);
    vec4 weights = max(1.0 - abs(apart), 0.0);
    float mean = dot(weights, depths) / dot(weights, vec4(1.0));
    result = uvec4(floatBitsToUint(mean));
}
