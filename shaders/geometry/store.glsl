// Writes a fragment into the G-buffer. With GESSO_PEEL it writes the next translucent layer, by the
// depth peeling of C. Everitt, "Interactive Order-Independent Transparency" (2001).
#include <common/gbuffer.glsl>
#include <common/lens.glsl>

uniform uint gesso_look_bits; // the look's number and the bit for a material, in their places
uniform float gesso_farthest;

layout(location = 0) out uvec4 surface_texel;
#ifdef GESSO_MATERIALS
layout(location = 1) out uvec4 material_texel;
#endif

#ifdef GESSO_PEEL
uniform vec2 gesso_translucency; // opacity and rim
uniform uint gesso_shell_bit;    // 0 if all of the object's surfaces show
uniform bool gesso_is_first_layer;
uniform float gesso_least_transmittance;
uniform usampler2D gesso_opaque;
// The layer in front. It has no use for ids, and holds in their place how much light gets through
// it and all before it. The last word of its material has a bit for each shell met so far.
uniform usampler2D gesso_nearer_surfaces;
uniform usampler2D gesso_nearer_materials;

void peel(float depth, float alpha) {
    float transmittance = 1.0;
    uint shells = 0u;
    if (!gesso_is_first_layer) {
        ivec2 pixel = ivec2(gl_FragCoord.xy);
        uvec4 nearer = texelFetch(gesso_nearer_surfaces, pixel, 0);
        float opaque = uintBitsToFloat(texelFetch(gesso_opaque, pixel, 0).x);
        transmittance = uintBitsToFloat(nearer.w);
        shells = texelFetch(gesso_nearer_materials, pixel, 0).w;
        if (transmittance < gesso_least_transmittance || (shells & gesso_shell_bit) != 0u ||
            depth <= uintBitsToFloat(nearer.x) * SAME_LAYER_RATIO ||
            (opaque > 0.0 && depth > opaque * 1.001)) {
            discard;
        }
    }
    if (alpha < 0.5 / 255.0 && gesso_shell_bit == 0u) {
        discard;
    }
    surface_texel.w = floatBitsToUint(transmittance * (1.0 - alpha));
    material_texel.w = shells | gesso_shell_bit;
}
#endif

// `material` is metallic, roughness, cavity and alpha; `radiance` is the last two words of its
// texel.
void store(float depth, vec3 normal, uvec2 color_and_id, vec4 material, uvec2 radiance) {
    gl_FragDepth = depth / gesso_farthest;
    surface_texel =
        uvec4(floatBitsToUint(depth), pack_normal(normal) | gesso_look_bits, color_and_id);
#ifdef GESSO_PEEL
    material.a = alpha_at_rim(material.a * gesso_translucency.x, gesso_translucency.y, normal,
                              plane_at(gl_FragCoord.xy) * gesso_perspective);
#endif
#ifdef GESSO_MATERIALS
    material_texel = uvec4(pack_material(material) | 1u, radiance, 0u);
#endif
#ifdef GESSO_PEEL
    peel(depth, material.a);
#endif
}
