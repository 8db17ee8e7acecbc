#include "formats/molecule/reals.h"

#include "base/memory.h"

#include <endian.h>

enum {
    DOUBLES_AT_ONCE = 2048
};

typedef uint32_t four_words __attribute__((vector_size(16)));
typedef float four_floats __attribute__((vector_size(16)));

/* With shifts, since compilers make no vector code of be32toh for a plain x86-64. */
static void convert_four(void *bytes, size_t size, float scale) {
    four_words words = {0};
    memcpy(&words, bytes, size);
    if (be32toh(1) != 1) {
        words = words << 16 | words >> 16;
        words = (words & 0x00ff00ffU) << 8 | (words >> 8 & 0x00ff00ffU);
    }
    four_floats scaled = (four_floats)words * scale;
    memcpy(bytes, &scaled, size);
}

static void convert_floats(float *values, size_t count, float scale) {
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        convert_four(values + done, sizeof(four_words), scale);
    }
    convert_four(values + done, (count - done) * sizeof *values, scale);
}

bool gesso_stream_need_reals(gesso_stream *stream, size_t item_bytes, double scale, float *values,
                             size_t count) {
    if (item_bytes == sizeof(float)) {
        bool ok = gesso_stream_need_bytes(stream, values, count * sizeof *values);
        if (ok) {
            convert_floats(values, count, (float)scale);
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
