/* An open molecule file, as a series of frames. It remembers where each one starts. */
#ifndef GESSO_FORMATS_MOLECULE_SOURCE_H
#define GESSO_FORMATS_MOLECULE_SOURCE_H

#include "formats/format.h"
#include "formats/molecule/stream.h"
#include "molecule/type_rules.h"

#include <limits.h>

typedef struct gesso_source gesso_source;

/* Reads the frame at the stream's place into the builder, or skips it if that is NULL. Returns
 * false if there is none, or with the stream's fault set. */
typedef bool gesso_frame_reader(gesso_source *source, gesso_builder *builder);

typedef struct gesso_molecule_reader {
    gesso_frame_reader *read;
    /* Optional: adds what the file says elsewhere about the frame that was last read. */
    gesso_frame_reader *complete;
    gesso_cut_test *cut_test;
    /* The source's `state` starts as this many zero bytes. `free_state` frees what it points to. */
    size_t state_bytes;
    void (*free_state)(void *state);
    bool is_binary;
    /* `read` itself goes to the source's `frame`, and its first call sets `frame_count`. */
    bool finds_frames;
    /* `read` fills only `positions` and the cell, of a builder that has room for `atom_count`. */
    bool needs_topology;
    bool lacks_positions;    /* it is only a topology */
    bool has_regular_frames; /* their sizes come in a cycle, as a rule; see stride.h */
} gesso_molecule_reader;

typedef struct gesso_molecule_format_row {
    gesso_format format;
    const gesso_molecule_reader *reader;
} gesso_molecule_format_row;

/* Frames whose starts are not among the marks, since they follow from a cycle of sizes. */
typedef struct gesso_stride {
    size_t first, count, period;
} gesso_stride;

struct gesso_source {
    const char *format;
    const gesso_molecule_reader *reader;
    gesso_stream stream;
    void *state;
    size_t frame;      /* the one being read */
    size_t atom_count; /* of the topology, if there is one */
    uint32_t step;     /* of the simulation, in the frame last passed; 0 if the reader sets none */
    gesso_type_rules types;
    bool wants_vectors, has_checked_types, has_met_empty_frame;

    size_t frame_count; /* of the whole frames seen so far */
    bool is_counted;    /* there are no more */
    bool was_cut;       /* but the file does not end with the last */
    /* A reader sets these two. The first frame ends as a whole file does, and a later one has other
     * atoms: then they are no frames, but files that were joined into one structure. */
    bool may_be_joined, is_joined;
    gesso_mark *marks; /* the start of each, and of what follows the last */
    size_t mark_capacity;
    gesso_stride stride;
    char name[PATH_MAX];
};

enum {
    /* How far reading goes on past a frame, to count frames, find a cut and meet closing records.
     */
    GESSO_LOOK_AHEAD_BYTES = 32 << 20
};

/* The row for a format's name, or else for a path; or NULL. */
const gesso_molecule_format_row *gesso_find_molecule_format(const char *path, const char *name);

/* Whether a file that has atoms of its own, named after this topology, gives its frames. */
bool gesso_gives_frames_of(const char *path, const char *topology_path);

/* Whether two files are dumps of single steps of one run, as dump.100 and dump.200 are. */
bool gesso_are_steps_of_one_run(const char *first, const char *second);

/* Opens the file that `desc` names, downloading it if need be. Only if `goes_back` can frames of a
 * pipe be read out of order. */
gesso_source *gesso_source_open(const gesso_molecule_desc *desc, bool goes_back,
                                gesso_error *error);

/* Takes over `input`, on failure too. */
gesso_source *gesso_source_adopt(gesso_input *input, const gesso_molecule_format_row *row,
                                 gesso_warnings warnings, gesso_error *error);
void gesso_source_close(gesso_source *source);

/* Before any reading. Both formats must be text, or both binary. */
bool gesso_source_set_format(gesso_source *source, const gesso_molecule_format_row *row,
                             gesso_error *error);

/* As gesso_molecule_load, and says whether it failed since the frame is there with no atoms. */
gesso_molecule *gesso_load_frame(const gesso_molecule_desc *desc, bool *is_empty,
                                 gesso_error *error);

/* Adds the frame's atoms to the builder, if it has any. That there is no such frame is an error. */
bool gesso_source_read(gesso_source *source, size_t frame, gesso_builder *builder,
                       gesso_error *error);

/* For readers: whether this frame can still show that the file is several joined. */
bool gesso_source_compares(const gesso_source *source, size_t frame);

/* Skips frames until the file ends, or `bytes` past the stream's place. */
bool gesso_source_look_ahead(gesso_source *source, uint64_t bytes, gesso_error *error);

gesso_builder *gesso_source_create_builder(const gesso_source *source, gesso_error *error);

/* Makes a molecule of the frame last read, as far as gesso_builder_finish_atoms goes. On failure
 * destroys the builder. */
gesso_molecule *gesso_source_finish(gesso_source *source, size_t frame, gesso_builder *builder,
                                    gesso_error *error);

/* The rest of that, likewise. */
gesso_molecule *gesso_source_finish_topology(const gesso_source *source, gesso_builder *builder,
                                             gesso_error *error);

/* One frame, with the file checked as gesso_molecule_load does. */
gesso_molecule *gesso_source_load(gesso_source *source, size_t frame, bool counts,
                                  gesso_error *error);

/* Likewise, with all frames as the models of one molecule. */
gesso_molecule *gesso_source_load_all(gesso_source *source, gesso_error *error);

/* Fails for a format that needs a topology. */
bool gesso_source_check_whole(const gesso_source *source, gesso_error *error);

/* For readers. Fails unless the topology's count of positions are all finite and within the limit.
 */
bool gesso_source_check_positions(gesso_source *source, const float *coordinates);

/* For readers. Fails unless `count` is the topology's count of atoms, or there is no topology. */
bool gesso_source_check_atom_count(gesso_source *source, size_t count);

#endif
