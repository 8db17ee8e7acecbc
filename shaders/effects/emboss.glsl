// Brightness as a grey relief, lit from the upper left.
#pragma reach 1

uniform float emboss_strength = 2.0;

float height(vec2 at) {
    return dot(premultiplied(source(at)).rgb, vec3(1.0 / 3.0));
}

vec4 effect(vec2 at) {
    vec2 pixel = 1.0 / source_size;
    float slope = height(at + pixel) - height(at - pixel);
    return vec4(vec3(0.5 + emboss_strength * slope), source(at).a);
}
