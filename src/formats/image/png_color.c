#include "formats/image/png_color.h"

#include "base/error.h"
#include "formats/image/deflate.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Large profiles for printing take a few megabytes. */
    MOST_PROFILE_BYTES = 1 << 24
};

/* gAMA and cHRM hold their numbers times this. */
static const double SCALE = 100000;
/* Programs write 1/2.2, or 0.45, where they mean sRGB. Other readers take it so too. */
static const double SRGB_GAMMA = 1 / 2.2;
static const double SRGB_TOLERANCE = 0.005;

gesso_span *gesso_png_color_chunk(gesso_png_color_chunks *chunks, const char *type) {
    return strcmp(type, "iCCP") == 0   ? &chunks->profile
           : strcmp(type, "sRGB") == 0 ? &chunks->srgb
           : strcmp(type, "gAMA") == 0 ? &chunks->gamma
           : strcmp(type, "cHRM") == 0 ? &chunks->chromaticities
                                       : NULL;
}

/* Leaves `space` empty if these two chunks describe sRGB. */
static void read_gamma_and_primaries(const gesso_png_color_chunks *chunks,
                                     gesso_color_space *space) {
    bool is_whole = chunks->chromaticities.size == sizeof(uint32_t[4][2]);
    for (size_t i = 0; is_whole && i < 8; i++) {
        double value = gesso_span_u32(chunks->chromaticities, i * sizeof(uint32_t)) / SCALE;
        space->chromaticities[i / 2][i % 2] = value;
        space->has_primaries |= fabs(value - GESSO_SRGB_XY[i / 2][i % 2]) > SRGB_TOLERANCE;
    }
    double gamma = gesso_span_u32(chunks->gamma, 0) / SCALE;
    if (gamma > 0 && (space->has_primaries || fabs(gamma - SRGB_GAMMA) > SRGB_TOLERANCE)) {
        space->exponent = 1 / gamma;
    }
}

/* The chunk holds a name, a NUL, a method and a zlib stream. A damaged one gives no profile. */
static bool inflate_profile(gesso_span chunk, gesso_bytes *profile, gesso_error *error) {
    const uint8_t *name_end = chunk.size ? memchr(chunk.data, 0, chunk.size) : NULL;
    gesso_span head;
    gesso_error cause;
    if (!name_end || !gesso_span_take(&chunk, (size_t)(name_end - chunk.data) + 2, &head) ||
        gesso_inflate(chunk, MOST_PROFILE_BYTES, profile, &cause)) {
        return true;
    }
    profile->size = 0;
    return !gesso_is_out_of_memory(&cause) || gesso_pass_on(error, &cause);
}

bool gesso_png_choose_conversion(const gesso_png_color_chunks *chunks, gesso_samples samples,
                                 gesso_conversion **conversion, gesso_error *error) {
    *conversion = NULL;
    gesso_color_space space = {0};
    if (chunks->srgb.size == 0) {
        read_gamma_and_primaries(chunks, &space);
    }
    gesso_bytes profile = {0};
    bool ok = inflate_profile(chunks->profile, &profile, error);
    space.profile = (gesso_span){.data = profile.data, .size = profile.size};
    if (ok && (profile.size > 0 || space.exponent > 0 || space.has_primaries)) {
        ok = gesso_conversion_create(&space, samples, conversion, error);
    }
    free(profile.data);
    return ok;
}
