// A Gaussian, cut off at three standard deviations: across, and then down.
#pragma reach blur_radius
#pragma passes 2

uniform float blur_radius = 6.0; // pixels

vec4 effect(vec2 at) {
    // Software drivers end a shader's loops after 65,535 turns in all.
    float radius = clamp(blur_radius, 1e-3, effect_pass == 0 ? 100.0 : 4096.0);
    int across = effect_pass == 2 ? 0 : int(radius);
    int down = effect_pass == 1 ? 0 : int(radius);
    float falloff = -4.5 / (radius * radius);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int y = -down; y <= down; y++) {
        for (int x = -across; x <= across; x++) {
            vec2 offset = vec2(x, y);
            float weight = exp(falloff * dot(offset, offset));
            sum += weight * premultiplied(source(at + offset / source_size));
            total += weight;
        }
    }
    return straight(sum / total);
}
