/* No text of the user's is among the arguments: ffmpeg reads a pipe and writes an open file. */
#include "capture/ffmpeg.h"

#include "base/error.h"
#include "base/parallel.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    MOST_ARGUMENTS = 64,
    COMMAND_BYTES = 1024,
    /* ffmpeg holds every frame until it has chosen a palette for all. */
    MOST_HELD_BYTES = 1 << 30,
    /* The rate goes as a fraction, which no locale writes differently. */
    RATE_DENOMINATOR = 1000000
};

/* sRGB has the primaries of BT.709. Players guess at an untagged matrix, and colours shift. */
#define TO_VIDEO_COLORS                                                                            \
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd,"                       \
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "

#define MP4                                                                                        \
    TO_VIDEO_COLORS "-c:v libx264 -preset superfast -crf 18 -movflags +faststart -f mp4 -pix_fmt "
#define WEBM                                                                                       \
    TO_VIDEO_COLORS "-c:v libvpx-vp9 -deadline realtime -cpu-used 6 -row-mt 1 -crf 24 -b:v 0 "     \
                    "-f webm -pix_fmt "

/* An ordered dither stays still from frame to frame, where a diffused error crawls. */
#define GIF(palette, use)                                                                          \
    "-vf split[a][b];[a]palettegen=stats_mode=" palette "[p];"                                     \
    "[b][p]paletteuse=dither=bayer:bayer_scale=4:new=" use " -loop 0 -f gif"

gesso_movie_format gesso_movie_format_of(const char *path) {
    static const char *const suffixes[] = {".mp4", ".webm", ".gif"};
    const char *suffix = path ? strrchr(path, '.') : NULL;
    gesso_movie_format format = suffix ? GESSO_MOVIE_MP4 : GESSO_MOVIE_UNKNOWN;
    while (format < GESSO_MOVIE_UNKNOWN && strcasecmp(suffix, suffixes[format]) != 0) {
        format++;
    }
    return format;
}

static const char *encoding_of(const gesso_movie_desc *desc) {
    size_t frames_held = MOST_HELD_BYTES / ((size_t)desc->width * (size_t)desc->height * 4);
    switch (gesso_movie_format_of(desc->path)) {
    case GESSO_MOVIE_MP4:
        return MP4 "yuv420p";
    case GESSO_MOVIE_WEBM:
        return desc->has_alpha ? WEBM "yuva420p" : WEBM "yuv420p";
    default:
        return desc->frame_count > 0 && desc->frame_count <= frames_held ? GIF("full", "0")
                                                                         : GIF("single", "1");
    }
}

/* Returns an errno. */
static int spawn(char **arguments, const int descriptors[3], pid_t *child) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    for (int i = 0; !failure && i < 3; i++) {
        failure = posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
    }
    if (!failure) {
        failure = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool gesso_ffmpeg_start(const gesso_movie_desc *desc, const int descriptors[3], pid_t *child,
                        gesso_error *error) {
    /* MP4 must seek, which ffmpeg does in a named file and not in "pipe:1". Without -xerror it
     * ends with success after some failures to write. */
    char words[COMMAND_BYTES];
    size_t threads = gesso_thread_count();
    snprintf(words, sizeof words,
             "-nostdin -loglevel error -xerror -filter_threads 1 -f rawvideo -pixel_format rgba "
             "-video_size %dx%d -framerate %ld/%d -i pipe:0 -threads %zu %s -fflags +bitexact -y "
             "file:/dev/stdout",
             desc->width, desc->height, lround(desc->frames_per_second * RATE_DENOMINATOR),
             RATE_DENOMINATOR, threads, encoding_of(desc));
    char *arguments[MOST_ARGUMENTS] = {(char *)desc->ffmpeg};
    char *rest = words;
    for (size_t count = 1; rest && count < MOST_ARGUMENTS - 1; count++) {
        arguments[count] = strsep(&rest, " ");
    }
    int failure = spawn(arguments, descriptors, child);
    if (failure) {
        *child = 0;
        return gesso_fail_at(error, desc->path, 0,
                             "cannot run %s: %s; install ffmpeg, or write numbered images",
                             desc->ffmpeg, strerror(failure));
    }
    return true;
}
