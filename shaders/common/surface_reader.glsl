// Reading the surface buffer while shading. It may hold a margin round the tile, for outlines.
#include <common/lens.glsl>

#ifndef GESSO_PLAIN
uniform usampler2D gesso_surfaces;
uniform vec2 gesso_surface_texel;
uniform float gesso_margin;        // in pixels; also the width of outlines
uniform float gesso_outlined_step; // on the image plane

vec2 stored_place(vec2 offset) {
    return (gl_FragCoord.xy + gesso_margin + offset) * gesso_surface_texel;
}

uvec4 stored_at(vec2 offset) {
    return texture(gesso_surfaces, stored_place(offset));
}

// A flat slope falls on one side as much as it rises on the other, and so has no outline.
float outline_across(vec2 offset, float depth, uint group) {
    uvec4 a = stored_at(offset);
    uvec4 b = stored_at(-offset);
    vec2 depths = uintBitsToFloat(uvec2(a.x, b.x));
    float fall = (depths.x + depths.y - 2.0 * depth) / (gesso_outlined_step * spread_at(depth));
    bool is_border = a.x == 0u || b.x == 0u || (a.z >> 24 != group && depths.x >= depth) ||
                     (b.z >> 24 != group && depths.y >= depth);
    return is_border ? 1.0 : smoothstep(0.5, 1.2, fall);
}

float outline_at(float depth, uint group) {
    return max(outline_across(vec2(gesso_margin, 0.0), depth, group),
               outline_across(vec2(0.0, gesso_margin), depth, group));
}
#endif
