/* Writing small maps for tests. */
#ifndef TESTS_SUPPORT_MAP_FILES_H
#define TESTS_SUPPORT_MAP_FILES_H

#include "support/support.h"

/* Zero is the default of each member but `size` and `value_at`. */
typedef struct ccp4_desc {
    int size[3]; /* this and all else is along x, y and z */
    int first[3];
    int period[3]; /* default: the size */
    float step;    /* default 1 */
    int axes[3];   /* from 1; default 1, 2, 3 */
    int mode;      /* plus 1; default: floats */
    bool is_big_endian;
    int space_group;
    const char *operators;
    float (*value_at)(double x, double y, double z);
} ccp4_desc;

/* Into the scratch folder. Returns the path. */
const char *write_ccp4(const char *name, ccp4_desc desc);

#endif
