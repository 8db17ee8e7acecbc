// An instance is a gesso_placed_shape. Its quad covers every sample of the pixels that it touches.

in vec4 box;     // the centre, and the distances to the sides
in vec4 normals; // of the sides
in vec4 form;    // radius, thickness, first point, count of points
in vec4 color;

uniform vec4 tile;   // in the view's pixels
uniform float scale; // of those, along one of the finished picture's

flat out vec4 shape_box, shape_normals, shape_form, shape_color;

void main() {
    const float margin = 1.25;
    vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    vec2 pixel = box.xy + (corner * (box.zw + margin)) * inverse(mat2(normals.xy, normals.zw));
    gl_Position = vec4(2.0 * (pixel * scale - tile.xy) / tile.zw - 1.0, 0.0, 1.0);
    shape_box = box;
    shape_normals = normals;
    shape_form = form;
    shape_color = color;
}
