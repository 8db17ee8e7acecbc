#include "formats/image/profile.h"

#if GESSO_HAS_LCMS

#include "base/parallel.h"
#include "formats/image/reader.h"
#include "os/library.h"

#include <endian.h>
#include <lcms2.h>
#include <stdlib.h>

enum {
    /* Profiles of sRGB differ by this much among themselves, from rounding. */
    SRGB_TOLERANCE = 1,
    /* A space is compared with sRGB on a lattice of colours, and on a finer ramp of greys. */
    LATTICE_STEP = 85,
    RAMP_STEP = 5,
    /* That of IEC 61966-2-1 among Little CMS's parametric curves. */
    SRGB_CURVE_TYPE = 4
};

/* clang-format off */
#define LCMS_FUNCTIONS(X)                                                                          \
    X(BuildGamma) X(BuildParametricToneCurve) X(CloseProfile) X(Create_sRGBProfile)                \
    X(CreateGrayProfile) X(CreateRGBProfile) X(CreateTransform) X(DeleteTransform) X(DoTransform)  \
    X(DoTransformLineStride) X(FreeToneCurve) X(OpenProfileFromMem)
/* clang-format on */
#define LCMS_MEMBER(name) __typeof__(cms##name) *(name);
#define LCMS_SYMBOL(name) {"cms" #name, &lcms->name},

typedef struct lcms_api {
    LCMS_FUNCTIONS(LCMS_MEMBER)
} lcms_api;

struct gesso_conversion {
    lcms_api lcms;
    gesso_samples samples;
    cmsHTRANSFORM transform;
    /* What each grey of 8 bits becomes. Grey is converted by this table. */
    uint8_t greys[UINT8_MAX + 1][GESSO_RGBA_BYTES];
};

static bool load_lcms(lcms_api *lcms, gesso_error *error) {
    const gesso_symbol symbols[] = {LCMS_FUNCTIONS(LCMS_SYMBOL)};
    const char *fault = gesso_load_library(GESSO_LCMS_SONAME, symbols, GESSO_COUNT(symbols));
    if (fault) {
        gesso_fail(error, "the image's colour profile needs Little CMS: %s", fault);
    }
    return !fault;
}

static cmsHPROFILE make_profile(const lcms_api *lcms, const gesso_color_space *space,
                                bool is_grey) {
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    const double(*xy)[2] = space->has_primaries ? space->chromaticities : GESSO_SRGB_XY;
    cmsToneCurve *curve = space->exponent > 0
                              ? lcms->BuildGamma(NULL, space->exponent)
                              : lcms->BuildParametricToneCurve(NULL, SRGB_CURVE_TYPE, srgb_curve);
    if (!curve) {
        return NULL;
    }
    cmsCIExyY white = {xy[0][0], xy[0][1], 1};
    cmsCIExyYTRIPLE primaries = {
        {xy[1][0], xy[1][1], 1}, {xy[2][0], xy[2][1], 1}, {xy[3][0], xy[3][1], 1}};
    cmsHPROFILE profile = is_grey ? lcms->CreateGrayProfile(&white, curve)
                                  : lcms->CreateRGBProfile(&white, &primaries,
                                                           (cmsToneCurve *[]){curve, curve, curve});
    lcms->FreeToneCurve(curve);
    return profile;
}

/* A transform to RGBA that leaves the fourth byte alone, or NULL. Little CMS's shortcuts are exact
 * to a level for 8-bit colour. For grey and for 16 bits they blur the shadows, and they take
 * milliseconds to prepare. */
static cmsHTRANSFORM make_transform(const lcms_api *lcms, cmsHPROFILE profile, uint32_t format,
                                    bool takes_shortcuts) {
    cmsHPROFILE srgb = lcms->Create_sRGBProfile();
    if (!srgb) {
        return NULL;
    }
    cmsHTRANSFORM transform =
        lcms->CreateTransform(profile, format, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL,
                              takes_shortcuts ? 0 : cmsFLAGS_NOOPTIMIZE);
    lcms->CloseProfile(srgb);
    return transform;
}

static bool keeps_color(const lcms_api *lcms, cmsHTRANSFORM transform, int red, int green,
                        int blue) {
    const uint8_t before[GESSO_RGBA_BYTES] = {(uint8_t)red, (uint8_t)green, (uint8_t)blue};
    uint8_t after[GESSO_RGBA_BYTES];
    lcms->DoTransform(transform, before, after, 1);
    return abs(after[0] - red) <= SRGB_TOLERANCE && abs(after[1] - green) <= SRGB_TOLERANCE &&
           abs(after[2] - blue) <= SRGB_TOLERANCE;
}

static bool acts_as_srgb(const lcms_api *lcms, cmsHTRANSFORM transform, bool is_grey) {
    bool same = true;
    for (int grey = 0; same && grey <= UINT8_MAX; grey += RAMP_STEP) {
        same = keeps_color(lcms, transform, grey, grey, grey);
    }
    /* Off the faces of the cube, where the slightest error in a primary shows in the dark channel.
     */
    const int first = LATTICE_STEP / 2;
    for (int red = first; !is_grey && red <= UINT8_MAX; red += LATTICE_STEP) {
        for (int green = first; green <= UINT8_MAX; green += LATTICE_STEP) {
            for (int blue = first; same && blue <= UINT8_MAX; blue += LATTICE_STEP) {
                same = keeps_color(lcms, transform, red, green, blue);
            }
        }
    }
    return same;
}

/* Little CMS's description of a pixel. It refuses a profile of another kind of colour. */
static uint32_t format_of(gesso_samples samples, bool is_wide) {
    if (samples.is_cmyk) {
        return samples.is_inverted ? TYPE_CMYK_8_REV : TYPE_CMYK_8;
    }
    if (!is_wide) {
        return samples.is_grey ? TYPE_GRAY_8 | EXTRA_SH(3) : TYPE_RGBA_8;
    }
    uint32_t format = samples.is_grey ? TYPE_GRAY_16 : TYPE_RGB_16;
    bool has_alpha = samples.wide_channels % 2 == 0;
    return format | EXTRA_SH((uint32_t)has_alpha) |
           ENDIAN16_SH((uint32_t)(BYTE_ORDER != BIG_ENDIAN));
}

/* Returns whether the profile can be used. There is no transform if it is as good as sRGB. */
static bool prepare(gesso_conversion *conversion, cmsHPROFILE profile) {
    const lcms_api *lcms = &conversion->lcms;
    gesso_samples samples = conversion->samples;
    cmsHTRANSFORM exact = make_transform(lcms, profile, format_of(samples, false), false);
    if (!exact) {
        return false;
    }
    bool is_srgb = !samples.is_cmyk && acts_as_srgb(lcms, exact, samples.is_grey);
    for (int grey = 0; samples.is_grey && grey <= UINT8_MAX; grey++) {
        conversion->greys[grey][0] = (uint8_t)grey;
        lcms->DoTransform(exact, conversion->greys[grey], conversion->greys[grey], 1);
    }
    lcms->DeleteTransform(exact);
    if (is_srgb) {
        return true;
    }
    bool is_wide = samples.wide_channels > 0;
    conversion->transform =
        make_transform(lcms, profile, format_of(samples, is_wide), !is_wide && !samples.is_grey);
    return conversion->transform != NULL;
}

/* Closes the profile, which may be NULL. */
static bool try_profile(gesso_conversion *conversion, cmsHPROFILE profile) {
    bool is_usable = profile && prepare(conversion, profile);
    if (profile) {
        conversion->lcms.CloseProfile(profile);
    }
    return is_usable;
}

bool gesso_conversion_create(const gesso_color_space *space, gesso_samples samples,
                             gesso_conversion **conversion, gesso_error *error) {
    *conversion = NULL;
    gesso_conversion *made = gesso_allocate(1, sizeof *made, error);
    if (!made || !load_lcms(&made->lcms, error)) {
        free(made);
        return false;
    }
    made->samples = samples;
    const lcms_api *lcms = &made->lcms;
    gesso_span icc = space->profile;
    bool is_done =
        icc.size > 0 && try_profile(made, lcms->OpenProfileFromMem(icc.data, (uint32_t)icc.size));
    if (!is_done && (space->exponent > 0 || space->has_primaries)) {
        try_profile(made, make_profile(lcms, space, samples.is_grey));
    }
    if (made->transform) {
        *conversion = made;
    } else {
        free(made);
    }
    return true;
}

void gesso_conversion_destroy(gesso_conversion *conversion) {
    if (conversion) {
        conversion->lcms.DeleteTransform(conversion->transform);
    }
    free(conversion);
}

typedef struct level_job {
    const gesso_conversion *conversion;
    uint8_t (*pixels)[GESSO_RGBA_BYTES];
    size_t count;
} level_job;

static void convert_share(void *user, size_t share, size_t thread) {
    (void)thread;
    const level_job *job = user;
    const gesso_conversion *conversion = job->conversion;
    gesso_range range = gesso_share_of(job->count, share);
    uint8_t(*pixels)[GESSO_RGBA_BYTES] = job->pixels + range.first;
    if (conversion->samples.is_grey) {
        for (size_t i = 0; i < range.count; i++) {
            memcpy(pixels[i], conversion->greys[pixels[i][0]], 3);
        }
        return;
    }
    conversion->lcms.DoTransform(conversion->transform, pixels, pixels, (uint32_t)range.count);
    for (size_t i = 0; conversion->samples.is_cmyk && i < range.count; i++) {
        pixels[i][3] = UINT8_MAX;
    }
}

void gesso_convert_level(const gesso_conversion *conversion, const gesso_image_level *level) {
    level_job job = {conversion, (void *)level->data, level->width * level->height};
    gesso_parallel_for(gesso_share_count(job.count), convert_share, &job);
}

/* Each pixel goes as a line of its own, since only lines can lie apart. */
void gesso_convert_wide_row(const gesso_conversion *conversion, const uint8_t *row, size_t width,
                            uint8_t *rgba, size_t step_bytes) {
    uint32_t pixel_bytes = (uint32_t)(conversion->samples.wide_channels * sizeof(uint16_t));
    conversion->lcms.DoTransformLineStride(conversion->transform, row, rgba, 1, (uint32_t)width,
                                           pixel_bytes, (uint32_t)step_bytes, 0, 0);
}

#else

bool gesso_conversion_create(const gesso_color_space *space, gesso_samples samples,
                             gesso_conversion **conversion, gesso_error *error) {
    (void)space;
    (void)samples;
    *conversion = NULL;
    return gesso_fail(error, "the image's colour profile needs Little CMS, which this build lacks");
}

/* There is never a conversion to give to these. */

void gesso_conversion_destroy(gesso_conversion *conversion) {
    (void)conversion;
}

void gesso_convert_level(const gesso_conversion *conversion, const gesso_image_level *level) {
    (void)conversion;
    (void)level;
}

void gesso_convert_wide_row(const gesso_conversion *conversion, const uint8_t *row, size_t width,
                            uint8_t *rgba, size_t step_bytes) {
    (void)conversion;
    (void)row;
    (void)width;
    (void)rgba;
    (void)step_bytes;
}

#endif
