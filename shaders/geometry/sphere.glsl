// Writes the exact hit of a pixel's ray on a sphere or stick into the surface buffer. The sums are
// those of src/splat/leaves.h.
#include <common/lens.glsl>
#include <common/surface_buffer.glsl>

uniform float gesso_farthest;

flat in vec4 sphere;
flat in uvec4 colors_and_ids;

out uvec4 texel;

#ifdef GESSO_STICKS
flat in vec4 axis;

// How far along the stick lies the sphere that the ray meets first.
float slide(vec2 aside, vec2 slope) {
    float start = dot(aside, axis.xy);
    float rate = dot(slope, axis.xy) + axis.z;
    float a = max(dot(slope, slope) + 1.0 - rate * rate, 1e-7);
    float b = dot(aside, slope) - start * rate;
    float c = dot(aside, aside) - start * start - sphere.w * sphere.w;
    return clamp(start - rate * (b + sqrt(max(b * b - a * c, 0.0))) / a, -axis.w, axis.w);
}
#endif

void main() {
    vec2 plane = plane_at(gl_FragCoord.xy);
    vec2 slope = plane * gesso_perspective;
    vec3 center = sphere.xyz;
    uvec2 color_and_id = colors_and_ids.xz;
#ifdef GESSO_STICKS
    float along = slide(plane * spread_at(center.z) - center.xy, slope);
    center += along * axis.xyz;
    color_and_id = along < 0.0 ? colors_and_ids.xz : colors_and_ids.yw;
#endif
    vec2 aside = plane * spread_at(center.z) - center.xy;
    float a = dot(slope, slope) + 1.0;
    float b = dot(aside, slope);
    float discriminant = b * b + a * (sphere.w * sphere.w - dot(aside, aside));
    float z = (b + sqrt(max(discriminant, 0.0))) / a;
    float depth = center.z - z;
    if (discriminant < 0.0 || depth <= 0.0) {
        discard;
    }
    gl_FragDepth = depth / gesso_farthest;
    texel = uvec4(floatBitsToUint(depth), pack_normal(vec3(aside - z * slope, z)), color_and_id);
}
