// Smooths a level of the occlusion pyramid among neighbours of about the same depth. A hollow one
// texel wide would otherwise show as a row of blots.
#include <passes/occlusion_lookup.glsl>

out uvec4 result;

void main() {
    uvec2 middle = texture(gesso_occlusion, gl_FragCoord.xy * gesso_occlusion_texel).xy;
    if (middle.x == 0u) {
        discard;
    }
    float depth = uintBitsToFloat(middle.x);
    float scale = gesso_occlusion_scale / (gesso_surface_gap * spread_at(depth));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 offset = vec2(i % 3 - 1, i / 3 - 1);
        uvec2 texel =
            texture(gesso_occlusion, (gl_FragCoord.xy + offset) * gesso_occlusion_texel).xy;
        float likeness = max(1.0 - abs(uintBitsToFloat(texel.x) - depth) * scale, 0.0);
        float weight = texel.x == 0u ? 0.0 : likeness / (1.0 + 0.3 * dot(offset, offset));
        sum += weight * vec3(int(texel.y) << 16 >> 16, int(texel.y) >> 16, 1.0);
    }
    result = uvec4(middle.x, pack_light(1.0 - sum.xy / (sum.z * LIGHT_STEPS)), 0u, 0u);
}
