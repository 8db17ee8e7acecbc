// Phong's model, with a glow where the surface turns away from the eye.
precision mediump float;

const float SPECULAR = 0.7;
const float SHININESS = 16.0;
const vec3 RIM_COLOR = vec3(0.0, 0.9, 0.0);
const float RIM_START = 0.3;
const float RIM_POWER = 8.0;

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
    float grazing = 1.0 + RIM_START - max(dot(normal, to_eye), 0.0);
    vec3 lit = base.rgb * diffuse + SPECULAR * pow(glint, SHININESS);
    gl_FragColor = vec4(lit + RIM_COLOR * pow(grazing, RIM_POWER), base.a);
}
