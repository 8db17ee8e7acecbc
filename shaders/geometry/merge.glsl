// Copies what the CPU found into the surface buffer, through the depth test.

uniform usampler2D splatted;
uniform vec2 splatted_texel;
uniform float gesso_farthest;

out uvec4 texel;

void main() {
    texel = texture(splatted, gl_FragCoord.xy * splatted_texel);
    if (texel.x == 0u) {
        discard;
    }
    gl_FragDepth = uintBitsToFloat(texel.x) / gesso_farthest;
}
