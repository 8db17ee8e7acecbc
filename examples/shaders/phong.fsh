// Phong's model: a matt surface with a highlight where it mirrors the light.
precision mediump float;

const float SPECULAR = 0.7;
const float SHININESS = 16.0;

uniform sampler2D u_texture;
uniform vec4 u_color;
uniform vec3 u_lightDirection;
uniform vec3 u_eyePosition;

varying vec3 v_position;
varying vec3 v_normal;
varying vec4 v_color;
varying vec2 v_texCoord;

void main() {
    vec4 base = texture2D(u_texture, v_texCoord) * v_color * u_color;
    vec3 normal = normalize(v_normal);
    vec3 to_eye = normalize(u_eyePosition - v_position);
    float diffuse = max(dot(normal, u_lightDirection), 0.0);
    float glint = max(dot(u_lightDirection, reflect(-to_eye, normal)), 0.0);
    gl_FragColor = vec4(base.rgb * diffuse + SPECULAR * pow(glint, SHININESS), base.a);
}
