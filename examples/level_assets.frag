// The level's sky and floor. scripts/make-level-assets draws them.
uniform vec2 u_resolution;

float noise(vec2 at) {
    vec2 cell = floor(at), share = smoothstep(0.0, 1.0, fract(at));
    vec4 corners = fract(sin(dot(cell, vec2(1, 57)) + vec4(0, 1, 57, 58)) * 437.585);
    return mix(mix(corners.x, corners.y, share.x), mix(corners.z, corners.w, share.x), share.y);
}

float clouds(vec2 at) {
    return (noise(at) + noise(2.1 * at) / 2.0 + noise(4.3 * at) / 4.0 + noise(9.0 * at) / 8.0) / 1.9;
}

void main() {
    vec2 at = gl_FragCoord.xy / u_resolution;
#ifdef SKY
    float turn = radians(360.0 * at.x), up = radians(180.0 * at.y - 90.0);
    vec2 overhead = vec2(cos(turn), sin(turn)) / (abs(tan(up)) + 0.15);
    vec3 blue = up > 0.0 ? vec3(0.2, 0.45, 0.9) : vec3(0.3, 0.55, 0.75);
    vec3 color = mix(blue, vec3(1), smoothstep(0.5, 0.8, clouds(2.0 * overhead + 40.0)));
    gl_FragColor = vec4(mix(vec3(0.8, 0.9, 1), color, smoothstep(0.0, 0.3, abs(up))), 1);
#else
    vec3 grass = (at.x < 0.5) == (at.y < 0.5) ? vec3(0.5, 0.74, 0.4) : vec3(0.43, 0.67, 0.36);
    gl_FragColor = vec4(grass * (0.94 + 0.12 * noise(32.0 * at)), 1);
#endif
}
