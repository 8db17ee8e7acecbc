// The fragment stage of vertex.vsh.
precision mediump float;

uniform sampler2D u_texture;
uniform vec4 u_color;

varying vec4 v_lit;
varying vec2 v_texCoord;

void main() {
    gl_FragColor = texture2D(u_texture, v_texCoord) * u_color * v_lit;
}
