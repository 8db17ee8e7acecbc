/* DCD trajectories of CHARMM, NAMD, X-PLOR and the programs that follow them. The file is Fortran
 * records, each between two copies of its length, in the byte order of the machine that wrote it.
 */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/moment.h"

#include <math.h>
#include <stdlib.h>

enum {
    CONTROL_COUNT = 20,
    FIRST_RECORD_BYTES = 4 + 4 * CONTROL_COUNT,
    /* Places among the control words. */
    STATED_FRAMES = 0,
    FIRST_STEP = 1,
    STEPS_BETWEEN = 2,
    FIXED_ATOMS = 8,
    TIME_STEP = 9,
    HAS_CELL = 10,
    HAS_FOURTH_AXIS = 11,
    HAS_CHARGES = 12,
    CHARMM_VERSION = 19, /* 0 for X-PLOR, which has none of the four above in this form */
    /* NAMD, VMD, LAMMPS and OpenMM call themselves version 24, and write lengths and angles. */
    LAST_VERSION_WITH_ANGLES = 25,
    CELL_VALUES = 6,
    /* The count of the title's lines, and the first two of them. */
    TITLE_START_BYTES = 4 + 2 * 80
};

/* CHARMM's unit of time. */
static const double PICOSECONDS_PER_AKMA = 0.04888821;

typedef struct dcd_file {
    bool is_swapped, is_from_lammps;
    size_t marker_bytes; /* 4, or 8 from some 64-bit compilers */
    uint32_t control[CONTROL_COUNT];
    size_t moving_count;
    uint32_t *moving_atoms;      /* where some are fixed: the others' numbers, from 1 */
    float (*first_positions)[3]; /* ... and the only frame that has them all */
    uint32_t *words;             /* all x, then all y, then all z */
} dcd_file;

static void swap_words(const dcd_file *file, uint32_t *words, size_t count) {
    for (size_t i = 0; file->is_swapped && i < count; i++) {
        words[i] = __builtin_bswap32(words[i]);
    }
}

static uint64_t marker_value(const dcd_file *file, const void *bytes) {
    uint32_t narrow;
    uint64_t wide;
    memcpy(&narrow, bytes, sizeof narrow);
    memcpy(&wide, bytes, sizeof wide);
    if (file->marker_bytes == sizeof narrow) {
        return file->is_swapped ? __builtin_bswap32(narrow) : narrow;
    }
    return file->is_swapped ? __builtin_bswap64(wide) : wide;
}

static bool fail_damaged(gesso_source *source) {
    return gesso_stream_fail(&source->stream, "the DCD data is damaged, at byte %llu",
                             (unsigned long long)gesso_stream_tell(&source->stream).offset);
}

/* Returns false with no fault at the file's end. */
static bool read_marker(gesso_source *source, uint64_t *length) {
    const dcd_file *file = source->state;
    uint64_t bytes = 0;
    bool ok = gesso_stream_next_bytes(&source->stream, &bytes, file->marker_bytes);
    *length = marker_value(file, &bytes);
    return ok;
}

static bool expect_marker(gesso_source *source, uint64_t expected) {
    uint64_t length;
    return read_marker(source, &length) ? length == expected || fail_damaged(source)
                                        : gesso_stream_cut(&source->stream);
}

/* Reads a record, or skips it if `data` is NULL. */
static bool read_record(gesso_source *source, void *data, size_t size) {
    return expect_marker(source, size) &&
           (data ? gesso_stream_need_bytes(&source->stream, data, size)
                 : gesso_stream_skip_bytes(&source->stream, size)) &&
           expect_marker(source, size);
}

static bool allocate(gesso_source *source, void *array_address, size_t count, size_t item_size) {
    size_t capacity = 0;
    gesso_error cause;
    return gesso_reserve(array_address, &capacity, count, item_size, &cause) ||
           gesso_stream_pass_on(&source->stream, &cause);
}

static bool read_control(gesso_source *source) {
    dcd_file *file = source->state;
    char start[sizeof(uint64_t) + 4] = "";
    gesso_stream *stream = &source->stream;
    if (!gesso_stream_need_bytes(stream, start, sizeof start)) {
        return false;
    }
    file->marker_bytes =
        memcmp(start + sizeof(uint32_t), "CORD", 4) == 0 ? sizeof(uint32_t) : sizeof(uint64_t);
    file->is_swapped = false;
    file->is_swapped = marker_value(file, start) != FIRST_RECORD_BYTES;
    if (marker_value(file, start) != FIRST_RECORD_BYTES ||
        memcmp(start + file->marker_bytes, "CORD", 4) != 0) {
        return gesso_stream_fail(stream, "not a DCD file of coordinates");
    }
    size_t held = sizeof(uint64_t) - file->marker_bytes;
    memcpy(file->control, start + sizeof start - held, held);
    if (!gesso_stream_need_bytes(stream, (char *)file->control + held,
                                 sizeof file->control - held)) {
        return false;
    }
    swap_words(file, file->control, CONTROL_COUNT);
    if (!file->control[CHARMM_VERSION]) {
        file->control[HAS_CELL] = file->control[HAS_FOURTH_AXIS] = file->control[HAS_CHARGES] = 0;
    }
    return expect_marker(source, FIRST_RECORD_BYTES);
}

static bool read_moving_atoms(gesso_source *source) {
    dcd_file *file = source->state;
    size_t count = file->moving_count;
    if (!allocate(source, &file->moving_atoms, count + 1, sizeof(uint32_t)) ||
        !allocate(source, &file->first_positions, source->atom_count,
                  sizeof *file->first_positions) ||
        !read_record(source, file->moving_atoms, count * sizeof(uint32_t))) {
        return false;
    }
    swap_words(file, file->moving_atoms, count);
    for (size_t i = 0; i < count; i++) {
        if (file->moving_atoms[i] < 1 || file->moving_atoms[i] > source->atom_count) {
            return fail_damaged(source);
        }
    }
    return true;
}

static bool read_title(gesso_source *source) {
    dcd_file *file = source->state;
    char start[TITLE_START_BYTES];
    uint64_t bytes;
    if (!read_marker(source, &bytes) || (bytes > INT32_MAX && !fail_damaged(source))) {
        return false;
    }
    size_t size = (size_t)GESSO_MIN(bytes, sizeof start);
    bool ok = gesso_stream_need_bytes(&source->stream, start, size);
    file->is_from_lammps = ok && memmem(start, size, "LAMMPS", strlen("LAMMPS"));
    return ok && gesso_stream_skip_bytes(&source->stream, bytes - size) &&
           expect_marker(source, bytes);
}

static bool read_header(gesso_source *source) {
    dcd_file *file = source->state;
    uint32_t atom_count;
    if (!read_control(source) || !read_title(source) ||
        !read_record(source, &atom_count, sizeof atom_count)) {
        return gesso_stream_cut(&source->stream);
    }
    swap_words(file, &atom_count, 1);
    if (!gesso_source_check_atom_count(source, atom_count)) {
        return false;
    }
    if (file->control[FIXED_ATOMS] > atom_count) {
        return fail_damaged(source);
    }
    file->moving_count = atom_count - file->control[FIXED_ATOMS];
    return (file->words || allocate(source, &file->words, atom_count, 3 * sizeof(uint32_t))) &&
           (!file->control[FIXED_ATOMS] || read_moving_atoms(source));
}

/* The values are a, gamma, b, beta, alpha and c, with the angles in degrees or as cosines; or, from
 * CHARMM itself, the lower half of a symmetric matrix of edges. */
static void set_cell(const dcd_file *file, uint64_t bits[CELL_VALUES], gesso_molecule *view) {
    double v[CELL_VALUES];
    for (int i = 0; i < CELL_VALUES; i++) {
        bits[i] = file->is_swapped ? __builtin_bswap64(bits[i]) : bits[i];
    }
    memcpy(v, bits, sizeof v);
    if (file->control[CHARMM_VERSION] > LAST_VERSION_WITH_ANGLES && v[1] != 90 && v[3] != 90 &&
        v[4] != 90) {
        const double edges[] = {v[0], v[1], v[3], v[1], v[2], v[4], v[3], v[4], v[5]};
        view->has_cell = gesso_cell_from_vectors(&view->cell, edges, 1);
        return;
    }
    double parameters[] = {v[0], v[2], v[5], v[4], v[3], v[1]};
    bool are_cosines = fabs(v[1]) <= 1 && fabs(v[3]) <= 1 && fabs(v[4]) <= 1;
    for (int i = 3; are_cosines && i < CELL_VALUES; i++) {
        parameters[i] = 90 - asin(parameters[i]) * 180 / M_PI;
    }
    view->has_cell = gesso_cell_from_parameters(&view->cell, parameters);
}

static bool place_atoms(gesso_source *source, size_t count, float (*positions)[3]) {
    const dcd_file *file = source->state;
    const uint32_t *words = file->words;
    swap_words(file, file->words, 3 * count);
    const uint32_t *numbers = source->frame > 0 ? file->moving_atoms : NULL;
    if (numbers) {
        memcpy(positions, file->first_positions, source->atom_count * sizeof *positions);
    }
    for (size_t i = 0; i < count; i++) {
        float *position = positions[numbers ? numbers[i] - 1 : i];
        for (size_t axis = 0; axis < 3; axis++) {
            memcpy(&position[axis], &words[axis * count + i], sizeof(float));
        }
    }
    if (source->frame == 0 && file->first_positions) {
        memcpy(file->first_positions, positions, source->atom_count * sizeof *positions);
    }
    return gesso_source_check_positions(source, positions[0]);
}

/* VMD and MDTraj know no times, and write a time step of 1. LAMMPS writes it in its own unit. */
static gesso_moment find_moment(const dcd_file *file, size_t frame) {
    float length;
    memcpy(&length, &file->control[TIME_STEP], sizeof length);
    uint64_t step = file->control[FIRST_STEP] + (uint64_t)frame * file->control[STEPS_BETWEEN];
    if (file->control[STEPS_BETWEEN] == 0 || (length == 1 && !file->is_from_lammps)) {
        return (gesso_moment){0};
    }
    double time = (double)step * length * (file->is_from_lammps ? 1 : PICOSECONDS_PER_AKMA);
    return gesso_moment_of(file->control[CHARMM_VERSION] && length > 0 ? time : NAN, (int64_t)step);
}

/* The header's count of frames is not kept up by every program, so it only tells of a cut. */
static bool end_file(gesso_source *source) {
    const dcd_file *file = source->state;
    gesso_error cause;
    gesso_fail(&cause, "the file is cut short: its header says %u frames",
               file->control[STATED_FRAMES]);
    return file->control[STATED_FRAMES] > source->frame &&
           gesso_stream_pass_on_at(&source->stream, GESSO_FAULT_CUT, 0, &cause);
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    dcd_file *file = source->state;
    gesso_stream *stream = &source->stream;
    if (source->frame == 0 && !read_header(source)) {
        return false;
    }
    size_t count = source->frame == 0 ? source->atom_count : file->moving_count;
    size_t axis_bytes = count * sizeof(float);
    uint64_t start = gesso_stream_tell(stream).offset;
    uint64_t cell[CELL_VALUES];
    bool ok = !file->control[HAS_CELL] || read_record(source, cell, sizeof cell);
    for (size_t axis = 0; ok && axis < 3; axis++) {
        ok = read_record(source, builder ? file->words + axis * count : NULL, axis_bytes);
    }
    if (!ok && gesso_stream_tell(stream).offset == start && stream->fault == GESSO_FAULT_CUT &&
        !gesso_input_is_cut(stream->input)) {
        stream->fault = GESSO_FAULT_NONE;
        return end_file(source);
    }
    if (!ok || (file->control[HAS_FOURTH_AXIS] && !read_record(source, NULL, axis_bytes)) ||
        (file->control[HAS_CHARGES] && !read_record(source, NULL, axis_bytes))) {
        return false;
    }
    if (builder) {
        builder->view.has_cell = false;
        builder->lacks_unit = true;
        builder->view.moment = find_moment(file, source->frame);
        if (file->control[HAS_CELL]) {
            set_cell(file, cell, &builder->view);
            gesso_cell_make_box(&builder->view.cell);
        }
    }
    return !builder || place_atoms(source, count, builder->positions);
}

static void free_file(void *state) {
    dcd_file *file = state;
    free(file->moving_atoms);
    free(file->first_positions);
    free(file->words);
}

const gesso_molecule_reader gesso_dcd_reader = {
    read_frame,        .state_bytes = sizeof(dcd_file), .free_state = free_file,
    .is_binary = true, .needs_topology = true,          .has_regular_frames = true};
