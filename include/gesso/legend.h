/* What colours mean, as plain data. */
#ifndef GESSO_LEGEND_H
#define GESSO_LEGEND_H

#include <gesso/base.h>

enum {
    GESSO_MOST_LEGEND_ENTRIES = 24
};

typedef struct gesso_legend_entry {
    char text[64];
    uint32_t color; /* 0xRRGGBB */
} gesso_legend_entry;

typedef struct gesso_legend {
    char title[64];
    /* The entries are evenly spaced stops of a colour map, lowest first; some have no text. */
    bool is_continuous;
    bool is_cut_short; /* there were more entries than fit */
    size_t count;
    gesso_legend_entry entries[GESSO_MOST_LEGEND_ENTRIES];
} gesso_legend;

#endif
