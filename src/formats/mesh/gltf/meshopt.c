/* EXT_meshopt_compression, through the meshoptimizer library, which is loaded on first use. */
#include "formats/mesh/gltf/gltf.h"

#if GESSO_HAS_MESHOPT

#include "os/library.h"

#include <meshoptimizer.h>

enum {
    ATTRIBUTES,
    TRIANGLES,
    INDICES
};

enum {
    NO_FILTER,
    OCTAHEDRAL,
    QUATERNION,
    EXPONENTIAL
};

enum {
    WIDEST_STRIDE = 256
};

static const char *const MODES[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const FILTERS[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};

/* The library only asserts these. */
static bool is_valid(size_t mode, size_t filter, size_t count, size_t stride) {
    if (mode != ATTRIBUTES) {
        return (stride == 2 || stride == 4) && filter == NO_FILTER &&
               (mode != TRIANGLES || count % 3 == 0);
    }
    return stride > 0 && stride % 4 == 0 && stride <= WIDEST_STRIDE &&
           (filter != OCTAHEDRAL || stride <= 8) && (filter != QUATERNION || stride == 8);
}

gesso_gltf_span gesso_gltf_decode_meshopt(const gesso_gltf_item *extension,
                                          gesso_gltf_span packed) {
    __typeof__(meshopt_decodeVertexBuffer) *decode[INDICES + 1];
    __typeof__(meshopt_decodeFilterOct) *unfilter[EXPONENTIAL + 1];
    const gesso_symbol symbols[] = {{"meshopt_decodeVertexBuffer", &decode[ATTRIBUTES]},
                                    {"meshopt_decodeIndexBuffer", &decode[TRIANGLES]},
                                    {"meshopt_decodeIndexSequence", &decode[INDICES]},
                                    {"meshopt_decodeFilterOct", &unfilter[OCTAHEDRAL]},
                                    {"meshopt_decodeFilterQuat", &unfilter[QUATERNION]},
                                    {"meshopt_decodeFilterExp", &unfilter[EXPONENTIAL]}};
    const char *fault = gesso_load_library(GESSO_MESHOPT_SONAME, symbols, GESSO_COUNT(symbols));
    if (fault) {
        gesso_gltf_fail(extension, "it needs the meshoptimizer library: %s", fault);
    }
    gesso_gltf_require(extension, "mode");
    size_t mode = gesso_gltf_choice(extension, "mode", MODES);
    size_t filter = gesso_gltf_choice(extension, "filter", FILTERS);
    size_t count = gesso_gltf_required_size(extension, "count");
    size_t stride = gesso_gltf_required_size(extension, "byteStride");
    if (!is_valid(mode, filter, count, stride)) {
        gesso_gltf_fail(extension, "its count, byteStride, mode and filter do not go together");
    }
    uint8_t *data = gesso_gltf_allocate(extension->file, count, stride);
    if (data && decode[mode](data, count, stride, packed.data, packed.size) != 0) {
        gesso_gltf_fail(extension, "the compressed data is damaged");
        return (gesso_gltf_span){0};
    }
    if (data && filter != NO_FILTER) {
        unfilter[filter](data, count, stride);
    }
    return (gesso_gltf_span){data, data ? count * stride : 0};
}

#else

gesso_gltf_span gesso_gltf_decode_meshopt(const gesso_gltf_item *extension,
                                          gesso_gltf_span packed) {
    (void)packed;
    gesso_gltf_fail(extension, "it needs meshoptimizer, which this build lacks");
    return (gesso_gltf_span){0};
}

#endif
