// Gooch shading: warm towards the light and cool away from it, so that no part is black.
precision mediump float;

const vec3 COOL = vec3(0.0, 0.0, 0.6);
const vec3 WARM = vec3(0.6, 0.6, 0.0);
const float OWN_SHARE = 0.45;
const float SHININESS = 32.0;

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
    vec3 cool = min(COOL + OWN_SHARE * base.rgb, 1.0);
    vec3 warm = min(WARM + OWN_SHARE * base.rgb, 1.0);
    float glint = max(dot(to_eye, reflect(-to_eye, normal)), 0.0);
    gl_FragColor = vec4(mix(cool, warm, diffuse) + pow(glint, SHININESS), base.a);
}
