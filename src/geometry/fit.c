/* Superposition follows Horn, J. Opt. Soc. Am. A 4, 629 (1987): the best rotation is the leading
 * eigenvector of a 4x4 matrix, as a quaternion, and so is never a reflection. */
#include "geometry/vector.h"

#include <gesso/fit.h>

#include <string.h>

enum {
    /* Jacobi's method converges quadratically, and needs about five. */
    SWEEPS = 16
};

/* The shortest extent over the longest, above which a shape counts as round. */
static const double ROUND_RATIO = 0.92;

static const float IDENTITY[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

typedef struct eigensystem {
    double values[4];     /* descending */
    double vectors[4][4]; /* a row each */
} eigensystem;

static void turn_pair(double *a, double *b, double cosine, double sine) {
    double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

/* Makes matrix[p][q] zero by one rotation. */
static void eliminate(double matrix[4][4], double vectors[4][4], int p, int q) {
    double angle = atan(2 * matrix[p][q] / (matrix[q][q] - matrix[p][p])) / 2;
    double cosine = cos(angle), sine = sin(angle);
    for (int i = 0; i < 4; i++) {
        turn_pair(&matrix[i][p], &matrix[i][q], cosine, sine);
    }
    for (int i = 0; i < 4; i++) {
        turn_pair(&matrix[p][i], &matrix[q][i], cosine, sine);
        turn_pair(&vectors[p][i], &vectors[q][i], cosine, sine);
    }
}

/* Overwrites the symmetric `matrix`, of which the first `size` rows and columns count. */
static eigensystem diagonalize(double matrix[4][4], int size) {
    double vectors[4][4] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int p = 0; p < size; p++) {
            for (int q = p + 1; q < size; q++) {
                if (fabs(matrix[p][q]) > 1e-14 * (fabs(matrix[p][p]) + fabs(matrix[q][q]))) {
                    eliminate(matrix, vectors, p, q);
                }
            }
        }
    }
    eigensystem sorted = {0};
    for (int i = 0; i < size; i++) {
        int rank = 0;
        for (int j = 0; j < size; j++) {
            rank += matrix[j][j] > matrix[i][i] || (matrix[j][j] == matrix[i][i] && j < i);
        }
        sorted.values[rank] = matrix[i][i];
        memcpy(sorted.vectors[rank], vectors[i], sizeof vectors[i]);
    }
    return sorted;
}

static void find_mean(const float (*points)[3], const uint32_t *indices, size_t count,
                      double mean[3]) {
    double sum[3] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            sum[axis] += points[indices ? indices[i] : i][axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        mean[axis] = count ? sum[axis] / (double)count : 0;
    }
}

/* The means of two lists of points, and the sums of products of their offsets from those. */
typedef struct moments {
    double count, means[2][3], products[3][3];
} moments;

static moments find_moments(const float (*a)[3], const float (*b)[3], const uint32_t *indices,
                            size_t count) {
    moments result = {.count = (double)count};
    find_mean(a, indices, count, result.means[0]);
    find_mean(b, indices, count, result.means[1]);
    for (size_t i = 0; i < count; i++) {
        size_t index = indices ? indices[i] : i;
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                result.products[row][column] += (a[index][row] - result.means[0][row]) *
                                                (b[index][column] - result.means[1][column]);
            }
        }
    }
    return result;
}

/* Merges in a transformed copy, by the parallel-axis theorem. Only the first mean is used. */
static void add_copy(moments *total, const moments *set, const float m[16]) {
    double offset[3];
    double share = set->count / (total->count + set->count);
    for (int row = 0; row < 3; row++) {
        const double *mean = set->means[0];
        offset[row] = m[row] * mean[0] + m[4 + row] * mean[1] + m[8 + row] * mean[2] + m[12 + row] -
                      total->means[0][row];
        total->means[0][row] += share * offset[row];
    }
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            double sum = total->count * share * offset[row] * offset[column];
            for (int i = 0; i < 3; i++) {
                for (int j = 0; j < 3; j++) {
                    sum += m[4 * i + row] * set->products[i][j] * m[4 * j + column];
                }
            }
            total->products[row][column] += sum;
        }
    }
    total->count += set->count;
}

static gesso_vector with_fixed_sign(const double v[3]) {
    int largest = fabs(v[1]) > fabs(v[0]);
    largest = fabs(v[2]) > fabs(v[largest]) ? 2 : largest;
    double sign = v[largest] < 0 ? -1 : 1;
    return (gesso_vector){sign * v[0], sign * v[1], sign * v[2]};
}

gesso_axes gesso_fit_axes(const gesso_point_set *sets, size_t set_count) {
    moments total = {0};
    for (size_t i = 0; i < set_count; i++) {
        const gesso_point_set *set = &sets[i];
        moments one = find_moments(set->points, set->points, set->indices, set->count);
        size_t copies = set->transforms ? set->transform_count : 1;
        for (size_t copy = 0; set->count && copy < copies; copy++) {
            add_copy(&total, &one, set->transforms ? set->transforms[copy] : IDENTITY);
        }
    }
    double matrix[4][4] = {0};
    for (int row = 0; row < 3; row++) {
        memcpy(matrix[row], total.products[row], sizeof total.products[row]);
    }
    eigensystem system = diagonalize(matrix, 3);
    gesso_axes result;
    for (int axis = 0; axis < 3; axis++) {
        result.center[axis] = (float)total.means[0][axis];
        result.deviations[axis] = (float)sqrt(fmax(system.values[axis], 0) / fmax(total.count, 1));
    }
    gesso_vector first = with_fixed_sign(system.vectors[0]);
    gesso_vector second = with_fixed_sign(system.vectors[1]);
    gesso_vector_store(first, result.axes[0]);
    gesso_vector_store(second, result.axes[1]);
    gesso_vector_store(gesso_vector_cross(first, second), result.axes[2]);
    result.is_round = result.deviations[2] >= ROUND_RATIO * result.deviations[0];
    return result;
}

static void best_rotation(const double s[3][3], double rotation[16]) {
    double matrix[4][4] = {{s[0][0] + s[1][1] + s[2][2]}};
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        matrix[0][i + 1] = matrix[i + 1][0] = s[j][k] - s[k][j];
        matrix[j + 1][k + 1] = matrix[k + 1][j + 1] = s[j][k] + s[k][j];
        matrix[i + 1][i + 1] = s[i][i] - s[j][j] - s[k][k];
    }
    eigensystem system = diagonalize(matrix, 4);
    double w = system.vectors[0][0];
    const double *v = system.vectors[0] + 1;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        rotation[4 * i + i] = 1 - 2 * (v[j] * v[j] + v[k] * v[k]);
        rotation[4 * i + j] = 2 * (v[i] * v[j] + w * v[k]);
        rotation[4 * j + i] = 2 * (v[i] * v[j] - w * v[k]);
    }
}

double gesso_fit_superpose(const float (*moving)[3], const float (*fixed)[3],
                           const uint32_t *indices, size_t count, float transform[16]) {
    const moments both = find_moments(moving, fixed, indices, count);
    double matrix[16] = {[15] = 1};
    best_rotation(both.products, matrix);
    const double *from = both.means[0];
    for (int row = 0; row < 3; row++) {
        matrix[12 + row] = both.means[1][row] - matrix[row] * from[0] - matrix[4 + row] * from[1] -
                           matrix[8 + row] * from[2];
    }
    for (int i = 0; i < 16; i++) {
        transform[i] = (float)matrix[i];
    }
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = indices ? indices[i] : i;
        gesso_vector moved = gesso_vector_transform(matrix, gesso_vector_load(moving[index]), 1);
        gesso_vector left = gesso_vector_subtract(moved, gesso_vector_load(fixed[index]));
        sum += gesso_vector_dot(left, left);
    }
    return count ? sqrt(sum / (double)count) : 0;
}
