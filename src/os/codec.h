/* What decompress.c needs of each compression library. */
#ifndef GESSO_OS_CODEC_H
#define GESSO_OS_CODEC_H

#include "os/decompress.h"

enum {
    /* The longest history that xz and Zstandard data may ask for: that of `zstd --long=31`. */
    GESSO_MOST_WINDOW_BITS = 31
};

typedef enum gesso_codec_status {
    GESSO_CODEC_OK,
    GESSO_CODEC_MEMBER_ENDED,
    GESSO_CODEC_DAMAGED,
    GESSO_CODEC_OUT_OF_MEMORY,
    GESSO_CODEC_WINDOW_TOO_LARGE
} gesso_codec_status;

/* Every function works on `state_bytes` of memory, which start as zeros. All are NULL in a build
 * that lacked the library's headers. */
typedef struct gesso_codec {
    size_t state_bytes;
    /* Optional. Returns NULL, or the loader's complaint. */
    const char *(*load)(void *state);
    /* Called before each member. Fails only for want of memory. */
    bool (*start)(void *state);
    /* Neither of the flow's sizes is above INT32_MAX. */
    gesso_codec_status (*step)(void *state, gesso_flow *flow);
    /* Optional. */
    void (*release)(void *state);
} gesso_codec;

extern const gesso_codec gesso_gzip_codec, gesso_bzip2_codec, gesso_xz_codec, gesso_zstd_codec;

static inline void gesso_flow_advance(gesso_flow *flow, size_t input_left, size_t output_left) {
    flow->input += flow->input_size - input_left;
    flow->output += flow->output_size - output_left;
    flow->input_size = input_left;
    flow->output_size = output_left;
}

#endif
