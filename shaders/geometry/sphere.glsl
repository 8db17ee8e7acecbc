// Writes the exact hit of a pixel's ray on a sphere into the surface buffer. The sums are those of
// intersect() in src/splat/kernel.h.
#include <common/lens.glsl>
#include <common/surface_buffer.glsl>

uniform float gesso_farthest;
uniform uint gesso_look;

flat in vec4 sphere;
flat in uvec2 color_and_id;

out uvec4 texel;

void main() {
    vec2 plane = plane_at(gl_FragCoord.xy);
    vec2 slope = plane * gesso_perspective;
    vec2 aside = plane * spread_at(sphere.z) - sphere.xy;
    float a = dot(slope, slope) + 1.0;
    float b = dot(aside, slope);
    float discriminant = b * b + a * (sphere.w * sphere.w - dot(aside, aside));
    float z = (b + sqrt(max(discriminant, 0.0))) / a;
    float depth = sphere.z - z;
    if (discriminant < 0.0 || depth <= 0.0) {
        discard;
    }
    gl_FragDepth = depth / gesso_farthest;
    texel = uvec4(floatBitsToUint(depth),
                  pack_normal(vec3(aside - z * slope, z)) | gesso_look << 25, color_and_id);
}
