// The sRGB curves, as polynomial fits that are within half an 8-bit step. On a software
// driver three calls of pow() cost as much as the rest of a look.

vec3 to_linear(vec3 c) {
    vec3 curve = 0.001143 + c * (0.026479 + c * (0.569737 + c * (0.511750 - c * 0.109724)));
    return mix(curve, c * (1.0 / 12.92), lessThan(c, vec3(0.04045)));
}

vec3 to_srgb(vec3 light) {
    vec3 root = sqrt(light);
    vec3 curve =
        (1.447928 * root - 0.037007) + light * ((0.842878 * root - 0.944944) - 0.309600 * light);
    return mix(curve, light * 12.92, lessThan(light, vec3(0.0031308)));
}

// A parabola from 0.6 that levels off at 1, which keeps the form of pale colours.
vec3 soften_highlights(vec3 light) {
    light = clamp(light, 0.0, 1.4);
    vec3 over = max(light - 0.6, 0.0);
    return light - 0.625 * over * over;
}
