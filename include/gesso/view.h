/* Cameras, and the part of a picture that one run of a draw list fills. Plain data, with no GL. */
#ifndef GESSO_VIEW_H
#define GESSO_VIEW_H

#include <gesso/base.h>

/* In pixels, from the bottom left corner. */
typedef struct gesso_rect {
    int x, y, width, height;
} gesso_rect;

enum {
    GESSO_WIDEST_APERTURE_DEGREES = 10
};

/* Positions are doubles, so that a model far from the origin keeps its precision. A camera of
 * zeros looks at the origin from (0, 0, 5). */
typedef struct gesso_camera {
    double eye[3];
    double target[3];
    float up[3];        /* default: +y, or -z when looking along y */
    float fov_degrees;  /* vertical; default 30 */
    float ortho_height; /* above 0: an orthographic view this tall */
    /* The range of gesso_view_projection. Defaults: 0.01 and 100 times the target's distance. */
    float near_distance, far_distance;
    /* Depth of field, in a capture of a scene: the lens's angular radius as seen from the target,
     * and how far in front of the target things are sharp. A picture then takes 64 samples or more,
     * and its occlusion is that of gesso_lighting's `world_occlusion`. */
    float aperture_degrees, focus_offset;
} gesso_camera;

/* A smooth or very large picture takes several views: one survey, then its parts. What is drawn
 * must not change among them. */
typedef enum gesso_view_stage {
    GESSO_VIEW_WHOLE,  /* the only view of its picture */
    GESSO_VIEW_SURVEY, /* the whole picture, for what the parts share; its pixels are not used */
    GESSO_VIEW_LEAD,   /* a survey whose pixels are also the picture's first sample */
    GESSO_VIEW_PART    /* a tile or a sample of the picture that was last surveyed */
} gesso_view_stage;

typedef struct gesso_view {
    gesso_camera camera;
    int width, height; /* of the whole picture, in this view's pixels */
    gesso_rect tile;   /* drawn at the target's bottom left corner; default: all */
    float offset[2];   /* of the sample from each pixel's centre, in pixels */
    gesso_view_stage stage;
    int scale;     /* this view's pixels along one pixel of the finished picture; default 1 */
    int sample;    /* which of the picture's views of this tile it is, from 0 */
    bool is_draft; /* a better picture will follow, so slow work may be left out */
} gesso_view;

/* Fails, with the cause, for a camera that defines no view. */
GESSO_API bool gesso_camera_check(const gesso_camera *camera, gesso_error *error);

/* Turns the eye round the target, to the right and then upwards as seen on the screen. */
GESSO_API void gesso_camera_orbit(gesso_camera *camera, double right_degrees, double up_degrees);
/* Moves the camera as if the scene turned, right-handed and in this order, about axes through the
 * target: x to the right, y along `up`, and z level towards the eye. A turn about y alone is a
 * turntable's: unlike an orbit, it keeps upright what is seen from above. */
GESSO_API void gesso_camera_turn(gesso_camera *camera, double x_degrees, double y_degrees,
                                 double z_degrees);

/* Turns the picture anticlockwise. */
GESSO_API void gesso_camera_roll(gesso_camera *camera, double degrees);
/* Magnifies what lies at the target: by moving closer, or by narrowing an orthographic view. */
GESSO_API void gesso_camera_zoom(gesso_camera *camera, double factor);
/* Slides the picture to the right and upwards, in heights of the view at the target's depth. */
GESSO_API void gesso_camera_pan(gesso_camera *camera, double right, double up);
/* How tall the view is at the target's depth. */
GESSO_API double gesso_camera_height(const gesso_camera *camera);

/* The point seen at x, y of the whole picture, `depth` along the view axis, as a hit gives it. */
GESSO_API void gesso_view_point(const gesso_view *view, float x, float y, double depth,
                                double point[3]);

/* Column-major matrices for your own shaders. The projection includes the tile and the offset. */
GESSO_API void gesso_view_matrix(const gesso_view *view, float matrix[16]);
GESSO_API void gesso_view_projection(const gesso_view *view, float matrix[16]);

#endif
