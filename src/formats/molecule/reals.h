/* Big-endian floating-point numbers, as XDR and NetCDF store them. */
#ifndef GESSO_FORMATS_MOLECULE_REALS_H
#define GESSO_FORMATS_MOLECULE_REALS_H

#include "formats/molecule/stream.h"

/* Reads `count` numbers of 4 or 8 bytes each, and multiplies them by `scale`. */
bool gesso_stream_need_reals(gesso_stream *stream, size_t item_bytes, double scale, float *values,
                             size_t count);

#endif
