// Makes a G-buffer of the ground, a disc under the scene, where nothing opaque hides it.
#include <common/gbuffer.glsl>
#include <common/lens.glsl>

uniform usampler2D opaque;
uniform vec2 opaque_texel;
uniform vec4 disc; // its centre in view space, and its radius
uniform vec3 up;

out uvec4 result;

void main() {
    vec2 plane = plane_at(gl_FragCoord.xy);
    vec3 start = vec3(plane * (1.0 - gesso_perspective), 0.0) - disc.xyz;
    vec3 ray = vec3(plane * gesso_perspective, -1.0);
    float descent = max(-dot(ray, up), 1e-12);
    float depth = dot(start, up) / descent;
    vec3 aside = start + depth * ray;
    if (texture(opaque, gl_FragCoord.xy * opaque_texel).x != 0u || descent < 1e-6 || depth <= 0.0 ||
        dot(aside, aside) > disc.w * disc.w) {
        discard;
    }
    result = uvec4(floatBitsToUint(depth), pack_normal(up), 0u, 0u);
}
