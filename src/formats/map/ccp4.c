/* CCP4 and MRC maps (Cheng and others, "MRC2014", J. Struct. Biol. 192, 2015). The values keep the
 * file's order, and the steps say where they lie. */
#include "formats/map/readers.h"

#include "base/memory.h"
#include "formats/molecule/cell.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    HEADER_WORDS = 256,
    RECORD_BYTES = 80,
    CHUNK_BYTES = 1 << 20,
    IMOD_STAMP = 1146047817,
    LAST_SPACE_GROUP = 230,
    FIRST_OTHER_SETTING = 1000, /* the numbers between are of stacks of volumes */
    MODE_BYTE = 0,
    MODE_SHORT = 1,
    MODE_FLOAT = 2,
    MODE_UNSIGNED_SHORT = 6,
    MODE_HALF = 12,
    MODE_NIBBLE = 101
};

typedef union ccp4_header {
    uint32_t words[HEADER_WORDS];
    struct {
        int32_t size[3], mode, first[3];
        int32_t period[3]; /* this and the cell are in the order x, y, z */
        float edges[3], angles[3];
        int32_t axes[3];
        float statistics[3];
        int32_t space_group, extra_bytes, is_skewed;
        float skew[3][3], skew_shift[3];
        int32_t unused, imod_stamp, imod_flags, more_unused[9];
        float origin[3];
    };
} ccp4_header;

typedef struct ccp4_file {
    ccp4_header header;
    bool is_swapped;
    double cell[GESSO_CELL_PARAMETERS];
    gesso_symmetry group;
} ccp4_file;

static bool read_bytes(gesso_stream *stream, void *buffer, size_t size, const char *part) {
    gesso_error cause;
    size_t read;
    if (!gesso_input_read(stream->input, buffer, size, &read, &stream->error)) {
        stream->fault = GESSO_FAULT_BROKEN;
        return false;
    }
    return read == size || gesso_fail(&cause, "the file is cut short in its %s", part) ||
           gesso_stream_pass_on(stream, &cause);
}

/* Some old files leave the axes as zeros, and have the usual order. */
static bool settle_axes(ccp4_header *header) {
    int32_t *axes = header->axes;
    if (!axes[0] && !axes[1] && !axes[2] && header->size[0] > 0 &&
        header->size[0] < GESSO_LONGEST_MAP_SIDE) {
        memcpy(axes, (int32_t[3]){1, 2, 3}, sizeof header->axes);
    }
    unsigned seen = 0;
    for (size_t i = 0; i < 3; i++) {
        seen |= axes[i] >= 1 && axes[i] <= 3 ? 1U << (axes[i] - 1) : 0;
    }
    return seen == 7;
}

/* The stamp is not to be trusted, so the byte order is that in which the axes make sense. */
static bool read_header(gesso_stream *stream, ccp4_file *file) {
    ccp4_header *header = &file->header;
    if (!read_bytes(stream, header, sizeof *header, "header")) {
        return false;
    }
    file->is_swapped = !settle_axes(header);
    for (size_t i = 0; file->is_swapped && i < HEADER_WORDS; i++) {
        header->words[i] = __builtin_bswap32(header->words[i]);
    }
    if (!settle_axes(header) || header->extra_bytes < 0) {
        return gesso_stream_fail(stream, "the header is not that of a CCP4 or MRC map");
    }
    int32_t mode = header->mode;
    return mode == MODE_BYTE || mode == MODE_SHORT || mode == MODE_FLOAT ||
           mode == MODE_UNSIGNED_SHORT || mode == MODE_HALF || mode == MODE_NIBBLE ||
           gesso_stream_fail(stream, "mode %d does not hold real numbers, as a map must", mode);
}

/* The map's frame is S (x - t), where x is the model's. Other programs use these words freely. */
static void undo_skew(const ccp4_header *header, gesso_map *map) {
    mat3 skew;
    memcpy(skew, header->skew, sizeof skew);
    if (header->is_skewed != 1 || !(fabsf(glm_mat3_det(skew) - 1) < 0.01F)) {
        return;
    }
    glm_mat3_inv(skew, skew);
    for (size_t i = 0; i < 4; i++) {
        double *vector = i < 3 ? map->steps[i] : map->origin;
        double was[3] = {vector[0], vector[1], vector[2]};
        for (size_t row = 0; row < 3; row++) {
            vector[row] = skew[row][0] * was[0] + skew[row][1] * was[1] + skew[row][2] * was[2] +
                          (i < 3 ? 0 : header->skew_shift[row]);
        }
    }
}

static bool has_origin(const ccp4_header *header) {
    return header->origin[0] != 0 || header->origin[1] != 0 || header->origin[2] != 0;
}

static bool place(gesso_map_reading *reading, ccp4_file *file) {
    ccp4_header *header = &file->header;
    gesso_map *map = &reading->map->view;
    /* Only the directions of the edges are wanted of this cell. */
    const double side = 2;
    double shape[GESSO_CELL_PARAMETERS] = {side, side, side};
    for (size_t i = 0; i < 3; i++) {
        file->cell[3 + i] = shape[3 + i] = header->angles[i] == 0 ? 90 : header->angles[i];
    }
    gesso_cell cell;
    if (!gesso_cell_from_parameters(&cell, shape)) {
        return gesso_stream_fail(&reading->stream, "no cell has the angles that the header gives");
    }
    for (size_t i = 0; i < 3; i++) {
        int axis = map->axes[i] = header->axes[i] - 1;
        header->period[axis] = header->period[axis] == 0 ? header->size[i] : header->period[axis];
        double spacing = (double)header->edges[axis] / header->period[axis];
        if (spacing == 0) {
            gesso_stream_warn(&reading->stream, "it gives no spacing, so a step is taken as 1 Å");
            spacing = 1;
        } else if (header->edges[axis] < 0 || header->period[axis] < 0) {
            return gesso_stream_fail(&reading->stream, "the header gives a negative cell");
        }
        for (size_t j = 0; j < 3; j++) {
            map->steps[i][j] = cell.vectors[axis][j] / side * spacing;
            map->origin[j] += header->first[i] * map->steps[i][j];
        }
    }
    for (size_t j = 0; has_origin(header) && j < 3; j++) {
        map->origin[j] = header->origin[j];
    }
    undo_skew(header, map);
    return true;
}

/* Cryo-EM maps say space group 1 too, but no triclinic crystal has three right angles. */
static bool is_crystal(const gesso_map_reading *reading, const ccp4_file *file) {
    int32_t group = file->header.space_group;
    bool is_box = true;
    for (size_t i = 3; i < GESSO_CELL_PARAMETERS; i++) {
        is_box &= fabs(file->cell[i] - 90) < 0.01;
    }
    return reading->desc->kind == GESSO_MAP_CRYSTAL || (group == 1 && !is_box) ||
           (group > 1 && (group <= LAST_SPACE_GROUP || group > FIRST_OTHER_SETTING));
}

/* Microscopes put records of their own in place of the operators. */
static bool read_symmetry(gesso_map_reading *reading, ccp4_file *file) {
    const ccp4_header *header = &file->header;
    size_t size = (size_t)header->extra_bytes;
    bool has_operators = size <= (size_t)GESSO_MOST_OPERATORS * RECORD_BYTES;
    for (size_t done = 0; has_operators && done + RECORD_BYTES <= size; done += RECORD_BYTES) {
        char record[RECORD_BYTES];
        if (!read_bytes(&reading->stream, record, sizeof record, "header")) {
            return false;
        }
        has_operators =
            gesso_symmetry_parse(&file->group, (gesso_text){record, RECORD_BYTES}, NULL);
    }
    if (!has_operators || file->group.count == 0) {
        file->group.count = 0;
        gesso_symmetry_find(&file->group, gesso_text_from(""), header->space_group, file->cell[5]);
    }
    int64_t period[3], first[3];
    for (size_t i = 0; i < 3; i++) {
        period[i] = header->period[header->axes[i] - 1];
        first[i] = header->first[i];
    }
    /* A map that is placed by its origin has been moved away from its symmetry's axes. */
    gesso_map_repeat(reading->map, period, first, has_origin(header) ? NULL : &file->group);
    reading->map->view.kind = GESSO_MAP_CRYSTAL;
    return true;
}

static float from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    float fraction = (float)(bits & 1023);
    float magnitude = exponent == 31  ? NAN
                      : exponent == 0 ? fraction * 0x1p-24F
                                      : (fraction + 1024) * 0x1p-25F * (float)(1 << exponent);
    return bits >> 15 ? -magnitude : magnitude;
}

static void convert(const ccp4_file *file, const void *stored, size_t count, float *values) {
    const ccp4_header *header = &file->header;
    const uint8_t *bytes = stored;
    const uint16_t *shorts = stored;
    const uint32_t *words = stored;
    bool is_unsigned = header->imod_stamp == IMOD_STAMP && !(header->imod_flags & 1);
    int32_t mode = header->mode;
    bool swaps = file->is_swapped;
    for (size_t i = 0; i < count; i++) {
        if (mode == MODE_FLOAT) {
            memcpy(&values[i], &(uint32_t){swaps ? __builtin_bswap32(words[i]) : words[i]},
                   sizeof(float));
        } else if (mode == MODE_BYTE) {
            values[i] = is_unsigned ? (float)bytes[i] : (float)(int8_t)bytes[i];
        } else if (mode == MODE_NIBBLE) {
            values[i] = (float)(bytes[i / 2] >> (i % 2 * 4) & 15);
        } else {
            uint16_t bits = swaps ? __builtin_bswap16(shorts[i]) : shorts[i];
            values[i] = mode == MODE_HALF    ? from_half(bits)
                        : mode == MODE_SHORT ? (float)(int16_t)bits
                                             : (float)bits;
        }
    }
}

static size_t count_row_bytes(const ccp4_header *header) {
    size_t count = (size_t)header->size[0];
    return header->mode == MODE_NIBBLE  ? gesso_divide_up(count, 2)
           : header->mode == MODE_BYTE  ? count
           : header->mode == MODE_FLOAT ? count * sizeof(float)
                                        : count * sizeof(uint16_t);
}

static bool read_values(gesso_map_reading *reading, const ccp4_file *file) {
    gesso_stream *stream = &reading->stream;
    const size_t *size = reading->map->view.size;
    size_t row_bytes = count_row_bytes(&file->header);
    size_t rows_at_once = CHUNK_BYTES / row_bytes;
    bool is_native = file->header.mode == MODE_FLOAT && !file->is_swapped;
    /* One allocation gets huge pages, which an array that grows would lose. */
    size_t stored_rows =
        GESSO_MIN(gesso_input_stored_size(stream->input) / row_bytes, size[1] * size[2]);
    gesso_error cause;
    uint8_t *chunk = gesso_allocate_aligned(CHUNK_BYTES, 1, &cause);
    bool ok = (chunk || gesso_stream_pass_on(stream, &cause)) &&
              gesso_reserve_map_values(reading, stored_rows * size[0]);
    for (size_t first = 0; chunk && ok && first < size[1] * size[2]; first += rows_at_once) {
        size_t count = GESSO_MIN(rows_at_once, size[1] * size[2] - first);
        if (!gesso_reserve_map_values(reading, (first + count) * size[0])) {
            break;
        }
        float *values = reading->map->values + first * size[0];
        ok = read_bytes(stream, is_native ? (void *)values : chunk, count * row_bytes, "values");
        for (size_t row = 0; ok && !is_native && row < count; row++) {
            convert(file, chunk + row * row_bytes, size[0], values + row * size[0]);
        }
    }
    free(chunk);
    /* Reading on to the end makes compressed data check its sum. */
    if (!stream->fault && gesso_input_compression(stream->input)) {
        gesso_stream_next_bytes(stream, &(uint8_t){0}, 1);
    }
    return !stream->fault;
}

bool gesso_read_ccp4(gesso_map_reading *reading) {
    gesso_stream *stream = &reading->stream;
    ccp4_file file = {0};
    if (!read_header(stream, &file)) {
        return false;
    }
    const int32_t *size = file.header.size;
    size_t offset = sizeof file.header + (size_t)file.header.extra_bytes;
    reading->map->view.kind = GESSO_MAP_DENSITY;
    gesso_error cause;
    return (gesso_map_set_size(reading->map, (int64_t[3]){size[0], size[1], size[2]}, &cause) ||
            gesso_stream_pass_on(stream, &cause)) &&
           place(reading, &file) &&
           (!is_crystal(reading, &file) || read_symmetry(reading, &file)) &&
           gesso_stream_seek(stream, (gesso_mark){.offset = offset}) && read_values(reading, &file);
}
