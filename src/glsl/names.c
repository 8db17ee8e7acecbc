#include "glsl/names.h"

#include "base/memory.h"
#include "base/word_list.h"

const char GESSO_TOP_AT_ZERO_NAMES[] =
    "v_texCoord a_texCoord v_fragmentColor CC_Texture0 fragTexCoord vertexTexCoord";
const char GESSO_BOTTOM_AT_ZERO_NAMES[] =
    "mainImage gl_FragCoord u_resolution u_tex0 v_texcoord gl_TexCoord gl_MultiTexCoord0";

#define ATTRIBUTE(what) .kind = GESSO_NAME_ATTRIBUTE, .meaning = GESSO_MEANS_##what, .names =
#define VARYING(what) .kind = GESSO_NAME_VARYING, .meaning = GESSO_MEANS_##what, .names =
#define UNIFORM(what) .kind = GESSO_NAME_UNIFORM, .meaning = GESSO_MEANS_##what, .names =
#define OTHER(name, declaration)                                                                   \
    .kind = GESSO_NAME_OTHER, .meaning = GESSO_MEANS_CONSTANT, .type = (declaration),              \
    .predeclared = (name)

static const gesso_known_name NAMES[] = {
    {ATTRIBUTE(POSITION) "a_position position IN_SLOT_Position vertexPosition", "vec4",
     "gl_Vertex cc_Position"},
    {ATTRIBUTE(NORMAL) "a_normal normal IN_SLOT_Normal vertexNormal", "vec3", "gl_Normal"},
    {ATTRIBUTE(TEXCOORD) "a_texCoord a_texcoord IN_SLOT_TexCoord vertexTexCoord vertexTexCoord2",
     "vec2", "cc_TexCoord1 cc_TexCoord2"},
    {ATTRIBUTE(TEXCOORD) "", "vec4", "gl_MultiTexCoord0 gl_MultiTexCoord1"},
    {ATTRIBUTE(COLOR) "a_color color inColor vertexColor", "vec4", "gl_Color cc_Color"},
    {ATTRIBUTE(TANGENT) "a_tangent vertexTangent"},
    {ATTRIBUTE(RADIUS) "radius a_radius"},

    {VARYING(POSITION) "v_position fragPosition"},
    {VARYING(NORMAL) "v_normal fragNormal"},
    {VARYING(TEXCOORD) "v_texCoord v_texcoord fragTexCoord", "vec2",
     "cc_FragTexCoord1 cc_FragTexCoord2"},
    {VARYING(TEXCOORD) "", "vec4[4]", "gl_TexCoord"},
    {VARYING(COLOR) "v_fragmentColor v_color colorVarying fragColor", "vec4",
     "gl_FrontColor cc_FragColor"},
    {VARYING(TANGENT) "v_tangent"},
    {VARYING(TANGENT_FRAME) "v_tangentToWorld"},
    {VARYING(CONSTANT) "", "float", "gl_FogFragCoord"},

    {UNIFORM(MODEL) "EXT_MATRIX_World u_modelMatrix matModel modelMatrix model gesso_model_matrix"},
    {UNIFORM(MODEL) "matNormal gesso_model_normals", .detail = GESSO_FOR_NORMALS},
    {UNIFORM(VIEW) "EXT_MATRIX_View u_viewMatrix matView viewMatrix view"},
    {UNIFORM(VIEW) "u_normalMatrix", .detail = GESSO_FOR_NORMALS},
    {UNIFORM(PROJECTION) "u_PMatrix EXT_MATRIX_Projection u_projectionMatrix matProjection "
                         "projectionMatrix projection gesso_projection_matrix",
     "mat4", "CC_PMatrix cc_Projection gl_ProjectionMatrix"},
    {UNIFORM(PROJECTION) "", "mat4", "cc_ProjectionInv gl_ProjectionMatrixInverse", GESSO_INVERSE},
    {UNIFORM(PROJECTION) "", "mat4", "gl_ProjectionMatrixTranspose", GESSO_TRANSPOSE},
    {UNIFORM(PROJECTION) "", "mat4", "gl_ProjectionMatrixInverseTranspose", GESSO_FOR_NORMALS},
    {UNIFORM(MODEL_VIEW) "u_MVMatrix modelViewMatrix u_modelViewMatrix", "mat4",
     "CC_MVMatrix gl_ModelViewMatrix"},
    {UNIFORM(MODEL_VIEW) "", "mat4", "gl_ModelViewMatrixInverse", GESSO_INVERSE},
    {UNIFORM(MODEL_VIEW) "", "mat4", "gl_ModelViewMatrixTranspose", GESSO_TRANSPOSE},
    {UNIFORM(MODEL_VIEW) "", "mat4", "gl_ModelViewMatrixInverseTranspose", GESSO_FOR_NORMALS},
    {UNIFORM(MODEL_VIEW) "normalMatrix", "mat3", "gl_NormalMatrix", GESSO_FOR_NORMALS},
    {UNIFORM(VIEW_PROJECTION) "viewProjectionMatrix u_viewProjectionMatrix"},
    {UNIFORM(MODEL_VIEW_PROJECTION) "u_MVPMatrix modelViewProjectionMatrix "
                                    "u_modelViewProjectionMatrix mvp MVP gesso_whole_matrix",
     "mat4", "CC_MVPMatrix gl_ModelViewProjectionMatrix"},
    {UNIFORM(MODEL_VIEW_PROJECTION) "", "mat4", "gl_ModelViewProjectionMatrixInverse",
     GESSO_INVERSE},
    {UNIFORM(MODEL_VIEW_PROJECTION) "", "mat4", "gl_ModelViewProjectionMatrixTranspose",
     GESSO_TRANSPOSE},
    {UNIFORM(MODEL_VIEW_PROJECTION) "", "mat4", "gl_ModelViewProjectionMatrixInverseTranspose",
     GESSO_FOR_NORMALS},

    {UNIFORM(EYE) "EXT_View u_camera viewPos cameraPosition"},
    {UNIFORM(LIGHT_DIRECTION) "EXT_Light"},
    {UNIFORM(LIGHT_POSITION) "u_light"},
    {UNIFORM(LIGHT_DIRECTION) "gl_LightSource[0].position", .detail = GESSO_IN_VIEW},
    {UNIFORM(HALF_VECTOR) "gl_LightSource[0].halfVector", .detail = GESSO_IN_VIEW},
    {UNIFORM(TINT) "colDiffuse u_color gl_FrontMaterial.diffuse gl_FrontMaterial.ambient "
                   "gl_FrontLightProduct[0].diffuse"},
    {UNIFORM(CONSTANT) "u_lightColor u_pointSize gl_LightSource[0].diffuse "
                       "gl_LightSource[0].specular gl_LightSource[0].constantAttenuation "
                       "gesso_flips",
     .constant = 1},
    {UNIFORM(CONSTANT) "gl_FrontMaterial.specular gl_FrontLightProduct[0].specular",
     .constant = 0.7F},
    {UNIFORM(CONSTANT) "gl_FrontMaterial.shininess", .constant = 16},
    {UNIFORM(CONSTANT) "gl_LightModel.ambient gl_FrontLightModelProduct.sceneColor",
     .constant = 0.2F},
    {UNIFORM(CONSTANT) "u_alpha_value effect_pass", "float", "CC_AlphaValue"},
    {UNIFORM(CONSTANT) "", "float", "iSampleRate", .constant = 44100},

    {UNIFORM(TIME) "u_time uTime seconds", "float", "iTime iGlobalTime time"},
    {UNIFORM(TIMES) "", "vec4", "CC_Time cc_Time"},
    {UNIFORM(SINES) "", "vec4", "CC_SinTime cc_SinTime"},
    {UNIFORM(COSINES) "", "vec4", "CC_CosTime cc_CosTime"},
    {UNIFORM(RANDOM) "", "vec4", "CC_Random01 cc_Random01"},
    {UNIFORM(DELTA) "u_delta", "float", "iTimeDelta"},
    {UNIFORM(FRAME_RATE) "", "float", "iFrameRate"},
    {UNIFORM(FRAME) "u_frame", "int", "iFrame"},
    {UNIFORM(DATE) "u_date", "vec4", "iDate"},
    {UNIFORM(MOUSE) "u_mouse", "vec4", "iMouse"},
    {UNIFORM(RESOLUTION) "u_resolution resolution", "vec3", "iResolution"},
    {UNIFORM(RESOLUTION) "", "vec2", "cc_ViewSize cc_ViewSizeInPixels"},
    {UNIFORM(VIEWPORT) "viewport u_viewport uViewport Viewport"},
    {UNIFORM(CENTER) "center"},

    {UNIFORM(TEXTURE) "u_texture EXT_TEXTURE_01 u_tex0 texture0 gesso_source", "sampler2D",
     "CC_Texture0 cc_MainTexture iChannel0", 0},
    {UNIFORM(TEXTURE) "EXT_TEXTURE_02 u_tex1 texture1 u_colorRampTexture ramp", "sampler2D",
     "CC_Texture1 cc_NormalMapTexture iChannel1", 1},
    {UNIFORM(TEXTURE) "EXT_TEXTURE_03 u_tex2 texture2", "sampler2D", "CC_Texture2 iChannel2", 2},
    {UNIFORM(TEXTURE) "EXT_TEXTURE_04 u_tex3 texture3", "sampler2D", "CC_Texture3 iChannel3", 3},
    {UNIFORM(TEXTURE_SIZE) "u_tex0Resolution source_size gesso_size0", .detail = 0},
    {UNIFORM(TEXTURE_SIZE) "u_tex1Resolution gesso_size1", .detail = 1},
    {UNIFORM(TEXTURE_SIZE) "u_tex2Resolution gesso_size2", .detail = 2},
    {UNIFORM(TEXTURE_SIZE) "u_tex3Resolution gesso_size3", .detail = 3},

    {UNIFORM(TILE) "gesso_tile"},
    {UNIFORM(PIXEL_MAP) "gesso_pixel_map"},
    {UNIFORM(POINT) "gesso_point"},
    {UNIFORM(ALPHA_FORM) "gesso_alpha_form"},
    {UNIFORM(OPAQUE) "gesso_is_opaque"},

    {OTHER("iChannelResolution",
           "uniform vec3 gesso_size0, gesso_size1, gesso_size2, gesso_size3;\n"
           "#define iChannelResolution vec3[4](gesso_size0,gesso_size1,gesso_size2,gesso_size3)")},
    {OTHER("iChannelTime", "const float iChannelTime[4] = float[4](0.0, 0.0, 0.0, 0.0);")},
    {OTHER("shadow2D", "#define shadow2D(map, at) vec4(texture(map, at))")},
    {OTHER("shadow2DProj", "#define shadow2DProj(map, at) vec4(textureProj(map, at))")},
    /* shaders/dialects/ and dialect_write.c declare these. */
    {OTHER("gl_LightSource gl_FrontMaterial gl_LightModel gl_FrontLightProduct "
           "gl_FrontLightModelProduct gl_TextureMatrix gl_BackColor gl_ClipVertex gl_FragColor "
           "gl_FragData gl_FragCoord gl_PointCoord gl_VertexID",
           NULL)},
};

void gesso_restore_names(char *text) {
    size_t length = strlen(GESSO_RENAMED);
    while ((text = strstr(text, GESSO_RENAMED))) {
        memmove(text, text + length, strlen(text + length) + 1);
    }
}

const gesso_known_name *gesso_known_name_find(gesso_text name, gesso_name_kind kind) {
    for (const gesso_known_name *row = NAMES; row < NAMES + GESSO_COUNT(NAMES); row++) {
        if (row->kind == kind &&
            (gesso_is_among(name, row->names) || gesso_is_among(name, row->predeclared))) {
            return row;
        }
    }
    return NULL;
}

const gesso_known_name *gesso_known_name_find_predeclared(gesso_text name, int kinds) {
    for (const gesso_known_name *row = NAMES; row < NAMES + GESSO_COUNT(NAMES); row++) {
        if (((int)row->kind & kinds) && gesso_is_among(name, row->predeclared)) {
            return row;
        }
    }
    return NULL;
}
