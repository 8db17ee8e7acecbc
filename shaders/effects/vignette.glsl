// Darkens the picture towards its corners.
#pragma reach 0

uniform float vignette_strength = 0.4; // the share of the light that a corner loses

vec4 effect(vec2 at) {
    vec2 off = at - 0.5;
    vec4 color = source(at);
    return vec4(color.rgb * (1.0 - 2.0 * vignette_strength * dot(off, off)), color.a);
}
