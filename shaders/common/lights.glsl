// The scene's LIGHT_COUNT lights, and the two terms that the classic looks are made of.

// Two for each: direction or place, and 1 for a point; colour, and 1 / range^2.
uniform vec4 gesso_lights[2 * LIGHT_COUNT];

struct Light {
    vec3 direction; // towards it
    vec3 color;
};

Light light_at(int index, vec3 position) {
    vec4 at = gesso_lights[2 * index];
    vec4 color = gesso_lights[2 * index + 1];
#ifdef GESSO_POINT_LIGHTS
    vec3 towards = at.xyz - position * at.w;
    return Light(normalize(towards), color.rgb / (1.0 + color.a * dot(towards, towards)));
#else
    return Light(at.xyz, color.rgb);
#endif
}

vec3 diffuse_light(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = light_at(i, position);
        sum += light.color * max(dot(normal, light.direction), 0.0);
    }
    return sum;
}

vec3 specular_light(vec3 position, vec3 normal, vec3 to_eye, float shininess) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = light_at(i, position);
        sum +=
            light.color * pow(max(dot(light.direction, reflect(-to_eye, normal)), 1e-6), shininess);
    }
    return sum;
}
