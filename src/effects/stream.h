/* A picture of any size through a chain of effects, a band of rows at a time. */
#ifndef GESSO_EFFECTS_STREAM_H
#define GESSO_EFFECTS_STREAM_H

#include <gesso/effects.h>

typedef struct gesso_effect_stream gesso_effect_stream;

/* Rows are RGBA with straight alpha, packed, top row first. */
typedef struct gesso_effect_stream_desc {
    gesso_effects *effects; /* may be NULL */
    int width, height;
    gesso_image_writer *writer; /* where the result goes, or else: */
    uint8_t *rgba;
    gesso_picture_summary *summary; /* may be NULL */
} gesso_effect_stream_desc;

/* Refuses a picture that the chain cannot take. A stream serves one picture. */
gesso_effect_stream *gesso_effect_stream_create(const gesso_effect_stream_desc *desc,
                                                gesso_error *error);
void gesso_effect_stream_destroy(gesso_effect_stream *stream);

/* With the picture's last row, the result is complete. */
bool gesso_effect_stream_write(gesso_effect_stream *stream, const uint8_t *rows, int count,
                               gesso_error *error);

#endif
