/* Tuning the C library's heap for the driver. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

/* Call it once the inputs are read, and before drawing. */
void heap_prepare_for_drawing(void);

#endif
