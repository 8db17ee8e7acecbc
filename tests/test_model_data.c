/* Public mesh files, against values that other readers agree on. */
#include "support/models.h"

static void check_corner(const double actual[3], const char *cell, double size, const char *name) {
    for (size_t axis = 0; axis < 3; axis++) {
        char *end;
        double expected = strtod(cell, &end);
        cell = end + 1;
        require(fabs(actual[axis] - expected) <= 1e-5 * size, "%s: bound %.10g is not %.10g", name,
                actual[axis], expected);
    }
}

static void every_file_has_its_triangle_count_and_bounds(void **state) {
    (void)state;
    table rows = data_table("meshes/expected.tsv");
    assert_true(rows.rows > 0);
    for (size_t i = 0; i < 2 * rows.rows; i++) {
        const char *name = table_cell(&rows, i / 2, "file");
        const gesso_model *model = load_model_with((gesso_model_desc){
            .path = data_path(formatted("meshes/%s", name)), .skip_normals = i % 2});
        require(model->triangle_count == strtoul(table_cell(&rows, i / 2, "triangles"), NULL, 10),
                "%s has %zu triangles", name, model->triangle_count);
        double size = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            size = fmax(size, model->max[axis] - model->min[axis]);
        }
        check_corner(model->min, table_cell(&rows, i / 2, "min"), size, name);
        check_corner(model->max, table_cell(&rows, i / 2, "max"), size, name);
        assert_int_equal(*model_warnings() != '\0', strcmp(name, "quadknot.obj") == 0);
        assert_int_equal(model->origin[0] != 0, strcmp(name, "b9_training.ply") == 0);
    }
}

static void the_ring_shaped_face_has_no_triangle_that_faces_backwards(void **state) {
    (void)state;
    const gesso_mesh_data *mesh = load_model(data_path("meshes/concave_polygon.obj"))->meshes;
    double signed_area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        double area[3];
        triangle_area_vector(mesh, i, area);
        signed_area += area[0];
    }
    assert_near(mesh_area(mesh), fabs(signed_area), 1e-6);
}

static void strips_close_the_surface_that_they_cover(void **state) {
    (void)state;
    const gesso_mesh_data *mesh = load_model(data_path("meshes/igea.ply"))->meshes;
    double sum[3] = {0};
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        double area[3];
        triangle_area_vector(mesh, i / 3, area);
        sum[i % 3] += area[i % 3];
    }
    assert_near(hypot(hypot(sum[0], sum[1]), sum[2]), 0, 1e-9);
    assert_true(mesh_volume(mesh) > 0);
}

static void textures_and_shared_meshes_are_found_and_stored_once(void **state) {
    (void)state;
    assert_int_equal(load_model(data_path("meshes/spider/spider.obj"))->image_count, 4);
    assert_int_equal(load_model(data_path("meshes/AlphaBlendModeTest.glb"))->image_count, 4);
    const gesso_model *model = load_model(data_path("meshes/CesiumMilkTruck.glb"));
    assert_int_equal(model->instance_count, model->mesh_count + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_has_its_triangle_count_and_bounds),
        cmocka_unit_test(the_ring_shaped_face_has_no_triangle_that_faces_backwards),
        cmocka_unit_test(strips_close_the_surface_that_they_cover),
        cmocka_unit_test(textures_and_shared_meshes_are_found_and_stored_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
