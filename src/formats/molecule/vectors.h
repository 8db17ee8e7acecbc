/* Velocities and forces, which trajectories hold beside their positions, as columns. They are read
 * only if the source `wants_vectors`. */
#ifndef GESSO_FORMATS_MOLECULE_VECTORS_H
#define GESSO_FORMATS_MOLECULE_VECTORS_H

#include "formats/molecule/source.h"

typedef enum gesso_vector_kind {
    GESSO_VELOCITIES, /* vx, vy and vz */
    GESSO_FORCES      /* fx, fy and fz */
} gesso_vector_kind;

/* Gives each of the builder's atoms three of the values. The error gives the cause alone. */
bool gesso_builder_set_vectors(gesso_builder *builder, gesso_vector_kind kind, const float *values,
                               gesso_error *error);

/* The same from the stream, which has big-endian numbers of 4 or 8 bytes. */
bool gesso_source_read_vectors(gesso_source *source, gesso_builder *builder, gesso_vector_kind kind,
                               size_t item_bytes, double scale);

/* Moves the columns of `frame` into those of the same names. Vectors that it lacks become NaN. */
bool gesso_builder_take_vectors(gesso_builder *builder, gesso_builder *frame, gesso_error *error);

#endif
