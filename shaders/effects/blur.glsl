// A Gaussian, cut off at three standard deviations: across, and then down.
#pragma reach blur_radius
#pragma passes 2

uniform float blur_radius = 6.0; // pixels

vec4 effect(vec2 at) {
    // Software drivers end a shader's loops after 65,535 turns in all.
    float radius = clamp(blur_radius, 1e-3, effect_pass == 0 ? 100.0 : 4096.0);
    int rows = effect_pass == 0 ? int(radius) : 0;
    vec2 stride = (effect_pass == 2 ? vec2(0.0, 1.0) : vec2(1.0, 0.0)) / source_size;
    float falloff = -4.5 / (radius * radius);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int y = -rows; y <= rows; y++) {
        vec2 middle = at + vec2(0, y) / source_size;
        float weight = exp(falloff * float(y * y));
        sum += weight * premultiplied(source(middle));
        total += weight;
        for (int x = 1; x <= int(radius); x++) {
            vec2 offset = float(x) * stride;
            weight = exp(falloff * float(x * x + y * y));
            sum += weight * (premultiplied(source(middle + offset)) +
                             premultiplied(source(middle - offset)));
            total += 2.0 * weight;
        }
    }
    return straight(sum / total);
}
