#include "formats/molecule/reals.h"

#include "base/memory.h"
#include "spatial/instruction_set.h"

#include <endian.h>

enum {
    DOUBLES_AT_ONCE = 2048
};

static inline void convert_plainly(float *values, size_t count, float scale) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        bits = be32toh(bits);
        float value;
        memcpy(&value, &bits, sizeof value);
        values[i] = value * scale;
    }
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))
#else
#define AVX2
#endif

/* A plain x86-64 cannot shuffle bytes, so only this copy becomes vector code there. */
AVX2 static void convert_widely(float *values, size_t count, float scale) {
    convert_plainly(values, count, scale);
}

bool gesso_stream_need_reals(gesso_stream *stream, size_t item_bytes, double scale, float *values,
                             size_t count) {
    if (item_bytes == sizeof(float)) {
        bool ok = gesso_stream_need_bytes(stream, values, count * sizeof *values);
        if (ok) {
            (gesso_best_kernel() >= GESSO_KERNEL_AVX2 ? convert_widely : convert_plainly)(
                values, count, (float)scale);
        }
        return ok;
    }
    for (size_t done = 0; done < count; done += DOUBLES_AT_ONCE) {
        uint64_t stored[DOUBLES_AT_ONCE];
        size_t some = GESSO_MIN(count - done, (size_t)DOUBLES_AT_ONCE);
        if (!gesso_stream_need_bytes(stream, stored, some * sizeof *stored)) {
            return false;
        }
        for (size_t i = 0; i < some; i++) {
            uint64_t bits = be64toh(stored[i]);
            double value;
            memcpy(&value, &bits, sizeof value);
            values[done + i] = (float)(value * scale);
        }
    }
    return true;
}
