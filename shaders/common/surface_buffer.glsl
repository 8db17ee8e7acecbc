// A Surface in one RGBA32UI texel. src/splat/cells.h writes the same layout.
//   x  depth, as a float; 0 where there is nothing
//   y  x + y and x - y of the normal on an octahedron, 12 bits each; its z's sign; the slot: 6 bits
//      naming the look, and 1 that is set for a mesh
//   z  group << 24 | 0xRRGGBB
//   w  an id; for a mesh, except while hits are found, metallic << 16 | roughness << 8 | cavity,
//      and on the CPU a bit above those if it glows

uniform uint gesso_slot;

uint pack_color(vec3 color) {
    uvec3 bytes = uvec3(clamp(color, 0.0, 1.0) * 255.0 + 0.5);
    return bytes.r << 16 | bytes.g << 8 | bytes.b;
}

// With the slot. A normal of no length gives any bits, which must not reach the slot.
uint pack_normal(vec3 normal) {
    uvec2 xy = uvec2(vec2(normal.x + normal.y, normal.x - normal.y) *
                         (2047.0 / dot(abs(normal), vec3(1.0))) +
                     2047.5) &
               0xfffu;
    return xy.x | xy.y << 12 | (normal.z < 0.0 ? 1u << 24 : 0u) | gesso_slot << 25;
}

vec3 unpack_normal(uint bits) {
    vec2 turned = vec2(ivec2(bits, bits >> 12) & 0xfff) - 2047.0;
    vec2 xy = vec2(turned.x + turned.y, turned.x - turned.y);
    float z = 4094.0 - abs(xy.x) - abs(xy.y);
    return normalize(vec3(xy, (bits & 1u << 24) != 0u ? -z : z));
}

vec3 unpack_color(uint bits) {
    return vec3(ivec3(bits >> 16, bits >> 8, bits) & 0xff) * (1.0 / 255.0);
}
