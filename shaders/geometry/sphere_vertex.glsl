// An instance is one block of 256 spheres or sticks in one copy. Each gets the rectangle of pixels
// that it may cover, found as in src/render/projection.h.
#include <common/cut.glsl>
#include <common/lens.glsl>

uniform usampler2D spheres; // centre and radius, or those of a stick's bound
uniform usampler2D details; // two colours and two indices, the second of each for a stick
uniform usampler2D halves;  // from a stick's middle to its second end
uniform float stick_radius;
uniform int row_shift; // the textures are 1 << row_shift wide
uniform vec2 tile_size;
uniform bool as_points; // a square point, in place of four corners
uniform bool has_farthest;
uniform usampler2D farthest; // of earlier rounds: see passes/farthest.glsl
uniform usampler2D answers;  // whether a block shows past those: see passes/block_test.glsl
uniform int answer_count;

in vec4 row_x;
in vec4 row_y;
in vec4 row_depth;
in vec2 scales;   // of radii, and of bounds
in uint question; // the block's place among the answers
in uvec4 copy;    // block, first id, colour mask, colour to add

flat out vec4 sphere; // x, y, depth, radius
flat out uvec4 colors_and_ids;
#ifdef GESSO_STICKS
flat out vec4 axis; // and half the length
#endif

// Narrows a rectangle of pixels to those quarters of cells that do not yet show something nearer.
// Only small spheres are worth asking.
vec4 open_part(vec4 rect, float nearest) {
    ivec4 quarters = ivec4(clamp(rect - vec4(0, 0, 1, 1), vec4(0), tile_size.xyxy - 1.0)) >> 1;
    if (any(greaterThan(quarters.zw - quarters.xy, ivec2(7)))) {
        return rect;
    }
    // A bit for each column and each row of quarters, from the first cell on.
    ivec2 first = quarters.xy & ~1;
    ivec2 wanted = (ivec2(2) << (quarters.zw - first)) - (ivec2(1) << (quarters.xy - first));
    ivec2 open = ivec2(0);
    for (int y = 0; first.y + y <= quarters.w; y += 2) {
        for (int x = 0; first.x + x <= quarters.z; x += 2) {
            uvec4 depths = texelFetch(farthest, (first + ivec2(x, y)) >> 1, 0);
            ivec4 columns = ivec4(1, 2, 1, 2) << x & wanted.x;
            ivec4 rows = ivec4(1, 1, 2, 2) << y & wanted.y;
            ivec4 shows = ivec4(greaterThanEqual(depths, uvec4(floatBitsToUint(nearest)))) *
                          min(min(columns, rows), 1);
            ivec4 both = (columns | rows << 16) * shows;
            int bits = both.x | both.y | both.z | both.w;
            open |= ivec2(bits & 0xffff, bits >> 16);
        }
    }
    // A float's exponent tells an integer's highest bit.
    ivec4 ends = (floatBitsToInt(vec4(open & -open, 2 * open)) >> 23) - 127;
    vec4 part = vec4(2 * (first.xyxy + ends));
    return vec4(max(rect.xy, part.xy), min(rect.zw, part.zw));
}

void main() {
    if (int(question) < answer_count &&
        texelFetch(answers, ivec2(question & 2047u, question >> 11), 0).x == 0u) {
        gl_PointSize = 1.0;
        gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
        return;
    }
    const float slack_pixels = 0.01;
    int place = int(copy.x) * 256 + (as_points ? gl_VertexID : gl_VertexID >> 2);
    ivec2 texel = ivec2(place & ((1 << row_shift) - 1), place >> row_shift);
    vec4 stored = uintBitsToFloat(texelFetch(spheres, texel, 0));
    uvec4 detail = texelFetch(details, texel, 0);
    vec4 center = vec4(stored.xyz, 1.0);
    sphere =
        vec4(dot(row_x, center), dot(row_y, center), dot(row_depth, center), stored.w * scales.x);
    colors_and_ids = uvec4((detail.xy & copy.z) + copy.w, detail.zw + copy.y);
    float bound = sphere.w;
#ifdef GESSO_STICKS
    vec3 stick = uintBitsToFloat(texelFetch(halves, texel, 0).xyz) *
                 mat3(row_x.xyz, row_y.xyz, row_depth.xyz);
    float half_length = length(stick) + 1e-30;
    axis = vec4(stick / half_length, half_length);
    sphere.w = stick_radius * scales.x;
    bound = stored.w * scales.y;
#endif

    float front = 1.0 / spread_at(max(sphere.z - bound, 1e-15));
    float back = 1.0 / spread_at(max(sphere.z + bound, 1e-15));
    vec2 low = min((sphere.xy - bound) * front, (sphere.xy - bound) * back);
    vec2 high = max((sphere.xy + bound) * front, (sphere.xy + bound) * back);
    low = ceil((low - gesso_lens_origin) / gesso_lens_step - slack_pixels);
    high = floor((high - gesso_lens_origin) / gesso_lens_step + slack_pixels) + 1.0;

    if (has_farthest) {
        vec4 rect = open_part(vec4(low, high), max(sphere.z - bound, 0.0) * (1.0 - 1e-5));
        low = rect.xy;
        high = rect.zw;
    }

    vec2 corner = mix(low, high, bvec2(gl_VertexID & 1, gl_VertexID & 2));
    bool shown = bound > 0.0 && sphere.z + bound > 0.0 && !is_cut_away(sphere.xyz);
    gl_PointSize = max(max(high.x - low.x, high.y - low.y), 1.0);
    vec2 at = as_points ? (low + high) / 2.0 : corner;
    shown = shown && all(lessThan(low, high));
    gl_Position = vec4(clamp(at / tile_size, 0.0, 1.0) * 2.0 - 1.0, shown ? 0.0 : 2.0, 1.0);
}
