// The metallic-roughness model of glTF, in the scene's environment, or else in a studio that turns
// with the camera.

uniform float environment = 0.7;
uniform float key = 0.55;

const float DIELECTRIC_REFLECTANCE = 0.04;

// A soft box. Blur widens and dims it.
float soft_box(vec3 direction, vec3 towards, float size, float blur) {
    float spread = size + blur;
    float falloff = max(1.0 - (1.0 - dot(direction, towards)) / spread, 0.0);
    return smoothstep(0.0, 0.35 + blur, falloff) * size / spread;
}

// A bright ceiling, a dim floor and two soft boxes, blurred as far as `blur` in 0..1.
vec3 studio(vec3 direction, float blur) {
    float height = smoothstep(-0.15 - 1.2 * blur, 0.15 + 1.2 * blur, direction.y);
    vec3 light = mix(vec3(0.30, 0.28, 0.26), vec3(0.80, 0.84, 0.90), height);
    return light + 2.4 * soft_box(direction, vec3(-0.48, 0.48, 0.73), 0.1, blur) +
           1.4 * soft_box(direction, vec3(0.83, 0.1, 0.55), 0.07, blur);
}

// GGX, with Hammon's fit to its height-correlated visibility, times pi.
float microfacets(vec3 normal, vec3 halfway, float facing_light, float facing_eye, float alpha) {
    float facing = max(dot(normal, halfway), 0.0);
    float density = alpha / (facing * facing * (alpha * alpha - 1.0) + 1.0);
    return density * density * 0.5 /
           (mix(2.0 * facing_light * facing_eye, facing_light + facing_eye, alpha) + 1e-4);
}

float fifth_power(float x) {
    return x * x * x * x * x;
}

vec3 look(Surface surface) {
    vec3 base = to_linear(surface.color.rgb);
    vec3 albedo = base * (1.0 - surface.metallic) * (1.0 - DIELECTRIC_REFLECTANCE);
    vec3 reflectance = mix(vec3(DIELECTRIC_REFLECTANCE), base, surface.metallic);
    float alpha = max(surface.roughness * surface.roughness, 0.01);
    float facing_eye = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);

    vec3 grazing = max(vec3(1.0 - surface.roughness), reflectance);
    vec3 mirrored = mix(reflectance, grazing, fifth_power(1.0 - facing_eye));
    vec3 ray =
        normalize(mix(reflect(-surface.to_eye, surface.normal), surface.normal, 0.8 * alpha));
    vec3 around =
        GESSO_HAS_ENVIRONMENT
            ? albedo * gesso_environment_diffuse(surface.normal) +
                  mirrored * gesso_environment_specular(ray, alpha)
            : (albedo * studio(surface.normal, 1.0) + mirrored * studio(ray, alpha)) * environment;
    float open = gesso_ambient_light(surface);
    vec3 color = around * (open * surface.cavity);

    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = light_at(i, surface.position);
        float facing = max(dot(surface.normal, light.direction), 0.0);
        vec3 halfway = normalize(light.direction + surface.to_eye + vec3(0.0, 0.0, 1e-6));
        vec3 fresnel =
            mix(reflectance, vec3(1.0), fifth_power(1.0 - max(dot(halfway, surface.to_eye), 0.0)));
        vec3 reflected =
            albedo + fresnel * microfacets(surface.normal, halfway, facing, facing_eye, alpha);
        color += key * light.color * facing * reflected * (i == 0 ? surface.shadow : open);
    }
    color += to_linear(surface.emission);
    return to_srgb(GESSO_HAS_ENVIRONMENT ? gesso_tone_map(color) : soften_highlights(color));
}
