/* A movie that flies from the stage's picture through those of saved scenes. A frame depends on its
 * number alone, so that any process can draw any frame. */
#ifndef GESSO_STAGE_FLIGHT_H
#define GESSO_STAGE_FLIGHT_H

#include "stage/timeline.h"

typedef struct gesso_flight gesso_flight;

/* Builds the scenes of --fly-to, and makes the timeline that of the flight. */
gesso_flight *gesso_flight_create(gesso_stage *stage, gesso_timeline *line, gesso_error *error);
void gesso_flight_destroy(gesso_flight *flight);

bool gesso_flight_draw(gesso_flight *flight, size_t frame, uint8_t *rgba, gesso_error *error);
/* The same into a writer, which it leaves uncommitted. */
bool gesso_flight_write(gesso_flight *flight, size_t frame, gesso_image_writer *writer,
                        gesso_error *error);

/* The camera at `share` of the way, from 0 to 1. */
gesso_camera gesso_camera_between(const gesso_camera *from, const gesso_camera *to, double share);

#endif
