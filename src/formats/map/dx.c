/* OpenDX, as APBS and VMD write it: a regular grid with one number at each point. */
#include "formats/map/readers.h"

typedef struct dx_header {
    double counts[3], steps[3][3];
    size_t step_count;
    bool has_counts, has_origin;
} dx_header;

/* Takes the line up to and with that word off it, if it has it. */
static bool skip_past(gesso_text *line, const char *wanted) {
    gesso_text rest = *line;
    for (gesso_text word; (word = gesso_text_next_word(&rest)).length > 0;) {
        if (gesso_text_equals_any_case(word, wanted)) {
            *line = rest;
            return true;
        }
    }
    return false;
}

static bool read_header_line(gesso_map_reading *reading, dx_header *header, gesso_text line) {
    gesso_stream *stream = &reading->stream;
    if (gesso_text_starts_with(line, "#")) {
        if (gesso_text_has_any_case(line, "kT/e")) {
            reading->map->view.kind = GESSO_MAP_POTENTIAL;
        }
    } else if (*gesso_unseen_cause(line)) {
        return gesso_stream_fail(stream, "the header cannot be read%s", gesso_unseen_cause(line));
    } else if (skip_past(&line, "gridpositions")) {
        skip_past(&line, "counts");
        header->has_counts = true;
        return gesso_take_map_numbers(stream, &line, header->counts, 3, "three counts");
    } else if (skip_past(&line, "origin")) {
        header->has_origin = true;
        return gesso_take_map_numbers(stream, &line, reading->map->view.origin, 3, "the origin");
    } else if (skip_past(&line, "delta")) {
        return header->step_count < 3
                   ? gesso_take_map_numbers(stream, &line, header->steps[header->step_count++], 3,
                                            "a step's three numbers")
                   : gesso_stream_fail(stream, "there are more than three steps");
    } else if (skip_past(&line, "binary") || skip_past(&line, "shape")) {
        return gesso_stream_fail(stream, "only text with one number at each point can be read");
    }
    return true;
}

bool gesso_read_dx(gesso_map_reading *reading) {
    gesso_stream *stream = &reading->stream;
    dx_header header = {0};
    gesso_text line;
    do {
        if (!gesso_stream_next_filled(stream, &line)) {
            return gesso_stream_fail(stream, "the file ends before any 'data follows'");
        }
        if (!read_header_line(reading, &header, line)) {
            return false;
        }
    } while (gesso_text_starts_with(line, "#") || !skip_past(&line, "follows"));
    if (!header.has_counts || !header.has_origin || header.step_count < 3) {
        return gesso_stream_fail(stream, "the data comes before %s",
                                 !header.has_counts   ? "any 'gridpositions'"
                                 : !header.has_origin ? "any 'origin'"
                                                      : "three lines of 'delta'");
    }
    return gesso_set_text_grid(reading, header.counts, header.steps) &&
           gesso_read_text_values(reading, line, 1, 0);
}
