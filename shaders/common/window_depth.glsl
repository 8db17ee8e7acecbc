// From depth along the view axis to what a depth buffer holds under gesso_view_projection.

uniform vec4 gesso_depth_rows; // the projection's z and w rows, as they act on view z and on 1

float gesso_window_depth(float depth) {
    vec2 clip = gesso_depth_rows.zw - gesso_depth_rows.xy * depth;
    return clip.x / clip.y * 0.5 + 0.5;
}
