/* What a name means, however it is spelled: `u_mvpMatrix`, `uMVP` and `g_mWorldViewProj` are one.
 */
#ifndef GESSO_GLSL_SPELLINGS_H
#define GESSO_GLSL_SPELLINGS_H

#include "glsl/names.h"

/* For messages. */
#define GESSO_ATTRIBUTE_MEANINGS "position, normal, texcoord, color, tangent or radius"
#define GESSO_UNIFORM_MEANINGS "mvp, model_view, normal_matrix, light_direction, eye or time"

/* Of an attribute or a varying; NULL for none. */
const gesso_known_name *gesso_meaning_of_input(gesso_text name, gesso_name_kind kind);

/* False for none. The meaning may not fit the uniform's type. */
bool gesso_meaning_of_uniform(gesso_text name, bool is_matrix, gesso_known_name *meaning);

/* Whether any variable of this name would have a meaning. */
bool gesso_is_meaning(gesso_text name);

#endif
