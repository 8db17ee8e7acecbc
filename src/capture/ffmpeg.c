/* No text of the user's is among the arguments: ffmpeg reads a pipe and writes an open file. */
#include "capture/ffmpeg.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_ARGUMENTS = 64,
    COMMAND_BYTES = 1024,
    /* A full build lists its encoders in about 15 KB. */
    LISTING_BYTES = 1 << 17,
    /* ffmpeg holds every frame until it has chosen a palette for all. */
    MOST_HELD_BYTES = 1 << 30,
    /* The rate goes as a fraction, which no locale writes differently. */
    RATE_DENOMINATOR = 1000000
};

/* sRGB has the primaries of BT.709. Players guess at an untagged matrix, and colours shift. */
#define TO_VIDEO_COLORS                                                                            \
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd,"                       \
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "

#define MP4 TO_VIDEO_COLORS "-movflags +faststart -f mp4 -pix_fmt yuv420p -c:v "
#define WEBM                                                                                       \
    TO_VIDEO_COLORS "-c:v libvpx-vp9 -deadline realtime -cpu-used 6 -row-mt 1 -crf 24 -b:v 0 "     \
                    "-f webm -pix_fmt "

/* An ordered dither stays still from frame to frame, where a diffused error crawls. */
#define GIF(palette, use)                                                                          \
    "-vf split[a][b];[a]palettegen=stats_mode=" palette "[p];"                                     \
    "[b][p]paletteuse=dither=bayer:bayer_scale=4:new=" use " -loop 0 -f gif"

/* Builds of ffmpeg differ in their encoders of H.264. Those in software come first. All but x264
 * have a poor default bit rate, and are given one that grows with the picture. */
static const struct {
    const char *name, *options;
} H264_ENCODERS[] = {{"libx264", " -preset superfast -crf 18"},
                     {"libopenh264", NULL},
                     {"h264_nvenc", NULL},
                     {"h264_amf", NULL},
                     {"h264_v4l2m2m", NULL}};

static const double BITS_PER_PIXEL = 0.5;
/* A small picture has more detail in each pixel. The most is that of H.264's level 5.2. */
static const double LEAST_BITS_PER_FRAME = 1e5;
static const double MOST_BITS_PER_SECOND = 240e6;

gesso_movie_format gesso_movie_format_of(const char *path) {
    static const char *const suffixes[] = {".mp4", ".webm", ".gif"};
    const char *suffix = path ? strrchr(path, '.') : NULL;
    gesso_movie_format format = suffix ? GESSO_MOVIE_MP4 : GESSO_MOVIE_UNKNOWN;
    while (format < GESSO_MOVIE_UNKNOWN && strcasecmp(suffix, suffixes[format]) != 0) {
        format++;
    }
    return format;
}

/* `words` are split at spaces, in place. */
static gesso_process *run(const gesso_movie_desc *desc, char *words, const gesso_output *output,
                          gesso_error *error) {
    char *arguments[MOST_ARGUMENTS] = {(char *)desc->ffmpeg};
    for (size_t count = 1; words && count < MOST_ARGUMENTS - 1; count++) {
        arguments[count] = strsep(&words, " ");
    }
    gesso_error cause;
    gesso_process *process = gesso_process_start(arguments, output, &cause);
    if (!process && gesso_is_out_of_memory(&cause)) {
        gesso_pass_on_at(error, desc->path, 0, &cause);
    } else if (!process) {
        gesso_fail_at(error, desc->path, 0,
                      "cannot run %s: %s; install ffmpeg, or write numbered images", desc->ffmpeg,
                      cause.message);
    }
    return process;
}

static gesso_process *encode(const gesso_movie_desc *desc, const char *input, const char *encoding,
                             const gesso_output *output, gesso_error *error) {
    /* MP4 must seek, which ffmpeg does in a named file and not in "pipe:1". Without -xerror it
     * ends with success after some failures to write. */
    char words[2 * COMMAND_BYTES];
    snprintf(words, sizeof words,
             "-nostdin -loglevel error -xerror -filter_threads 1 -f rawvideo -pixel_format rgba "
             "-video_size %dx%d -framerate %ld/%d -i %s -threads %zu %s -fflags +bitexact -y "
             "file:/dev/stdout",
             desc->width, desc->height, lround(desc->frames_per_second * RATE_DENOMINATOR),
             RATE_DENOMINATOR, input, gesso_thread_count(), encoding);
    return run(desc, words, output, error);
}

static void describe_mp4(const gesso_movie_desc *desc, size_t encoder, char words[COMMAND_BYTES]) {
    const char *name = H264_ENCODERS[encoder].name;
    if (H264_ENCODERS[encoder].options) {
        snprintf(words, COMMAND_BYTES, MP4 "%s%s", name, H264_ENCODERS[encoder].options);
        return;
    }
    double frame_bits = fmax(BITS_PER_PIXEL * desc->width * desc->height, LEAST_BITS_PER_FRAME);
    snprintf(words, COMMAND_BYTES, MP4 "%s -b:v %ld", name,
             lround(fmin(frame_bits * desc->frames_per_second, MOST_BITS_PER_SECOND)));
}

/* The holder frees the text, which is empty if ffmpeg printed nothing. */
static char *list_encoders(const gesso_movie_desc *desc, gesso_error *error) {
    char words[] = "-hide_banner -encoders";
    char *listing = gesso_allocate(LISTING_BYTES, 1, error);
    gesso_process *process = listing ? run(desc, words, NULL, error) : NULL;
    if (!process) {
        free(listing);
        return NULL;
    }
    gesso_process_wait(process, NULL);
    gesso_process_read_output(process, listing, LISTING_BYTES);
    gesso_process_destroy(process);
    return listing;
}

/* An encoder may be listed although its hardware or its library is not there. */
static bool encodes_a_frame(const gesso_movie_desc *desc, const char *encoding) {
    gesso_process *trial = encode(desc, "file:/dev/zero -frames:v 1", encoding, NULL, NULL);
    bool ok = trial && gesso_process_wait(trial, NULL);
    gesso_process_destroy(trial);
    return ok;
}

static bool is_listed(const char *listing, size_t encoder) {
    char word[32];
    snprintf(word, sizeof word, " %s ", H264_ENCODERS[encoder].name);
    return strstr(listing, word) != NULL;
}

static gesso_process *start_without_x264(const gesso_movie_desc *desc, const char *listing,
                                         const gesso_output *output, gesso_error *error) {
    for (size_t i = 1; i < GESSO_COUNT(H264_ENCODERS); i++) {
        char encoding[COMMAND_BYTES];
        describe_mp4(desc, i, encoding);
        if (is_listed(listing, i) && encodes_a_frame(desc, encoding)) {
            return encode(desc, "pipe:0", encoding, output, error);
        }
    }
    gesso_fail_at(error, desc->path, 0,
                  "%s has no H.264 encoder that works for %dx%d; install one with libx264 or "
                  "libopenh264, or write .webm",
                  desc->ffmpeg, desc->width, desc->height);
    return NULL;
}

/* ffmpeg takes a tenth of a second to start, so the usual encoder starts while another ffmpeg is
 * asked whether it exists. It writes nothing until it has a frame. */
static gesso_process *start_mp4(const gesso_movie_desc *desc, const gesso_output *output,
                                gesso_error *error) {
    char encoding[COMMAND_BYTES];
    describe_mp4(desc, 0, encoding);
    gesso_process *process = encode(desc, "pipe:0", encoding, output, error);
    char *listing = process ? list_encoders(desc, error) : NULL;
    /* An ffmpeg that lists no encoders at all is broken, and its run will report how. */
    if (!listing || (!is_listed(listing, 0) && strstr(listing, " V"))) {
        gesso_process_destroy(process);
        process = listing ? start_without_x264(desc, listing, output, error) : NULL;
    }
    free(listing);
    return process;
}

gesso_process *gesso_ffmpeg_start(const gesso_movie_desc *desc, const gesso_output *output,
                                  gesso_error *error) {
    size_t frames_held = MOST_HELD_BYTES / ((size_t)desc->width * (size_t)desc->height * 4);
    bool holds_all = desc->frame_count > 0 && desc->frame_count <= frames_held;
    const char *webm = desc->has_alpha ? WEBM "yuva420p" : WEBM "yuv420p";
    const char *gif = holds_all ? GIF("full", "0") : GIF("single", "1");
    gesso_movie_format format = gesso_movie_format_of(desc->path);
    return format == GESSO_MOVIE_MP4
               ? start_mp4(desc, output, error)
               : encode(desc, "pipe:0", format == GESSO_MOVIE_WEBM ? webm : gif, output, error);
}
