#include "geometry/rig.h"

#include "geometry/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_LISTED_NAMES = 12,
    LONGEST_LISTED_NAME = 48
};

gesso_rig *gesso_rig_create(gesso_error *error) {
    gesso_rig *rig = gesso_allocate(1, sizeof *rig, error);
    if (rig) {
        atomic_init(&rig->holders, 1);
    }
    return rig;
}

gesso_rig *gesso_rig_hold(gesso_rig *rig) {
    if (rig) {
        rig->holders++;
    }
    return rig;
}

void gesso_rig_let_go(gesso_rig *rig) {
    if (!rig || --rig->holders > 0) {
        return;
    }
    for (size_t i = 0; i < rig->bind_pose_count; i++) {
        gesso_mesh_data_release(&rig->bind_poses[i].mesh);
    }
    for (size_t i = 0; i < rig->blocks.count; i++) {
        free(rig->blocks.items[i]);
    }
    free(rig->blocks.items);
    free(rig->lights.items);
    free(rig->meshes.items);
    free(rig->instances.items);
    free(rig);
}

size_t gesso_rig_find(gesso_rig_names names, const char *wanted) {
    if (!wanted || !*wanted) {
        return GESSO_NONE;
    }
    for (size_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], wanted) == 0) {
            return i;
        }
    }
    unsigned long long number = strtoull(wanted, NULL, 10);
    return !wanted[strspn(wanted, "0123456789")] && number < names.count ? (size_t)number
                                                                         : GESSO_NONE;
}

size_t gesso_rig_require(gesso_rig_names names, const char *kind, const char *wanted,
                         gesso_error *error) {
    size_t found = gesso_rig_find(names, wanted);
    if (found != GESSO_NONE) {
        return found;
    }
    /* Of a skeleton's many names, those that hold the word say more than the first few. */
    bool filters = false;
    for (size_t i = 0; wanted && names.count > MOST_LISTED_NAMES && i < names.count; i++) {
        filters |= strcasestr(names.items[i], wanted) != NULL;
    }
    char list[MOST_LISTED_NAMES * (LONGEST_LISTED_NAME + sizeof ", 4294967295 ''")] = "none";
    size_t length = 0;
    for (size_t i = 0, listed = 0; i < names.count && listed < MOST_LISTED_NAMES; i++) {
        if (filters && !strcasestr(names.items[i], wanted)) {
            continue;
        }
        const char *quote = *names.items[i] ? "'" : "";
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%zu%s%s%.*s%s",
                                   listed++ > 0 ? ", " : "", i, *quote ? " " : "", quote,
                                   LONGEST_LISTED_NAME, names.items[i], quote);
    }
    gesso_fail(error, "there is no %s '%s'; the model has %s%s", kind, wanted ? wanted : "", list,
               names.count > MOST_LISTED_NAMES ? " and more" : "");
    return GESSO_NONE;
}

static gesso_vector column_of(const gesso_affine *matrix, size_t column) {
    const double *cells = &matrix->cells[4 * column];
    return (gesso_vector){cells[0], cells[1], cells[2]};
}

gesso_affine gesso_affine_multiply(const gesso_affine *outer, const gesso_affine *inner) {
    gesso_affine product = GESSO_UNMOVED;
    for (size_t column = 0; column < 4; column++) {
        gesso_vector moved =
            gesso_vector_transform(outer->cells, column_of(inner, column), column == 3);
        memcpy(&product.cells[4 * column], &moved, sizeof moved);
    }
    return product;
}

gesso_affine gesso_affine_compose(const double values[GESSO_WEIGHTS]) {
    const double *shift = &values[GESSO_TRANSLATION];
    const double *scale = &values[GESSO_SCALE];
    double x = values[GESSO_ROTATION];
    double y = values[GESSO_ROTATION + 1];
    double z = values[GESSO_ROTATION + 2];
    double w = values[GESSO_ROTATION + 3];
    /* The quaternion need not have unit length, and with none it turns nothing. */
    double squared = x * x + y * y + z * z + w * w;
    double two = squared > 0 ? 2 / squared : 0;
    const double turn[3][3] = {
        {1 - two * (y * y + z * z), two * (x * y + z * w), two * (x * z - y * w)},
        {two * (x * y - z * w), 1 - two * (x * x + z * z), two * (y * z + x * w)},
        {two * (x * z + y * w), two * (y * z - x * w), 1 - two * (x * x + y * y)}};
    gesso_affine matrix = GESSO_UNMOVED;
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++) {
            matrix.cells[4 * column + row] = turn[column][row] * scale[column];
        }
        matrix.cells[12 + column] = shift[column];
    }
    return matrix;
}

gesso_affine gesso_affine_load(const float cells[16]) {
    gesso_affine matrix = GESSO_UNMOVED;
    for (size_t i = 0; i < 16; i++) {
        matrix.cells[i] = i % 4 < 3 ? cells[i] : matrix.cells[i];
    }
    return matrix;
}

double gesso_affine_volume(const gesso_affine *matrix) {
    return gesso_vector_dot(gesso_vector_cross(column_of(matrix, 0), column_of(matrix, 1)),
                            column_of(matrix, 2));
}

gesso_affine gesso_rig_instance_transform(const gesso_rig *rig, const gesso_posture *posture,
                                          size_t instance, size_t mesh) {
    const gesso_rig_instance *placed = &rig->instances.items[instance];
    const gesso_rig_mesh *shape = &rig->meshes.items[mesh];
    /* Joints take a skin all the way to the file's coordinates. */
    gesso_affine transform =
        shape->first_joint == GESSO_NONE ? posture->worlds[placed->node] : GESSO_UNMOVED;
    if (placed->within) {
        transform = gesso_affine_multiply(&transform, placed->within);
    }
    gesso_vector shift = {shape->shift[0], shape->shift[1], shape->shift[2]};
    shift = gesso_vector_transform(transform.cells, shift, 1);
    memcpy(&transform.cells[12], &shift, sizeof shift);
    return transform;
}
