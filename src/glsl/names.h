/* What every dialect's attributes, varyings and uniforms mean. */
#ifndef GESSO_GLSL_NAMES_H
#define GESSO_GLSL_NAMES_H

#include "base/text.h"

typedef enum gesso_name_kind {
    GESSO_NAME_ATTRIBUTE = 1,
    GESSO_NAME_VARYING = 2,
    GESSO_NAME_UNIFORM = 4,
    GESSO_NAME_OTHER = 8 /* its `type` is its whole declaration */
} gesso_name_kind;

typedef enum gesso_meaning {
    /* Of vertices, in the order of gesso_shader_inputs. */
    GESSO_MEANS_POSITION,
    GESSO_MEANS_NORMAL,
    GESSO_MEANS_TEXCOORD,
    GESSO_MEANS_COLOR,
    GESSO_MEANS_TANGENT,
    GESSO_MEANS_RADIUS,
    GESSO_MEANS_TANGENT_FRAME,
    /* Matrices. */
    GESSO_MEANS_MODEL,
    GESSO_MEANS_VIEW,
    GESSO_MEANS_PROJECTION,
    GESSO_MEANS_MODEL_VIEW,
    GESSO_MEANS_VIEW_PROJECTION,
    GESSO_MEANS_MODEL_VIEW_PROJECTION,
    GESSO_MEANS_IDENTITY,
    /* Vectors. */
    GESSO_MEANS_EYE,
    GESSO_MEANS_LIGHT_DIRECTION,
    GESSO_MEANS_LIGHT_POSITION,
    GESSO_MEANS_HALF_VECTOR,
    GESSO_MEANS_TINT,
    GESSO_MEANS_TIME,
    GESSO_MEANS_TIMES,
    GESSO_MEANS_SINES,
    GESSO_MEANS_COSINES,
    GESSO_MEANS_RANDOM,
    GESSO_MEANS_DELTA,
    GESSO_MEANS_FRAME_RATE,
    GESSO_MEANS_FRAME,
    GESSO_MEANS_DATE,
    GESSO_MEANS_MOUSE,
    GESSO_MEANS_RESOLUTION,
    GESSO_MEANS_VIEWPORT,
    GESSO_MEANS_CENTER,
    GESSO_MEANS_NEAR,
    GESSO_MEANS_FAR,
    /* For shaders/dialects/, which describes them. */
    GESSO_MEANS_TILE,
    GESSO_MEANS_PIXEL_MAP,
    GESSO_MEANS_POINT,
    GESSO_MEANS_ALPHA_FORM,
    GESSO_MEANS_OPAQUE,
    /* With `detail` as the texture's number. */
    GESSO_MEANS_TEXTURE,
    GESSO_MEANS_TEXTURE_SIZE,
    GESSO_MEANS_CONSTANT
} gesso_meaning;

/* The `detail` of a matrix. */
enum {
    GESSO_INVERSE = 1,
    GESSO_TRANSPOSE = 2,
    GESSO_FOR_NORMALS = GESSO_INVERSE | GESSO_TRANSPOSE
};

/* The `detail` of the eye or the light. */
enum {
    GESSO_IN_WORLD,
    GESSO_IN_VIEW,
    GESSO_IN_SHADERS_SPACE /* whichever of those the program's matrices lead to */
};

static inline bool gesso_meaning_is_matrix(gesso_meaning meaning) {
    return meaning >= GESSO_MEANS_MODEL && meaning <= GESSO_MEANS_IDENTITY;
}

typedef struct gesso_known_name {
    gesso_name_kind kind;
    gesso_meaning meaning;
    const char *names;
    /* More names, which get declared with `type` where a shader uses them and does not. */
    const char *type, *predeclared;
    int detail;
    float constant; /* of red, green and blue, or of a float */
    /* Of a name that is known only by its words. */
    bool is_guess;
    int fewest_rows, most_rows; /* of a type that such a name fits */
} gesso_known_name;

/* Where a name of the user's is taken in GLSL ES, the driver sees it behind this. */
#define GESSO_RENAMED "gesso_as_"

/* Removes each GESSO_RENAMED. */
void gesso_restore_names(char *text);

/* NULL unless a dialect has exactly this name. spellings.h knows others. */
const gesso_known_name *gesso_known_name_find(gesso_text name, gesso_name_kind kind);

/* The row, of one of these kinds, that can declare the name. NULL if there is none. */
const gesso_known_name *gesso_known_name_find_predeclared(gesso_text name, int kinds);

/* Names that show which way up a shader has its textures. Those for the top decide. */
extern const char GESSO_TOP_AT_ZERO_NAMES[], GESSO_BOTTOM_AT_ZERO_NAMES[];

#endif
