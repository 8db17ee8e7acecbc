/* What the rest of the library needs of labels beyond the public header. */
#ifndef GESSO_TEXT_LABEL_H
#define GESSO_TEXT_LABEL_H

#include "text/overlay.h"

#include <gesso/label.h>

/* Where a picture of this size shows a point. Returns false if it is behind the eye. */
bool gesso_project_point(const gesso_view *view, const double point[3], const int size[2],
                         double pixel[2]);

/* As gesso_label_texture(), with the cause of a failure. */
gesso_texture *gesso_label_make_texture(gesso_label *label, gesso_error *error);

/* Draws the label with GL, with its box at `box`, unless that is empty. */
bool gesso_label_draw(gesso_label *label, gesso_rect box, const gesso_view *view,
                      gesso_target *target, gesso_error *error);

/* Blends the label over an overlay, with its box at `box`. It keeps its pixels for the next time
 * only if they are few and fit `*spare_pixels`, from which it then takes them. */
bool gesso_label_add_to(gesso_label *label, gesso_rect box, gesso_overlay *overlay,
                        size_t *spare_pixels, gesso_error *error);

#endif
