// Outlines: how much of a pixel lies within a line's width of a step in depth or of another group.
// The ink lies on the nearer surface. It follows passes/shade.glsl's gesso_gbuffer_at().

// Three rings of neighbours, as radii in pixels and weights. Weights between 0 and 1 give widths
// between whole pixels, and a wide line needs an inner ring lest it jump over narrow gaps.
uniform vec3 gesso_outline_radii;
uniform vec3 gesso_outline_weights;
uniform float gesso_outlined_step; // the least step in depth, on the image plane

// Opposite neighbours are taken together. A flat slope falls on one side as much as it rises on the
// other, and so has no outline.
float outline_across(vec2 reach, float depth, uint group) {
    vec2 offset = floor(reach + 0.5);
    uvec4 a = gesso_gbuffer_at(offset);
    uvec4 b = gesso_gbuffer_at(-offset);
    vec2 depths = uintBitsToFloat(uvec2(a.x, b.x));
    float fall = (depths.x + depths.y - 2.0 * depth) / (gesso_outlined_step * spread_at(depth));
    bool is_border = a.x == 0u || b.x == 0u || (a.z >> 24 != group && depths.x >= depth) ||
                     (b.z >> 24 != group && depths.y >= depth);
    return is_border ? 1.0 : smoothstep(0.5, 1.2, fall);
}

// Eight neighbours, 45 degrees apart, from `first` on.
float gesso_outline_ring(vec2 first, float depth, uint group) {
    vec2 second = vec2(first.x - first.y, first.x + first.y) * 0.7071;
    return max(max(outline_across(first, depth, group),
                   outline_across(vec2(-first.y, first.x), depth, group)),
               max(outline_across(second, depth, group),
                   outline_across(vec2(-second.y, second.x), depth, group)));
}

float outline_at(float depth, uint group) {
    float outline = 0.0;
    for (int i = 0; i < 3; i++) {
        vec2 first = gesso_outline_radii[i] * (i == 0 ? vec2(1.0, 0.0) : vec2(0.9239, 0.3827));
        if (gesso_outline_weights[i] > 0.0) {
            outline =
                max(outline, gesso_outline_weights[i] * gesso_outline_ring(first, depth, group));
        }
    }
    return outline;
}
