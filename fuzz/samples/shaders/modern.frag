#version 300 es
struct light { vec3 at; bool on; };
uniform light lights[2];
uniform float gain = 2.0;
flat in highp vec3 v_normal;
in vec2 v_texcoord, other[2];
layout(location = 0) out vec4 color;
void main() {
    color = vec4(v_normal * gain, gl_FragCoord.x + gl_PointCoord.y) * CC_Time;
}
