/* What moves a model: its tree of nodes, their animations, skins and morph targets, and the cameras
 * and lights that they carry. A reader fills it in, and it never changes after that. */
#ifndef GESSO_GEOMETRY_RIG_H
#define GESSO_GEOMETRY_RIG_H

#include "base/array.h"

#include <gesso/model.h>

#include <stdatomic.h>

/* For an index that is absent. */
#define GESSO_NONE SIZE_MAX

/* Where a node's numbers lie among its values. The weights of its morph targets come last. */
enum {
    GESSO_TRANSLATION = 0,
    GESSO_ROTATION = 3,
    GESSO_SCALE = 7,
    GESSO_WEIGHTS = 10
};

/* Column-major, with a last row of 0, 0, 0, 1. */
typedef struct gesso_affine {
    double cells[16];
} gesso_affine;

static const gesso_affine GESSO_UNMOVED = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};

typedef struct gesso_rig_node {
    size_t parent;
    size_t first_value, weight_count;
    const gesso_affine *matrix; /* if set, in place of its translation, rotation and scale */
} gesso_rig_node;

typedef enum gesso_interpolation {
    GESSO_INTERPOLATE_LINEAR,
    GESSO_INTERPOLATE_STEP,
    GESSO_INTERPOLATE_CUBIC
} gesso_interpolation;

/* Key frames for `width` values. A cubic key has a tangent before its values, and one after. */
typedef struct gesso_channel {
    size_t first_value, width;
    bool is_rotation;
    gesso_interpolation interpolation;
    size_t key_count;
    const float *times, *keys;
} gesso_channel;

typedef struct gesso_animation {
    size_t channel_count;
    gesso_channel *channels;
} gesso_animation;

/* One joint of one skin. */
typedef struct gesso_joint {
    size_t node;
    gesso_affine inverse_bind;
} gesso_joint;

typedef struct gesso_influence {
    uint32_t joint; /* of the skin */
    float weight;
} gesso_influence;

/* What it adds to the positions, the normals and the tangents. Each may be NULL. */
typedef struct gesso_morph_target {
    const float *deltas[3];
} gesso_morph_target;

/* A mesh before it is morphed and skinned. */
typedef struct gesso_bind_pose {
    gesso_mesh_data mesh;
    bool is_flat; /* no two triangles share a vertex, and normals are made for each pose */
    size_t target_count;
    gesso_morph_target *targets;
    size_t influence_count; /* of each vertex, with weights that sum to 1 */
    gesso_influence *influences;
    size_t joint_limit; /* above every joint that has weight */
} gesso_bind_pose;

typedef struct gesso_rig_mesh {
    const gesso_bind_pose *bind; /* NULL for a rigid mesh */
    size_t node;                 /* whose weights morph it */
    size_t first_joint;          /* of its skin, if it has one */
    double shift[3];             /* taken off its vertices, to keep them near zero */
} gesso_rig_mesh;

typedef struct gesso_rig_instance {
    size_t node;
    const gesso_affine *within; /* its place in the node; may be NULL */
} gesso_rig_instance;

typedef struct gesso_rig_camera {
    size_t node;
    float fov_degrees, ortho_height;
} gesso_rig_camera;

typedef struct gesso_rig_light {
    size_t node;
    bool is_point;
    float color[3]; /* linear, in candela or lux */
    float cutoff, inner_degrees, outer_degrees;
} gesso_rig_light;

typedef struct gesso_rig_names {
    size_t count;
    const char **items; /* empty where the file gives none */
} gesso_rig_names;

struct gesso_rig {
    atomic_size_t holders;
    GESSO_ARRAY(void *) blocks; /* of all that it points to, but for the arrays below that grow */

    gesso_rig_names node_names, animation_names, camera_names;
    gesso_rig_node *nodes;
    size_t *order; /* of the nodes, with parents before their children */
    size_t value_count;
    double *rest_values;
    gesso_animation *animations;
    double *durations;
    size_t joint_count;
    gesso_joint *joints;
    size_t bind_pose_count;
    gesso_bind_pose *bind_poses;
    gesso_rig_camera *cameras;
    GESSO_ARRAY(gesso_rig_light) lights;
    /* In step with the model's. */
    GESSO_ARRAY(gesso_rig_mesh) meshes;
    GESSO_ARRAY(gesso_rig_instance) instances;
};

/* A rig in one pose. */
typedef struct gesso_posture {
    double *values, *blended;
    gesso_affine *worlds; /* from each node's coordinates to the file's */
    float (*joints)[4][4];
    bool is_stretched; /* a joint scales unevenly, so normals do not turn as directions do */
} gesso_posture;

/* rig.c */
gesso_rig *gesso_rig_create(gesso_error *error);
/* These two take NULL. The last to let go frees the rig. */
gesso_rig *gesso_rig_hold(gesso_rig *rig);
void gesso_rig_let_go(gesso_rig *rig);

/* By name, or else by number. GESSO_NONE if there is none. */
size_t gesso_rig_find(gesso_rig_names names, const char *wanted);
/* The same, with an error that lists the names. `kind` is such as "animation". */
size_t gesso_rig_require(gesso_rig_names names, const char *kind, const char *wanted,
                         gesso_error *error);

gesso_affine gesso_affine_multiply(const gesso_affine *outer, const gesso_affine *inner);
/* From a translation, a rotation and a scale. */
gesso_affine gesso_affine_compose(const double values[GESSO_WEIGHTS]);
gesso_affine gesso_affine_load(const float cells[16]);
double gesso_affine_volume(const gesso_affine *matrix);

/* From the coordinates of an instance's mesh, as the model stores it, to the file's. */
gesso_affine gesso_rig_instance_transform(const gesso_rig *rig, const gesso_posture *posture,
                                          size_t instance, size_t mesh);

/* posture.c */
/* At rest. Release it either way. */
bool gesso_posture_make(gesso_posture *posture, const gesso_rig *rig, gesso_error *error);
void gesso_posture_release(gesso_posture *posture);
/* After bad input it is as it was. `rig` is NULL for a model that has none. */
bool gesso_posture_set(gesso_posture *posture, const gesso_rig *rig, const gesso_pose *pose,
                       gesso_error *error);

/* deform.c */
/* Writes the positions of a mesh that is not rigid, and the normals and tangents that `posed` has
 * room for. Returns false if a vertex lies too far away to draw, and then leaves that at zero. */
bool gesso_rig_deform(const gesso_rig *rig, const gesso_posture *posture, size_t mesh,
                      gesso_mesh_data *posed);
/* Gives vertices the unit normal of a triangle that uses them: all, or those whose own is zero. */
void gesso_take_face_normals(gesso_mesh_data *mesh, bool replaces);

#endif
