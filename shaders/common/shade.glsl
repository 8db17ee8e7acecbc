// Joins a geometry's find_surface() to a look().
#include <effects/occlusion_lookup.glsl>

uniform vec4 gesso_depth_rows; // the projection's z and w rows, as they act on view z and on 1

out vec4 gesso_color;

void main() {
    Surface surface = find_surface();
#ifdef GESSO_OCCLUSION
    vec2 light = occlusion_at(plane_at(gl_FragCoord.xy), -surface.position.z);
    surface.occlusion *= light.x;
    surface.shadow = light.y;
#endif
    gesso_color = vec4(look(surface), surface.color.a);
    vec2 clip = gesso_depth_rows.xy * surface.position.z + gesso_depth_rows.zw;
    gl_FragDepth = clip.x / clip.y * 0.5 + 0.5;
}
