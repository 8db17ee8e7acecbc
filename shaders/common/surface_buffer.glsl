// A Surface in one RGBA32UI texel. src/splat/kernel.h writes the same layout.
//   x  depth, as a float; 0 where there is nothing
//   y  the normal's x and y on an octahedron, 12 bits each; its z's sign; 7 bits naming the look
//   z  group << 24 | 0xRRGGBB
//   w  the sphere's id

uint pack_normal(vec3 normal) {
    uvec2 xy = uvec2(normal.xy * (2047.0 / dot(abs(normal), vec3(1.0))) + 2047.5);
    return xy.x | xy.y << 12 | (normal.z < 0.0 ? 1u << 24 : 0u);
}

vec3 unpack_normal(uint bits) {
    vec2 xy = vec2(ivec2(bits, bits >> 12) & 0xfff) - 2047.0;
    float z = 2047.0 - abs(xy.x) - abs(xy.y);
    return normalize(vec3(xy, (bits & 1u << 24) != 0u ? -z : z));
}

vec3 unpack_color(uint bits) {
    return vec3(ivec3(bits >> 16, bits >> 8, bits) & 0xff) * (1.0 / 255.0);
}
