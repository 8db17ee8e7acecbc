#include "support/map_files.h"

#include <math.h>

static void put(FILE *file, uint32_t bits, int size, bool is_big_endian) {
    for (int i = 0; i < size; i++) {
        fputc((int)(bits >> 8 * (is_big_endian ? size - 1 - i : i) & 255), file);
    }
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A half float must be a small whole number. */
static void put_value(FILE *file, float value, int mode, bool is_big_endian) {
    uint32_t bits = bits_of(value);
    uint32_t half =
        value == 0 ? 0 : (bits >> 16 & 0x8000) | (((bits & 0x7fffffff) >> 13) - (112 << 10));
    put(file,
        mode == 2    ? bits
        : mode == 12 ? half
                     : (uint32_t)(int)value,
        mode == 2   ? 4
        : mode == 0 ? 1
                    : 2,
        is_big_endian);
}

const char *write_ccp4(const char *name, ccp4_desc desc) {
    float step = desc.step > 0 ? desc.step : 1;
    int mode = desc.mode ? desc.mode - 1 : 2;
    uint32_t words[256] = {
        [3] = (uint32_t)mode, [22] = (uint32_t)desc.space_group, [23] = desc.operators ? 80 : 0};
    int axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = desc.axes[0] ? desc.axes[i] - 1 : i;
        words[i] = (uint32_t)desc.size[axes[i]];
        words[4 + i] = (uint32_t)desc.first[axes[i]];
        words[7 + i] = (uint32_t)(desc.period[i] ? desc.period[i] : desc.size[i]);
        words[10 + i] = bits_of(step * (float)words[7 + i]);
        words[13 + i] = bits_of(90);
        words[16 + i] = (uint32_t)axes[i] + 1;
    }
    FILE *file = fopen(scratch_path(name), "wb");
    require(file, "cannot write %s", name);
    for (int i = 0; i < 256; i++) {
        put(file, words[i], 4, desc.is_big_endian);
    }
    if (desc.operators) {
        fprintf(file, "%-80s", desc.operators);
    }
    for (int point = 0; point < desc.size[0] * desc.size[1] * desc.size[2]; point++) {
        double at[3] = {0};
        for (int i = 0, rest = point; i < 3; rest /= desc.size[axes[i++]]) {
            at[axes[i]] = (double)step * (desc.first[axes[i]] + rest % desc.size[axes[i]]);
        }
        put_value(file, desc.value_at(at[0], at[1], at[2]), mode, desc.is_big_endian);
    }
    fclose(file);
    return scratch_path(name);
}
