// Lays shaded pixels over the target, through its depth test if it has one.

uniform sampler2D colors; // premultiplied
uniform vec2 color_texel;
#ifdef GESSO_DEPTH
#include <common/window_depth.glsl>
uniform usampler2D depths;
uniform vec2 depth_texel;
#endif

out vec4 color;

void main() {
    color = texture(colors, gl_FragCoord.xy * color_texel);
    if (color.a == 0.0) {
        discard;
    }
#ifdef GESSO_DEPTH
    uint depth = texture(depths, gl_FragCoord.xy * depth_texel).x;
    gl_FragDepth = gesso_window_depth(uintBitsToFloat(depth));
#endif
}
