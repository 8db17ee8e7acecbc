// A pen that leaves a fading trail, in a double buffer.
uniform sampler2D u_doubleBuffer0;
uniform vec2 u_resolution;
uniform float u_time;

void main() {
    vec2 at = gl_FragCoord.xy / u_resolution;
    vec4 earlier = texture2D(u_doubleBuffer0, at);
#ifdef DOUBLE_BUFFER_0
    vec2 pen = 0.5 + 0.35 * vec2(sin(3.0 * u_time), cos(2.0 * u_time));
    gl_FragColor = 0.97 * earlier + smoothstep(0.06, 0.0, distance(at, pen));
#else
    gl_FragColor = vec4(earlier.rgb * vec3(1.0, 0.5, 0.2), 1.0);
#endif
}
