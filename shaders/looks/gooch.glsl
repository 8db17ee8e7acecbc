uniform vec3 cool = vec3(0.0, 0.0, 0.6);
uniform vec3 warm = vec3(0.6, 0.6, 0.0);
uniform float diffuse = 0.45;
uniform float shininess = 32.0;
uniform float specular = 1.0;

vec3 look(Surface surface) {
    vec3 own = diffuse * surface.color.rgb;
    vec3 light = min(diffuse_light(surface.position, surface.normal), 1.0);
    float glint = max(dot(surface.to_eye, reflect(-surface.to_eye, surface.normal)), 1e-6);
    return occluded(mix(min(cool + own, 1.0), min(warm + own, 1.0), light) +
                        specular * pow(glint, shininess),
                    surface);
}
