// Cel shading: light in four flat bands, as in a cartoon.
precision mediump float;

const float AMBIENT = 0.2;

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
    float light = AMBIENT + diffuse;
    float level = light < 0.3 ? 0.1 : light < 0.7 ? 0.5 : light < 0.8 ? 1.0 : 1.3;
    gl_FragColor = vec4(base.rgb * level, base.a);
}
