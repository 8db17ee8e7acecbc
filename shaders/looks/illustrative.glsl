// Flat pastel colour, ambient occlusion, and ink at steps in depth and between chains.

uniform float pastel = 0.1;
uniform float shading = 0.12;
uniform vec3 ink = vec3(0.1, 0.1, 0.14);
uniform float ink_strength = 0.92;

vec3 look(Surface surface) {
    vec3 base = mix(to_linear(surface.color.rgb), vec3(1.0), pastel);
    vec3 light = 1.0 - shading + shading * diffuse_light(surface.position, surface.normal);
    float open = min(0.2 + 0.8 * gesso_ambient_light(surface), 1.05);
    light *= gesso_has_cast_shadow() ? 0.7 + 0.35 * surface.shadow : 1.0;
    vec3 color = base * light * (open + base * (0.5 * open * max(1.0 - open, 0.0)));
    return mix(to_srgb(min(color, 1.0)), ink, ink_strength * surface.outline);
}
