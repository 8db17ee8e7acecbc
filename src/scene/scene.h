/* The insides of a scene.
 *
 * A view is drawn in three steps. Every geometry puts its nearest surface into the surface buffer;
 * occlusion is found from that buffer's depths; and one pass over it shades each pixel once. */
#ifndef GESSO_SCENE_SCENE_H
#define GESSO_SCENE_SCENE_H

#include "effects/occlusion.h"
#include "splat/splat.h"

#include <gesso/scene.h>

typedef struct gesso_copy {
    float transform[16];
    gesso_scales scales;
    uint32_t color;
} gesso_copy;

struct gesso_object {
    double origin[3];
    gesso_copy *copies;
    size_t copy_count;
    bool colors_by_copy;
    gesso_sphere_set spheres;
    uint32_t first_id;
    gesso_texture *sphere_texture, *detail_texture; /* on the GL path */
};

/* The GL path's working memory. */
typedef struct gesso_impostors {
    gesso_program *program;
    gesso_buffer *corners, *instances;
    struct gesso_impostor_instance *staging;
    size_t staging_capacity;
    size_t *starts; /* of each object's instances */
    size_t start_capacity;
} gesso_impostors;

struct gesso_scene {
    gesso_context *context;
    gesso_scene_desc desc; /* with its defaults filled in */
    gesso_object **objects;
    size_t object_count, object_capacity;
    uint64_t id_count;

    gesso_target *surfaces;
    gesso_visits visits;
    gesso_splatter splatter;
    gesso_impostors impostors;
    gesso_occlusion occlusion;
    gesso_program *shading;
};

/* Has the surface buffer filled for a view. `*rect` receives the part that is then valid, outside
 * which there is nothing. */
bool gesso_scene_find_surfaces(gesso_scene *scene, const gesso_lens *lens, gesso_frame *frame,
                               gesso_rect *rect, gesso_error *error);

void gesso_object_destroy(gesso_object *object);

bool gesso_impostors_upload(gesso_object *object, gesso_context *context, gesso_error *error);
bool gesso_impostors_draw(gesso_scene *scene, const gesso_lens *lens, gesso_frame *frame,
                          gesso_error *error);
void gesso_impostors_release(gesso_impostors *impostors);

/* A draw list that holds only this producer. */
gesso_draw_list *gesso_list_of(gesso_context *context, gesso_producer producer, gesso_error *error);

#endif
