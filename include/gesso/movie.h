/* Writing MP4, WebM and GIF files through the program ffmpeg. A file appears whole or not at all.
 *
 * A movie is for one thread at a time; separate movies are independent. */
#ifndef GESSO_MOVIE_H
#define GESSO_MOVIE_H

#include <gesso/base.h>

enum {
    GESSO_DEFAULT_FRAME_RATE = 30,
    GESSO_HIGHEST_FRAME_RATE = 1000,
    GESSO_LARGEST_MOVIE_SIDE = 16384
};

#define GESSO_LOWEST_FRAME_RATE 0.01

typedef struct gesso_movie gesso_movie;

/* No string need outlive the call. */
typedef struct gesso_movie_desc {
    const char *path;         /* its suffix is the format; ffmpeg never sees it */
    int width, height;        /* MP4 and WebM make an odd side even by repeating its last pixels */
    double frames_per_second; /* default 30; a GIF takes at most 50 */
    /* WebM and GIF then keep alpha, and MP4 lays the picture over white. Otherwise it is ignored.
     */
    bool has_alpha;
    /* How many frames will come, if known. A GIF whose frames are known to fit in 1 GB gets one
     * palette, which is steadier and smaller than one for each frame. */
    size_t frame_count;
    const char *ffmpeg; /* default: $GESSO_FFMPEG, or else the one on the PATH */
} gesso_movie_desc;

/* Whether the name ends in .mp4, .webm or .gif, in any letter case. */
GESSO_API bool gesso_path_is_movie(const char *path);

/* Starts ffmpeg as a child process. Fails at once without it, or where nothing can be written. */
GESSO_API gesso_movie *gesso_movie_create(const gesso_movie_desc *desc, gesso_error *error);

/* Without a commit, ends ffmpeg, leaves no new file, and leaves an earlier one as it was. */
GESSO_API void gesso_movie_destroy(gesso_movie *movie);

/* Copies a frame, as gesso_capture_read gives it, and returns while it is being encoded; so a
 * failure may show only in a later call. After one, the movie can only be destroyed. */
GESSO_API bool gesso_movie_add(gesso_movie *movie, const uint8_t *rgba, gesso_error *error);

/* Waits for ffmpeg and gives the file its name. The movie can then only be destroyed. */
GESSO_API bool gesso_movie_commit(gesso_movie *movie, gesso_error *error);

#endif
