/* Running ffmpeg on raw frames. */
#ifndef GESSO_CAPTURE_FFMPEG_H
#define GESSO_CAPTURE_FFMPEG_H

#include "os/process.h"

#include <gesso/movie.h>

typedef enum gesso_movie_format {
    GESSO_MOVIE_MP4,
    GESSO_MOVIE_WEBM,
    GESSO_MOVIE_GIF,
    GESSO_MOVIE_UNKNOWN
} gesso_movie_format;

gesso_movie_format gesso_movie_format_of(const char *path);

/* `desc` has its defaults filled in, and the size of the RGBA frames that will be sent. */
gesso_process *gesso_ffmpeg_start(const gesso_movie_desc *desc, const gesso_output *output,
                                  gesso_error *error);

#endif
