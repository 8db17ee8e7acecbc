/* The insides of the GL objects. Only this folder includes it. */
#ifndef GESSO_GPU_GL_GL_H
#define GESSO_GPU_GL_GL_H

#include "gpu/objects.h"
#include "gpu/program.h"

#include <pthread.h>
#ifdef __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__
#define GLES_SILENCE_DEPRECATION
#include <OpenGLES/ES3/gl.h>
#include <OpenGLES/ES3/glext.h>
#else
#include <GLES3/gl3.h>
/* After the header whose types it uses. */
#include <GLES2/gl2ext.h>
#endif

/* The least that ES 3.0 promises of each. */
enum {
    GESSO_ATTRIBUTE_SLOTS = 16,
    GESSO_TEXTURE_UNITS = 16,
    GESSO_UNIFORM_BLOCKS = 12
};

typedef struct gesso_headless gesso_headless;
typedef struct gesso_host_state gesso_host_state;

struct gesso_context {
    gesso_headless *headless;
    gesso_host_state *host; /* only if hosted */
    /* Unless hosted: what EGL calls this context, and how to make it current again. */
    void *egl_context;
    void (*make_current)(void *owner);
    void *owner;
    bool starts_late;   /* it is Mesa's software device, and `headless` is NULL until GL is used */
    bool has_no_driver; /* that start has failed for good */
    pthread_t creator;
    bool is_out_of_reach; /* it could not be made current, for this `cause` */
    gesso_error cause;
    int open_brackets;
    uint64_t brackets; /* how often GL has been begun */
    GLuint zeros;      /* a buffer for attributes that are left unbound */
    gesso_driver driver;
    GLuint vertex_array;
    GLuint shadow_sampler;          /* compares depths, whatever their texture's own sampling */
    GLuint query;                   /* the open one, or 0 */
    gesso_program *cached_programs; /* a linked list */
};

struct gesso_buffer {
    gesso_context *context;
    GLuint id;
    size_t size;
    int index_size;
    uint32_t largest_index;
};

/* Every use of GL lies between these two. The second reports any GL error since the first.
 * Pairs may nest. Between them, state that Gesso never sets is at GL's defaults; whoever sets a new
 * kind of state adds it to host_state.c. */
void gesso_gl_begin(gesso_context *context);
bool gesso_gl_end(gesso_context *context, const char *doing, gesso_error *error);
/* In place of the first, for deleting objects, which goes ahead even when memory is short. */
void gesso_gl_begin_deleting(gesso_context *context);

/* Fails in a child of fork() whose parent had started a driver. */
bool gesso_headless_check_process(gesso_error *error);
/* Whether a certain GPU is asked for, so that the CPU will not do. */
bool gesso_headless_is_required(const gesso_context_desc *desc);
/* Tells this from the list of devices, without starting a driver. */
bool gesso_headless_would_be_software(const gesso_context_desc *desc);
gesso_headless *gesso_headless_create(const gesso_context_desc *desc, gesso_error *error);
void gesso_headless_destroy(gesso_headless *headless);
void gesso_headless_make_current(void *headless);
void *gesso_current_egl_context(void);

/* Released with free(). */
gesso_host_state *gesso_host_state_create(gesso_error *error);
/* Notes the host's state and sets what would disturb Gesso to its default; and undoes that. */
void gesso_host_state_borrow(gesso_host_state *host);
void gesso_host_state_return(const gesso_host_state *host);

/* Clears GL's error flags, and returns the first. */
GLenum gesso_gl_take_error(void);

uint32_t gesso_largest_index(const void *indices, size_t count, int index_size);

/* Gives GL a texture that is only in memory, and leaves it bound. Does nothing to any other. */
bool gesso_texture_build(gesso_texture *texture, gesso_error *error);

static inline GLenum gesso_texture_binding(const gesso_texture *texture) {
    return texture->is_cube ? GL_TEXTURE_CUBE_MAP : texture->depth ? GL_TEXTURE_3D : GL_TEXTURE_2D;
}

#endif
