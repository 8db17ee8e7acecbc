// Deferred shading: reads the G-buffer's pixels of one look, and joins them to the look() that
// follows. Each GESSO_HAS_ flag is a constant in GL, and a uniform on the CPU.
#include <common/environment.glsl>
#include <common/gbuffer.glsl>
#include <common/lens.glsl>
#include <common/lights.glsl>
#include <common/srgb.glsl>
#include <common/surface.glsl>
#include <common/window_depth.glsl>
#include <common/world_light.glsl>
#include <passes/occlusion_lookup.glsl>

uniform usampler2D gesso_surfaces;
uniform vec2 gesso_surface_texel;
uniform usampler2D gesso_materials;
uniform vec2 gesso_material_texel;
uniform usampler2D gesso_opaque; // the opaque surfaces, while a translucent layer is shaded
uniform vec2 gesso_opaque_texel;
uniform uint gesso_look;

// A compiler keeps each of these only if the look reads that member of Surface.
uniform bool gesso_has_emission;
uniform bool gesso_has_vertex_light;
uniform bool gesso_has_outline;

// With GESSO_HAS_WORLD_LIGHT, which of its shares count.
uniform bool gesso_has_sky;
uniform bool gesso_has_shadows;
// Under a true sky, from 0 to 1: how far the scene is made of countless grains. Their crevices
// would leave it dim, and hide its broad form, so it gets more light and more contrast.
uniform float gesso_grain;
uniform bool gesso_has_more_contrast;
// From 0 to 1. A cutaway or a close-up may show only places that the sky hardly reaches. They get a
// fill light in place of what would bounce there, and the view's own occlusion gives that its form.
uniform float gesso_fill;
float gesso_filled = 0.0; // at this pixel

uniform vec4 gesso_depth_cue; // colour and amount
uniform vec2 gesso_cue_range;
uniform vec3 gesso_ink = vec3(0.1, 0.1, 0.14);

out vec4 gesso_color; // premultiplied

uvec4 gesso_gbuffer_at(vec2 offset) {
    return texture(gesso_surfaces, (gl_FragCoord.xy + gesso_margin + offset) * gesso_surface_texel);
}

#include <passes/outline.glsl>

vec3 look(Surface surface);

// A true share of the sky, toned: peaks get brighter and crevices darker.
float gesso_toned(float share) {
    float open = min(share * (1.1 + 0.35 * gesso_grain), 1.03 + 0.35 * gesso_grain);
    float toned = 0.015 + open * mix(open, 1.0, 0.3 - 0.22 * gesso_grain);
    toned *= gesso_has_more_contrast ? 0.15 + 1.03 * toned : 1.0;
    return toned + gesso_filled * max(1.0 - toned, 0.0);
}

// Occlusion toned for a picture. Most of a true sky's light comes from the side of the first light.
float gesso_ambient_light(Surface surface) {
    return GESSO_HAS_WORLD_LIGHT && gesso_has_sky
               ? gesso_toned(mix(surface.occlusion, gesso_sky_shares().y, 0.8))
               : surface.occlusion;
}

bool gesso_has_cast_shadow() {
    return GESSO_HAS_WORLD_LIGHT && gesso_has_shadows;
}

// The same for a look that works on stored values, where a square root stands for the sRGB curve.
vec3 occluded(vec3 color, Surface surface) {
    return clamp(color, 0.0, 1.0) * sqrt(clamp(gesso_ambient_light(surface), 0.0, 1.0));
}

Surface gesso_with_material(Surface surface, bool has_material) {
    uvec4 texel = texture(gesso_materials, (gl_FragCoord.xy + gesso_margin) * gesso_material_texel);
    vec4 material = unpack_material(texel.x);
    if (has_material) {
        surface.metallic = material.x;
        surface.roughness = material.y;
        surface.cavity = material.z;
    }
    if (GESSO_IS_TRANSLUCENT) {
        surface.color.a = material.w;
    }
    bool has_radiance = has_material && (texel.x & 1u) == 1u;
    if (gesso_has_emission) {
        surface.emission = unpack_radiance(has_radiance ? texel.y : 0u);
    }
    if (gesso_has_vertex_light) {
        vec3 light = unpack_radiance(texel.z) * gesso_unshadowed.x;
        surface.vertex_light = has_radiance && texel.z >> 31 == 1u ? light : surface.vertex_light;
    }
    return surface;
}

Surface gesso_unpack_surface(uvec4 texel, float outline) {
    float depth = uintBitsToFloat(texel.x);
    vec2 plane = plane_at(gl_FragCoord.xy);
    vec3 position = vec3(plane * spread_at(depth), -depth);
    vec3 normal = unpack_normal(texel.y);
    gesso_unshadowed = GESSO_HAS_WORLD_LIGHT ? gesso_light_shares() : vec3(1.0);
    Surface surface = Surface(position, normal, normalize(vec3(-plane * gesso_perspective, 1.0)),
                              vec4(unpack_color(texel.z), 1.0), diffuse_light(position, normal),
                              texel.z >> 24, 1.0, 1.0, 0.0, 0.0, 0.4, 1.0, vec3(0.0));
    if (GESSO_HAS_MATERIALS) {
        surface = gesso_with_material(surface, texel.y >> 31 == 1u);
    }
    if (GESSO_HAS_OCCLUSION) {
        vec2 light = occlusion_at(plane, depth);
        surface.occlusion = light.x;
        surface.shadow = light.y;
    }
    if (GESSO_HAS_WORLD_LIGHT) {
        float form = surface.occlusion * mix(surface.occlusion, 1.0, 0.7 * gesso_grain);
        gesso_filled = gesso_fill * (GESSO_HAS_OCCLUSION ? 0.6 * form : 0.2);
        surface.occlusion = gesso_has_sky ? gesso_sky_shares().x : surface.occlusion;
        surface.shadow = gesso_has_sky ? gesso_toned(gesso_sky_shares().y) : surface.shadow;
        surface.shadow = gesso_has_shadows ? gesso_unshadowed.x : surface.shadow;
    }
    if (gesso_has_outline) {
        surface.outline = outline;
    }
    return surface;
}

void main() {
    uvec4 texel = gesso_gbuffer_at(vec2(0.0));
    if (texel.x == 0u || (texel.y >> 25 & 63u) != gesso_look) {
        discard;
    }
    float depth = uintBitsToFloat(texel.x);
    if (GESSO_IS_TRANSLUCENT) {
        // The slack lets a translucent face show on an opaque one that it lies on.
        float opaque = uintBitsToFloat(
            texture(gesso_opaque, (gl_FragCoord.xy + gesso_margin) * gesso_opaque_texel).x);
        if (opaque > 0.0 && depth > opaque * 1.00001) {
            discard;
        }
    }
    float outline = 0.0;
    if (GESSO_HAS_OUTLINES) {
        outline = outline_at(depth, texel.z >> 24);
    }
    Surface surface = gesso_unpack_surface(texel, outline);
    vec4 color = vec4(clamp(look(surface), 0.0, 1.0), surface.color.a);
    if (GESSO_HAS_INK) {
        color.rgb = mix(color.rgb, gesso_ink, 0.92 * outline);
        color.a = mix(color.a, sqrt(color.a), outline);
    }
    if (GESSO_HAS_DEPTH_CUE) {
        float far = smoothstep(0.0, 1.0,
                               (depth - gesso_cue_range.x) /
                                   (gesso_cue_range.y - gesso_cue_range.x + 1e-30));
        color.rgb = mix(color.rgb, gesso_depth_cue.rgb, gesso_depth_cue.a * far);
    }
    gesso_color = GESSO_IS_TRANSLUCENT ? vec4(color.rgb * color.a, color.a) : vec4(color.rgb, 1.0);
    gl_FragDepth = gesso_window_depth(depth);
}
