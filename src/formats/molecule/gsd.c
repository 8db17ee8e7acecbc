/* The GSD files of HOOMD-blue, layers 1 and 2: little-endian chunks, found through an index that is
 * in the order of frames. A chunk that a frame lacks is that of frame 0. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/moment.h"
#include "formats/molecule/vectors.h"

#include <math.h>
#include <stdlib.h>

enum chunk_kind {
    BOX,
    DIMENSIONS,
    COUNT,
    POSITIONS,
    TYPE_IDS,
    TYPE_NAMES,
    DIAMETERS,
    BOND_COUNT,
    BOND_ENDS,
    VELOCITIES,
    STEP,
    CHUNK_KINDS
};

enum {
    NAME_BYTES = 64,
    MOST_NAME_SLOTS = 1 << 16,
    /* With no chunk at all, which cost the file nothing. */
    MOST_BARE_FRAMES = 1000,
    /* The codes of types. */
    UINT8 = 1,
    UINT32 = 3,
    UINT64 = 4,
    INT8 = 5,
    INT32 = 7,
    FLOAT = 9,
    /* Chunks are read in pieces, so that a false size takes no more memory than the file has. */
    PIECE_BYTES = 1 << 24
};

static const uint64_t MAGIC = 0x65DF65DF65DF65DF;

static const struct {
    const char *name;
    uint8_t type;
    uint32_t width; /* 0 for any */
} CHUNKS[CHUNK_KINDS] = {{"configuration/box", FLOAT, 1},  {"configuration/dimensions", UINT8, 1},
                         {"particles/N", UINT32, 1},       {"particles/position", FLOAT, 3},
                         {"particles/typeid", UINT32, 1},  {"particles/types", INT8, 0},
                         {"particles/diameter", FLOAT, 1}, {"bonds/N", UINT32, 1},
                         {"bonds/group", UINT32, 2},       {"particles/velocity", FLOAT, 3},
                         {"configuration/step", UINT64, 1}};

typedef struct header {
    uint64_t magic, index_start, index_slots, names_start, name_slots;
    uint32_t schema_version, version;
    char application[NAME_BYTES], schema[NAME_BYTES];
} header;

typedef struct entry {
    uint64_t frame, rows, start;
    uint32_t width;
    uint16_t name;
    uint8_t type, flags;
} entry;

typedef struct chunk {
    void *data;
    size_t capacity, rows, width;
} chunk;

typedef struct gsd_file {
    entry *entries; /* only those of the kinds above, with the kind as their `name` */
    size_t entry_count, entry_capacity;
    chunk chunks[CHUNK_KINDS]; /* of the frame in hand */
} gsd_file;

static bool read_at(gesso_stream *stream, uint64_t start, size_t size, chunk *into) {
    bool ok = gesso_stream_seek(stream, (gesso_mark){.offset = GESSO_MIN(start, INT64_MAX / 2)});
    for (size_t done = 0; ok && done < size; done += PIECE_BYTES) {
        size_t some = GESSO_MIN(size - done, (size_t)PIECE_BYTES);
        gesso_error cause;
        ok = gesso_reserve(&into->data, &into->capacity, done + some, 1, &cause)
                 ? gesso_stream_need_bytes(stream, (char *)into->data + done, some)
                 : gesso_stream_pass_on(stream, &cause);
    }
    return ok;
}

/* Layer 1 gives each name a slot, and layer 2 packs them. */
static bool find_names(gesso_stream *stream, const header *head, int32_t numbers[CHUNK_KINDS]) {
    chunk list = {0};
    size_t size = (size_t)GESSO_MIN(head->name_slots, MOST_NAME_SLOTS) * NAME_BYTES;
    bool ok = read_at(stream, head->names_start, size, &list);
    memset(numbers, UINT8_MAX, CHUNK_KINDS * sizeof *numbers);
    for (size_t at = 0, number = 0; ok && at < size; number++) {
        const char *start = (const char *)list.data + at;
        gesso_text name = {start, strnlen(start, size - at)};
        for (int kind = 0; kind < CHUNK_KINDS; kind++) {
            numbers[kind] =
                gesso_text_equals(name, CHUNKS[kind].name) ? (int32_t)number : numbers[kind];
        }
        at += head->version >> 16 < 2 ? NAME_BYTES : name.length + 1;
    }
    free(list.data);
    return ok;
}

static bool read_index(gesso_source *source) {
    gsd_file *file = source->state;
    gesso_stream *stream = &source->stream;
    header head;
    int32_t numbers[CHUNK_KINDS];
    if (!gesso_stream_need_bytes(stream, &head, sizeof head)) {
        return false;
    }
    if (head.magic != MAGIC || strncmp(head.schema, "hoomd", sizeof head.schema) != 0) {
        return gesso_stream_fail(stream, "not a GSD file in HOOMD-blue's schema");
    }
    bool ok = find_names(stream, &head, numbers) && read_at(stream, head.index_start, 0, NULL);
    size_t frame_count = 0;
    entry next;
    for (uint64_t i = 0; ok && i < head.index_slots &&
                         (ok = gesso_stream_need_bytes(stream, &next, sizeof next)) && next.start;
         i++) {
        if (next.frame + 1 < frame_count || next.frame > i + MOST_BARE_FRAMES) {
            return gesso_stream_fail(stream, "the GSD index is damaged");
        }
        frame_count = (size_t)next.frame + 1;
        uint16_t kind = 0;
        while (kind < CHUNK_KINDS && numbers[kind] != next.name) {
            kind++;
        }
        gesso_error cause;
        if (!gesso_reserve(&file->entries, &file->entry_capacity, file->entry_count + 1,
                           sizeof next, &cause)) {
            return gesso_stream_pass_on(stream, &cause);
        }
        next.name = kind;
        file->entries[file->entry_count] = next;
        file->entry_count += kind < CHUNK_KINDS;
    }
    source->frame_count = ok ? frame_count : 0;
    return ok;
}

static const entry *find_entry(const gsd_file *file, uint64_t frame, int kind) {
    size_t low = 0;
    for (size_t high = file->entry_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (file->entries[middle].frame < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < file->entry_count && file->entries[low].frame == frame; low++) {
        if (file->entries[low].name == kind) {
            return &file->entries[low];
        }
    }
    return frame > 0 ? find_entry(file, 0, kind) : NULL;
}

static bool read_chunk(gesso_source *source, int kind) {
    gsd_file *file = source->state;
    const entry *found = find_entry(file, source->frame, kind);
    chunk *into = &file->chunks[kind];
    into->rows = 0;
    if (!found || (kind == VELOCITIES && !source->wants_vectors)) {
        return true;
    }
    uint8_t type = found->type == INT32 ? UINT32 : found->type;
    bool is_bytes = found->type == UINT8 || found->type == INT8;
    bool fits = CHUNKS[kind].width ? type == CHUNKS[kind].type && found->width == CHUNKS[kind].width
                                   : is_bytes && found->width > 0;
    if (!fits || found->rows > GESSO_MOST_ATOMS) {
        return gesso_stream_fail(&source->stream, "in frame %zu, %s has a wrong type or size",
                                 source->frame, CHUNKS[kind].name);
    }
    into->rows = (size_t)found->rows;
    into->width = found->width;
    size_t item_bytes = is_bytes ? 1 : type == UINT64 ? sizeof(uint64_t) : sizeof(uint32_t);
    return read_at(&source->stream, found->start, into->rows * into->width * item_bytes, into);
}

/* NULL unless the chunk has so many rows. */
static const void *rows_of(const gsd_file *file, int kind, size_t count) {
    return count > 0 && file->chunks[kind].rows == count ? file->chunks[kind].data : NULL;
}

static size_t count_in(const gsd_file *file, int kind) {
    const uint32_t *count = rows_of(file, kind, 1);
    return count ? *count : 0;
}

/* Three lengths and the tilts xy, xz and yz as ratios, round 0. */
static void set_box(const gsd_file *file, gesso_molecule *view) {
    const float *box = rows_of(file, BOX, GESSO_CELL_PARAMETERS);
    const uint8_t *dimensions = rows_of(file, DIMENSIONS, 1);
    if (!box) {
        return;
    }
    bool is_flat = (dimensions && *dimensions == 2) || box[2] == 0;
    double y = box[1], z = box[2] == 0 ? 1 : box[2];
    const double edges[] = {box[0], 0, 0, box[3] * y, y, 0, box[4] * z, box[5] * z, z};
    view->has_cell = gesso_cell_from_vectors(&view->cell, edges, 1);
    for (int i = 0; i < 9; i++) {
        view->cell.origin[i % 3] -= view->cell.vectors[i / 3][i % 3] / 2;
    }
    view->cell.periodic_axes = is_flat ? GESSO_ALL_AXES >> 1 : GESSO_ALL_AXES;
}

static bool add_particles(const gsd_file *file, gesso_builder *builder, gesso_error *error) {
    size_t count = count_in(file, COUNT);
    const float *positions = rows_of(file, POSITIONS, count);
    const float *diameters = rows_of(file, DIAMETERS, count);
    const uint32_t *types = rows_of(file, TYPE_IDS, count);
    const chunk *names = &file->chunks[TYPE_NAMES];
    if (!positions) {
        return count == 0 || gesso_fail(error, "the %zu particles have no positions", count);
    }
    builder->has_radii = diameters != NULL;
    bool ok = gesso_builder_add_residue(
        builder, &(gesso_residue_desc){gesso_text_from(""), .number = 1}, error);
    for (size_t i = 0; ok && i < count; i++) {
        gesso_atom_desc atom = {{"A"}, .radius = diameters ? diameters[i] / 2 : 0};
        uint32_t type = types ? types[i] : 0;
        if (type < names->rows) {
            const char *name = (const char *)names->data + type * names->width;
            memcpy(atom.name.text, name,
                   strnlen(name, GESSO_MIN(names->width, sizeof atom.name - 1)));
        }
        memcpy(atom.position, positions + 3 * i, sizeof atom.position);
        float size = fabsf(atom.position[0]) + fabsf(atom.position[1]) + fabsf(atom.position[2]);
        ok = size + atom.radius <= GESSO_LARGEST_COORDINATE && atom.radius >= 0
                 ? gesso_builder_add_atom(builder, &atom, error)
                 : gesso_fail(error, "particle %zu is not finite, or is past 1e9", i + 1);
    }
    const float *velocities = rows_of(file, VELOCITIES, count);
    return ok &&
           (!velocities || gesso_builder_set_vectors(builder, GESSO_VELOCITIES, velocities, error));
}

static bool add_bonds(const gsd_file *file, gesso_builder *builder, gesso_error *error) {
    size_t count = count_in(file, BOND_COUNT);
    const uint32_t *ends = rows_of(file, BOND_ENDS, count);
    bool ok = true;
    for (size_t i = 0; ok && ends && i < count; i++) {
        uint32_t a = ends[2 * i], b = ends[2 * i + 1];
        ok = GESSO_MAX(a, b) < builder->view.atom_count
                 ? gesso_builder_add_bond(builder, a, b, GESSO_BOND_UNKNOWN, error)
                 : gesso_fail(error, "bond %zu is to no particle", i + 1);
    }
    return ok;
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    const gsd_file *file = source->state;
    bool ok = source->is_counted || read_index(source);
    if (!ok || source->frame >= source->frame_count) {
        return false;
    }
    for (int kind = 0; ok && kind < CHUNK_KINDS; kind++) {
        ok = read_chunk(source, kind);
    }
    if (!ok) {
        source->stream.fault = GESSO_FAULT_BROKEN;
        return false;
    }
    set_box(file, &builder->view);
    const int64_t *step = rows_of(file, STEP, 1);
    builder->view.moment = gesso_moment_of(NAN, step ? *step : 0);
    builder->view.has_all_bonds = true;
    builder->view.unit = "";
    gesso_error cause;
    if (add_particles(file, builder, &cause) && add_bonds(file, builder, &cause)) {
        return true;
    }
    gesso_fail_because(&cause, &cause, "in frame %zu, %s", source->frame, cause.message);
    return gesso_stream_pass_on(&source->stream, &cause);
}

static void free_file(void *state) {
    gsd_file *file = state;
    free(file->entries);
    for (int kind = 0; kind < CHUNK_KINDS; kind++) {
        free(file->chunks[kind].data);
    }
}

const gesso_molecule_reader gesso_gsd_reader = {read_frame, .state_bytes = sizeof(gsd_file),
                                                .free_state = free_file, .is_binary = true,
                                                .finds_frames = true};
