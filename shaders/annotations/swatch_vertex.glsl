// A rectangle whose colour runs from bottom to top.
#include <common/surface_buffer.glsl>

uniform vec4 box; // left, bottom, right and top, in the viewport's -1..1
uniform uvec2 colors;

out vec3 shade;

void main() {
    bvec2 is_far = bvec2(gl_VertexID & 1, gl_VertexID & 2);
    shade = unpack_color(is_far.y ? colors.y : colors.x);
    gl_Position = vec4(mix(box.xy, box.zw, is_far), 0.0, 1.0);
}
