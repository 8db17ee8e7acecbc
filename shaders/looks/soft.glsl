// The default: key, fill and sky light with a gentle highlight, in linear space.

uniform float key = 0.8;
uniform float fill = 0.2;
uniform float sky = 0.4;
uniform float specular = 0.14;

const vec3 WARM = vec3(1.0, 0.97, 0.92);
const vec3 COOL = vec3(0.95, 0.98, 1.04);

vec3 look(Surface surface) {
    vec3 base = to_linear(surface.color.rgb);
    float facing_eye = dot(surface.normal, surface.to_eye);

    // Light bounces in a crevice before it leaves, so bright channels lose less there.
    float open = gesso_ambient_light(surface);
    vec3 bounced = open + base * (0.6 * open * max(1.0 - open, 0.0));
    float around = sky * (0.7 + 0.3 * surface.normal.y) + fill * max(facing_eye, 0.0);
    // A cast shadow takes much of the key light away, and needs it stronger against the rest.
    around *= gesso_has_cast_shadow() ? 0.88 - 0.24 * gesso_grain : 1.0;
    float shaded = 0.28 * open + (0.2 + 0.35 * gesso_grain) * gesso_filled;
    float cast_shadow = mix(shaded, 0.33 + (1.02 + 0.5 * gesso_grain) * open, surface.shadow);
    float first_share = gesso_has_cast_shadow() ? cast_shadow : mix(open, surface.shadow, 0.7);
    vec3 color = base * around * bounced * COOL + surface.emission * surface.emission;

    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = light_at(i, surface.position);
        float facing = dot(surface.normal, light.direction);
        float direct = max(facing * 0.85 + 0.15, 0.0) * (i == 0 ? first_share : open);
        float highlight =
            max(2.0 * facing * facing_eye - dot(light.direction, surface.to_eye), 0.0);
        for (int squaring = 0; squaring < 4; squaring++) {
            highlight *= highlight;
        }
        color += light.color * direct * (base * key * WARM + specular * highlight);
    }
    return to_srgb(soften_highlights(color));
}
