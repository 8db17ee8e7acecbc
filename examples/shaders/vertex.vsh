// Gouraud shading: light is found at each vertex, in the camera's space, and interpolated.

attribute vec4 a_position;
attribute vec3 a_normal;
attribute vec4 a_color;
attribute vec2 a_texCoord;

uniform mat4 u_mvpMatrix;
uniform mat3 u_normalMatrix;
uniform vec3 u_lightDirection;

varying vec4 v_lit;
varying vec2 v_texCoord;

void main() {
    float diffuse = max(dot(normalize(u_normalMatrix * a_normal), u_lightDirection), 0.0);
    v_lit = vec4(a_color.rgb * diffuse, a_color.a);
    v_texCoord = a_texCoord;
    gl_Position = u_mvpMatrix * a_position;
}
