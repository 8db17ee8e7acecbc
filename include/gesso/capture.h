/* From a draw list to a smooth picture of any size, with no window. */
#ifndef GESSO_CAPTURE_H
#define GESSO_CAPTURE_H

#include <gesso/draw.h>
#include <gesso/effects.h>
#include <gesso/image_writer.h>

enum {
    GESSO_MOST_SAMPLES = 256,
    GESSO_LARGEST_PICTURE_SIDE = 65535
};

/* Keeps its memory from picture to picture. */
typedef struct gesso_capture gesso_capture;

typedef struct gesso_capture_desc {
    int width, height;      /* default 1920x1080 */
    int samples;            /* a pixel; 1 is its centre alone; the default gives smooth edges */
    const char *background; /* as gesso_color_parse reads it; default white */
    bool no_depth; /* saves time if no call tests the target's depth or stencil; a scene does not */
    gesso_effects *effects;         /* run on the finished picture; must outlive the capture */
    gesso_picture_summary *summary; /* if set, filled in for each picture; likewise */
} gesso_capture_desc;

/* The descriptor, which may be NULL, with its defaults filled in. */
GESSO_API gesso_capture_desc gesso_capture_defaults(const gesso_capture_desc *desc);

/* `desc` may be NULL. The list must outlive the capture. */
GESSO_API gesso_capture *gesso_capture_create(gesso_draw_list *list, const gesso_capture_desc *desc,
                                              gesso_error *error);
GESSO_API void gesso_capture_destroy(gesso_capture *capture);

/* Draws into `rgba`: four bytes a pixel, with straight alpha, top row first. */
GESSO_API bool gesso_capture_read(gesso_capture *capture, const gesso_camera *camera, uint8_t *rgba,
                                  gesso_error *error);

/* Draws band by band into a writer made from gesso_capture_writer_desc(), and leaves it
 * uncommitted. */
GESSO_API bool gesso_capture_write(gesso_capture *capture, const gesso_camera *camera,
                                   gesso_image_writer *writer, gesso_error *error);

/* The file that holds such pictures. */
GESSO_API gesso_image_writer_desc gesso_capture_writer_desc(const gesso_capture_desc *desc,
                                                            const char *path);

/* Draws one picture into a PNG or JPEG file. `camera` and `desc` may be NULL. */
GESSO_API bool gesso_draw_list_save(gesso_draw_list *list, const gesso_camera *camera,
                                    const gesso_capture_desc *desc, const char *path,
                                    gesso_error *error);

#endif
