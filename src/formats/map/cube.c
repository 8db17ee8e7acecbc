/* Gaussian's cube files: atoms, and one or more values at each point of a grid. */
#include "formats/map/readers.h"

#include "base/array.h"
#include "spatial/neighbors.h"

#include <gesso/molecule_arrays.h>

#include <stdlib.h>

enum {
    MOST_ORBITALS = 10000,
    TRIED_ATOMS = 200
};

static const double ANGSTROMS_PER_BOHR = 0.529177210903;
/* Shorter than any bond, with a hydrogen and without. Nearer still, two entries are one atom. */
static const float TOO_NEAR[2] = {0.95F, 0.62F};
static const float SAME_PLACE = 0.2F;

typedef struct cube {
    double origin[3], counts[3], steps[3][3];
    double atom_count, per_point;
    bool is_in_angstroms;
    GESSO_ARRAY(float) positions;
    GESSO_ARRAY(uint8_t) elements;
} cube;

static bool need_line(gesso_stream *stream, gesso_text *line) {
    return gesso_stream_next_filled(stream, line) ||
           gesso_stream_fail(stream, "the file is cut short before its values");
}

static bool read_grid(gesso_stream *stream, cube *file) {
    gesso_text line;
    gesso_stream_next(stream, &line);
    gesso_stream_next(stream, &line);
    file->per_point = 1;
    bool ok = need_line(stream, &line) &&
              gesso_take_map_numbers(stream, &line, &file->atom_count, 1, "the count of atoms") &&
              gesso_take_map_numbers(stream, &line, file->origin, 3, "the origin") &&
              (line.length == 0 || gesso_take_map_numbers(stream, &line, &file->per_point, 1,
                                                          "the count of values at each point"));
    for (size_t axis = 0; ok && axis < 3; axis++) {
        ok = need_line(stream, &line) &&
             gesso_take_map_numbers(stream, &line, &file->counts[axis], 1, "a count of points") &&
             gesso_take_map_numbers(stream, &line, file->steps[axis], 3, "a step's three numbers");
        file->is_in_angstroms |= file->counts[axis] < 0;
        file->counts[axis] = fabs(file->counts[axis]);
    }
    return ok;
}

static bool read_atom(gesso_stream *stream, cube *file) {
    gesso_text line;
    double numbers[5];
    if (!need_line(stream, &line) ||
        !gesso_take_map_numbers(stream, &line, numbers, 5, "an atom's number, charge and place")) {
        return false;
    }
    bool is_element = numbers[0] > 0 && numbers[0] < GESSO_ELEMENT_COUNT;
    gesso_error cause;
    bool ok = GESSO_APPEND(file->elements, is_element ? (uint8_t)numbers[0] : 0, &cause);
    for (size_t axis = 0; ok && axis < 3; axis++) {
        ok = GESSO_APPEND(file->positions, (float)numbers[2 + axis], &cause);
    }
    return ok || gesso_stream_pass_on(stream, &cause);
}

static bool check_per_point(gesso_map_reading *reading, const cube *file) {
    if (!(file->per_point >= 1 && file->per_point <= MOST_ORBITALS)) {
        return gesso_stream_fail(&reading->stream, "a point has 1 to %d values, not %.0f",
                                 MOST_ORBITALS, file->per_point);
    }
    return reading->desc->orbital < (size_t)file->per_point ||
           gesso_stream_fail(&reading->stream, "there is no orbital %zu: the file has %.0f, from 0",
                             reading->desc->orbital, file->per_point);
}

/* Their count and their numbers, on any number of lines. Leaves what follows in `line`. */
static bool read_orbitals(gesso_map_reading *reading, cube *file, gesso_text *line) {
    gesso_stream *stream = &reading->stream;
    reading->map->view.kind = GESSO_MAP_ORBITAL;
    bool ok = need_line(stream, line) &&
              gesso_take_map_numbers(stream, line, &file->per_point, 1, "the count of orbitals") &&
              check_per_point(reading, file);
    for (size_t i = 0; ok && i < (size_t)file->per_point; i++) {
        ok = (line->length > 0 || need_line(stream, line)) &&
             gesso_take_map_numbers(stream, line, &(double){0}, 1, "an orbital's number");
    }
    return ok;
}

/* Some programs write ångströms and do not say so. Taken as bohr, their atoms would collide. */
static bool collides_in_bohr(const cube *file) {
    const uint8_t *elements = file->elements.items;
    const float *at = file->positions.items;
    for (size_t i = 0; i < GESSO_MIN(file->elements.count, TRIED_ATOMS); i++) {
        for (size_t j = 0; j < i; j++) {
            double distance =
                ANGSTROMS_PER_BOHR * sqrtf(gesso_squared_distance(at + 3 * i, at + 3 * j));
            if (elements[i] && elements[j] && distance > SAME_PLACE &&
                distance < TOO_NEAR[elements[i] == 1 || elements[j] == 1]) {
                return true;
            }
        }
    }
    return false;
}

static bool place(gesso_map_reading *reading, cube *file) {
    if (!file->is_in_angstroms && collides_in_bohr(file)) {
        gesso_stream_warn(&reading->stream, "its bonds show that it is in Å, and not in bohr");
        file->is_in_angstroms = true;
    }
    double scale = file->is_in_angstroms ? 1 : ANGSTROMS_PER_BOHR;
    for (size_t i = 0; i < file->positions.count; i++) {
        file->positions.items[i] *= (float)scale;
    }
    for (size_t i = 0; i < 9; i++) {
        reading->map->view.origin[i / 3] = file->origin[i / 3] * scale;
        file->steps[i / 3][i % 3] *= scale;
    }
    gesso_molecule_arrays atoms = {file->elements.count, file->positions.items,
                                   file->elements.items, .name = "its atoms"};
    gesso_error cause;
    return (atoms.atom_count == 0 ||
            (reading->map->molecule = gesso_molecule_create(&atoms, &cause)) ||
            gesso_stream_pass_on_at(&reading->stream, GESSO_FAULT_BROKEN, 0, &cause)) &&
           gesso_set_text_grid(reading, file->counts, file->steps);
}

bool gesso_read_cube(gesso_map_reading *reading) {
    cube file = {0};
    bool ok = read_grid(&reading->stream, &file);
    while (ok && (double)file.elements.count < fabs(file.atom_count)) {
        ok = read_atom(&reading->stream, &file);
    }
    gesso_text line = gesso_text_from("");
    ok = ok &&
         (file.atom_count < 0 ? read_orbitals(reading, &file, &line)
                              : check_per_point(reading, &file)) &&
         place(reading, &file) &&
         gesso_read_text_values(reading, line, (size_t)file.per_point, reading->desc->orbital);
    free(file.positions.items);
    free(file.elements.items);
    return ok;
}
