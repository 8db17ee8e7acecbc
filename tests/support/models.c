#include "support/models.h"

static gesso_model *last_model;
static const char *warnings;

static void note_warning(void *user, const char *message) {
    (void)user;
    warnings = formatted("%s%s\n", warnings, message);
}

const char *model_warnings(void) {
    return warnings;
}

static void check_mesh(const gesso_mesh_data *mesh, bool has_normals) {
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        assert_true(mesh->triangles[i / 3][i % 3] < mesh->vertex_count);
    }
    for (size_t i = 0; has_normals && mesh->triangle_count && i < mesh->vertex_count; i++) {
        const float *normal = mesh->normals[i];
        assert_near(hypotf(hypotf(normal[0], normal[1]), normal[2]), 1, 1e-5);
    }
}

const gesso_model *load_model_with(gesso_model_desc desc) {
    gesso_error error;
    gesso_model_destroy(last_model);
    warnings = "";
    desc.warnings.report = note_warning;
    last_model = gesso_model_load(&desc, &error);
    assert_ok(last_model);
    for (size_t i = 0; i < last_model->mesh_count; i++) {
        check_mesh(&last_model->meshes[i], !desc.skip_normals);
    }
    return last_model;
}

const gesso_model *load_model(const char *path) {
    return load_model_with((gesso_model_desc){.path = path});
}

const char *model_error_with(gesso_model_desc desc) {
    gesso_error error = {0};
    require(!gesso_model_load(&desc, &error), "%s was read", desc.path);
    assert_contains(error.message, desc.path);
    return formatted("%s", error.message);
}

const char *model_error(const char *path) {
    return model_error_with((gesso_model_desc){.path = path});
}

void triangle_area_vector(const gesso_mesh_data *mesh, size_t triangle, double area[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        area[axis] = 0;
        for (size_t corner = 0; corner < 3; corner++) {
            const float *a = mesh->positions[mesh->triangles[triangle][corner]];
            const float *b = mesh->positions[mesh->triangles[triangle][(corner + 1) % 3]];
            area[axis] += ((double)a[(axis + 1) % 3] * b[(axis + 2) % 3] -
                           (double)a[(axis + 2) % 3] * b[(axis + 1) % 3]) /
                          2;
        }
    }
}

double mesh_area(const gesso_mesh_data *mesh) {
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        double area[3];
        triangle_area_vector(mesh, i, area);
        sum += hypot(hypot(area[0], area[1]), area[2]);
    }
    return sum;
}

double mesh_volume(const gesso_mesh_data *mesh) {
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        double area[3];
        triangle_area_vector(mesh, i, area);
        const float *corner = mesh->positions[mesh->triangles[i][0]];
        sum += (area[0] * corner[0] + area[1] * corner[1] + area[2] * corner[2]) / 3;
    }
    return sum;
}

size_t vertex_at(const gesso_mesh_data *mesh, double x, double y, double z) {
    size_t i = 0;
    while (i < mesh->vertex_count && fabs(mesh->positions[i][0] - x) +
                                             fabs(mesh->positions[i][1] - y) +
                                             fabs(mesh->positions[i][2] - z) >
                                         1e-5) {
        i++;
    }
    require(i < mesh->vertex_count, "no vertex at %g %g %g", x, y, z);
    return i;
}
