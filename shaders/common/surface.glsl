// What a geometry finds at a pixel, and all that a look is given. Vectors are in view space:
// x right, y up, z towards the viewer.

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    vec4 color;      // sRGB as stored, with straight alpha
    uint group;      // 0..255; differs between chains and between copies
    uint id;         // which sphere it is
    float occlusion; // the share of light from all around that arrives
    float shadow;    // the share of the first light that arrives
};
