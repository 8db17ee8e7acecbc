/* Chains of effects over a texture, an image or a finished picture. docs/shaders.md lists the
 * effects and shows how to write one. A chain belongs to its context's thread. */
#ifndef GESSO_EFFECTS_H
#define GESSO_EFFECTS_H

#include <gesso/image_writer.h>
#include <gesso/shader_inputs.h>

typedef struct gesso_effects gesso_effects;

/* The settings' macros and bound names count for your own effects. Both are optional, are read
 * each time that the chain runs, and must outlive it. */
typedef struct gesso_effects_desc {
    gesso_settings *settings;
    const gesso_shader_clock *clock;
} gesso_effects_desc;

/* An empty chain. `desc` may be NULL. */
GESSO_API gesso_effects *gesso_effects_create(gesso_context *context,
                                              const gesso_effects_desc *desc, gesso_error *error);
GESSO_API void gesso_effects_destroy(gesso_effects *effects);

/* Appends "emboss", "wave", "blur", "outline", "greyscale", "vignette", or the shader in a file. */
GESSO_API bool gesso_effects_add(gesso_effects *effects, const char *name_or_path,
                                 gesso_error *error);

/* Appends a shader in a string, or in a file. */
GESSO_API bool gesso_effects_add_shader(gesso_effects *effects, gesso_shader shader,
                                        gesso_error *error);

/* Appends a colour ramp: "invert", "toon", "heat", or the top row of an image file. */
GESSO_API bool gesso_effects_add_ramp(gesso_effects *effects, const char *name_or_path,
                                      gesso_error *error);

/* These fail for a bare word that is neither built in nor a file. They need no context. */
GESSO_API bool gesso_effect_check(const char *name_or_path, gesso_error *error);
GESSO_API bool gesso_ramp_check(const char *name_or_path, gesso_error *error);

/* The shader and ramp files that the chain has read; NULL past the last. The chain owns them. */
GESSO_API const char *gesso_effects_file(const gesso_effects *effects, size_t index);

/* The fragment shader of a built-in effect, or else that of the file, as a sprite might use it.
 * That of "ramp" reads the second texture. */
GESSO_API gesso_shader gesso_effect_shader(const char *name_or_path);

/* A ramp's texture, with nearest filtering and clamped edges. The caller destroys it. */
GESSO_API gesso_texture *gesso_ramp_load(gesso_context *context, const char *name_or_path,
                                         gesso_error *error);

typedef struct gesso_effects_source {
    gesso_texture *texture;
    bool bottom_row_first; /* as a target's texture is */
    bool premultiplied;
} gesso_effects_source;

/* Runs the chain now. The result has its top row at v = 0 and alpha in the form of the source, and
 * is the chain's until it next runs. */
GESSO_API gesso_texture *
gesso_effects_apply(gesso_effects *effects, const gesso_effects_source *source, gesso_error *error);

/* For producers: adds the calls that replace the view's picture with the result. In one frame, the
 * sources of one chain must be of one size. */
GESSO_API bool gesso_effects_draw(gesso_effects *effects, const gesso_effects_source *source,
                                  const gesso_view *view, gesso_frame *frame, gesso_error *error);

/* Whether a picture has anything in it, before its effects and after. */
typedef struct gesso_picture_summary {
    bool is_source_plain, is_result_plain; /* all of its pixels are alike */
    uint8_t source_corner[4];              /* the top left pixel, before the effects */
} gesso_picture_summary;

typedef struct gesso_image_job {
    const gesso_image *image;       /* its first level and face are used, upright */
    int width, height;              /* default: the image's own; with one given, its proportions */
    const char *background;         /* laid under it before the effects; default transparent */
    gesso_effects *effects;         /* may be NULL */
    gesso_context *context;         /* not used */
    gesso_picture_summary *summary; /* if set, it is filled in */
} gesso_image_job;

/* The file that holds the result. */
GESSO_API gesso_image_writer_desc gesso_image_job_writer_desc(const gesso_image_job *job,
                                                              const char *path);

/* Writes band by band into a writer made from gesso_image_job_writer_desc(), and leaves it
 * uncommitted. */
GESSO_API bool gesso_image_job_write(const gesso_image_job *job, gesso_image_writer *writer,
                                     gesso_error *error);

#endif
