/* The readers of map files. Each fills in a started map's size, axes, place and values, and its
 * kind where the file tells. A fault goes into the stream. */
#ifndef GESSO_FORMATS_MAP_READERS_H
#define GESSO_FORMATS_MAP_READERS_H

#include "formats/molecule/stream.h"
#include "volume/map.h"

typedef struct gesso_map_reading {
    const gesso_map_desc *desc;
    gesso_stream stream;
    gesso_map_storage *map;
    size_t capacity; /* of the map's values */
} gesso_map_reading;

typedef bool gesso_map_reader(gesso_map_reading *reading);

gesso_map_reader gesso_read_ccp4, gesso_read_dx, gesso_read_cube, gesso_read_mtz, gesso_read_sf_cif;

/* load.c */
/* As gesso_map_load, from an input that it takes over. The format must be known. */
gesso_map *gesso_map_read(gesso_input *input, const gesso_map_desc *desc, gesso_error *error);
/* Whether a file of this format holds map coefficients, and so perhaps several maps. */
bool gesso_map_format_has_columns(const char *format);

/* values.c */
/* Makes room for the first `count` values. It grows with what has been read, so that a false header
 * costs no memory. */
bool gesso_reserve_map_values(gesso_map_reading *reading, size_t count);
/* Takes `count` numbers off the line. `what` names them in a message. */
bool gesso_take_map_numbers(gesso_stream *stream, gesso_text *line, double *numbers, size_t count,
                            const char *what);
/* For a text file's grid, whose last axis runs fastest. */
bool gesso_set_text_grid(gesso_map_reading *reading, const double counts[3], double steps[3][3]);
/* Reads `per_point` numbers for each point, from `line` on, and keeps the one at `chosen`. */
bool gesso_read_text_values(gesso_map_reading *reading, gesso_text line, size_t per_point,
                            size_t chosen);

/* columns.c */
typedef struct gesso_column_pair {
    gesso_text amplitude, phase;
    gesso_map_kind kind;
} gesso_column_pair;

enum {
    GESSO_MOST_COLUMN_PAIRS = 10
};

/* The labels to look for, best first. Returns their count, or 0 after a fault. */
size_t gesso_list_column_pairs(gesso_map_reading *reading,
                               gesso_column_pair pairs[GESSO_MOST_COLUMN_PAIRS]);
/* Says that the file has none of them. Returns false. */
bool gesso_lack_columns(gesso_map_reading *reading, const char *present);

/* sf_cif.c */
/* Whether a regular file starts as an mmCIF file of reflections does. */
bool gesso_file_has_reflections(const char *path);

/* emdb_entry.c */
bool gesso_is_emdb_entry(const char *path);
/* `cached` is filled in, and must outlive the input's name. */
gesso_input *gesso_open_emdb_entry(const gesso_map_desc *desc, char *cached, gesso_error *error);

#endif
