#include "os/codec.h"

#include "base/memory.h"
#include "os/library.h"

#if GESSO_HAS_ISAL
#include <isa-l/igzip_lib.h>

static bool start_gzip(void *state) {
    struct inflate_state *inflater = state;
    isal_inflate_init(inflater);
    inflater->crc_flag = ISAL_GZIP;
    return true;
}

static gesso_codec_status step_gzip(void *state, gesso_flow *flow) {
    struct inflate_state *inflater = state;
    inflater->next_in = (uint8_t *)flow->input;
    inflater->avail_in = (uint32_t)flow->input_size;
    inflater->next_out = flow->output;
    inflater->avail_out = (uint32_t)flow->output_size;
    if (isal_inflate(inflater) != ISAL_DECOMP_OK) {
        return GESSO_CODEC_DAMAGED;
    }
    gesso_flow_advance(flow, inflater->avail_in, inflater->avail_out);
    return inflater->block_state == ISAL_BLOCK_FINISH ? GESSO_CODEC_MEMBER_ENDED : GESSO_CODEC_OK;
}

const gesso_codec gesso_gzip_codec = {sizeof(struct inflate_state), .start = start_gzip,
                                      .step = step_gzip};
#else
const gesso_codec gesso_gzip_codec = {0};
#endif

#if GESSO_HAS_BZIP2
#include <bzlib.h>

typedef struct bzip2_state {
    __typeof__(BZ2_bzDecompressInit) *start;
    __typeof__(BZ2_bzDecompress) *step;
    __typeof__(BZ2_bzDecompressEnd) *end;
    bz_stream stream;
} bzip2_state;

static const char *load_bzip2(void *state) {
    bzip2_state *bzip2 = state;
    const gesso_symbol symbols[] = {{"BZ2_bzDecompressInit", &bzip2->start},
                                    {"BZ2_bzDecompress", &bzip2->step},
                                    {"BZ2_bzDecompressEnd", &bzip2->end}};
    return gesso_load_library(GESSO_BZIP2_SONAME, symbols, GESSO_COUNT(symbols));
}

static void release_bzip2(void *state) {
    bzip2_state *bzip2 = state;
    bzip2->end(&bzip2->stream);
}

static bool start_bzip2(void *state) {
    bzip2_state *bzip2 = state;
    release_bzip2(bzip2);
    return bzip2->start(&bzip2->stream, 0, 0) == BZ_OK;
}

static gesso_codec_status step_bzip2(void *state, gesso_flow *flow) {
    bzip2_state *bzip2 = state;
    bz_stream *stream = &bzip2->stream;
    stream->next_in = (char *)flow->input;
    stream->avail_in = (unsigned)flow->input_size;
    stream->next_out = (char *)flow->output;
    stream->avail_out = (unsigned)flow->output_size;
    int result = bzip2->step(stream);
    gesso_flow_advance(flow, stream->avail_in, stream->avail_out);
    switch (result) {
    case BZ_OK:
        return GESSO_CODEC_OK;
    case BZ_STREAM_END:
        return GESSO_CODEC_MEMBER_ENDED;
    case BZ_MEM_ERROR:
        return GESSO_CODEC_OUT_OF_MEMORY;
    default:
        return GESSO_CODEC_DAMAGED;
    }
}

const gesso_codec gesso_bzip2_codec = {sizeof(bzip2_state), load_bzip2, start_bzip2, step_bzip2,
                                       release_bzip2};
#else
const gesso_codec gesso_bzip2_codec = {0};
#endif

#if GESSO_HAS_XZ
#include <lzma.h>

typedef struct xz_state {
    __typeof__(lzma_stream_decoder) *start;
    __typeof__(lzma_code) *step;
    __typeof__(lzma_end) *end;
    lzma_stream stream;
} xz_state;

static const char *load_xz(void *state) {
    xz_state *xz = state;
    const gesso_symbol symbols[] = {
        {"lzma_stream_decoder", &xz->start}, {"lzma_code", &xz->step}, {"lzma_end", &xz->end}};
    return gesso_load_library(GESSO_XZ_SONAME, symbols, GESSO_COUNT(symbols));
}

static bool start_xz(void *state) {
    xz_state *xz = state;
    return xz->start(&xz->stream, UINT64_C(1) << GESSO_MOST_WINDOW_BITS, 0) == LZMA_OK;
}

static gesso_codec_status step_xz(void *state, gesso_flow *flow) {
    xz_state *xz = state;
    lzma_stream *stream = &xz->stream;
    stream->next_in = flow->input;
    stream->avail_in = flow->input_size;
    stream->next_out = flow->output;
    stream->avail_out = flow->output_size;
    lzma_ret result = xz->step(stream, LZMA_RUN);
    gesso_flow_advance(flow, stream->avail_in, stream->avail_out);
    switch (result) {
    case LZMA_OK:
    case LZMA_BUF_ERROR: /* no progress, which the caller sees for itself */
        return GESSO_CODEC_OK;
    case LZMA_STREAM_END:
        return GESSO_CODEC_MEMBER_ENDED;
    case LZMA_MEM_ERROR:
        return GESSO_CODEC_OUT_OF_MEMORY;
    case LZMA_MEMLIMIT_ERROR:
        return GESSO_CODEC_WINDOW_TOO_LARGE;
    default:
        return GESSO_CODEC_DAMAGED;
    }
}

static void release_xz(void *state) {
    xz_state *xz = state;
    xz->end(&xz->stream);
}

const gesso_codec gesso_xz_codec = {sizeof(xz_state), load_xz, start_xz, step_xz, release_xz};
#else
const gesso_codec gesso_xz_codec = {0};
#endif

#if GESSO_HAS_ZSTD
#include <zstd.h>
#include <zstd_errors.h>

typedef struct zstd_state {
    __typeof__(ZSTD_createDCtx) *create;
    __typeof__(ZSTD_DCtx_setParameter) *set;
    __typeof__(ZSTD_decompressStream) *step;
    __typeof__(ZSTD_getErrorCode) *error_code;
    __typeof__(ZSTD_freeDCtx) *destroy;
    ZSTD_DCtx *context;
} zstd_state;

static const char *load_zstd(void *state) {
    zstd_state *zstd = state;
    const gesso_symbol symbols[] = {{"ZSTD_createDCtx", &zstd->create},
                                    {"ZSTD_DCtx_setParameter", &zstd->set},
                                    {"ZSTD_decompressStream", &zstd->step},
                                    {"ZSTD_getErrorCode", &zstd->error_code},
                                    {"ZSTD_freeDCtx", &zstd->destroy}};
    return gesso_load_library(GESSO_ZSTD_SONAME, symbols, GESSO_COUNT(symbols));
}

/* A context goes on from one frame to the next by itself. */
static bool start_zstd(void *state) {
    zstd_state *zstd = state;
    if (!zstd->context && (zstd->context = zstd->create())) {
        zstd->set(zstd->context, ZSTD_d_windowLogMax, GESSO_MOST_WINDOW_BITS);
    }
    return zstd->context != NULL;
}

static gesso_codec_status step_zstd(void *state, gesso_flow *flow) {
    zstd_state *zstd = state;
    ZSTD_inBuffer input = {flow->input, flow->input_size, 0};
    ZSTD_outBuffer output = {flow->output, flow->output_size, 0};
    size_t result = zstd->step(zstd->context, &output, &input);
    gesso_flow_advance(flow, input.size - input.pos, output.size - output.pos);
    switch (zstd->error_code(result)) {
    case ZSTD_error_no_error:
        return result == 0 ? GESSO_CODEC_MEMBER_ENDED : GESSO_CODEC_OK;
    case ZSTD_error_memory_allocation:
        return GESSO_CODEC_OUT_OF_MEMORY;
    case ZSTD_error_frameParameter_windowTooLarge:
        return GESSO_CODEC_WINDOW_TOO_LARGE;
    default:
        return GESSO_CODEC_DAMAGED;
    }
}

static void release_zstd(void *state) {
    zstd_state *zstd = state;
    zstd->destroy(zstd->context);
}

const gesso_codec gesso_zstd_codec = {sizeof(zstd_state), load_zstd, start_zstd, step_zstd,
                                      release_zstd};
#else
const gesso_codec gesso_zstd_codec = {0};
#endif
