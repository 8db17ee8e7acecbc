// For macros with parameters, which may be given whole numbers in one place and floats in another.

float gesso_float(int value) {
    return float(value);
}

float gesso_float(float value) {
    return value;
}

vec2 gesso_float(ivec2 value) {
    return vec2(value);
}

vec2 gesso_float(vec2 value) {
    return value;
}

vec3 gesso_float(ivec3 value) {
    return vec3(value);
}

vec3 gesso_float(vec3 value) {
    return value;
}

vec4 gesso_float(ivec4 value) {
    return vec4(value);
}

vec4 gesso_float(vec4 value) {
    return value;
}
