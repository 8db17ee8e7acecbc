// The geometry of the shading pass: whatever the surface buffer holds for one look.
#include <common/lights.glsl>
#include <common/surface.glsl>
#include <common/surface_buffer.glsl>
#include <common/surface_reader.glsl>

#ifdef GESSO_GLOWS
uniform usampler2D gesso_glows; // only on the CPU
#endif

Surface find_surface() {
    uvec4 texel = stored_at(vec2(0.0));
    if (texel.x == 0u || (texel.y >> 25 & 63u) != gesso_slot) {
        discard;
    }
    float depth = uintBitsToFloat(texel.x);
    vec2 plane = plane_at(gl_FragCoord.xy);
    Surface surface = plain_surface();
    surface.position = vec3(plane * spread_at(depth), -depth);
    surface.normal = unpack_normal(texel.y);
    surface.color.rgb = unpack_color(texel.z);
    surface.group = texel.z >> 24;
    surface.vertex_light = diffuse_light(surface.position, surface.normal);
    if (texel.y >> 31 == 1u) {
        vec3 material = unpack_color(texel.w);
        surface.metallic = material.x;
        surface.roughness = material.y;
        surface.cavity = material.z;
#ifdef GESSO_GLOWS
        uint glow = texture(gesso_glows, stored_place(vec2(0.0))).x;
        surface.emission = unpack_color(texel.w >> 24 == 1u ? glow : 0u);
#endif
    }
    return surface;
}
