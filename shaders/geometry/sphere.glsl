// Writes the exact hit of a pixel's ray on a sphere or a stick into the G-buffer.
#include <common/ray_hits.glsl>
#include <geometry/store.glsl>

flat in vec4 sphere;
flat in uvec4 colors_and_ids;
#ifdef GESSO_STICKS
flat in vec4 axis;
#endif

void main() {
    vec2 plane = plane_at(gl_FragCoord.xy);
    vec2 slope = plane * gesso_perspective;
    vec3 center = sphere.xyz;
    uvec2 color_and_id = colors_and_ids.xz;
#ifdef GESSO_STICKS
    float along = stick_slide(plane * spread_at(center.z) - center.xy, slope, sphere.w, axis, true);
    center += along * axis.xyz;
    color_and_id = along < 0.0 ? colors_and_ids.xz : colors_and_ids.yw;
#endif
    vec4 hit = sphere_hit(plane * spread_at(center.z) - center.xy, slope, sphere.w, true);
    float depth = center.z - hit.z;
    if (hit.w < 0.0 || depth <= 0.0) {
        discard;
    }
    store(depth, hit.xyz, color_and_id, vec4(1.0), uvec2(0u));
}
