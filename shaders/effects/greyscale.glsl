// Luma, with the weights of ITU-R BT.601.
#pragma reach 0

vec4 effect(vec2 at) {
    vec4 color = source(at);
    return vec4(vec3(dot(color.rgb, vec3(0.299, 0.587, 0.114))), color.a);
}
