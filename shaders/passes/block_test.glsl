// Whether a block of spheres may still show. Each pixel tests one block.

uniform usampler2D blocks; // first cell, last cell, and the bits of the nearest depth
uniform usampler2D farthest;

out uvec4 shows;

const int MOST_CELLS = 1024;

void main() {
    uvec4 block = texelFetch(blocks, ivec2(gl_FragCoord.xy), 0);
    ivec2 first = ivec2(block.x & 0xffffu, block.x >> 16);
    ivec2 size = ivec2(block.y & 0xffffu, block.y >> 16) - first + 1;
    bool is_open = size.x * size.y > MOST_CELLS;
    for (int y = 0; y < size.y && !is_open; y++) {
        for (int x = 0; x < size.x; x++) {
            uvec4 quarters = texelFetch(farthest, first + ivec2(x, y), 0);
            is_open = is_open || any(greaterThanEqual(quarters, block.zzzz));
        }
    }
    shows = uvec4(is_open);
}
