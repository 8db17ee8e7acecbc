// All that a look is given at a pixel. Vectors are in view space:
// x right, y up, z towards the viewer.

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    vec4 color;        // sRGB as stored, with straight alpha
    vec3 vertex_light; // diffuse light, found at a mesh's vertices
    uint group;        // 0..255; differs between chains and between copies
    float occlusion;   // the share of light from all around that arrives; a little over 1 on peaks
    float shadow;      // likewise for the first light
    float outline;     // 1 on a step in depth or between groups
    float metallic;
    float roughness;
    float cavity;  // a material's own occlusion
    vec3 emission; // sRGB
};
