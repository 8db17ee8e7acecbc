// Writes a triangle's surface into the surface buffer.
#include <common/surface_buffer.glsl>
#include <geometry/mesh.glsl>

uniform float gesso_farthest;
uniform bool gesso_finds_hits;

out uvec4 texel;

void main() {
    Surface surface = mesh_surface();
    float depth = max(-surface.position.z, 1e-30);
    uint material = pack_color(vec3(surface.metallic, surface.roughness, surface.cavity));
    gl_FragDepth = depth / gesso_farthest;
    texel = uvec4(floatBitsToUint(depth), pack_normal(surface.normal),
                  surface.group << 24 | pack_color(surface.color.rgb),
                  gesso_finds_hits ? mesh_copy.x : material);
}
