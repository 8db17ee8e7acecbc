/* A file's bytes in memory, read as they are touched. Writing to them leaves the file as it is. */
#ifndef GESSO_OS_MAPPING_H
#define GESSO_OS_MAPPING_H

#include <gesso/base.h>

typedef struct gesso_mapping {
    uint8_t *bytes;
    size_t size;
} gesso_mapping;

/* Empty for anything but a regular file that the system can map. */
gesso_mapping gesso_mapping_open(const char *path);
void gesso_mapping_close(gesso_mapping mapping);

/* Gives back the memory of what has been touched, and undoes any writing. */
void gesso_mapping_drop_pages(gesso_mapping mapping);

#endif
