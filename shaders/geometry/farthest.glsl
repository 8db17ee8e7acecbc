// The farthest depth in each 4x4 pixels of the surface buffer. An empty pixel is infinitely far.

uniform usampler2D surfaces;
uniform ivec4 valid; // the first and the last pixel that may be read

out uvec4 farthest;

void main() {
    // The bits of positive floats sort as they do, and 0 less 1 is the largest of all.
    uint most = 0u;
    for (int i = 0; i < 16; i++) {
        ivec2 pixel = ivec2(gl_FragCoord.xy) * 4 + ivec2(i & 3, i >> 2);
        most = max(most, texelFetch(surfaces, clamp(pixel, valid.xy, valid.zw), 0).x - 1u);
    }
    farthest = uvec4(most);
}
