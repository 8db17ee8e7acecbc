/* From animations and times to the place of every node and joint. The interpolation is that of
 * appendix C of the glTF 2.0 specification. */
#include "geometry/rig.h"
#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

/* Nearer than this, in cosines, two rotations are mixed along a straight line. */
static const double SAME_ROTATION = 1 - 1e-10;
/* Uneven scaling by less than this share tilts normals by under a tenth of a degree. */
static const double LEAST_STRETCH = 2e-3;

static double dot4(const double a[4], const double b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* Spherical linear interpolation, the shorter way round. `result` may be `from`. */
static void slerp(const double from[4], const double to[4], double share, double result[4]) {
    const double lengths[2] = {sqrt(dot4(from, from)), sqrt(dot4(to, to))};
    double weights[2] = {1 - share, share};
    if (lengths[0] > 0 && lengths[1] > 0) {
        double cosine = dot4(from, to) / (lengths[0] * lengths[1]);
        double angle = fabs(cosine) < SAME_ROTATION ? acos(fabs(cosine)) : 0;
        /* The length of a rotation plays no part, so these need not be divided by a sine. */
        for (size_t i = 0; i < 2; i++) {
            weights[i] = (angle > 0 ? sin(weights[i] * angle) : weights[i]) / lengths[i];
        }
        weights[1] = cosine < 0 ? -weights[1] : weights[1];
    }
    for (size_t i = 0; i < 4; i++) {
        result[i] = weights[0] * from[i] + weights[1] * to[i];
    }
}

/* The last key that is not later than the time, or else the first. */
static size_t find_key(const gesso_channel *channel, double seconds) {
    size_t first = 0;
    for (size_t end = channel->key_count; end - first > 1;) {
        size_t middle = first + (end - first) / 2;
        *(channel->times[middle] <= (float)seconds ? &first : &end) = middle;
    }
    return first;
}

static void sample_spline(const gesso_channel *channel, size_t key, double share, double span,
                          double *values) {
    size_t width = channel->width;
    const float *start = channel->keys + (3 * key + 1) * width;
    double squared = share * share;
    double cubed = squared * share;
    /* Of this key's value and out-tangent, and the next one's in-tangent and value. */
    const double weights[4] = {2 * cubed - 3 * squared + 1, span * (cubed - 2 * squared + share),
                               span * (cubed - squared), 3 * squared - 2 * cubed};
    for (size_t i = 0; i < width; i++) {
        values[i] = weights[0] * start[i] + weights[1] * start[width + i] +
                    weights[2] * start[2 * width + i] + weights[3] * start[3 * width + i];
    }
}

static void sample(const gesso_channel *channel, double seconds, double *values) {
    size_t key = find_key(channel, seconds);
    size_t width = channel->width;
    bool is_cubic = channel->interpolation == GESSO_INTERPOLATE_CUBIC;
    const float *start = channel->keys + (is_cubic ? 3 * key + 1 : key) * width;
    for (size_t i = 0; i < width; i++) {
        values[i] = start[i];
    }
    if (key + 1 == channel->key_count || seconds <= channel->times[key] ||
        channel->interpolation == GESSO_INTERPOLATE_STEP) {
        return;
    }
    double span = (double)channel->times[key + 1] - channel->times[key];
    double share = (seconds - channel->times[key]) / span;
    if (is_cubic) {
        sample_spline(channel, key, share, span, values);
    } else if (channel->is_rotation) {
        slerp(values, (const double[4]){start[4], start[5], start[6], start[7]}, share, values);
    } else {
        for (size_t i = 0; i < width; i++) {
            values[i] += share * (start[width + i] - values[i]);
        }
    }
}

static void play(const gesso_rig *rig, const gesso_playhead *playhead, double *values) {
    memcpy(values, rig->rest_values, rig->value_count * sizeof *values);
    size_t index = gesso_rig_find(rig->animation_names, playhead->animation);
    if (index == GESSO_NONE) {
        return;
    }
    double duration = rig->durations[index];
    double seconds = playhead->seconds;
    if (playhead->loops && duration > 0) {
        seconds -= duration * floor(seconds / duration);
    }
    const gesso_animation *animation = &rig->animations[index];
    for (size_t i = 0; i < animation->channel_count; i++) {
        const gesso_channel *channel = &animation->channels[i];
        sample(channel, fmin(fmax(seconds, -1), duration), values + channel->first_value);
    }
}

static void blend(const gesso_rig *rig, double *values, const double *other, double share) {
    for (const gesso_rig_node *node = rig->nodes; node < rig->nodes + rig->node_names.count;
         node++) {
        double *own = values + node->first_value;
        const double *wanted = other + node->first_value;
        double rotation[4];
        slerp(own + GESSO_ROTATION, wanted + GESSO_ROTATION, share, rotation);
        for (size_t i = 0; i < GESSO_WEIGHTS + node->weight_count; i++) {
            own[i] += share * (wanted[i] - own[i]);
        }
        memcpy(own + GESSO_ROTATION, rotation, sizeof rotation);
    }
}

static void apply_change(const gesso_rig *rig, const gesso_node_change *change,
                         gesso_posture *posture) {
    size_t index = gesso_rig_find(rig->node_names, change->node);
    if (change->transform) {
        gesso_affine further = gesso_affine_load(change->transform);
        posture->worlds[index] = gesso_affine_multiply(&posture->worlds[index], &further);
    }
    const gesso_rig_node *node = &rig->nodes[index];
    for (size_t i = 0; i < GESSO_MIN(change->weight_count, node->weight_count); i++) {
        posture->values[node->first_value + GESSO_WEIGHTS + i] = change->weights[i];
    }
}

static void place_nodes(const gesso_rig *rig, const gesso_pose *pose, gesso_posture *posture) {
    gesso_affine *worlds = posture->worlds;
    for (size_t i = 0; i < rig->node_names.count; i++) {
        const gesso_rig_node *node = &rig->nodes[i];
        worlds[i] = node->matrix ? *node->matrix
                                 : gesso_affine_compose(posture->values + node->first_value);
    }
    for (size_t i = 0; i < pose->change_count; i++) {
        apply_change(rig, &pose->changes[i], posture);
    }
    for (const size_t *node = rig->order; node < rig->order + rig->node_names.count; node++) {
        size_t parent = rig->nodes[*node].parent;
        if (parent != GESSO_NONE) {
            worlds[*node] = gesso_affine_multiply(&worlds[parent], &worlds[*node]);
        }
    }
}

/* Whether it does more than turn, move and scale evenly. */
static bool stretches(const gesso_affine *matrix) {
    gesso_vector axes[3];
    for (size_t i = 0; i < 3; i++) {
        memcpy(&axes[i], &matrix->cells[4 * i], sizeof *axes);
    }
    double size = gesso_vector_dot(axes[0], axes[0]);
    double error = 0;
    for (size_t i = 0; i < 3; i++) {
        error += fabs(gesso_vector_dot(axes[i], axes[i]) - size) +
                 fabs(gesso_vector_dot(axes[i], axes[(i + 1) % 3]));
    }
    return error > LEAST_STRETCH * size;
}

static void place_joints(const gesso_rig *rig, gesso_posture *posture) {
    posture->is_stretched = false;
    for (size_t i = 0; i < rig->joint_count; i++) {
        const gesso_joint *joint = &rig->joints[i];
        gesso_affine matrix =
            gesso_affine_multiply(&posture->worlds[joint->node], &joint->inverse_bind);
        posture->is_stretched |= stretches(&matrix);
        for (size_t cell = 0; cell < 16; cell++) {
            posture->joints[i][cell / 4][cell % 4] = (float)matrix.cells[cell];
        }
    }
}

static bool check_playhead(gesso_rig_names names, const gesso_playhead *playhead,
                           gesso_error *error) {
    if (!isfinite(playhead->seconds)) {
        return gesso_fail(error, "the time of an animation is not finite");
    }
    return !playhead->animation ||
           gesso_rig_require(names, "animation", playhead->animation, error) != GESSO_NONE;
}

static bool check_change(gesso_rig_names names, const gesso_node_change *change,
                         gesso_error *error) {
    bool is_sound = change->weights || change->weight_count == 0;
    for (size_t i = 0; change->transform && i < 16; i++) {
        is_sound &= isfinite(change->transform[i]) != 0;
    }
    for (size_t i = 0; change->weights && i < change->weight_count; i++) {
        is_sound &= isfinite(change->weights[i]) != 0;
    }
    return gesso_rig_require(names, "node", change->node, error) != GESSO_NONE &&
           (is_sound || gesso_fail(error,
                                   "the transform or the weights of the node '%s' are "
                                   "missing or not finite",
                                   change->node));
}

static bool check_pose(const gesso_rig *rig, const gesso_pose *pose, gesso_error *error) {
    if (!(pose->blend >= 0 && pose->blend <= 1)) {
        return gesso_fail(error, "a pose's blend goes from 0 to 1");
    }
    gesso_rig_names animations = rig ? rig->animation_names : (gesso_rig_names){0};
    bool ok = check_playhead(animations, &pose->first, error) &&
              check_playhead(animations, &pose->second, error);
    for (size_t i = 0; ok && i < pose->change_count; i++) {
        ok = check_change(rig ? rig->node_names : (gesso_rig_names){0}, &pose->changes[i], error);
    }
    return ok;
}

bool gesso_posture_set(gesso_posture *posture, const gesso_rig *rig, const gesso_pose *pose,
                       gesso_error *error) {
    static const gesso_pose REST = {0};
    pose = pose ? pose : &REST;
    bool ok = check_pose(rig, pose, error);
    if (!ok || !rig) {
        return ok;
    }
    play(rig, pose->blend < 1 ? &pose->first : &pose->second, posture->values);
    if (pose->blend > 0 && pose->blend < 1) {
        play(rig, &pose->second, posture->blended);
        blend(rig, posture->values, posture->blended, pose->blend);
    }
    place_nodes(rig, pose, posture);
    place_joints(rig, posture);
    return true;
}

bool gesso_posture_make(gesso_posture *posture, const gesso_rig *rig, gesso_error *error) {
    *posture = (gesso_posture){0};
    if (!rig) {
        return true;
    }
    return (posture->values = gesso_allocate(rig->value_count, sizeof(double), error)) &&
           (posture->blended = gesso_allocate(rig->value_count, sizeof(double), error)) &&
           (posture->worlds = gesso_allocate(rig->node_names.count, sizeof(gesso_affine), error)) &&
           (posture->joints = gesso_allocate(rig->joint_count, sizeof *posture->joints, error)) &&
           gesso_posture_set(posture, rig, NULL, error);
}

void gesso_posture_release(gesso_posture *posture) {
    free(posture->values);
    free(posture->blended);
    free(posture->worlds);
    free(posture->joints);
}
