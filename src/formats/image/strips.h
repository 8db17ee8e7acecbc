/* Cutting bands of any height into an encoder's strips, and running it on them. */
#ifndef GESSO_FORMATS_IMAGE_STRIPS_H
#define GESSO_FORMATS_IMAGE_STRIPS_H

#include "formats/image/encoder.h"

typedef struct gesso_strips gesso_strips;

/* `encoding` must outlive the result. Errors here name its file. */
gesso_strips *gesso_strips_create(const gesso_encoder *encoder, gesso_encoding *encoding,
                                  gesso_error *error);
void gesso_strips_destroy(gesso_strips *strips);

/* Writes every strip that the band completes, and keeps a copy of the rows left over. */
bool gesso_strips_write(gesso_strips *strips, const gesso_band *band, gesso_error *error);

#endif
