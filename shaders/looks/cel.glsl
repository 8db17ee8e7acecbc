uniform float ambient = 0.2;
uniform vec3 thresholds = vec3(0.3, 0.7, 0.8);
uniform vec4 levels = vec4(0.1, 0.5, 1.0, 1.3);

vec3 look(Surface surface) {
    vec3 light = ambient + diffuse_light(surface.position, surface.normal);
    vec3 level = mix(vec3(levels[0]), vec3(levels[1]), step(thresholds[0], light));
    level = mix(level, vec3(levels[2]), step(thresholds[1], light));
    level = mix(level, vec3(levels[3]), step(thresholds[2], light));
    return occluded(surface.color.rgb * level, surface);
}
