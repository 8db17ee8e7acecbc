#include "geometry/sweep.h"

#include "base/memory.h"
#include "geometry/mesh_data.h"

/* How near the normals at the rim of a flat face come to its own. A little short of it, light moves
 * across the face. */
static const double FLATNESS = 0.7;

void gesso_sweep_start(gesso_sweep *sweep, uint32_t sides, gesso_error *error) {
    *sweep = (gesso_sweep){.error = error, .sides = sides, .girth = 2 / (1 + cos(M_PI / sides))};
    uint32_t half = sides / 2;
    for (uint32_t i = 0; i < half; i++) {
        double round = M_PI * ((i + 0.5) / half - 0.5);
        double flat = round + FLATNESS * (M_PI * ((double)i / (half - 1) - 0.5) - round);
        for (uint32_t k = 0; k < 2; k++) {
            double sign = k ? -1 : 1;
            sweep->round[i + k * half][0] = sign * cos(round);
            sweep->round[i + k * half][1] = sign * sin(round);
            sweep->flat[i + k * half][0] = sign * cos(flat);
            sweep->flat[i + k * half][1] = sign * sin(flat);
        }
    }
}

static bool grow_vertices(gesso_sweep *sweep, size_t needed) {
    size_t capacities[3] = {sweep->vertex_capacity, sweep->vertex_capacity, sweep->vertex_capacity};
    gesso_mesh_data *mesh = &sweep->mesh;
    bool ok =
        gesso_reserve(&mesh->positions, &capacities[0], needed, sizeof(float[3]), sweep->error) &&
        gesso_reserve(&mesh->normals, &capacities[1], needed, sizeof(float[3]), sweep->error) &&
        gesso_reserve(&sweep->tags, &capacities[2], needed, sizeof(uint32_t), sweep->error);
    sweep->vertex_capacity = capacities[2];
    return ok;
}

/* For a ring or a face of this many corners. */
static bool make_room(gesso_sweep *sweep, size_t corners) {
    gesso_mesh_data *mesh = &sweep->mesh;
    size_t vertices = mesh->vertex_count + corners, triangles = mesh->triangle_count + 3 * corners;
    if (!sweep->has_failed && GESSO_MAX(vertices, triangles) > GESSO_MOST_MESH_ITEMS) {
        sweep->has_failed =
            !gesso_fail(sweep->error, "more than %d vertices or triangles", GESSO_MOST_MESH_ITEMS);
    }
    sweep->has_failed = sweep->has_failed ||
                        (vertices > sweep->vertex_capacity && !grow_vertices(sweep, vertices)) ||
                        !gesso_reserve(&mesh->triangles, &sweep->triangle_capacity, triangles,
                                       sizeof *mesh->triangles, sweep->error);
    return !sweep->has_failed;
}

static void add_vertex(gesso_sweep *sweep, gesso_vector position, gesso_vector normal) {
    size_t vertex = sweep->mesh.vertex_count++;
    gesso_vector_store(position, sweep->mesh.positions[vertex]);
    gesso_vector_store(normal, sweep->mesh.normals[vertex]);
    sweep->tags[vertex] = sweep->tag;
}

static void add_triangle(gesso_sweep *sweep, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *triangle = sweep->mesh.triangles[sweep->mesh.triangle_count++];
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
}

/* Joins the last two rings, which wind anticlockwise about the way from one to the other. */
static void add_band(gesso_sweep *sweep, uint32_t corners) {
    uint32_t after = (uint32_t)sweep->mesh.vertex_count - corners, before = after - corners;
    for (uint32_t i = corners - 1, next = 0; next < corners; i = next++) {
        add_triangle(sweep, before + i, before + next, after + next);
        add_triangle(sweep, before + i, after + next, after + i);
    }
}

/* Fills the last ring. */
static void add_face(gesso_sweep *sweep, uint32_t corners, int direction) {
    uint32_t first = (uint32_t)sweep->mesh.vertex_count - corners;
    for (uint32_t i = first + 1; i + 1 < first + corners; i++) {
        add_triangle(sweep, first, i + (direction < 0), i + (direction > 0));
    }
}

/* The normals lean from outward to the tangent, by an angle of which `lean` is the sine. */
static void add_ring(gesso_sweep *sweep, const gesso_section *section, double lean) {
    gesso_vector up = gesso_vector_cross(section->tangent, section->side);
    double flatness = GESSO_MIN(section->spread / section->radius, 1),
           upright = sqrt(1 - lean * lean);
    for (uint32_t i = 0; i < sweep->sides; i++) {
        const double *round = sweep->round[i], *flat = sweep->flat[i];
        double x = round[0] + flatness * (flat[0] - round[0]);
        double y = round[1] + flatness * (flat[1] - round[1]);
        gesso_vector out = gesso_vector_add_scaled(gesso_vector_scale(section->side, x), up, y);
        gesso_vector position =
            gesso_vector_add_scaled(section->center, section->side, copysign(section->spread, x));
        gesso_vector normal =
            gesso_vector_add_scaled(gesso_vector_scale(out, upright), section->tangent,
                                    lean - upright * section->flaring * fabs(x));
        add_vertex(sweep, gesso_vector_add_scaled(position, out, section->radius * sweep->girth),
                   gesso_vector_unit(normal));
    }
}

void gesso_sweep_ring(gesso_sweep *sweep, const gesso_section *section, bool is_joined) {
    if (make_room(sweep, sweep->sides)) {
        add_ring(sweep, section, 0);
        if (is_joined) {
            add_band(sweep, sweep->sides);
        }
    }
}

void gesso_sweep_cap(gesso_sweep *sweep, const gesso_section *section, int direction) {
    if (make_room(sweep, sweep->sides)) {
        add_ring(sweep, section, direction);
        add_face(sweep, sweep->sides, direction);
    }
}

void gesso_sweep_dome(gesso_sweep *sweep, const gesso_section *section, int direction) {
    uint32_t last = sweep->sides / 4;
    for (uint32_t i = 0; i <= last && make_room(sweep, sweep->sides); i++) {
        uint32_t step = direction > 0 ? i : last - i;
        double angle = M_PI / 2 * step / (last + 0.5);
        gesso_section ring = *section;
        ring.center = gesso_vector_add_scaled(ring.center, ring.tangent,
                                              direction * ring.radius * sin(angle));
        ring.radius *= cos(angle);
        add_ring(sweep, &ring, direction * sin(angle));
        if (i > 0) {
            add_band(sweep, sweep->sides);
        }
        if (step == last) {
            add_face(sweep, sweep->sides, direction);
        }
    }
}

void gesso_sweep_slab(gesso_sweep *sweep, const gesso_vector *corners, uint32_t count,
                      double margin, double radius) {
    gesso_vector up = {0, 0, 0}, outward[GESSO_MOST_SLAB_CORNERS];
    for (uint32_t i = 1; i + 1 < count; i++) {
        gesso_vector area = gesso_vector_cross(gesso_vector_subtract(corners[i], corners[0]),
                                               gesso_vector_subtract(corners[i + 1], corners[0]));
        up = gesso_vector_add_scaled(up, area, 1);
    }
    up = gesso_vector_unit(up);
    for (uint32_t i = 0; i < count; i++) {
        gesso_vector along =
            gesso_vector_subtract(corners[(i + 1) % count], corners[(i + count - 1) % count]);
        outward[i] = gesso_vector_across(gesso_vector_cross(along, up), up);
    }
    uint32_t rings = sweep->sides / 2;
    for (uint32_t ring = 0; ring < rings && make_room(sweep, count); ring++) {
        for (uint32_t i = 0; i < count; i++) {
            gesso_vector normal = gesso_vector_add_scaled(
                gesso_vector_scale(outward[i], sweep->flat[ring][0]), up, sweep->flat[ring][1]);
            gesso_vector corner = gesso_vector_add_scaled(corners[i], outward[i], margin);
            add_vertex(sweep, gesso_vector_add_scaled(corner, normal, radius), normal);
        }
        if (ring > 0) {
            add_band(sweep, count);
        }
        if (ring == 0 || ring == rings - 1) {
            add_face(sweep, count, ring ? 1 : -1);
        }
    }
}
