// The vertex stage of the shaders here that light each pixel. They work in world space.

attribute vec4 a_position;
attribute vec3 a_normal;
attribute vec4 a_color;
attribute vec2 a_texCoord;

uniform mat4 u_mvpMatrix;
uniform mat4 u_modelMatrix;
uniform mat3 u_modelInverseTranspose; // keeps normals upright on a stretched model

varying vec3 v_position;
varying vec3 v_normal;
varying vec4 v_color;
varying vec2 v_texCoord;

void main() {
    v_position = vec3(u_modelMatrix * a_position);
    v_normal = u_modelInverseTranspose * a_normal;
    v_color = a_color;
    v_texCoord = a_texCoord;
    gl_Position = u_mvpMatrix * a_position;
}
