/* GROMACS's XTC trajectories: big-endian frames of positions in nanometres, rounded to integers. An
 * atom is stored in full, or in a run of small steps from the atom before. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/moment.h"

#include <endian.h>
#include <stdlib.h>

enum {
    MAGIC = 1995,
    /* For systems so large that the count of bytes needs 64 bits. */
    LARGE_MAGIC = 2023,
    /* Places among a frame's first words. */
    ATOM_COUNT = 1,
    STEP,
    TIME,
    BOX,
    REPEATED_COUNT = 13,
    HEADER_WORDS,
    /* And among those that follow, for packed positions. */
    PRECISION = 0,
    LOWEST = 1,
    HIGHEST = 4,
    STEP_BITS = 7,
    BYTE_COUNT = 8,
    PACKING_WORDS,

    MOST_UNPACKED_ATOMS = 9,
    /* Three whole words, a flag and a run's length. */
    MOST_BYTES_PER_ATOM = 13,
    /* An atom and the longest run after it, then a word to load past them. */
    PADDING_BYTES = 128,
    RUN_BITS = 5,
    FEWEST_STEP_BITS = 9,
    /* Three ranges up to this are packed as one number. */
    LARGEST_JOINED_RANGE = 0xffffff
};

/* The range of a step on each axis, by the bits that hold all three, from FEWEST_STEP_BITS on. They
 * are near the cube roots of powers of two, with slips that are now part of the format. */
static const uint32_t STEP_RANGES[] = {
    8,       10,       12,       16,      20,      25,      32,      40,      50,      64,
    80,      101,      128,      161,     203,     256,     322,     406,     512,     645,
    812,     1024,     1290,     1625,    2048,    2580,    3250,    4096,    5060,    6501,
    8192,    10321,    13003,    16384,   20642,   26007,   32768,   41285,   52015,   65536,
    82570,   104031,   131072,   165140,  208063,  262144,  330280,  416127,  524287,  660561,
    832255,  1048576,  1321122,  1664510, 2097152, 2642245, 3329021, 4194304, 5284491, 6658042,
    8388607, 10568983, 13316085, 16777216};

typedef struct xtc_file {
    uint8_t *bytes;
    size_t capacity;
} xtc_file;

typedef struct unpacking {
    const uint8_t *bytes;
    uint64_t bit, bit_count;
    uint32_t lowest[3], ranges[3];
    unsigned joined_bits; /* 0 where each axis is stored alone */
    unsigned step_bits;
    float scale;
} unpacking;

static float as_float(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

/* Returns false with no fault at the file's end. */
static bool next_words(gesso_stream *stream, uint32_t *words, size_t count) {
    bool ok = gesso_stream_next_bytes(stream, words, count * sizeof *words);
    for (size_t i = 0; ok && i < count; i++) {
        words[i] = be32toh(words[i]);
    }
    return ok;
}

static unsigned bit_length(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* From 1 to 32 bits, the highest first. */
static inline uint32_t take_bits(unpacking *work, unsigned count) {
    uint64_t window;
    memcpy(&window, work->bytes + work->bit / 8, sizeof window);
    window = be64toh(window) << work->bit % 8;
    work->bit += count;
    return (uint32_t)(window >> (64 - count));
}

/* Up to 32 bits of a number that is stored a byte at a time, the lowest byte first. */
static inline uint32_t take_limb(unpacking *work, unsigned count) {
    if (count == 0) {
        return 0;
    }
    unsigned whole = (count - 1) / 8 * 8;
    uint32_t bits = take_bits(work, count);
    uint32_t top = bits & ((1U << (count - whole)) - 1);
    uint32_t lower = whole ? __builtin_bswap32(bits >> (count - whole) << (32 - whole)) : 0;
    return top << whole | lower;
}

/* Three values stored as the digits of one number of up to 72 bits, in the bases `ranges`. */
static inline void take_joined(unpacking *work, unsigned bits, const uint32_t ranges[3],
                               uint32_t values[3]) {
    uint64_t low = take_limb(work, GESSO_MIN(bits, 32));
    uint64_t rest;
    if (bits <= 32) {
        values[2] = (uint32_t)low % ranges[2];
        rest = (uint32_t)low / ranges[2];
    } else {
        uint64_t high = take_limb(work, GESSO_MIN(bits - 32, 32));
        high |= (uint64_t)take_limb(work, bits > 64 ? bits - 64 : 0) << 32;
        low |= high % ranges[2] << 32;
        values[2] = (uint32_t)(low % ranges[2]);
        rest = (high / ranges[2] << 32) + low / ranges[2];
    }
    values[1] = (uint32_t)(rest % ranges[1]);
    values[0] = (uint32_t)(rest / ranges[1]);
}

static void take_full(unpacking *work, uint32_t values[3]) {
    if (work->joined_bits) {
        take_joined(work, work->joined_bits, work->ranges, values);
    }
    for (int axis = 0; axis < 3; axis++) {
        values[axis] =
            work->lowest[axis] +
            (work->joined_bits ? values[axis] : take_bits(work, bit_length(work->ranges[axis])));
    }
}

static void store(const unpacking *work, const uint32_t values[3], float position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (float)(int32_t)values[axis] * work->scale;
    }
}

static bool unpack(unpacking work, size_t count, float (*positions)[3]) {
    size_t run = 0;
    for (size_t atom = 0; atom < count; atom += 1 + run) {
        uint32_t values[3];
        take_full(&work, values);
        unsigned change = 1;
        if (take_bits(&work, 1)) {
            uint32_t code = take_bits(&work, RUN_BITS);
            run = code / 3;
            change = code % 3;
        }
        size_t range_index = work.step_bits - FEWEST_STEP_BITS;
        if (run >= count - atom || (run > 0 && range_index >= GESSO_COUNT(STEP_RANGES))) {
            return false;
        }
        /* A run's first atom goes before the full one, as a water's oxygen then packs better. */
        store(&work, values, positions[atom + (run > 0)]);
        for (size_t i = 0; i < run; i++) {
            uint32_t range = STEP_RANGES[range_index];
            uint32_t steps[3];
            take_joined(&work, work.step_bits, (const uint32_t[]){range, range, range}, steps);
            for (int axis = 0; axis < 3; axis++) {
                values[axis] += steps[axis] - range / 2;
            }
            store(&work, values, positions[atom + i + (i > 0)]);
        }
        work.step_bits += change - 1;
        if (work.bit > work.bit_count) {
            return false;
        }
    }
    return true;
}

static bool start_unpacking(unpacking *work, const uint32_t words[PACKING_WORDS]) {
    work->scale = (float)GESSO_ANGSTROMS_PER_NANOMETRE / as_float(words[PRECISION]);
    work->step_bits = words[STEP_BITS];
    bool is_joined = true;
    for (int axis = 0; axis < 3; axis++) {
        work->lowest[axis] = words[LOWEST + axis];
        work->ranges[axis] = words[HIGHEST + axis] - words[LOWEST + axis] + 1;
        is_joined &= work->ranges[axis] <= LARGEST_JOINED_RANGE;
        if (work->ranges[axis] == 0) {
            return false;
        }
    }
    if (is_joined) {
        /* The length of the ranges' product, which may pass 64 bits. */
        uint64_t pair = (uint64_t)work->ranges[0] * work->ranges[1];
        uint64_t high =
            (pair >> 32) * work->ranges[2] + ((pair & UINT32_MAX) * work->ranges[2] >> 32);
        work->joined_bits = high ? 32 + bit_length(high) : bit_length(pair * work->ranges[2]);
    }
    return work->scale > 0;
}

static bool fail_damaged(gesso_source *source) {
    return gesso_stream_fail(&source->stream, "the XTC data is damaged, in frame %zu",
                             source->frame);
}

static bool read_packed(gesso_source *source, bool is_large, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    uint32_t words[PACKING_WORDS + 1];
    if (!next_words(stream, words, PACKING_WORDS + is_large)) {
        return gesso_stream_cut(stream);
    }
    uint64_t size =
        is_large ? (uint64_t)words[BYTE_COUNT] << 32 | words[BYTE_COUNT + 1] : words[BYTE_COUNT];
    if (size > (uint64_t)source->atom_count * MOST_BYTES_PER_ATOM) {
        return fail_damaged(source);
    }
    size_t stored = gesso_divide_up((size_t)size, sizeof *words) * sizeof *words;
    if (!builder) {
        return gesso_stream_skip_bytes(stream, stored);
    }
    xtc_file *file = source->state;
    gesso_error cause;
    if (!gesso_reserve(&file->bytes, &file->capacity, stored + PADDING_BYTES, 1, &cause)) {
        return gesso_stream_pass_on(stream, &cause);
    }
    memset(file->bytes + stored, 0, PADDING_BYTES);
    unpacking work = {file->bytes, .bit_count = 8 * size};
    return gesso_stream_need_bytes(stream, file->bytes, stored) &&
           ((start_unpacking(&work, words) &&
             unpack(work, source->atom_count, builder->positions)) ||
            fail_damaged(source));
}

static bool read_unpacked(gesso_source *source, gesso_builder *builder) {
    uint32_t words[3 * MOST_UNPACKED_ATOMS] = {0};
    if (!next_words(&source->stream, words, 3 * source->atom_count)) {
        return gesso_stream_cut(&source->stream);
    }
    for (size_t i = 0; builder && i < 3 * source->atom_count; i++) {
        builder->positions[i / 3][i % 3] =
            as_float(words[i]) * (float)GESSO_ANGSTROMS_PER_NANOMETRE;
    }
    return true;
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    uint32_t words[HEADER_WORDS];
    if (!next_words(&source->stream, words, HEADER_WORDS)) {
        return false;
    }
    if ((words[0] != MAGIC && words[0] != LARGE_MAGIC) ||
        words[ATOM_COUNT] != words[REPEATED_COUNT]) {
        return source->frame ? fail_damaged(source)
                             : gesso_stream_fail(&source->stream, "not an XTC file");
    }
    if (!gesso_source_check_atom_count(source, words[ATOM_COUNT]) ||
        !(source->atom_count > MOST_UNPACKED_ATOMS
              ? read_packed(source, words[0] == LARGE_MAGIC, builder)
              : read_unpacked(source, builder))) {
        return false;
    }
    if (!builder) {
        return true;
    }
    builder->view.moment = gesso_moment_of(as_float(words[TIME]), words[STEP]);
    double edges[REPEATED_COUNT - BOX];
    for (size_t i = 0; i < GESSO_COUNT(edges); i++) {
        edges[i] = as_float(words[BOX + i]);
    }
    builder->view.has_cell =
        gesso_cell_from_vectors(&builder->view.cell, edges, GESSO_ANGSTROMS_PER_NANOMETRE);
    gesso_cell_make_box(&builder->view.cell);
    return gesso_source_check_positions(source, builder->positions[0]);
}

static void free_file(void *state) {
    free(((xtc_file *)state)->bytes);
}

const gesso_molecule_reader gesso_xtc_reader = {read_frame, .state_bytes = sizeof(xtc_file),
                                                .free_state = free_file, .is_binary = true,
                                                .needs_topology = true};
