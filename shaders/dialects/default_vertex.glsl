// The start of the vertex stage for a lone fragment shader. Its main() is written to suit.

in vec4 gesso_vertex_position;
in vec3 gesso_vertex_normal;
in vec2 gesso_vertex_uv;
in vec4 gesso_vertex_color;
in vec4 gesso_vertex_tangent;
in float gesso_vertex_radius;

uniform mat4 gesso_model_matrix, gesso_model_normals, gesso_projection_matrix, gesso_whole_matrix;

vec4 world_position() {
    return gesso_model_matrix * gesso_vertex_position;
}

vec4 world_normal() {
    return vec4(normalize(mat3(gesso_model_normals) * gesso_vertex_normal), 0.0);
}

vec4 world_tangent() {
    return vec4(normalize(mat3(gesso_model_matrix) * gesso_vertex_tangent.xyz),
                gesso_vertex_tangent.w);
}

mat3 tangent_frame() {
    vec4 tangent = world_tangent();
    vec3 normal = world_normal().xyz;
    return mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
}

float point_size() {
    return gesso_vertex_radius * gesso_projection_matrix[1][1] * cc_ViewSize.y / gl_Position.w;
}
