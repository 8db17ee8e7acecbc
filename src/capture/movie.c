/* A thread feeds each frame to ffmpeg while the caller draws the next. */
#include "base/error.h"
#include "base/memory.h"
#include "capture/ffmpeg.h"
#include "os/output.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHANNELS = 4,
    /* Browsers play a GIF with shorter delays at 10 frames a second. */
    MOST_GIF_FRAME_RATE = 50
};

struct gesso_movie {
    char *path;
    size_t width, height;           /* of the frames given */
    size_t sent_width, sent_height; /* of `frame` */
    bool has_alpha, keeps_alpha;
    uint8_t *frame;
    size_t frame_count;

    gesso_output *output;
    gesso_process *ffmpeg; /* NULL once it has ended */
    pthread_t feeder;
    bool is_feeding, is_cut_off;
};

bool gesso_path_is_movie(const char *path) {
    return gesso_movie_format_of(path) != GESSO_MOVIE_UNKNOWN;
}

static bool check(const gesso_movie_desc *desc, gesso_error *error) {
    gesso_movie_format format = gesso_movie_format_of(desc->path);
    int fastest = format == GESSO_MOVIE_GIF ? MOST_GIF_FRAME_RATE : GESSO_HIGHEST_FRAME_RATE;
    if (format == GESSO_MOVIE_UNKNOWN) {
        return gesso_fail_at(error, desc->path ? desc->path : "", 0,
                             "a movie's name must end in .mp4, .webm or .gif");
    }
    if (GESSO_MIN(desc->width, desc->height) < 1 ||
        GESSO_MAX(desc->width, desc->height) > GESSO_LARGEST_MOVIE_SIDE) {
        return gesso_fail_at(error, desc->path, 0,
                             "a movie's sides must be from 1 to %d pixels, not %dx%d",
                             GESSO_LARGEST_MOVIE_SIDE, desc->width, desc->height);
    }
    return (desc->frames_per_second >= GESSO_LOWEST_FRAME_RATE &&
            desc->frames_per_second <= fastest) ||
           gesso_fail_at(error, desc->path, 0,
                         "this format takes from 0.01 to %d frames a second, not %g", fastest,
                         desc->frames_per_second);
}

gesso_movie *gesso_movie_create(const gesso_movie_desc *desc, gesso_error *error) {
    gesso_movie_desc full = *desc;
    full.frames_per_second =
        desc->frames_per_second != 0 ? desc->frames_per_second : GESSO_DEFAULT_FRAME_RATE;
    full.ffmpeg = desc->ffmpeg ? desc->ffmpeg : getenv("GESSO_FFMPEG");
    full.ffmpeg = full.ffmpeg && *full.ffmpeg ? full.ffmpeg : "ffmpeg";
    gesso_movie *movie = check(&full, error) ? gesso_allocate(1, sizeof *movie, error) : NULL;
    if (!movie) {
        return NULL;
    }
    gesso_movie_format format = gesso_movie_format_of(desc->path);
    if (format != GESSO_MOVIE_GIF) {
        full.width += full.width % 2;
        full.height += full.height % 2;
    }
    *movie = (gesso_movie){.width = (size_t)desc->width,
                           .height = (size_t)desc->height,
                           .sent_width = (size_t)full.width,
                           .sent_height = (size_t)full.height,
                           .has_alpha = desc->has_alpha,
                           .keeps_alpha = desc->has_alpha && format != GESSO_MOVIE_MP4};
    if (!(movie->path = gesso_copy_text(desc->path, error)) ||
        !(movie->frame = gesso_allocate(movie->sent_width * movie->sent_height, CHANNELS, error)) ||
        !(movie->output = gesso_output_open(desc->path, error)) ||
        !(movie->ffmpeg = gesso_ffmpeg_start(&full, movie->output, error))) {
        gesso_movie_destroy(movie);
        return NULL;
    }
    return movie;
}

static void *feed(void *user) {
    gesso_movie *movie = user;
    size_t size = movie->sent_width * movie->sent_height * CHANNELS;
    movie->is_cut_off = !gesso_process_feed(movie->ffmpeg, movie->frame, size);
    return NULL;
}

static void await_feeder(gesso_movie *movie) {
    if (movie->is_feeding) {
        pthread_join(movie->feeder, NULL);
        movie->is_feeding = false;
    }
}

/* Ends ffmpeg's input, and returns whether it took every frame and ended well. */
static bool await_ffmpeg(gesso_movie *movie, gesso_error *error) {
    await_feeder(movie);
    if (!movie->ffmpeg) {
        return gesso_fail(error, "the movie has already ended");
    }
    gesso_error cause;
    bool ok = gesso_process_wait(movie->ffmpeg, &cause);
    gesso_process_destroy(movie->ffmpeg);
    movie->ffmpeg = NULL;
    return ok || gesso_fail_at(error, movie->path, 0, "ffmpeg failed: %s", cause.message);
}

void gesso_movie_destroy(gesso_movie *movie) {
    if (!movie) {
        return;
    }
    gesso_process_kill(movie->ffmpeg);
    await_ffmpeg(movie, NULL);
    gesso_output_close(movie->output);
    free(movie->frame);
    free(movie->path);
    free(movie);
}

static void make_opaque(uint8_t *row, size_t count, bool over_white) {
    for (uint8_t *pixel = row; pixel < row + count * CHANNELS; pixel += CHANNELS) {
        for (int channel = 0; over_white && channel < 3; channel++) {
            pixel[channel] = (uint8_t)(255 - ((255 - pixel[channel]) * pixel[3] + 127) / 255);
        }
        pixel[3] = 255;
    }
}

static void copy_frame(gesso_movie *movie, const uint8_t *rgba) {
    size_t row_bytes = movie->width * CHANNELS;
    for (size_t y = 0; y < movie->sent_height; y++) {
        uint8_t *row = movie->frame + y * movie->sent_width * CHANNELS;
        memcpy(row, rgba + GESSO_MIN(y, movie->height - 1) * row_bytes, row_bytes);
        if (movie->sent_width > movie->width) {
            memcpy(row + row_bytes, row + row_bytes - CHANNELS, CHANNELS);
        }
        if (!movie->keeps_alpha) {
            make_opaque(row, movie->sent_width, movie->has_alpha);
        }
    }
}

bool gesso_movie_add(gesso_movie *movie, const uint8_t *rgba, gesso_error *error) {
    await_feeder(movie);
    if (movie->is_cut_off || !movie->ffmpeg) {
        return await_ffmpeg(movie, error);
    }
    copy_frame(movie, rgba);
    movie->frame_count++;
    movie->is_feeding = pthread_create(&movie->feeder, NULL, feed, movie) == 0;
    return movie->is_feeding || gesso_fail_at(error, movie->path, 0, "cannot start a thread");
}

bool gesso_movie_commit(gesso_movie *movie, gesso_error *error) {
    if (movie->frame_count == 0) {
        return gesso_fail_at(error, movie->path, 0, "a movie needs at least one frame");
    }
    if (!await_ffmpeg(movie, error)) {
        return false;
    }
    if (gesso_output_is_empty(movie->output)) {
        return gesso_fail_at(error, movie->path, 0, "ffmpeg wrote nothing");
    }
    return gesso_output_commit(movie->output, error);
}
