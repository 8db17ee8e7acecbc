// The geometry of the shading pass: whatever the surface buffer holds for one look.
#include <common/lens.glsl>
#include <common/surface.glsl>
#include <common/surface_buffer.glsl>

uniform usampler2D gesso_surfaces;
uniform vec2 gesso_surface_texel;
uniform uint gesso_look;

Surface find_surface() {
    uvec4 texel = texture(gesso_surfaces, gl_FragCoord.xy * gesso_surface_texel);
    if (texel.x == 0u || texel.y >> 25 != gesso_look) {
        discard;
    }
    float depth = uintBitsToFloat(texel.x);
    vec2 plane = plane_at(gl_FragCoord.xy);
    Surface surface;
    surface.position = vec3(plane * spread_at(depth), -depth);
    surface.normal = unpack_normal(texel.y);
    surface.to_eye = normalize(vec3(-plane * gesso_perspective, 1.0));
    surface.color = vec4(unpack_color(texel.z), 1.0);
    surface.group = texel.z >> 24;
    surface.id = texel.w;
    surface.occlusion = 1.0;
    surface.shadow = 1.0;
    return surface;
}
