// What lies behind a scene's objects: the skybox, and the shade that they cast on the ground. The
// ground itself is unseen, so its shade is black with an alpha, and suits any background.
#include <common/environment.glsl>
#include <common/lens.glsl>
#include <common/srgb.glsl>
#include <common/world_light.glsl>

uniform usampler2D opaque;
uniform vec2 opaque_texel;
uniform usampler2D ground;
uniform vec2 ground_texel;
uniform bool has_ground;
uniform bool has_sky;
uniform vec4 disc;
// A picture of the whole scene may be pasted on a page, so the shade ends within it.
uniform vec2 half_picture;   // on the image plane
uniform float edge_fade;     // from 0 to 1
uniform vec3 shadow_weights; // the share of the ground's light that each light gives

uniform float skybox_width;  // 0 for none
uniform float skybox_spread; // turns the image plane into slopes of rays
uniform bool is_tone_mapped;

out vec4 color;

// Some light bounces into the deepest shade.
const float DARKEST = 0.88;

void main() {
    vec2 at = gl_FragCoord.xy + gesso_margin;
    float depth = has_ground ? uintBitsToFloat(texture(ground, at * ground_texel).x) : 0.0;
    if (texture(opaque, at * opaque_texel).x != 0u || depth + skybox_width == 0.0) {
        discard;
    }
    vec2 plane = plane_at(gl_FragCoord.xy);
    float shade = 0.0;
    if (has_ground) {
        // Faint occlusion reaches for ever, and would grey the edges of the picture.
        vec3 aside = vec3(plane * spread_at(depth), -depth) - disc.xyz;
        float outwards = sqrt(dot(aside, aside)) / disc.w;
        vec4 lost = 1.0 - vec4(has_sky ? gesso_sky_shares().x : 1.0, gesso_light_shares());
        float sky = 1.0 - lost.x * smoothstep(0.0, 1.0, (0.55 - outwards) / 0.45);
        float lights = 1.0 - dot(shadow_weights, lost.yzw) * smoothstep(0.0, 0.6, 1.0 - outwards);
        vec2 inside = smoothstep(0.0, 0.3, 1.0 - abs(plane) / half_picture);
        shade = depth > 0.0 ? DARKEST * (1.0 - sqrt(sky * lights)) : 0.0;
        shade *= mix(1.0, inside.x * inside.y, edge_fade);
    }
    color = vec4(0.0, 0.0, 0.0, shade);
    if (skybox_width > 0.0) {
        vec2 place = gesso_panorama_place(vec3(plane * skybox_spread, -1.0));
        vec3 light = gesso_panorama_at(place, skybox_width, 0.0);
        color = vec4(
            to_srgb(is_tone_mapped ? gesso_tone_map(light) : min(light, 1.0)) * (1.0 - shade), 1.0);
    }
}
