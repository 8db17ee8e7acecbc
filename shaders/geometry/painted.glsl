// Lays what the CPU has shaded over the target, through its depth test if it has one.

uniform usampler2D pixels; // RGBA8, or zero for nothing
uniform vec2 texel;
#ifdef GESSO_DEPTH
uniform usampler2D depths;
uniform vec2 depth_texel;
#endif

out vec4 color;

void main() {
    int word = int(texture(pixels, gl_FragCoord.xy * texel).x);
    if (word == 0) {
        discard;
    }
    color = vec4(ivec4(word, word >> 8, word >> 16, word >> 24) & 0xff) * (1.0 / 255.0);
#ifdef GESSO_DEPTH
    gl_FragDepth = uintBitsToFloat(texture(depths, gl_FragCoord.xy * depth_texel).x);
#endif
}
