/* Every shape is one or more grids over the texture's square, seen from outside with u running
 * right and v down. */
#include <gesso/shapes.h>

#include "base/memory.h"

#include <math.h>

enum {
    DEFAULT_SEGMENTS = 96,
    LEAST_SEGMENTS = 3,
    MOST_SEGMENTS = 4096,
    CUBE_FACES = 6
};

/* The faces of a cylinder. */
enum {
    SIDE,
    BOTTOM,
    TOP
};

static const float DEFAULT_TUBE_SHARE = 0.3F;

/* The first is also the plane. */
static const struct {
    float normal[3], right[3], down[3];
} FACES[CUBE_FACES] = {
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
};

typedef struct grid {
    gesso_shape_desc shape;
    size_t faces, columns, rows;
} grid;

static void place_on_face(const gesso_shape_desc *shape, size_t face, const float uv[2],
                          float position[3], float normal[3]) {
    float lift = shape->kind == GESSO_SHAPE_CUBE ? 1 : 0;
    for (size_t axis = 0; axis < 3; axis++) {
        normal[axis] = FACES[face].normal[axis];
        position[axis] =
            shape->radius * (lift * normal[axis] + (2 * uv[0] - 1) * FACES[face].right[axis] +
                             (2 * uv[1] - 1) * FACES[face].down[axis]);
    }
}

/* The texture's middle faces +z. Seams and poles repeat their positions exactly. */
static void place_on_revolution(const gesso_shape_desc *shape, const float uv[2], float position[3],
                                float normal[3]) {
    bool is_torus = shape->kind == GESSO_SHAPE_TORUS;
    double longitude = 2 * M_PI * (fmod(uv[0], 1) - 0.5);
    double latitude = is_torus ? 2 * M_PI * (0.5 - fmod(uv[1], 1)) : M_PI * (0.5 - uv[1]);
    double outward = !is_torus && fmod(uv[1], 1) == 0 ? 0 : cos(latitude);
    double tube = is_torus ? shape->tube_radius : shape->radius;
    double around[3] = {sin(longitude), 0, cos(longitude)};
    for (size_t axis = 0; axis < 3; axis++) {
        double direction = axis == 1 ? sin(latitude) : outward * around[axis];
        normal[axis] = (float)direction;
        position[axis] = (float)((shape->radius - tube) * around[axis] + tube * direction);
    }
}

/* A cylinder's or a cone's side, bottom and top. A cap's rows run from its middle to its rim or
 * back, and it shows the texture flat. */
static void place_on_lathe(const gesso_shape_desc *shape, size_t face, float uv[2],
                           float position[3], float normal[3]) {
    double longitude = 2 * M_PI * (fmod(uv[0], 1) - 0.5);
    float around[2] = {(float)sin(longitude), (float)cos(longitude)};
    bool is_cone = shape->kind == GESSO_SHAPE_CONE;
    float reach = face == BOTTOM ? 1 - uv[1] : face == TOP || is_cone ? uv[1] : 1;
    float level = face == SIDE ? 1 - 2 * uv[1] : face == TOP ? 1 : -1;
    float slope = is_cone ? shape->radius / shape->height : 0;
    float outward = face == SIDE ? 1 / hypotf(1, slope) : 0;
    for (size_t i = 0; i < 2; i++) {
        position[2 * i] = shape->radius * reach * around[i];
        normal[2 * i] = outward * around[i];
    }
    position[1] = level * shape->height / 2;
    normal[1] = face == SIDE ? slope * outward : level;
    if (face != SIDE) {
        uv[0] = (1 + reach * around[0]) / 2;
        uv[1] = (1 + level * reach * around[1]) / 2;
    }
}

static bool is_lathe(gesso_shape_kind kind) {
    return kind == GESSO_SHAPE_CYLINDER || kind == GESSO_SHAPE_CONE;
}

static void add_triangle(gesso_mesh_data *mesh, size_t a, size_t b, size_t c) {
    uint32_t *triangle = mesh->triangles[mesh->triangle_count++];
    triangle[0] = (uint32_t)a;
    triangle[1] = (uint32_t)b;
    triangle[2] = (uint32_t)c;
}

static void add_grid(const grid *plan, size_t face, gesso_mesh_data *mesh) {
    gesso_shape_kind kind = plan->shape.kind;
    /* Whether the first row, and the last, is one point. */
    bool starts_at_pole = kind == GESSO_SHAPE_SPHERE || (is_lathe(kind) && face == TOP) ||
                          (kind == GESSO_SHAPE_CONE && face == SIDE);
    bool ends_at_pole = kind == GESSO_SHAPE_SPHERE || (is_lathe(kind) && face == BOTTOM);
    for (size_t row = 0; row <= plan->rows; row++) {
        for (size_t column = 0; column <= plan->columns; column++) {
            size_t at = mesh->vertex_count++;
            float *uv = mesh->texcoords[at];
            uv[0] = (float)column / (float)plan->columns;
            uv[1] = (float)row / (float)plan->rows;
            if (plan->columns == 1) {
                place_on_face(&plan->shape, face, uv, mesh->positions[at], mesh->normals[at]);
            } else if (is_lathe(kind)) {
                place_on_lathe(&plan->shape, face, uv, mesh->positions[at], mesh->normals[at]);
            } else {
                place_on_revolution(&plan->shape, uv, mesh->positions[at], mesh->normals[at]);
            }
            if (row == plan->rows || column == plan->columns) {
                continue;
            }
            size_t below = at + plan->columns + 1;
            if (!starts_at_pole || row > 0) {
                add_triangle(mesh, at, below, at + 1);
            }
            if (!ends_at_pole || row + 1 < plan->rows) {
                add_triangle(mesh, at + 1, below, below + 1);
            }
        }
    }
}

static bool plan_grid(gesso_shape_desc shape, grid *plan, gesso_error *error) {
    shape.radius = shape.radius == 0 ? 1 : shape.radius;
    shape.tube_radius =
        shape.tube_radius == 0 ? DEFAULT_TUBE_SHARE * shape.radius : shape.tube_radius;
    shape.segments = shape.segments ? shape.segments : DEFAULT_SEGMENTS;
    shape.height = shape.height == 0 ? 2 * shape.radius : shape.height;
    *plan = (grid){shape, shape.kind == GESSO_SHAPE_CUBE ? CUBE_FACES : 1, 1, 1};
    if (shape.kind == GESSO_SHAPE_SPHERE || shape.kind == GESSO_SHAPE_TORUS) {
        plan->columns = shape.segments;
        plan->rows = GESSO_MAX(shape.segments / 2, LEAST_SEGMENTS);
    } else if (is_lathe(shape.kind)) {
        *plan =
            (grid){shape, shape.kind == GESSO_SHAPE_CONE ? BOTTOM + 1 : TOP + 1, shape.segments, 1};
    }
    if ((unsigned)shape.kind > GESSO_SHAPE_CONE) {
        return gesso_fail(error, "unknown shape %d", (int)shape.kind);
    }
    if (!(shape.radius > 0 && isfinite(shape.radius))) {
        return gesso_fail(error, "a shape's radius must be positive and finite");
    }
    if (!(shape.height > 0 && isfinite(shape.height))) {
        return gesso_fail(error, "a shape's height must be positive and finite");
    }
    if (!(shape.tube_radius > 0 && shape.tube_radius <= shape.radius / 2)) {
        return gesso_fail(error, "the tube radius must be positive and at most half the radius");
    }
    return (shape.segments >= LEAST_SEGMENTS && shape.segments <= MOST_SEGMENTS) ||
           gesso_fail(error, "a shape has from %d to %d segments", LEAST_SEGMENTS, MOST_SEGMENTS);
}

bool gesso_shape_make(const gesso_shape_desc *desc, gesso_mesh_data *mesh, gesso_error *error) {
    *mesh = (gesso_mesh_data){0};
    grid plan;
    if (!plan_grid(*desc, &plan, error)) {
        return false;
    }
    size_t vertices = plan.faces * (plan.columns + 1) * (plan.rows + 1);
    mesh->positions = gesso_allocate(vertices, sizeof *mesh->positions, error);
    mesh->normals = gesso_allocate(vertices, sizeof *mesh->normals, error);
    mesh->texcoords = gesso_allocate(vertices, sizeof *mesh->texcoords, error);
    mesh->triangles = gesso_allocate(2 * vertices, sizeof *mesh->triangles, error);
    if (!mesh->positions || !mesh->normals || !mesh->texcoords || !mesh->triangles) {
        gesso_mesh_data_release(mesh);
        return false;
    }
    for (size_t face = 0; face < plan.faces; face++) {
        add_grid(&plan, face, mesh);
    }
    return true;
}
