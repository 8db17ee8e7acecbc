// An instance is one block of 256 spheres in one copy. Each sphere gets the rectangle of pixels
// that it may cover, found as in src/spatial/project.h.
#include <common/lens.glsl>

uniform sampler2D spheres;  // centre and radius
uniform usampler2D details; // colour and index
uniform int row_shift;      // the textures are 1 << row_shift wide
uniform vec2 tile_size;

in vec4 row_x;
in vec4 row_y;
in vec4 row_depth;
in float radius_scale;
in uvec4 copy; // block, first id, colour mask, colour to add

flat out vec4 sphere; // x, y, depth, radius
flat out uvec2 color_and_id;

void main() {
    const float slack_pixels = 0.01;
    int place = int(copy.x) * 256 + (gl_VertexID >> 2);
    ivec2 texel = ivec2(place & ((1 << row_shift) - 1), place >> row_shift);
    vec4 stored = texelFetch(spheres, texel, 0);
    uvec2 detail = texelFetch(details, texel, 0).xy;
    vec4 center = vec4(stored.xyz, 1.0);
    sphere = vec4(dot(row_x, center), dot(row_y, center), dot(row_depth, center),
                  stored.w * radius_scale);
    color_and_id = uvec2((detail.x & copy.z) + copy.w, detail.y + copy.y);

    float front = 1.0 / spread_at(max(sphere.z - sphere.w, 1e-15));
    float back = 1.0 / spread_at(max(sphere.z + sphere.w, 1e-15));
    vec2 low = min((sphere.xy - sphere.w) * front, (sphere.xy - sphere.w) * back);
    vec2 high = max((sphere.xy + sphere.w) * front, (sphere.xy + sphere.w) * back);
    low = ceil((low - gesso_lens_origin) / gesso_lens_step - slack_pixels);
    high = floor((high - gesso_lens_origin) / gesso_lens_step + slack_pixels) + 1.0;

    vec2 corner = mix(low, high, bvec2(gl_VertexID & 1, gl_VertexID & 2));
    bool shown = sphere.w > 0.0 && sphere.z + sphere.w > 0.0;
    gl_Position =
        vec4(shown ? clamp(corner / tile_size, 0.0, 1.0) * 2.0 - 1.0 : vec2(0.0), 0.0, 1.0);
}
