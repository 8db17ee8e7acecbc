/* A view with its defaults resolved: the one definition of which ray each pixel has.
 *
 * In view space x is right, y is up and the camera looks along -z. A pixel is a point on the image
 * plane, which in perspective lies at distance 1. "Depth" is distance along the view axis. */
#ifndef GESSO_SPATIAL_LENS_H
#define GESSO_SPATIAL_LENS_H

#include <gesso/view.h>

typedef struct gesso_lens {
    double eye[3];
    double axes[3][3]; /* right, up and back, in world space */
    double target_distance;
    float near_distance, far_distance;
    bool perspective;
    gesso_rect tile;
    float step;      /* image-plane size of a pixel */
    float origin[2]; /* image-plane position of the sample of the tile's pixel (0, 0) */
} gesso_lens;

/* Squares of lengths must fit a float. */
#define GESSO_FARTHEST_DRAWN 1e15

static const float GESSO_IDENTITY[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

/* Towards the light, in view space: from the upper left. */
static const float GESSO_DEFAULT_LIGHT[3] = {-0.45F, 0.55F, 0.70F};

/* Fails for a view that is empty, or whose camera defines none. */
bool gesso_view_check(const gesso_view *view, gesso_error *error);

gesso_lens gesso_lens_of(const gesso_view *view);
/* Places on the unit disc, from its middle on, that cover it evenly however many are taken. */
void gesso_disc_sample(int index, float place[2]);
/* For depth of field: the same, but from the place on the camera's aperture that belongs to the
 * view's sample. What is in focus stays where it was in the picture. */
gesso_lens gesso_lens_of_sample(const gesso_view *view);

/* The point that a pixel of the tile sees at a depth. */
void gesso_lens_point(const gesso_lens *lens, double x, double y, double depth, double point[3]);

/* Fills in the eye, the axes and the target's distance. Returns NULL, or why the camera has none.
 */
const char *gesso_camera_aim(const gesso_camera *camera, gesso_lens *lens);

/* The camera's up direction, or its default, with unit length. */
void gesso_camera_upright(const gesso_camera *camera, const double back[3], double up[3]);

/* Half the image plane's height. */
double gesso_camera_half_height(const gesso_camera *camera);

/* The matrix that takes a point p to view space after `transform` * (p + shift) + origin.
 * The sum is made in doubles, where large terms cancel. */
void gesso_lens_place(const gesso_lens *lens, const double origin[3], const float transform[16],
                      const double shift[3], float model_view[16]);

/* dot(direction, transform * p) is dot(local, p) plus the value returned. */
double gesso_pull_back(const float transform[16], const double direction[3], double local[3]);

void gesso_lens_projection(const gesso_lens *lens, float matrix[16]);

static inline double gesso_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Gives a vector unit length, unless it has none, and returns its old length. cglm has no doubles.
 */
double gesso_normalize(double vector[3]);
/* The same for a cross product. */
double gesso_unit_cross(const double a[3], const double b[3], double result[3]);

static inline bool gesso_is_drawable(const double point[3]) {
    return gesso_dot(point, point) < GESSO_FARTHEST_DRAWN * GESSO_FARTHEST_DRAWN;
}

/* For matrices that are not aligned as cglm needs. */
void gesso_multiply(const float outer[16], const float inner[16], float product[16]);

static inline bool gesso_rect_is_empty(gesso_rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

/* Left, bottom, right and top, for a shader. */
static inline void gesso_rect_corners(gesso_rect rect, float corners[4]) {
    corners[0] = (float)rect.x;
    corners[1] = (float)rect.y;
    corners[2] = (float)(rect.x + rect.width);
    corners[3] = (float)(rect.y + rect.height);
}

gesso_rect gesso_rect_union(gesso_rect a, gesso_rect b);
gesso_rect gesso_rect_intersection(gesso_rect a, gesso_rect b);

#endif
