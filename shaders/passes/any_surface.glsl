// Whether any pixel of a cell of the G-buffer holds a surface.

uniform usampler2D surfaces;
uniform vec4 valid; // the first pixel that may be read, and the one past the last
uniform vec2 cell;  // in pixels

out vec4 found;

void main() {
    ivec2 first = ivec2(valid.xy + floor(gl_FragCoord.xy) * cell);
    ivec2 end = min(first + ivec2(cell), ivec2(valid.zw));
    uint depths = 0u;
    for (int y = first.y; y < end.y && depths == 0u; y++) {
        for (int x = first.x; x < end.x; x++) {
            depths |= texelFetch(surfaces, ivec2(x, y), 0).x;
        }
    }
    found = vec4(depths != 0u);
}
