/* The frames of a simulation, the models of an ensemble or the records of a library, one at a time.
 *
 * Any molecule file is a trajectory. DCD, XTC, TRR and AMBER files hold only positions, and need
 * a topology: a file that says what the atoms are. One thread at a time may use a trajectory. */
#ifndef GESSO_TRAJECTORY_H
#define GESSO_TRAJECTORY_H

#include <gesso/molecule.h>

typedef struct gesso_trajectory gesso_trajectory;

/* Paths and formats are as in gesso_molecule_desc. No string need outlive the call. */
typedef struct gesso_trajectory_desc {
    const char *path; /* a pipe is first copied, to its end, into a temporary file */
    const char *format;
    /* Its first model gives the atoms, and each frame of `path` then only moves them. */
    const char *topology_path;
    const char *topology_format;
    const char *pdb_url;
    gesso_warnings warnings; /* used for as long as the trajectory lives */
    gesso_progress progress; /* likewise */
    /* Further files of the same run, whose frames follow those of `path`. */
    const char *const *later_paths;
    size_t later_count;
    const char *const *types; /* as in gesso_molecule_desc */
    size_t type_count;
    bool reads_vectors; /* likewise */
} gesso_trajectory_desc;

typedef enum gesso_trajectory_status {
    /* After these three the error is filled in, and the molecule is as it was. */
    GESSO_TRAJECTORY_FAILED,
    GESSO_TRAJECTORY_PAST_END,
    GESSO_TRAJECTORY_EMPTY, /* the frame is there with no atoms, and gives only its `moment` */
    /* The same molecule at the same address. Its cell, positions, B factors and columns may have
     * changed, and those arrays may have moved. */
    GESSO_TRAJECTORY_MOVED,
    /* Other atoms or bonds. The earlier molecule is destroyed. */
    GESSO_TRAJECTORY_REPLACED
} gesso_trajectory_status;

/* Whether `format` (or, where that is NULL, the suffix of `path`) is a format that holds only
 * positions. The file is not opened. */
GESSO_API bool gesso_trajectory_needs_topology(const char *path, const char *format);

/* Opens the file and reads its first frame that has atoms. Returns NULL on failure. */
GESSO_API gesso_trajectory *gesso_trajectory_create(const gesso_trajectory_desc *desc,
                                                    gesso_error *error);
GESSO_API void gesso_trajectory_destroy(gesso_trajectory *trajectory);

/* The present frame, which the trajectory owns. Unlike other molecules it changes, during
 * gesso_trajectory_read and gesso_trajectory_count_frames. */
GESSO_API const gesso_molecule *gesso_trajectory_molecule(const gesso_trajectory *trajectory);
GESSO_API size_t gesso_trajectory_frame(const gesso_trajectory *trajectory);

/* Counts the whole frames, skipping to the file's end the first time. A file that is cut short gets
 * one warning, from whichever call comes to the cut. */
GESSO_API bool gesso_trajectory_count_frames(gesso_trajectory *trajectory, size_t *count,
                                             gesso_error *error);

/* Goes to a frame, from 0. Frames in between are skipped without being parsed. Going back is as
 * quick, except in gzip and BinaryCIF data, which are decoded again from their start. */
GESSO_API gesso_trajectory_status gesso_trajectory_read(gesso_trajectory *trajectory, size_t frame,
                                                        gesso_error *error);

#endif
