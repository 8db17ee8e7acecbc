// Lays what the CPU has shaded over the target, through its depth test.

uniform sampler2D colors;
uniform usampler2D depths;
uniform vec2 texel;

out vec4 color;

void main() {
    color = texture(colors, gl_FragCoord.xy * texel);
    if (color.a == 0.0) {
        discard;
    }
    gl_FragDepth = uintBitsToFloat(texture(depths, gl_FragCoord.xy * texel).x);
}
