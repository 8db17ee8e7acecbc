// Changes nothing but the order of rows and the form of alpha.
#pragma reach 0

vec4 effect(vec2 at) {
    return source(at);
}
