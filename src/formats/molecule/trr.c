/* GROMACS's TRR trajectories: big-endian records in nanometres, each a header with the sizes of its
 * parts. A record with no positions is no frame. */
#include "formats/molecule/readers.h"

#include "formats/molecule/cell.h"
#include "formats/molecule/moment.h"
#include "formats/molecule/reals.h"
#include "formats/molecule/vectors.h"

#include <endian.h>

enum {
    MAGIC = 1993,
    /* Places among the header's words, after the magic number and a version string. */
    BOX_BYTES = 8,
    VIRIAL_BYTES,
    PRESSURE_BYTES,
    POSITION_BYTES = 13,
    VELOCITY_BYTES,
    FORCE_BYTES,
    ATOM_COUNT,
    STEP,
    HEADER_WORDS = 19,
    BOX_VALUES = 9
};

/* The size of a real number, or 0 if the parts agree on none. */
static size_t find_precision(const uint32_t *header) {
    for (size_t bytes = sizeof(float); bytes <= sizeof(double); bytes *= 2) {
        bool fits = true;
        for (int part = BOX_BYTES; part <= FORCE_BYTES; part++) {
            uint64_t count = part < POSITION_BYTES ? BOX_VALUES : 3 * (uint64_t)header[ATOM_COUNT];
            fits &= header[part] == 0 || header[part] == count * bytes;
        }
        if (fits) {
            return bytes;
        }
    }
    return 0;
}

static bool read_vectors(gesso_source *source, const uint32_t *header, size_t real_bytes,
                         gesso_builder *builder) {
    return (!header[VELOCITY_BYTES] ||
            gesso_source_read_vectors(source, builder, GESSO_VELOCITIES, real_bytes, 1)) &&
           (!header[FORCE_BYTES] ||
            gesso_source_read_vectors(source, builder, GESSO_FORCES, real_bytes, 1));
}

static bool read_parts(gesso_source *source, const uint32_t *header, size_t real_bytes,
                       gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    float time_and_lambda[2], box[BOX_VALUES] = {0};
    if (!gesso_stream_need_reals(stream, real_bytes, 1, time_and_lambda, 2) ||
        (header[BOX_BYTES] && !gesso_stream_need_reals(stream, real_bytes, 1, box, BOX_VALUES)) ||
        !gesso_stream_skip_bytes(stream, (uint64_t)header[VIRIAL_BYTES] + header[PRESSURE_BYTES])) {
        return false;
    }
    uint64_t rest = (uint64_t)header[VELOCITY_BYTES] + header[FORCE_BYTES];
    if (!builder || !header[POSITION_BYTES]) {
        return gesso_stream_skip_bytes(stream, header[POSITION_BYTES] + rest);
    }
    builder->view.moment = gesso_moment_of(time_and_lambda[0], header[STEP]);
    double edges[BOX_VALUES];
    for (int i = 0; i < BOX_VALUES; i++) {
        edges[i] = box[i];
    }
    builder->view.has_cell =
        gesso_cell_from_vectors(&builder->view.cell, edges, GESSO_ANGSTROMS_PER_NANOMETRE);
    gesso_cell_make_box(&builder->view.cell);
    return gesso_stream_need_reals(stream, real_bytes, GESSO_ANGSTROMS_PER_NANOMETRE,
                                   builder->positions[0], 3 * source->atom_count) &&
           (source->wants_vectors ? read_vectors(source, header, real_bytes, builder)
                                  : gesso_stream_skip_bytes(stream, rest)) &&
           gesso_source_check_positions(source, builder->positions[0]);
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    uint32_t header[HEADER_WORDS];
    do {
        unsigned long long start = gesso_stream_tell(stream).offset;
        if (!gesso_stream_next_bytes(stream, header, sizeof header)) {
            return false;
        }
        for (int i = 0; i < HEADER_WORDS; i++) {
            header[i] = be32toh(header[i]);
        }
        size_t real_bytes = find_precision(header);
        if (header[0] != MAGIC || real_bytes == 0) {
            return gesso_stream_fail(stream, "no TRR record starts at byte %llu", start);
        }
        if (!gesso_source_check_atom_count(source, header[ATOM_COUNT]) ||
            !read_parts(source, header, real_bytes, builder)) {
            return false;
        }
    } while (header[POSITION_BYTES] == 0);
    source->step = header[STEP];
    return true;
}

const gesso_molecule_reader gesso_trr_reader = {read_frame, .is_binary = true,
                                                .needs_topology = true, .has_regular_frames = true};
