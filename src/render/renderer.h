/* The one pipeline, and the two back ends that carry it out.
 *
 *     rasterise opaque -> occlusion and shadows -> shade -> peel, shade and blend the translucent
 *
 * docs/architecture.md has a diagram. */
#ifndef GESSO_RENDER_RENDERER_H
#define GESSO_RENDER_RENDERER_H

#include "effects/pass.h"
#include "render/cpu/shaders.h"
#include "render/culling.h"
#include "render/occlusion.h"
#include "render/world_light.h"

enum {
    /* The translucent layers that are held at once. The CPU peels so many in one round. Closed
     * meshes have an even number, so with an odd one it can tell that it has found all. */
    GESSO_HELD_LAYERS = 5,
    GESSO_MOST_PEELED_LAYERS = 256,
    GESSO_PASS_INPUTS = 6
};

/* Peeling ends where less light than this gets through: under half a step of eight bits. */
static const float GESSO_LEAST_TRANSMITTANCE = 1.0F / 512;

/* What a shader is specialised for: by macros in GL, and by uniforms on the CPU. */
enum gesso_feature {
    /* Of passes/shade.glsl. */
    GESSO_WITH_POINT_LIGHTS = 1 << 0,
    GESSO_WITH_MATERIALS = 1 << 1,
    GESSO_WITH_OCCLUSION = 1 << 2,
    GESSO_WITH_OUTLINES = 1 << 3,
    GESSO_WITH_INK = 1 << 4,
    GESSO_WITH_DEPTH_CUE = 1 << 5,
    GESSO_WITH_TRANSLUCENCY = 1 << 6,
    GESSO_WITH_WORLD_LIGHT = 1 << 7,
    GESSO_WITH_ENVIRONMENT = 1 << 8,
    GESSO_SHADING_FEATURES = 9, /* how many those are */
    /* Of GL's other shaders. */
    GESSO_WITH_CUT = 1 << 9,
    GESSO_WITH_STICKS = 1 << 10,
    GESSO_WITH_COLORS = 1 << 11,
    GESSO_WITH_TANGENTS = 1 << 12,
    GESSO_WITH_HIT_INDICES = 1 << 13,
    GESSO_WITH_GROUPS = 1 << 14,
    GESSO_WITH_BLEND = 1 << 15,
    GESSO_WITH_VERTEX_LIGHT = 1 << 16,
    GESSO_WITH_MATERIAL_OUTPUT = 1 << 17,
    GESSO_WITH_PEEL = 1 << 18,
    GESSO_WITH_DEPTH = 1 << 19,
    GESSO_WITH_PACKING = 1 << 20,
    GESSO_FIRST_MAP = 1 << 21, /* the bits from here on go by gesso_model_slot */
    GESSO_ONE_LIGHT = GESSO_FIRST_MAP << GESSO_MODEL_SLOT_COUNT /* times the number of lights */
};

/* Their names in the shaders, in that order. */
extern const char *const GESSO_FEATURE_NAMES[];

/* What compiling a look has shown. These members of Surface cost work that other looks are spared.
 */
typedef struct gesso_look_needs {
    bool is_known;
    bool outline, emission, vertex_light;
    const gesso_cpu_shader *cpu_shader; /* NULL for a look from a file */
} gesso_look_needs;

typedef struct gesso_pass_input {
    const char *name, *texel_name; /* the second is a uniform for the size of a texel */
    gesso_screen_buffer *buffer;   /* NULL reads as zeros */
} gesso_pass_input;

/* A fragment shader run over a rectangle, which is the scissor of its call. */
typedef struct gesso_screen_pass {
    const char *path;       /* of the shader, or else */
    const gesso_look *look; /* that is joined to passes/shade.glsl */
    uint32_t features;
    gesso_screen_buffer *output; /* NULL for the render's GL target */
    gesso_pass_input inputs[GESSO_PASS_INPUTS];
    gesso_pass pass; /* its blend is off, or GESSO_BLEND_UNDER */
} gesso_screen_pass;

typedef struct gesso_render gesso_render;

typedef struct gesso_back_end {
    /* Fills the render's G-buffer from the opaque queue. */
    bool (*rasterize)(gesso_render *render);
    /* Finds each translucent layer in turn, from the front. Past the last, `*found` is NULL. */
    bool (*peel)(gesso_render *render, size_t layer, gesso_gbuffer **found);
    bool (*run_pass)(gesso_render *render, gesso_screen_pass *screen);
    /* Lays premultiplied colours over the render's pixmap, on the CPU, or over its target, in GL.
     * With `depths`, which may be NULL, that is through the target's depth test. */
    bool (*composite)(gesso_render *render, gesso_screen_buffer *colors,
                      gesso_screen_buffer *depths, bool is_opaque);
} gesso_back_end;

extern const gesso_back_end GESSO_CPU_BACK_END, GESSO_GL_BACK_END;

/* One view of a scene, while it is drawn. */
struct gesso_render {
    gesso_scene *scene;
    struct gesso_renderer *renderer;
    gesso_error *error;
    bool finds_hits;        /* everything counts as opaque, and ids are kept */
    bool casts;             /* it is a light's view, of which only depths and alphas are kept */
    float least_opacity;    /* see gesso_rasterize_casters() */
    gesso_gbuffer *gbuffer; /* of what is opaque */
    int sample, scale;      /* the view's */

    gesso_lens lens;
    float picture_size[2], picture_side; /* in pixels; the second is the shorter */
    gesso_rect rect; /* the part of the view's tile in which anything may show */
    /* Outlines read their neighbours, so G-buffers may have a margin round the tile. The lens and
     * the rectangle that include it count pixels from its corner. */
    int margin;
    float outline_width;
    gesso_lens wide_lens;
    gesso_rect wide_rect;

    gesso_view_cut cut;
    float lights[GESSO_MOST_LIGHTS][2][4]; /* as in shaders/common/lights.glsl */
    float cones[GESSO_MOST_LIGHTS][2][4];

    /* Where the pixels go: into the pixmap if there is one, and else into the target. */
    gesso_screen_buffer *pixmap;
    gesso_target *target;
};

/* Colours on their way to the pixmap or the target, and their depths if those will be tested. */
typedef struct gesso_shaded_layer {
    gesso_screen_buffer colors, depths;
} gesso_shaded_layer;

/* Start from zeros. The two buffers only wrap the words of the scene's environment. */
typedef struct gesso_surroundings {
    gesso_gbuffer ground;
    gesso_screen_buffer atlas, skybox;
    uint64_t revision;
    float axes[3][3];
} gesso_surroundings;

/* A scene's working memory. */
typedef struct gesso_renderer {
    /* The two differ only for a look from a file: it needs GL's compiler, so GL shades the CPU's
     * G-buffer. */
    const gesso_back_end *rasterizer, *shader;
    bool has_programs; /* of users, for any object */
    gesso_kernel kernel;
    gesso_look_needs looks[GESSO_MOST_LOOKS];

    gesso_render render;       /* the latest view */
    gesso_drawable *drawables; /* in the order of their ids */
    size_t drawable_count, drawable_capacity;
    const void **shells;
    size_t shell_count, shell_capacity;
    gesso_render_queue opaque, translucent;
    gesso_gbuffer gbuffer, layers[GESSO_HELD_LAYERS];
    gesso_shaded_layer shaded[GESSO_HELD_LAYERS];
    gesso_screen_buffer target_copy;

    /* What the views of one picture share. */
    gesso_occlusion occlusion;
    gesso_world_light world;
    void *probe; /* detail.c's */
    gesso_surroundings surroundings;
    float cue_range[2];

    struct gesso_cpu_state *cpu;
    struct gesso_gl_back_end_state *gl;
} gesso_renderer;

/* renderer.c */
/* Sets the renderer's two back ends from what the scene holds. */
bool gesso_choose_back_ends(gesso_scene *scene, gesso_error *error);
/* A draw list that holds only this producer. */
gesso_draw_list *gesso_list_of(gesso_context *context, gesso_producer producer, gesso_error *error);

/* pipeline.c */
/* Starts the renderer's `render` for a view, and fills the opaque G-buffer. */
bool gesso_rasterize_view(gesso_scene *scene, const gesso_view *view, bool finds_hits,
                          gesso_error *error);
/* The same for a light, into a G-buffer of the caller's. If `least_opacity` is above 0, whatever
 * is more opaque than that counts as opaque, and the rest is left out. */
bool gesso_rasterize_casters(gesso_scene *scene, const gesso_view *view, float least_opacity,
                             gesso_gbuffer *gbuffer, gesso_error *error);
/* The halves of a frame. Objects that users' programs draw come between them. */
gesso_work gesso_opaque_work(gesso_scene *scene, bool may_paint);
gesso_work gesso_translucent_work(gesso_scene *scene, bool may_paint);

/* drawables.c */
/* Makes the drawables, and puts their instances into the two queues. */
bool gesso_queue_objects(gesso_render *render);

/* looks.c */
/* NULL if it cannot be compiled. */
const gesso_look_needs *gesso_needs_of(const gesso_look *look, gesso_error *error);

/* surroundings.c */
void gesso_up_in_view(const gesso_render *render, float up[3]);
/* Sets what shaders/common/environment.glsl reads. */
void gesso_bind_environment(gesso_render *render, bool is_skybox, gesso_pass *pass,
                            gesso_pass_input *input);
/* Whether the picture has a ground or a skybox. */
bool gesso_has_surroundings(const gesso_scene *scene);
/* Finds the ground's G-buffer, which is NULL if there is no ground, and the light on it. */
bool gesso_find_surroundings(gesso_render *render, gesso_gbuffer **ground);
bool gesso_shade_surroundings(gesso_render *render, gesso_gbuffer *ground,
                              gesso_screen_buffer *output);
void gesso_surroundings_release(gesso_surroundings *surroundings);

/* shading.c */
/* Where the picture's occlusion comes from, once its world light is prepared. */
bool gesso_takes_sky(const gesso_scene *scene);
bool gesso_takes_screen_occlusion(const gesso_scene *scene);
/* Starts a pass over `rect` with the uniforms of a lens. The rest of it is zeros. */
void gesso_screen_pass_start(gesso_screen_pass *screen, const gesso_lens *lens, gesso_rect rect);
/* The features that the scene's lights call for. */
uint32_t gesso_light_features(const gesso_scene *scene);
void gesso_bind_lights(const gesso_render *render, gesso_pass *pass);
/* Sets the uniform of shaders/common/window_depth.glsl. */
void gesso_bind_depth_rows(const gesso_render *render, gesso_pass *pass);
/* Shades the opaque G-buffer into `output`, which is NULL for the GL target. */
bool gesso_shade_opaque(gesso_render *render, gesso_screen_buffer *output);
/* Shades a translucent layer, and blends it under what `output` holds. */
bool gesso_shade_layer(gesso_render *render, gesso_gbuffer *layer, bool is_first,
                       gesso_screen_buffer *output);

#endif
