/* Building draw calls for Gesso's own shaders, which share the uniforms of common/lens.glsl. */
#ifndef GESSO_EFFECTS_PASS_H
#define GESSO_EFFECTS_PASS_H

#include "gpu/internal.h"
#include "spatial/lens.h"

enum {
    GESSO_PASS_UNIFORMS = 96
};

/* A call with room for its uniforms. */
typedef struct gesso_pass {
    gesso_draw_call call;
    gesso_uniform uniforms[GESSO_PASS_UNIFORMS];
} gesso_pass;

/* Starts from `call`, with the lens's uniforms. With no attributes it covers the viewport. */
void gesso_pass_start(gesso_pass *pass, gesso_draw_call call, const gesso_lens *lens);

/* Every uniform is optional, since the compiler drops those that a variant does not use. */
void gesso_pass_set(gesso_pass *pass, gesso_uniform uniform);
void gesso_pass_set_float(gesso_pass *pass, const char *name, float value);
void gesso_pass_set_vec2(gesso_pass *pass, const char *name, float x, float y);
void gesso_pass_set_int(gesso_pass *pass, const char *name, int value);
void gesso_pass_set_texture(gesso_pass *pass, const char *name, gesso_texture *texture);

/* The target's texture, and the size of its texel. A software driver reads through texture()
 * nearly twice as fast as through texelFetch(). */
void gesso_pass_set_target(gesso_pass *pass, const char *name, const char *texel_name,
                           gesso_target *target);

/* Appends attributes that are members of the structs of `size` bytes in `buffer`, from the `first`.
 */
void gesso_add_instance_attributes(gesso_draw_call *call, const gesso_attribute *members,
                                   size_t count, gesso_buffer *buffer, size_t first, size_t size);

#endif
