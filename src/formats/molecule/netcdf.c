/* AMBER's NetCDF trajectories and restarts, in the classic formats CDF-1, CDF-2 and CDF-5. A
 * big-endian header lists dimensions and variables. Those that vary by frame are stored in records,
 * all of one size. */
#include "formats/molecule/readers.h"

#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/moment.h"
#include "formats/molecule/reals.h"
#include "formats/molecule/vectors.h"

#include <endian.h>
#include <math.h>

enum {
    MOST_DIMENSIONS = 64,
    TYPE_FLOAT = 5,
    TYPE_DOUBLE = 6,
    WORD = 4
};

enum variable_kind {
    COORDINATES,
    VELOCITIES,
    FORCES,
    LENGTHS,
    ANGLES,
    ORIGIN,
    TIME,
    VARIABLE_COUNT
};

static const char *const VARIABLES[] = {"coordinates", "velocities",  "forces", "cell_lengths",
                                        "cell_angles", "cell_origin", "time"};
static const uint8_t TYPE_BYTES[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
/* Beyond any file, and small enough that sums and products with small numbers cannot overflow. */
static const uint64_t LARGEST_SIZE = (uint64_t)1 << 56;
static const float LONGEST_TIME = 1e30F;

typedef struct variable {
    uint64_t start, count; /* in the first frame */
    size_t item_bytes;
    float scale;
    bool is_by_frame;
} variable;

typedef struct netcdf_file {
    size_t count_bytes, offset_bytes;
    uint64_t dimensions[MOST_DIMENSIONS]; /* 0 for the frames */
    uint64_t dimension_count, record_bytes;
    variable variables[VARIABLE_COUNT]; /* `count` is 0 for one that is missing */
} netcdf_file;

static bool fail_damaged(gesso_source *source) {
    return gesso_stream_fail(&source->stream, "the NetCDF header is damaged, at byte %llu",
                             (unsigned long long)gesso_stream_tell(&source->stream).offset);
}

/* Gives 0 once the stream has a fault. */
static uint64_t take(gesso_source *source, size_t bytes) {
    uint64_t value = 0;
    bool ok =
        !source->stream.fault &&
        gesso_stream_need_bytes(&source->stream, (char *)&value + sizeof value - bytes, bytes);
    return ok ? GESSO_MIN(be64toh(value), LARGEST_SIZE) : 0;
}

static uint64_t take_count(gesso_source *source) {
    return take(source, ((const netcdf_file *)source->state)->count_bytes);
}

/* The length of a list, which follows its tag. */
static uint64_t take_list(gesso_source *source) {
    take(source, WORD);
    return take_count(source);
}

static uint64_t padded(uint64_t bytes) {
    return (bytes + WORD - 1) / WORD * WORD;
}

/* One that is too long to matter is given as empty. */
static gesso_name take_name(gesso_source *source) {
    gesso_name name = {0};
    uint64_t bytes = padded(take_count(source));
    if (bytes < sizeof name) {
        gesso_stream_need_bytes(&source->stream, name.text, (size_t)bytes);
    } else {
        gesso_stream_skip_bytes(&source->stream, bytes);
    }
    return name;
}

static uint64_t take_type(gesso_source *source) {
    uint64_t type = take(source, WORD);
    if (type == 0 || type >= sizeof TYPE_BYTES) {
        fail_damaged(source);
        return 0;
    }
    return type;
}

/* Returns their scale factor. */
static float take_attributes(gesso_source *source) {
    float scale = 1;
    for (uint64_t left = take_list(source); left > 0 && !source->stream.fault; left--) {
        gesso_name name = take_name(source);
        uint64_t type = take_type(source);
        uint64_t count = take_count(source);
        if (strcmp(name.text, "scale_factor") == 0 && count == 1 &&
            (type == TYPE_FLOAT || type == TYPE_DOUBLE)) {
            gesso_stream_need_reals(&source->stream, TYPE_BYTES[type], 1, &scale, 1);
        } else {
            gesso_stream_skip_bytes(&source->stream, padded(count * TYPE_BYTES[type]));
        }
    }
    return scale;
}

static void take_variable(gesso_source *source) {
    netcdf_file *file = source->state;
    gesso_name name = take_name(source);
    variable found = {.count = 1};
    for (uint64_t left = take_count(source); left > 0 && !source->stream.fault; left--) {
        uint64_t index = take_count(source);
        uint64_t length = index < file->dimension_count ? file->dimensions[index] : UINT64_MAX;
        found.is_by_frame |= length == 0;
        if (length > LARGEST_SIZE / found.count) {
            fail_damaged(source);
        } else if (length > 0) {
            found.count *= length;
        }
    }
    found.scale = take_attributes(source);
    uint64_t type = take_type(source);
    found.item_bytes = TYPE_BYTES[type];
    /* The stated size, which is wrong for variables past 4 GiB. */
    take_count(source);
    found.start = take(source, file->offset_bytes);
    if (found.is_by_frame) {
        file->record_bytes =
            GESSO_MIN(file->record_bytes + padded(found.count * found.item_bytes), LARGEST_SIZE);
    }
    for (int kind = 0; kind < VARIABLE_COUNT; kind++) {
        if (strcmp(name.text, VARIABLES[kind]) == 0 &&
            (type == TYPE_FLOAT || type == TYPE_DOUBLE) &&
            (kind < LENGTHS ? found.count % 3 == 0 : found.count == (kind == TIME ? 1 : 3))) {
            file->variables[kind] = found;
        }
    }
}

static bool read_header(gesso_source *source, uint64_t *stated_frames) {
    netcdf_file *file = source->state;
    gesso_stream *stream = &source->stream;
    char magic[WORD];
    if (!gesso_stream_need_bytes(stream, magic, sizeof magic)) {
        return false;
    }
    if (memcmp(magic, "CDF", 3) != 0 || (magic[3] != 1 && magic[3] != 2 && magic[3] != 5)) {
        return gesso_stream_fail(stream, "not a classic NetCDF file; one in NetCDF-4 can be "
                                         "converted with 'nccopy -k cdf5'");
    }
    file->count_bytes = magic[3] == 5 ? sizeof(uint64_t) : WORD;
    file->offset_bytes = magic[3] == 1 ? WORD : sizeof(uint64_t);
    *stated_frames = take_count(source);
    file->dimension_count = take_list(source);
    if (file->dimension_count > MOST_DIMENSIONS) {
        return gesso_stream_fail(stream, "more than the limit of %d dimensions", MOST_DIMENSIONS);
    }
    for (uint64_t i = 0; i < file->dimension_count; i++) {
        take_name(source);
        file->dimensions[i] = take_count(source);
    }
    take_attributes(source);
    for (uint64_t left = take_list(source); left > 0 && !stream->fault; left--) {
        take_variable(source);
    }
    uint64_t count = file->variables[COORDINATES].count;
    return !stream->fault &&
           (count > 0 || gesso_stream_fail(stream, "no variable 'coordinates', as AMBER's have")) &&
           gesso_source_check_atom_count(source, (size_t)GESSO_MIN(count / 3, SIZE_MAX));
}

static uint64_t start_of(const netcdf_file *file, const variable *part, uint64_t frame) {
    return part->start + (part->is_by_frame ? frame * file->record_bytes : 0);
}

static bool has_frame(gesso_source *source, uint64_t frame) {
    const netcdf_file *file = source->state;
    uint64_t end = 0;
    for (const variable *part = file->variables; part < file->variables + VARIABLE_COUNT; part++) {
        end = GESSO_MAX(end, start_of(file, part, frame) + part->count * part->item_bytes);
    }
    char last;
    size_t size = 0;
    return gesso_input_seek(source->stream.input, end - 1, NULL) &&
           gesso_input_read(source->stream.input, &last, 1, &size, NULL) && size == 1;
}

/* A run that was stopped may have fewer frames than its header says. */
static size_t count_frames(gesso_source *source, uint64_t stated) {
    const netcdf_file *file = source->state;
    uint64_t low = 0, high = GESSO_MIN(stated, LARGEST_SIZE / GESSO_MAX(file->record_bytes, 1));
    for (uint64_t tried = high; low < high; tried = high - (high - low) / 2) {
        if (has_frame(source, tried - 1)) {
            low = tried;
        } else {
            high = tried - 1;
        }
    }
    return (size_t)GESSO_MIN(low, SIZE_MAX);
}

static bool read_variable(gesso_source *source, int kind, float *values) {
    const netcdf_file *file = source->state;
    const variable *part = &file->variables[kind];
    return part->count == 0 ||
           (gesso_stream_seek(&source->stream,
                              (gesso_mark){.offset = start_of(file, part, source->frame)}) &&
            gesso_stream_need_reals(&source->stream, part->item_bytes, part->scale, values,
                                    (size_t)part->count));
}

static bool read_vectors(gesso_source *source, int variable_kind, gesso_vector_kind kind,
                         gesso_builder *builder) {
    const netcdf_file *file = source->state;
    const variable *part = &file->variables[variable_kind];
    return !source->wants_vectors || part->count != file->variables[COORDINATES].count ||
           (gesso_stream_seek(&source->stream,
                              (gesso_mark){.offset = start_of(file, part, source->frame)}) &&
            gesso_source_read_vectors(source, builder, kind, part->item_bytes, part->scale));
}

static bool read_values(gesso_source *source, gesso_builder *builder) {
    const netcdf_file *file = source->state;
    float box[] = {0, 0, 0, 90, 90, 90}, origin[3] = {0}, time = NAN;
    if (!read_variable(source, COORDINATES, builder->positions[0]) ||
        !read_variable(source, LENGTHS, box) || !read_variable(source, ANGLES, box + 3) ||
        !read_variable(source, ORIGIN, origin) || !read_variable(source, TIME, &time) ||
        !read_vectors(source, VELOCITIES, GESSO_VELOCITIES, builder) ||
        !read_vectors(source, FORCES, GESSO_FORCES, builder)) {
        return false;
    }
    /* Where it is not known, cpptraj writes 0, and NetCDF itself a huge number. */
    bool is_known = fabsf(time) < LONGEST_TIME && (time != 0 || source->frame == 0);
    builder->view.moment = gesso_moment_of(is_known ? time : NAN, -1);
    gesso_cell *cell = &builder->view.cell;
    builder->view.has_cell = gesso_cell_from_parameters(
        cell, (const double[]){box[0], box[1], box[2], box[3], box[4], box[5]});
    gesso_cell_make_box(cell);
    cell->lacks_origin = file->variables[ORIGIN].count == 0;
    for (int axis = 0; axis < 3; axis++) {
        cell->origin[axis] = fabsf(origin[axis]) <= GESSO_LARGEST_COORDINATE ? origin[axis] : 0;
    }
    return gesso_source_check_positions(source, builder->positions[0]);
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    const netcdf_file *file = source->state;
    uint64_t stated = source->frame_count;
    if (!source->is_counted) {
        if (!read_header(source, &stated)) {
            return false;
        }
        stated = file->variables[COORDINATES].is_by_frame ? stated : 1;
        source->frame_count = count_frames(source, stated);
    }
    return (source->frame >= source->frame_count || read_values(source, builder)) &&
           (source->frame_count == stated || gesso_stream_cut(&source->stream));
}

const gesso_molecule_reader gesso_netcdf_reader = {read_frame, .state_bytes = sizeof(netcdf_file),
                                                   .is_binary = true, .finds_frames = true,
                                                   .needs_topology = true};
