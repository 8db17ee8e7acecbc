/* The mesh is narrowed, plane by plane, to a closed core: its part above all planes, or below all
 * of them where the cut takes what is above any. In the second case the core is what is left. In
 * the first that is the faces outside the core, closed by the core's caps turned round. */
#include "geometry/clip.h"

#include "geometry/fill.h"
#include "geometry/mesh_data.h"
#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

typedef struct vertex {
    float position[3], normal[3];
    uint8_t color[4];
} vertex;

typedef enum role {
    OUTSIDE,
    CORE,
    CAP, /* of the core */
    DROPPED
} role;

typedef struct face {
    uint32_t corners[3];
    role role;
} face;

/* The core lies behind it. A point in it is known by its coordinates along the first two `axes`, so
 * that corners which are equal in the plane are equal in space. */
typedef struct plane {
    double normal[3], offset;
    int axes[3];
} plane;

typedef struct clipping {
    GESSO_ARRAY(vertex) vertices;
    GESSO_ARRAY(face) faces;
    plane plane;
    /* The section, in pairs, and the vertex at each of these. */
    GESSO_ARRAY(gesso_point) ends;
    GESSO_ARRAY(uint32_t) end_vertices;
    gesso_loops loops;
    gesso_error *error;
} clipping;

static plane plane_of(const gesso_plane *given, bool keeps_below) {
    plane made = {0};
    double length = hypot(hypot(given->normal[0], given->normal[1]), given->normal[2]);
    int steepest = 0;
    for (int axis = 0; axis < 3; axis++) {
        made.normal[axis] = given->normal[axis] / (keeps_below ? length : -length);
        made.offset += made.normal[axis] * given->point[axis];
        steepest = fabs(given->normal[axis]) > fabs(given->normal[steepest]) ? axis : steepest;
    }
    int step = made.normal[steepest] > 0 ? 1 : 2;
    made.axes[0] = (steepest + step) % 3;
    made.axes[1] = (steepest + 2 * step) % 3;
    made.axes[2] = steepest;
    return made;
}

static double height(const clipping *job, uint32_t index) {
    const float *at = job->vertices.items[index].position;
    const double *normal = job->plane.normal;
    return at[0] * normal[0] + at[1] * normal[1] + at[2] * normal[2] - job->plane.offset;
}

static gesso_point flatten(const clipping *job, uint32_t index) {
    const float *at = job->vertices.items[index].position;
    return (gesso_point){at[job->plane.axes[0]], at[job->plane.axes[1]]};
}

static void lift(const plane *in, gesso_point point, float position[3]) {
    position[in->axes[0]] = point.x;
    position[in->axes[1]] = point.y;
    position[in->axes[2]] = (float)((in->offset - in->normal[in->axes[0]] * point.x -
                                     in->normal[in->axes[1]] * point.y) /
                                    in->normal[in->axes[2]]);
}

/* Always worked out from behind the plane, so that both faces at an edge get the same bits. There
 * must be room for the vertex. */
static uint32_t add_crossing(clipping *job, uint32_t one, uint32_t other) {
    uint32_t behind = height(job, one) > 0 ? other : one, ahead = behind == one ? other : one;
    const vertex *from = &job->vertices.items[behind], *to = &job->vertices.items[ahead];
    double share = height(job, behind) / (height(job, behind) - height(job, ahead));
    uint32_t index = (uint32_t)job->vertices.count++;
    vertex *made = &job->vertices.items[index];
    *made = *from;
    for (int i = 0; i < 3; i++) {
        made->position[i] += (float)(share * ((double)to->position[i] - from->position[i]));
    }
    for (int i = 0; i < 4; i++) {
        made->color[i] = (uint8_t)lround(from->color[i] + share * (to->color[i] - from->color[i]));
    }
    gesso_vector normal = gesso_vector_load(from->normal);
    gesso_vector_store_unit(
        gesso_vector_add_scaled(
            normal, gesso_vector_subtract(gesso_vector_load(to->normal), normal), share),
        made->normal);
    lift(&job->plane, flatten(job, index), made->position);
    return index;
}

static role role_on_side(role before, bool is_ahead) {
    return !is_ahead ? before : before == CAP ? DROPPED : OUTSIDE;
}

static bool add_end(clipping *job, uint32_t index) {
    return GESSO_APPEND(job->ends, flatten(job, index), job->error) &&
           GESSO_APPEND(job->end_vertices, index, job->error);
}

/* Faces outside the core are split too, so that they still meet it edge to edge. */
static bool split(clipping *job, size_t index) {
    face whole = job->faces.items[index];
    bool is_ahead[3];
    for (int i = 0; i < 3; i++) {
        is_ahead[i] = height(job, whole.corners[i]) > 0;
    }
    int lone = is_ahead[0] == is_ahead[1] ? 2 : is_ahead[0] == is_ahead[2];
    role of_tip = role_on_side(whole.role, is_ahead[lone]);
    job->faces.items[index].role = of_tip;
    if (is_ahead[0] == is_ahead[1] && is_ahead[1] == is_ahead[2]) {
        return true;
    }
    if (!GESSO_RESERVE(job->vertices, job->vertices.count + 2, job->error) ||
        !GESSO_RESERVE(job->faces, job->faces.count + 2, job->error)) {
        return false;
    }
    uint32_t tip = whole.corners[lone];
    uint32_t second = whole.corners[(lone + 1) % 3], third = whole.corners[(lone + 2) % 3];
    uint32_t out = add_crossing(job, tip, second), back = add_crossing(job, third, tip);
    role of_base = role_on_side(whole.role, !is_ahead[lone]);
    job->faces.items[index] = (face){{tip, out, back}, of_tip};
    job->faces.items[job->faces.count++] = (face){{out, second, third}, of_base};
    job->faces.items[job->faces.count++] = (face){{out, third, back}, of_base};
    return whole.role == OUTSIDE ||
           (add_end(job, is_ahead[lone] ? out : back) && add_end(job, is_ahead[lone] ? back : out));
}

/* They all have the loop's mean colour, since a cap's triangles are long and thin. */
static bool add_corners(clipping *job, const gesso_loop *loop, bool turns_normals) {
    size_t sums[4] = {0}, count = 0;
    for (size_t i = loop->first; i < loop->first + loop->count; i++) {
        size_t segment = job->loops.segments.items[i];
        for (int channel = 0; segment != GESSO_NO_INDEX && channel < 4; channel++) {
            sums[channel] +=
                job->vertices.items[job->end_vertices.items[2 * segment]].color[channel];
        }
        count += segment != GESSO_NO_INDEX;
    }
    vertex corner;
    for (int channel = 0; channel < 4; channel++) {
        corner.color[channel] = (uint8_t)(sums[channel] / GESSO_MAX(count, 1));
    }
    for (int axis = 0; axis < 3; axis++) {
        corner.normal[axis] = (float)job->plane.normal[axis] * (turns_normals ? -1.0F : 1.0F);
    }
    bool ok = true;
    for (size_t i = loop->first; ok && i < loop->first + loop->count; i++) {
        lift(&job->plane, job->loops.corners.items[i], corner.position);
        ok = GESSO_APPEND(job->vertices, corner, job->error);
    }
    return ok;
}

static bool add_caps(clipping *job, bool turns_normals) {
    gesso_fill fill = {0};
    bool ok = gesso_find_loops(job->ends.items, job->ends.count / 2, &job->loops, job->error) &&
              gesso_fill_loops(&job->loops, &fill, job->error);
    uint32_t first = (uint32_t)job->vertices.count;
    for (size_t i = 0; ok && i < job->loops.loops.count; i++) {
        ok = add_corners(job, &job->loops.loops.items[i], turns_normals);
    }
    for (size_t i = 0; ok && i < fill.count; i++) {
        const uint32_t *at = fill.triangles[i];
        face cap = {{first + at[0], first + at[1], first + at[2]}, CAP};
        ok = GESSO_APPEND(job->faces, cap, job->error);
    }
    free(fill.triangles);
    return ok;
}

static bool take_mesh(clipping *job, const gesso_mesh_data *mesh) {
    if (!GESSO_RESERVE(job->vertices, mesh->vertex_count, job->error) ||
        !GESSO_RESERVE(job->faces, mesh->triangle_count, job->error)) {
        return false;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertex *made = &job->vertices.items[job->vertices.count++];
        memcpy(made->position, mesh->positions[i], sizeof made->position);
        memcpy(made->normal, mesh->normals[i], sizeof made->normal);
        memcpy(made->color, mesh->colors ? mesh->colors[i] : (uint8_t[4]){0}, sizeof made->color);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *at = mesh->triangles[i];
        job->faces.items[job->faces.count++] = (face){{at[0], at[1], at[2]}, CORE};
    }
    return true;
}

/* A plane through a vertex leaves faces with two corners in one place. */
static bool is_collapsed(const clipping *job, const face *tried) {
    bool is = false;
    for (int i = 0; i < 3; i++) {
        const float *a = job->vertices.items[tried->corners[i]].position;
        const float *b = job->vertices.items[tried->corners[(i + 1) % 3]].position;
        is |= a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
    }
    return is;
}

static bool give_mesh(const clipping *job, role kept, bool has_colors, gesso_mesh_data *left) {
    size_t count = left->vertex_count = job->vertices.count;
    if (!(left->positions = gesso_allocate(count, sizeof *left->positions, job->error)) ||
        !(left->normals = gesso_allocate(count, sizeof *left->normals, job->error)) ||
        (has_colors && !(left->colors = gesso_allocate(count, sizeof *left->colors, job->error))) ||
        !(left->triangles =
              gesso_allocate(job->faces.count, sizeof *left->triangles, job->error))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(left->positions[i], job->vertices.items[i].position, sizeof *left->positions);
        memcpy(left->normals[i], job->vertices.items[i].normal, sizeof *left->normals);
        if (has_colors) {
            memcpy(left->colors[i], job->vertices.items[i].color, sizeof *left->colors);
        }
    }
    for (size_t i = 0; i < job->faces.count; i++) {
        const face *one = &job->faces.items[i];
        bool is_turned = one->role == CAP && kept == OUTSIDE;
        for (int corner = 0; corner < 3; corner++) {
            left->triangles[left->triangle_count][corner] =
                one->corners[is_turned ? 2 - corner : corner];
        }
        left->triangle_count += (one->role == kept || one->role == CAP) && !is_collapsed(job, one);
    }
    return gesso_mesh_data_drop_unused(left, job->error);
}

bool gesso_mesh_data_clip(const gesso_mesh_data *mesh, const gesso_cut *cut, gesso_mesh_data *left,
                          gesso_error *error) {
    clipping job = {.error = error};
    *left = (gesso_mesh_data){0};
    bool ok = take_mesh(&job, mesh);
    for (size_t i = 0; ok && i < cut->count; i++) {
        job.plane = plane_of(&cut->planes[i], cut->either);
        job.ends.count = job.end_vertices.count = 0;
        for (size_t k = 0, count = job.faces.count; ok && k < count; k++) {
            ok = job.faces.items[k].role == DROPPED || split(&job, k);
        }
        ok = ok && (job.ends.count == 0 || add_caps(&job, !cut->either));
    }
    ok = ok && give_mesh(&job, cut->either ? CORE : OUTSIDE, mesh->colors != NULL, left);
    free(job.vertices.items);
    free(job.faces.items);
    free(job.ends.items);
    free(job.end_vertices.items);
    gesso_loops_release(&job.loops);
    return ok;
}
