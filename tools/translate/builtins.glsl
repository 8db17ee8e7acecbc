// GLSL's own functions. The translator heeds no parameter's type, so each serves vectors too.

float clamp(float x, float low, float high) {
    return min(max(x, low), high);
}

float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

float step(float edge, float x) {
    return mix(0.0 * x + 1.0, 0.0 * x, x < edge);
}

float smoothstep(float from, float to, float x) {
    float share = clamp((x - from) / (to - from), 0.0, 1.0);
    return share * share * (3.0 - 2.0 * share);
}

vec3 normalize(vec3 vector) {
    return vector / sqrt(dot(vector, vector));
}

vec3 cross(vec3 a, vec3 b) {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

vec3 reflect(vec3 ray, vec3 normal) {
    return ray - 2.0 * dot(normal, ray) * normal;
}

bool lessThan(float a, float b) {
    return a < b;
}

bool greaterThan(float a, float b) {
    return a > b;
}

// What GL is given as constants. One translation then serves every scene.
uniform int LIGHT_COUNT;
uniform bool GESSO_HAS_POINT_LIGHTS;
uniform bool GESSO_HAS_MATERIALS;
uniform bool GESSO_HAS_OCCLUSION;
uniform bool GESSO_HAS_OUTLINES;
uniform bool GESSO_HAS_INK;
uniform bool GESSO_HAS_DEPTH_CUE;
uniform bool GESSO_IS_TRANSLUCENT;
uniform bool GESSO_HAS_WORLD_LIGHT;
uniform bool GESSO_HAS_ENVIRONMENT;
