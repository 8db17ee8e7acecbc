#include "os/decompress.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "os/codec.h"

#include <stdlib.h>

enum {
    MOST_SIGNATURES = 2,
    /* Gzip cannot pass this ratio, but a kilobyte of the others can hold gigabytes. They are held
     * to it once they have given FREE_BYTES. */
    MOST_RATIO = 1032,
    FREE_BYTES = 1 << 30
};

typedef struct compression {
    const char *name, *suffix, *library;
    const char *signatures[MOST_SIGNATURES]; /* '?' is any byte */
    const gesso_codec *codec;
} compression;

/* bzip2 goes on with a block or with its end mark. pzstd starts with a frame to skip. */
static const compression COMPRESSIONS[] = {
    {"gzip", ".gz", "ISA-L", {"\x1f\x8b"}, &gesso_gzip_codec},
    {"bzip2", ".bz2", "libbz2", {"BZh?1AY&SY", "BZh?\x17rE8P\x90"}, &gesso_bzip2_codec},
    {"xz", ".xz", "liblzma", {"\3757zXZ"}, &gesso_xz_codec},
    {"Zstandard", ".zst", "libzstd", {"\x28\xb5\x2f\xfd", "?\x2a\x4d\x18"}, &gesso_zstd_codec},
};

struct gesso_decompressor {
    const compression *kind;
    void *state;
    bool is_at_rest;
    uint64_t taken, given;
};

size_t gesso_compression_suffix_length(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < GESSO_COUNT(COMPRESSIONS); i++) {
        if (gesso_text_equals_any_case(gesso_text_from(dot), COMPRESSIONS[i].suffix)) {
            return strlen(dot);
        }
    }
    return 0;
}

static bool starts_with(const char *data, size_t size, const char *signature) {
    size_t i = 0;
    while (i < size && signature[i] && (signature[i] == '?' || signature[i] == data[i])) {
        i++;
    }
    return signature[i] == '\0';
}

static const compression *find_compression(const void *start, size_t size) {
    for (size_t i = 0; i < GESSO_COUNT(COMPRESSIONS); i++) {
        for (size_t n = 0; n < MOST_SIGNATURES && COMPRESSIONS[i].signatures[n]; n++) {
            if (starts_with(start, size, COMPRESSIONS[i].signatures[n])) {
                return &COMPRESSIONS[i];
            }
        }
    }
    return NULL;
}

const char *gesso_compression_of(const void *start, size_t size) {
    const compression *kind = find_compression(start, size);
    return kind ? kind->name : NULL;
}

static void *load_codec(const compression *kind, gesso_error *error) {
    if (!kind->codec->step) {
        gesso_fail(error, "%s data needs %s, which this build lacks", kind->name, kind->library);
        return NULL;
    }
    void *state = gesso_allocate(1, kind->codec->state_bytes, error);
    const char *fault = state && kind->codec->load ? kind->codec->load(state) : NULL;
    if (fault) {
        gesso_fail(error, "%s data needs %s: %s", kind->name, kind->library, fault);
        free(state);
        return NULL;
    }
    return state;
}

gesso_decompressor *gesso_decompressor_create(const void *start, size_t size, gesso_error *error) {
    const compression *kind = find_compression(start, size);
    void *state = load_codec(kind, error);
    gesso_decompressor *decompressor =
        state ? gesso_allocate(1, sizeof *decompressor, error) : NULL;
    if (!decompressor) {
        free(state);
        return NULL;
    }
    *decompressor = (gesso_decompressor){kind, state, .is_at_rest = true};
    return decompressor;
}

void gesso_decompressor_destroy(gesso_decompressor *decompressor) {
    if (!decompressor) {
        return;
    }
    if (decompressor->kind->codec->release) {
        decompressor->kind->codec->release(decompressor->state);
    }
    free(decompressor->state);
    free(decompressor);
}

bool gesso_decompressor_is_at_rest(const gesso_decompressor *decompressor) {
    return decompressor->is_at_rest;
}

static bool check(const gesso_decompressor *decompressor, gesso_codec_status status,
                  gesso_error *error) {
    const char *name = decompressor->kind->name;
    switch (status) {
    case GESSO_CODEC_DAMAGED:
        return gesso_fail(error, "the %s data is damaged", name);
    case GESSO_CODEC_OUT_OF_MEMORY:
        return gesso_fail_memory(error);
    case GESSO_CODEC_WINDOW_TOO_LARGE:
        return gesso_fail(error, "the %s data needs a window past the limit of 2 GB", name);
    default:
        return decompressor->given <= FREE_BYTES + decompressor->taken * MOST_RATIO ||
               gesso_fail(error,
                          "the %s data inflates past the limit of %d MB plus %d times its size",
                          name, FREE_BYTES >> 20, MOST_RATIO);
    }
}

bool gesso_decompressor_step(gesso_decompressor *decompressor, gesso_flow *flow,
                             gesso_error *error) {
    const gesso_codec *codec = decompressor->kind->codec;
    if (decompressor->is_at_rest) {
        /* Zeros after a member are padding. */
        while (flow->input_size > 0 && *flow->input == 0) {
            gesso_flow_advance(flow, flow->input_size - 1, flow->output_size);
        }
        if (flow->input_size == 0) {
            return true;
        }
        if (!codec->start(decompressor->state)) {
            return check(decompressor, GESSO_CODEC_OUT_OF_MEMORY, error);
        }
    }
    gesso_flow part = {flow->input, GESSO_MIN(flow->input_size, INT32_MAX), flow->output,
                       GESSO_MIN(flow->output_size, FREE_BYTES)};
    gesso_codec_status status = codec->step(decompressor->state, &part);
    size_t taken = (size_t)(part.input - flow->input);
    size_t given = (size_t)(part.output - flow->output);
    gesso_flow_advance(flow, flow->input_size - taken, flow->output_size - given);
    decompressor->taken += taken;
    decompressor->given += given;
    decompressor->is_at_rest = status == GESSO_CODEC_MEMBER_ENDED;
    return check(decompressor, status, error);
}
