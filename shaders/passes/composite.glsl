// Lays premultiplied pixels over the target, through its depth test if it has one.
#include <common/window_depth.glsl>

// With GESSO_PACKED, a texel holds a colour's four bytes and then its depth. A software driver
// reads that in half the time that it takes over the two apart.
#ifdef GESSO_PACKED
uniform usampler2D colors;
#else
uniform sampler2D colors;
#ifdef GESSO_DEPTH
uniform usampler2D depths;
uniform vec2 depth_texel;
#endif
#endif
uniform vec2 color_texel;

out vec4 color;

// A skybox has no depth, and lies behind everything.
float stored_depth(uint bits) {
    return bits == 0u ? 1.0 : gesso_window_depth(uintBitsToFloat(bits));
}

void main() {
#ifdef GESSO_PACKED
    uvec2 texel = texture(colors, gl_FragCoord.xy * color_texel).xy;
    color = vec4(ivec4(texel.x, texel.x >> 8, texel.x >> 16, texel.x >> 24) & 255) * (1.0 / 255.0);
#else
    color = texture(colors, gl_FragCoord.xy * color_texel);
#endif
    if (color.a == 0.0) {
        discard;
    }
#if defined(GESSO_DEPTH) && defined(GESSO_PACKED)
    gl_FragDepth = stored_depth(texel.y);
#elif defined(GESSO_DEPTH)
    gl_FragDepth = stored_depth(texture(depths, gl_FragCoord.xy * depth_texel).x);
#endif
}
