// The lights and material of desktop GLSL 1.20. Only the first light shines.

struct gesso_light_source {
    vec4 ambient, diffuse, specular, position, halfVector;
    vec3 spotDirection;
    float spotExponent, spotCutoff, spotCosCutoff;
    float constantAttenuation, linearAttenuation, quadraticAttenuation;
};

struct gesso_material {
    vec4 emission, ambient, diffuse, specular, sceneColor;
    float shininess;
};

uniform gesso_light_source gesso_as_gl_LightSource[8];
uniform gesso_material gesso_as_gl_FrontLightProduct[8];
uniform gesso_material gesso_as_gl_FrontMaterial;
uniform gesso_material gesso_as_gl_LightModel;
uniform gesso_material gesso_as_gl_FrontLightModelProduct;

const mat4 gesso_as_gl_TextureMatrix[2] = mat4[2](mat4(1.0), mat4(1.0));
vec4 gesso_as_gl_BackColor, gesso_as_gl_ClipVertex;
