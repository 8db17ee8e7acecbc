// A shape's coverage of a pixel of the finished picture, which is the same for all of its samples.
// src/sprite/shape_blend.c does the same on the CPU.

uniform vec4 tile;
uniform float scale;

flat in vec4 shape_box, shape_normals, shape_form, shape_color;
out vec4 color;

#ifdef HAS_POINTS
uniform sampler2D points;

vec3 point_at(int index) {
    return texelFetch(points, ivec2(index & 1023, index >> 10), 0).xyz;
}

// The corners are mitred, and the box cuts off their tips.
float convex_distance(vec2 pixel) {
    vec2 past = abs(pixel - shape_box.xy) - shape_box.zw;
    float outside = max(past.x, past.y);
    for (int i = 0; i < int(shape_form.w) - 1; i++) {
        outside = max(outside, dot(point_at(int(shape_form.z) + i), vec3(pixel, 1.0)));
    }
    return outside;
}

// Inside is where a ray to the right crosses an odd number of edges.
float path_distance(vec2 pixel) {
    int first = int(shape_form.z);
    float nearest = 1e30;
    bool is_inside = false;
    vec2 start = point_at(first).xy;
    for (int i = 1; i < int(shape_form.w); i++) {
        vec2 end = point_at(first + i).xy;
        vec2 edge = end - start;
        vec2 at = pixel - start;
        vec2 away = at - edge * clamp(dot(at, edge) / max(dot(edge, edge), 1e-12), 0.0, 1.0);
        nearest = min(nearest, dot(away, away));
        bool is_level = (pixel.y >= start.y) != (pixel.y >= end.y);
        is_inside = is_inside != (is_level && (edge.x * at.y - edge.y * at.x) * edge.y > 0.0);
        start = end;
    }
    return (is_inside && shape_form.x == 0.0 ? -1.0 : 1.0) * sqrt(nearest) - shape_form.x;
}
#endif

float box_distance(vec2 at, vec2 half_size, float radius) {
    vec2 past = abs(at) - half_size + radius;
    float square = max(past.x, past.y);
    return radius > 0.0 ? length(max(past, 0.0)) + min(square, 0.0) - radius : square;
}

// To first order, which is close near the edge.
float ellipse_distance(vec2 at, vec2 half_size) {
    vec2 unit = (abs(at) + 1e-4) / half_size;
    return (length(unit) - 1.0) * length(unit) / length(unit / half_size);
}

void main() {
    vec2 pixel = floor((gl_FragCoord.xy + tile.xy) / scale) + 0.5;
    vec2 at = (pixel - shape_box.xy) * mat2(shape_normals.xy, shape_normals.zw);
    float outside = shape_form.x < 0.0 ? ellipse_distance(at, shape_box.zw)
                                       : box_distance(at, shape_box.zw, shape_form.x);
#ifdef HAS_POINTS
    if (shape_form.w > 0.0) {
        outside = shape_form.x < 0.0 ? convex_distance(pixel) : path_distance(pixel);
    }
#endif
    color = shape_color *
            (clamp(0.5 - outside, 0.0, 1.0) - clamp(0.5 - outside - shape_form.y, 0.0, 1.0));
}
