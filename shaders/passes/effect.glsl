// What dialects/effect.glsl is to GL, for the effects that the CPU runs. They read only their own
// pixel, so they can work in place.

uniform usampler2D gesso_source; // premultiplied RGBA8, bottom row first
uniform vec2 gesso_texel;

out vec4 gesso_result;

vec4 source(vec2 at) {
    uint word = texture(gesso_source, gl_FragCoord.xy * gesso_texel).x;
    vec4 bytes = vec4(word & 255u, (word >> 8) & 255u, (word >> 16) & 255u, word >> 24);
    return vec4(bytes.rgb / max(bytes.a, 1.0), bytes.a * (1.0 / 255.0));
}

vec4 effect(vec2 at);

void main() {
    vec2 at = gl_FragCoord.xy * gesso_texel;
    vec4 color = clamp(effect(vec2(at.x, 1.0 - at.y)), 0.0, 1.0);
    gesso_result = vec4(color.rgb * color.a, color.a);
}
