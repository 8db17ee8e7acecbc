/* A frame is a list of draw calls. A call is plain data in which zero is the default, and nothing
 * that it sets reaches the next call. */
#ifndef GESSO_DRAW_H
#define GESSO_DRAW_H

#include <gesso/buffer.h>
#include <gesso/program.h>
#include <gesso/texture.h>

typedef enum gesso_uniform_type {
    GESSO_FLOAT,
    GESSO_VEC2,
    GESSO_VEC3,
    GESSO_VEC4,
    GESSO_MAT2,
    GESSO_MAT3,
    GESSO_MAT4,
    GESSO_INT, /* the integer types also serve their unsigned and boolean kin */
    GESSO_IVEC2,
    GESSO_IVEC3,
    GESSO_IVEC4,
    GESSO_SAMPLER, /* for an array, `data` points to its `gesso_texture *`s */
    GESSO_BLOCK    /* a whole uniform block; without one, its members are uniforms like any other */
} gesso_uniform_type;

/* A uniform that a call does not name has its shader's default, or zero. */
typedef struct gesso_uniform {
    const char *name; /* not copied */
    gesso_uniform_type type;
    union {
        float floats[16];
        int32_t ints[4];
        gesso_texture *texture;
        gesso_buffer *buffer;
    } value;
    const void *data; /* if set, read in place of `value` each time that the call is drawn */
    int array_length; /* of `data`; default 1 */
    bool optional;    /* no error if the program lacks it */
} gesso_uniform;

typedef enum gesso_attribute_format {
    GESSO_ATTRIBUTE_FLOAT,
    GESSO_ATTRIBUTE_UNORM8, /* bytes, seen by the shader as 0..1 */
    GESSO_ATTRIBUTE_INT32   /* for int and uint inputs */
} gesso_attribute_format;

typedef struct gesso_attribute {
    const char *name; /* not copied */
    gesso_buffer *buffer;
    int components; /* default: as many as the shader's input has; a matrix goes by columns */
    gesso_attribute_format format;
    size_t offset, stride; /* in bytes; default stride: no gaps */
    bool per_instance;
    bool optional; /* no error if the program lacks it */
} gesso_attribute;

typedef enum gesso_primitive {
    GESSO_TRIANGLES,
    GESSO_TRIANGLE_STRIP,
    GESSO_LINES,
    GESSO_LINE_STRIP,
    GESSO_POINTS
} gesso_primitive;

typedef enum gesso_compare {
    GESSO_COMPARE_OFF,
    GESSO_COMPARE_LESS,
    GESSO_COMPARE_LESS_EQUAL,
    GESSO_COMPARE_EQUAL,
    GESSO_COMPARE_NOT_EQUAL,
    GESSO_COMPARE_GREATER,
    GESSO_COMPARE_GREATER_EQUAL,
    GESSO_COMPARE_ALWAYS
} gesso_compare;

/* Front faces wind anticlockwise. */
typedef enum gesso_cull {
    GESSO_CULL_NONE,
    GESSO_CULL_BACK,
    GESSO_CULL_FRONT
} gesso_cull;

/* Blending leaves premultiplied colour in the target. */
typedef enum gesso_blend {
    GESSO_BLEND_OFF,
    GESSO_BLEND_ALPHA, /* the shader gives straight alpha */
    GESSO_BLEND_PREMULTIPLIED,
    GESSO_BLEND_ADD,
    GESSO_BLEND_MULTIPLY,
    /* For these three the shader gives premultiplied colour. */
    GESSO_BLEND_UNDER, /* it goes behind the target's */
    GESSO_BLEND_SCREEN,
    GESSO_BLEND_MULTIPLY_PREMULTIPLIED
} gesso_blend;

typedef enum gesso_stencil_action {
    GESSO_STENCIL_KEEP,
    GESSO_STENCIL_REPLACE,
    GESSO_STENCIL_INCREMENT,
    GESSO_STENCIL_DECREMENT,
    GESSO_STENCIL_INVERT
} gesso_stencil_action;

typedef struct gesso_stencil {
    gesso_compare test; /* of `reference` with the stored value */
    gesso_stencil_action on_pass;
    int reference;
} gesso_stencil;

typedef struct gesso_render_state {
    gesso_compare depth_test; /* with none, depth is not written either */
    bool no_depth_write;
    bool no_color_write;
    gesso_cull cull;
    gesso_blend blend;
    gesso_stencil stencil;
    /* These two are in the pixels of the target. For a call that stands in a list and names no
     * target, they are in those of the finished picture, whatever its tiles and samples. */
    gesso_rect viewport; /* default: the view's tile, or all of the call's own target */
    gesso_rect scissor;  /* default: none; it also confines the clear */
} gesso_render_state;

/* Depth is cleared to 1, the stencil and integer targets to 0. */
typedef struct gesso_clear {
    bool color, depth, stencil;
    float rgba[4];
} gesso_clear;

typedef struct gesso_draw_call {
    bool disabled;
    /* An attribute or sampler that the call does not name reads (0, 0, 0, 1), and is no error. */
    bool allow_unbound;
    gesso_target *target;   /* default: the one that the list is run on */
    gesso_clear clear;      /* done first */
    gesso_program *program; /* NULL: the call only clears */
    gesso_primitive primitive;
    gesso_attribute *attributes;
    size_t attribute_count;
    gesso_buffer *indices;
    size_t first, count; /* of indices, or else vertices; default count: all that the data holds */
    size_t instance_count; /* default: all that per-instance attributes hold, or 1 */
    gesso_uniform *uniforms;
    size_t uniform_count;
    gesso_render_state state;
    const char *name; /* for errors; not copied */
    void *user;
} gesso_draw_call;

/* The call's uniform of that name, to change it, or NULL. */
GESSO_API gesso_uniform *gesso_draw_call_uniform(gesso_draw_call *call, const char *name);

/* The calls of one run of a list. */
typedef struct gesso_frame gesso_frame;

/* Something that makes its calls anew for each view, such as a scene. */
typedef struct gesso_producer {
    bool (*prepare)(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error);
    void *user;
} gesso_producer;

/* For producers. Copies the call with its arrays of attributes and uniforms. */
GESSO_API bool gesso_frame_add(gesso_frame *frame, const gesso_draw_call *call, gesso_error *error);

typedef struct gesso_draw_list gesso_draw_list;

GESSO_API gesso_draw_list *gesso_draw_list_create(gesso_context *context, gesso_error *error);
/* What the calls point to stays the caller's. */
GESSO_API void gesso_draw_list_destroy(gesso_draw_list *list);

/* Appends a copy of the call and of its arrays. The copy may be changed between runs. */
GESSO_API gesso_draw_call *gesso_draw_list_add(gesso_draw_list *list, const gesso_draw_call *call,
                                               gesso_error *error);

/* Appends a producer. The call returned stands for it in the list; only its `disabled` counts. */
GESSO_API gesso_draw_call *
gesso_draw_list_add_producer(gesso_draw_list *list, gesso_producer producer, gesso_error *error);

/* Puts one of the list's calls just before another, or last if `before` is NULL. Adding and then
 * moving inserts. Returns false if either is not in the list. */
GESSO_API bool gesso_draw_list_move(gesso_draw_list *list, gesso_draw_call *call,
                                    const gesso_draw_call *before, gesso_error *error);

/* Frees the list's copy. A call that is not in the list, or NULL, is ignored. */
GESSO_API void gesso_draw_list_remove(gesso_draw_list *list, gesso_draw_call *call);

/* In drawing order; NULL past the end. */
GESSO_API gesso_draw_call *gesso_draw_list_at(gesso_draw_list *list, size_t index);

/* Runs just before each of the list's own calls is drawn, once for each view. It may change that
 * call and update buffers and textures. It must not run, grow or shrink the list, or use another
 * context. */
typedef struct gesso_draw_hook {
    void (*before_call)(void *user, gesso_draw_call *call, const gesso_view *view);
    void *user;
} gesso_draw_hook;

GESSO_API void gesso_draw_list_set_hook(gesso_draw_list *list, gesso_draw_hook hook);

/* Lets a whole list stand in another, as a layer or one screen of a game. */
GESSO_API gesso_producer gesso_draw_list_producer(gesso_draw_list *list);

/* Has every producer prepare for the view, then draws all calls in order. With a NULL target, as
 * for a survey, only the calls that have targets of their own are drawn. */
GESSO_API bool gesso_draw_list_run(gesso_draw_list *list, const gesso_view *view,
                                   gesso_target *target, gesso_error *error);

#endif
