// The farthest depth in each quarter of each 4x4 pixels of the G-buffer, from the bottom left
// to the top right. An empty pixel is infinitely far.

uniform usampler2D surfaces;
uniform vec2 surface_texel;
uniform vec4 valid; // the centres of the first and the last pixel that may be read

out uvec4 farthest;

// The bits of positive floats sort as they do, and 0 less 1 is the largest of all.
uint depth_at(float x, float y) {
    vec2 pixel = clamp(gl_FragCoord.xy * 4.0 + vec2(x, y), valid.xy, valid.zw);
    return texture(surfaces, pixel * surface_texel).x - 1u;
}

uint quarter_at(float x, float y) {
    return max(max(depth_at(x - 0.5, y - 0.5), depth_at(x + 0.5, y - 0.5)),
               max(depth_at(x - 0.5, y + 0.5), depth_at(x + 0.5, y + 0.5)));
}

void main() {
    farthest = uvec4(quarter_at(-1.0, -1.0), quarter_at(1.0, -1.0), quarter_at(-1.0, 1.0),
                     quarter_at(1.0, 1.0));
}
