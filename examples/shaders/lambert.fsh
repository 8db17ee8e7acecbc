// Lambert's law, for a matt surface.
precision mediump float;

uniform sampler2D u_texture;
uniform vec4 u_color;
uniform vec3 u_lightDirection;

varying vec3 v_normal;
varying vec4 v_color;
varying vec2 v_texCoord;

void main() {
    vec4 base = texture2D(u_texture, v_texCoord) * v_color * u_color;
    vec3 normal = normalize(v_normal);
    float diffuse = max(dot(normal, u_lightDirection), 0.0);
    gl_FragColor = vec4(base.rgb * diffuse, base.a);
}
