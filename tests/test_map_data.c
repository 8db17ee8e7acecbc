/* Real maps against other readers' figures, and real models in their density. */
#include "support/molecule_support.h"

#include <gesso/map.h>

#include <math.h>

static gesso_map *load_row(const table *rows, size_t row) {
    gesso_error error;
    const char *path = data_path(formatted("maps/%s", table_cell(rows, row, "file")));
    gesso_map *map = gesso_map_load(&(gesso_map_desc){.path = path}, &error);
    assert_ok(map);
    return map;
}

static void assert_cell(const table *rows, size_t row, const char *column, double value,
                        double tolerance) {
    require(fabs(value - strtod(table_cell(rows, row, column), NULL)) <= tolerance, "%s: %s is %g",
            table_cell(rows, row, "file"), column, value);
}

static void every_row_of_the_table_holds(void **state) {
    (void)state;
    table rows = data_table("maps/expected.tsv");
    for (size_t row = 0; row < rows.rows; row++) {
        gesso_map *map = load_row(&rows, row);
        const char *name = table_cell(&rows, row, "file");
        assert_string_equal(map->format, table_cell(&rows, row, "format"));
        float grid[3], min[3], max[3], peak[3];
        char *text = (char *)table_cell(&rows, row, "peak");
        for (size_t i = 0; i < 3; i++) {
            grid[map->axes[i]] = (float)map->size[i];
            peak[i] = strtof(text + (i > 0), &text);
        }
        assert_point(name, grid, table_cell(&rows, row, "grid"), 0);
        gesso_map_bounds(map, min, max);
        assert_point(name, min, table_cell(&rows, row, "min"), 0.002);
        assert_point(name, max, table_cell(&rows, row, "max"), 0.002);
        assert_cell(&rows, row, "value_min", map->value_min, 1e-5 * map->value_max);
        assert_cell(&rows, row, "value_max", map->value_max, 1e-5 * map->value_max);
        assert_cell(&rows, row, "mean", map->mean, 1e-5 * map->rms);
        assert_cell(&rows, row, "rms", map->rms, 1e-5 * map->rms);
        float value;
        gesso_map_sample(map, (const float(*)[3])peak, 1, &value);
        assert_cell(&rows, row, "value_max", value, 3e-3 * map->value_max);
        gesso_map_destroy(map);
    }
}

/* In rms above the mean, over heavy atoms other than water. */
static double average_at_atoms(const gesso_map *map, const gesso_molecule *model) {
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < model->atom_count; i++) {
        float value;
        gesso_map_sample(map, &model->positions[i], 1, &value);
        if (model->elements[i] != 1 && !(model->flags[i] & GESSO_ATOM_SOLVENT)) {
            sum += (value - map->mean) / map->rms;
            count++;
        }
    }
    return sum / (double)count;
}

static void each_model_sits_in_its_density(void **state) {
    (void)state;
    table rows = data_table("maps/expected.tsv");
    size_t tried = 0;
    for (size_t row = 0; row < rows.rows; row++) {
        const char *stated = strstr(table_cell(&rows, row, "note"), "averages ");
        if (stated) {
            gesso_map *map = load_row(&rows, row);
            gesso_molecule *model =
                load_molecule(data_path(formatted("maps/%s", table_cell(&rows, row, "model"))));
            assert_float_equal(average_at_atoms(map, model),
                               strtod(stated + strlen("averages "), NULL), 0.02);
            bool is_microscopy = strstr(table_cell(&rows, row, "note"), "cryo-EM") != NULL;
            assert_int_equal(map->kind, is_microscopy ? GESSO_MAP_DENSITY : GESSO_MAP_CRYSTAL);
            gesso_molecule_destroy(model);
            gesso_map_destroy(map);
            tried++;
        }
    }
    assert_int_equal(tried, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_of_the_table_holds),
        cmocka_unit_test(each_model_sits_in_its_density),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
