/* A number that tells texts apart: the 64-bit FNV-1a hash. It is no defence against a forger. */
#ifndef GESSO_BASE_FINGERPRINT_H
#define GESSO_BASE_FINGERPRINT_H

#include <stdint.h>
#include <string.h>

#define GESSO_FINGERPRINT_START UINT64_C(0xcbf29ce484222325)
#define GESSO_FINGERPRINT_PRIME UINT64_C(0x100000001b3)

/* Mixes bytes into a fingerprint. */
static inline uint64_t gesso_fingerprint(uint64_t print, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        print = (print ^ ((const uint8_t *)bytes)[i]) * GESSO_FINGERPRINT_PRIME;
    }
    return print;
}

static inline uint64_t gesso_fingerprint_text(uint64_t print, const char *text) {
    return gesso_fingerprint(print, text, strlen(text) + 1);
}

#endif
