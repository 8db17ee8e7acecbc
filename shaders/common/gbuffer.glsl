// The G-buffer: what a rasteriser leaves at each pixel for shading. Both back ends pack it with
// these functions. Every pixel has a surface texel:
//   x  depth, as a float; 0 where there is nothing
//   y  the normal in 25 bits, the look's number in 6, and a bit that says there is a material texel
//   z  group << 24 | 0xRRGGBB
//   w  the id that a hit reports
// Meshes and translucent surfaces also have a material texel:
//   x  alpha, metallic and roughness in 8 bits each, cavity in 7, and a bit that says y and z count
//   y  emission
//   z  the light found at the vertices, with its top bit set, or 0

// Two translucent surfaces whose depths are within this ratio count as one. Two triangles may both
// claim a pixel on the edge between them, and must not be blended twice.
const float SAME_LAYER_RATIO = 1.000004;

uint pack_color(vec3 color) {
    ivec3 bytes = ivec3(clamp(color, 0.0, 1.0) * 255.0 + 0.5);
    return uint(bytes.r << 16 | bytes.g << 8 | bytes.b);
}

vec3 unpack_color(uint bits) {
    return vec3(ivec3(bits >> 16, bits >> 8, bits) & 0xff) * (1.0 / 255.0);
}

// Octahedral encoding, turned by 45 degrees so that 12 bits an axis are all used, and the sign of
// z. The normal need not have unit length.
uint pack_normal(vec3 normal) {
    float scale = 2047.0 / (abs(normal.x) + abs(normal.y) + abs(normal.z) + 1e-30);
    ivec2 xy = ivec2(vec2(normal.x + normal.y, normal.x - normal.y) * scale + 2047.5) & 0xfff;
    return uint(xy.x | xy.y << 12) | (floatBitsToUint(normal.z) >> 7 & 0x1000000u);
}

vec3 unpack_normal(uint bits) {
    vec2 turned = vec2(ivec2(bits, bits >> 12) & 0xfff) - 2047.0;
    vec2 xy = vec2(turned.x + turned.y, turned.x - turned.y);
    float z = 4094.0 - abs(xy.x) - abs(xy.y);
    return normalize(vec3(xy, (bits & 1u << 24) != 0u ? -z : z));
}

// From metallic, roughness, cavity and alpha.
uint pack_material(vec4 material) {
    ivec4 steps = ivec4(clamp(material, 0.0, 1.0) * vec4(255.0, 255.0, 127.0, 255.0) + 0.5);
    return uint(steps.w) << 24 | uint(steps.x << 16 | steps.y << 8 | steps.z << 1);
}

vec4 unpack_material(uint bits) {
    return vec4(ivec4(bits >> 16, bits >> 8, bits >> 1, bits >> 24) & ivec4(255, 255, 127, 255)) *
           vec4(1.0 / 255.0, 1.0 / 255.0, 1.0 / 127.0, 1.0 / 255.0);
}

// Ten bits a channel, from 0 to 4.
uint pack_radiance(vec3 light) {
    ivec3 steps = ivec3(clamp(light, 0.0, 4.0) * 255.0 + 0.5);
    return uint(steps.r << 20 | steps.g << 10 | steps.b);
}

vec3 unpack_radiance(uint bits) {
    return vec3(ivec3(bits >> 20, bits >> 10, bits) & 0x3ff) * (1.0 / 255.0);
}

// Glass is more opaque where it is seen edge on. `slope` is the ray's x and y per unit of depth.
float alpha_at_rim(float alpha, float rim, vec3 normal, vec2 slope) {
    vec3 to_eye = vec3(-slope, 1.0);
    float facing =
        abs(dot(normal, to_eye)) / sqrt(dot(normal, normal) * dot(to_eye, to_eye) + 1e-30);
    return mix(alpha, 1.0, rim * (1.0 - facing) * (1.0 - facing));
}
