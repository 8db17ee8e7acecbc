/* Map coefficients in mmCIF, as the PDB gives them. Only the first block with reflections counts.
 */
#include "formats/map/readers.h"

#include "base/numbers.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/cif.h"
#include "os/paths.h"
#include "volume/fourier.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LABEL_BYTES = 64,
    OPENING_BYTES = 1 << 15 /* which such a file's reflections start within */
};

typedef struct sf_file {
    gesso_coefficients coefficients;
    double cell[GESSO_CELL_PARAMETERS];
    char group_name[LABEL_BYTES];
    int group_number;
    size_t pair_count;
    size_t pair; /* the first that a row has had; `pair_count` until then */
    size_t data_block;
} sf_file;

static bool is_later(const sf_file *file, const gesso_cif_row *row) {
    return file->pair < file->pair_count && row->data_block != file->data_block;
}

/* NaN where it is absent. */
static bool get_numbers(const gesso_text *values, size_t count, double *numbers,
                        gesso_error *error) {
    for (size_t i = 0; i < count; i++) {
        const char *end = gesso_text_end(values[i]);
        numbers[i] = NAN;
        if (values[i].length > 0 && gesso_parse_real(values[i].start, end, &numbers[i]) != end) {
            return gesso_fail(error, "'%.*s' is not a number%s", GESSO_QUOTE(values[i]),
                              gesso_unseen_cause(values[i]));
        }
    }
    return true;
}

static bool read_reflection(void *user, const gesso_cif_row *row, gesso_error *error) {
    sf_file *file = user;
    const gesso_text *pairs = row->values + 3;
    for (size_t i = 0; file->pair == file->pair_count && i < file->pair_count; i++) {
        file->pair = pairs[2 * i].length > 0 && pairs[2 * i + 1].length > 0 ? i : file->pair;
        file->data_block = row->data_block;
    }
    double numbers[5];
    return file->pair == file->pair_count || is_later(file, row) ||
           (get_numbers(row->values, 3, numbers, error) &&
            get_numbers(pairs + 2 * file->pair, 2, numbers + 3, error) &&
            gesso_coefficients_add(&file->coefficients, numbers, error));
}

static bool read_cell(void *user, const gesso_cif_row *row, gesso_error *error) {
    sf_file *file = user;
    return is_later(file, row) ||
           get_numbers(row->values, GESSO_CELL_PARAMETERS, file->cell, error);
}

static bool read_group(void *user, const gesso_cif_row *row, gesso_error *error) {
    (void)error;
    sf_file *file = user;
    int64_t number;
    if (!is_later(file, row) && row->values[0].length > 0) {
        snprintf(file->group_name, sizeof file->group_name, "%.*s", GESSO_QUOTE(row->values[0]));
    }
    if (!is_later(file, row) && row->values[1].length > 0 &&
        gesso_parse_integer(row->values[1].start, gesso_text_end(row->values[1]), &number)) {
        file->group_number = (int)(int16_t)number;
    }
    return true;
}

static bool read_operator(void *user, const gesso_cif_row *row, gesso_error *error) {
    sf_file *file = user;
    return is_later(file, row) ||
           gesso_symmetry_parse(&file->coefficients.group, row->values[0], error);
}

static bool parse(gesso_stream *stream, sf_file *file, const gesso_column_pair *pairs) {
    static const char *const CELL[] = {"length_a",    "length_b",   "length_c",
                                       "angle_alpha", "angle_beta", "angle_gamma"};
    char labels[2 * GESSO_MOST_COLUMN_PAIRS][LABEL_BYTES];
    const char *columns[3 + GESSO_COUNT(labels)] = {"index_h", "index_k", "index_l"};
    for (size_t i = 0; i < 2 * file->pair_count; i++) {
        gesso_text label = i % 2 ? pairs[i / 2].phase : pairs[i / 2].amplitude;
        snprintf(labels[i], sizeof labels[i], "%.*s", GESSO_QUOTE(label));
        columns[3 + i] = labels[i];
    }
    const gesso_cif_category categories[] = {
        {"_refln.", columns, 3 + 2 * file->pair_count, 0, read_reflection},
        {"_cell.", CELL, GESSO_COUNT(CELL), 0, read_cell},
        {"_symmetry.", (const char *[]){"space_group_name_H-M", "Int_Tables_number"}, 2, 0,
         read_group},
        {"_space_group.", (const char *[]){"name_H-M_alt", "IT_number"}, 2, 0, read_group},
        {"_symmetry_equiv.", (const char *[]){"pos_as_xyz"}, 1, 0, read_operator},
        {"_space_group_symop.", (const char *[]){"operation_xyz"}, 1, 0, read_operator},
    };
    gesso_cif_reading reading = {stream, categories, GESSO_COUNT(categories), file, NULL};
    bool ok = gesso_cif_text.read_file(&reading);
    gesso_cif_text.destroy_file(reading.file);
    return ok;
}

static bool find_crystal(sf_file *file, gesso_error *error) {
    gesso_symmetry *group = &file->coefficients.group;
    if (!gesso_cell_from_parameters(&file->coefficients.cell, file->cell)) {
        return gesso_fail(error, "it gives no unit cell");
    }
    return group->count > 0 ||
           gesso_symmetry_find(group, gesso_text_from(file->group_name), file->group_number,
                               file->cell[5]) ||
           gesso_fail(error,
                      "it lists no symmetry operators, and the space group '%s' is not known",
                      file->group_name);
}

bool gesso_read_sf_cif(gesso_map_reading *reading) {
    gesso_column_pair pairs[GESSO_MOST_COLUMN_PAIRS];
    sf_file file = {0};
    file.pair = file.pair_count = gesso_list_column_pairs(reading, pairs);
    gesso_error cause;
    bool ok = file.pair_count > 0 && parse(&reading->stream, &file, pairs) &&
              (file.pair < file.pair_count || gesso_lack_columns(reading, "")) &&
              ((find_crystal(&file, &cause) &&
                gesso_synthesize(&file.coefficients, reading->map, &cause)) ||
               gesso_stream_pass_on_at(&reading->stream, GESSO_FAULT_BROKEN, 0, &cause));
    reading->map->view.kind = ok ? pairs[file.pair].kind : GESSO_MAP_AUTO;
    free(file.coefficients.reflections.items);
    return ok;
}

bool gesso_file_has_reflections(const char *path) {
    gesso_input *input = gesso_path_is_regular_file(path) ? gesso_input_open(path, NULL) : NULL;
    char opening[OPENING_BYTES];
    size_t size;
    bool has = input && gesso_input_read(input, opening, sizeof opening, &size, NULL) &&
               gesso_text_has_any_case((gesso_text){opening, size}, "_refln.index_h");
    gesso_input_close(input);
    return has;
}
