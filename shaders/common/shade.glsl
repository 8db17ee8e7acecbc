// Joins a geometry's find_surface() to the look() that follows, and gives looks what they may call.
#include <common/lights.glsl>
#include <common/srgb.glsl>
#include <common/surface_reader.glsl>
#if defined(GESSO_OCCLUSION) && !defined(GESSO_BLEND)
#include <effects/occlusion_lookup.glsl>
#endif

uniform vec4 gesso_depth_rows; // the projection's z and w rows, as they act on view z and on 1
uniform vec4 gesso_depth_cue;  // colour and amount
uniform vec2 gesso_cue_range;

out vec4 gesso_color;

vec3 look(Surface surface);

// Occlusion for a look that works on stored values, where a square root stands for the sRGB curve.
vec3 occluded(vec3 color, Surface surface) {
    return clamp(color, 0.0, 1.0) * sqrt(clamp(surface.occlusion, 0.0, 1.0));
}

void main() {
    Surface surface = find_surface();
    vec2 plane = plane_at(gl_FragCoord.xy);
    float depth = -surface.position.z;
    surface.to_eye = normalize(vec3(-plane * gesso_perspective, 1.0));
#if defined(GESSO_OCCLUSION) && !defined(GESSO_BLEND)
    vec2 light = occlusion_at(plane, depth);
    surface.occlusion = light.x;
    surface.shadow = light.y;
#endif
#if defined(GESSO_OUTLINE) && !defined(GESSO_BLEND) && !defined(GESSO_PLAIN)
    surface.outline = outline_at(depth, surface.group);
#endif
    gesso_color = vec4(clamp(look(surface), 0.0, 1.0), surface.color.a);
#ifdef GESSO_DEPTH_CUE
    float far = smoothstep(
        0.0, 1.0, (depth - gesso_cue_range.x) / (gesso_cue_range.y - gesso_cue_range.x + 1e-30));
    gesso_color.rgb = mix(gesso_color.rgb, gesso_depth_cue.rgb, gesso_depth_cue.a * far);
#endif
#ifndef GESSO_PLAIN
    vec2 clip = gesso_depth_rows.xy * surface.position.z + gesso_depth_rows.zw;
    gl_FragDepth = clip.x / clip.y * 0.5 + 0.5;
#endif
}
