/* Each tile is drawn with a margin of the chain's reach, and only its middle is kept. All tiles are
 * of one size: one at an edge is moved inwards, so that its own edge is the picture's. */
#include "effects/stream.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "effects/chain.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHANNELS = 4,
    LEVELS = 256,
    /* Enough to keep an encoder's threads busy. */
    BAND_PIXELS = 1 << 20,
    /* A band is at least this many reaches tall, so that margins are a small share of the work. */
    BAND_REACHES = 8
};

/* How one axis of the picture is cut. */
typedef struct cut {
    int whole, kept, padded;
} cut;

struct gesso_effect_stream {
    gesso_effect_stream_desc desc;
    size_t row_bytes;
    int reach;
    cut across, down;
    int rows_taken, rows_done;
    uint8_t result_corner[CHANNELS];
    uint8_t *band; /* of the result */
    /* For a chain of ramps: what each level of each channel becomes. */
    bool has_table;
    uint8_t table[LEVELS][CHANNELS];
    /* For any other: rows of the source from `first_held` on, and one tile. */
    uint8_t *held, *tile;
    int first_held, held_count;
    gesso_texture *texture;
};

/* False if the driver's largest texture leaves no room between the margins. */
static bool plan_cut(cut *axis, int whole, int wanted, int reach, int largest) {
    int kept = GESSO_MIN(wanted, whole <= largest ? whole : largest - 2 * reach);
    *axis = (cut){whole, kept, GESSO_MIN(kept + 2 * reach, whole)};
    return kept > 0;
}

static int padded_start(const cut *axis, int start, int reach) {
    return GESSO_MIN(GESSO_MAX(start - reach, 0), axis->whole - axis->padded);
}

static bool plan_tiles(gesso_effect_stream *stream, gesso_error *error) {
    const gesso_effect_stream_desc *desc = &stream->desc;
    gesso_context *context = gesso_effects_context(desc->effects);
    int largest = gesso_context_driver(context)->largest_size;
    double reach;
    if (!gesso_effects_reach(desc->effects, &reach, error)) {
        return false;
    }
    stream->reach = reach < largest ? (int)reach : largest;
    int rows = GESSO_MAX(stream->down.kept, BAND_REACHES * stream->reach);
    if (!plan_cut(&stream->across, desc->width, desc->width, stream->reach, largest) ||
        !plan_cut(&stream->down, desc->height, rows, stream->reach, largest)) {
        return gesso_fail(error,
                          "%dx%d pixels is past this driver's limit of %d a side, and the effects "
                          "cannot work in tiles: one reads too far, or states no `#pragma reach`",
                          desc->width, desc->height, largest);
    }
    gesso_texture_desc tile = {stream->across.padded, .height = stream->down.padded};
    return (stream->texture = gesso_texture_create(context, &tile, error)) &&
           (stream->held = gesso_allocate_aligned((size_t)tile.height, stream->row_bytes, error)) &&
           (tile.width == desc->width ||
            (stream->tile = gesso_allocate_aligned((size_t)tile.width * (size_t)tile.height,
                                                   CHANNELS, error)));
}

/* The shaders run on the 256 greys, and the CPU then looks pixels up, many times faster than a
 * software driver would. */
static bool make_table(gesso_effect_stream *stream, gesso_error *error) {
    for (int level = 0; level < LEVELS; level++) {
        memset(stream->table[level], level, CHANNELS);
    }
    gesso_effects *effects = stream->desc.effects;
    gesso_view view = {.width = LEVELS, .height = 1, .tile = {0, 0, LEVELS, 1}};
    gesso_texture_desc greys = {LEVELS, 1, .pixels = stream->table};
    gesso_target *result;
    stream->has_table = true;
    return (stream->texture =
                gesso_texture_create(gesso_effects_context(effects), &greys, error)) &&
           (result = gesso_effects_run_tile(effects, stream->texture, &view, error)) &&
           gesso_target_read(result, view.tile, stream->table, error);
}

gesso_effect_stream *gesso_effect_stream_create(const gesso_effect_stream_desc *desc,
                                                gesso_error *error) {
    gesso_effect_stream *stream = gesso_allocate(1, sizeof *stream, error);
    if (!stream) {
        return NULL;
    }
    stream->desc = *desc;
    stream->row_bytes = (size_t)desc->width * CHANNELS;
    stream->down.kept = GESSO_MIN(BAND_PIXELS / desc->width + 1, desc->height);
    if (gesso_effects_are_empty(desc->effects) ||
        ((gesso_effects_are_ramps(desc->effects) ? make_table : plan_tiles)(stream, error) &&
         (stream->band =
              gesso_allocate_aligned((size_t)stream->down.kept, stream->row_bytes, error)))) {
        return stream;
    }
    gesso_effect_stream_destroy(stream);
    return NULL;
}

void gesso_effect_stream_destroy(gesso_effect_stream *stream) {
    if (stream) {
        gesso_texture_destroy(stream->texture);
        free(stream->band);
        free(stream->held);
        free(stream->tile);
        free(stream);
    }
}

/* Keeps `*is_plain` true while every pixel equals the picture's first, which goes to `corner`. */
static void compare_rows(const uint8_t *rows, size_t bytes, bool are_first, uint8_t *corner,
                         bool *is_plain) {
    if (are_first) {
        memcpy(corner, rows, CHANNELS);
        *is_plain = true;
    }
    *is_plain = *is_plain && memcmp(rows, corner, CHANNELS) == 0 &&
                memcmp(rows, rows + CHANNELS, bytes - CHANNELS) == 0;
}

static bool emit(gesso_effect_stream *stream, const uint8_t *rows, int count, gesso_error *error) {
    size_t first = (size_t)stream->rows_done;
    if (stream->desc.summary) {
        compare_rows(rows, (size_t)count * stream->row_bytes, first == 0, stream->result_corner,
                     &stream->desc.summary->is_result_plain);
    }
    stream->rows_done += count;
    if (stream->desc.writer) {
        return gesso_image_writer_write(stream->desc.writer, rows, (size_t)count, 0, error);
    }
    memcpy(stream->desc.rgba + first * stream->row_bytes, rows, (size_t)count * stream->row_bytes);
    return true;
}

typedef struct table_job {
    const gesso_effect_stream *stream;
    const uint8_t *rows;
} table_job;

static void look_up_row(void *user, size_t y, size_t thread) {
    (void)thread;
    const table_job *job = user;
    size_t size = job->stream->row_bytes;
    const uint8_t(*restrict table)[CHANNELS] = job->stream->table;
    const uint8_t *restrict from = job->rows + y * size;
    uint8_t *restrict to = job->stream->band + y * size;
    for (size_t at = 0; at < size; at += CHANNELS) {
        uint8_t pixel[] = {table[from[at]][0], table[from[at + 1]][1], table[from[at + 2]][2],
                           from[at + 3]};
        memcpy(to + at, pixel, CHANNELS);
    }
}

static void copy_rows(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                      size_t size, int count) {
    for (size_t y = 0; y < (size_t)count; y++) {
        memcpy(to + y * to_stride, from + y * from_stride, size);
    }
}

/* Draws `rows` rows of the band, from the column `left` on. */
static bool draw_tile(gesso_effect_stream *stream, int left, int rows, gesso_error *error) {
    gesso_rect all = gesso_texture_rect(stream->texture);
    int x = padded_start(&stream->across, left, stream->reach);
    gesso_view view = {.width = stream->desc.width, .height = stream->desc.height, .tile = all};
    view.tile.x = x;
    view.tile.y = view.height - stream->first_held - all.height;
    gesso_rect kept = {left - x, stream->rows_done - stream->first_held,
                       GESSO_MIN(stream->across.kept, view.width - left), rows};
    uint8_t *tile = stream->tile;
    size_t padded_bytes = (size_t)all.width * CHANNELS;
    size_t kept_bytes = (size_t)kept.width * CHANNELS;
    if (tile) {
        copy_rows(tile, padded_bytes, stream->held + (size_t)x * CHANNELS, stream->row_bytes,
                  padded_bytes, all.height);
    }
    gesso_target *result;
    if (!gesso_texture_update(stream->texture, all, tile ? tile : stream->held, error) ||
        !(result = gesso_effects_run_tile(stream->desc.effects, stream->texture, &view, error)) ||
        !gesso_target_read(result, kept, tile ? tile : stream->band, error)) {
        return false;
    }
    if (tile) {
        copy_rows(stream->band + (size_t)left * CHANNELS, stream->row_bytes, tile, kept_bytes,
                  kept_bytes, rows);
    }
    return true;
}

/* Draws each band whose rows are all held, and drops the rows that the next does not need. */
static bool draw_bands(gesso_effect_stream *stream, gesso_error *error) {
    const cut *down = &stream->down;
    while (stream->held_count == down->padded && stream->rows_done < down->whole) {
        int rows = GESSO_MIN(down->kept, down->whole - stream->rows_done);
        for (int left = 0; left < stream->desc.width; left += stream->across.kept) {
            if (!draw_tile(stream, left, rows, error)) {
                return false;
            }
        }
        if (!emit(stream, stream->band, rows, error)) {
            return false;
        }
        int dropped = padded_start(down, stream->rows_done, stream->reach) - stream->first_held;
        stream->first_held += dropped;
        stream->held_count -= dropped;
        memmove(stream->held, stream->held + (size_t)dropped * stream->row_bytes,
                (size_t)stream->held_count * stream->row_bytes);
    }
    return true;
}

bool gesso_effect_stream_write(gesso_effect_stream *stream, const uint8_t *rows, int count,
                               gesso_error *error) {
    gesso_picture_summary *summary = stream->desc.summary;
    if (summary) {
        compare_rows(rows, (size_t)count * stream->row_bytes, stream->rows_taken == 0,
                     summary->source_corner, &summary->is_source_plain);
    }
    stream->rows_taken += count;
    if (!stream->band) {
        return emit(stream, rows, count, error);
    }
    bool ok = true;
    while (ok && count > 0) {
        int taken = GESSO_MIN(count, stream->has_table ? stream->down.kept
                                                       : stream->down.padded - stream->held_count);
        if (stream->has_table) {
            gesso_parallel_for((size_t)taken, look_up_row, &(table_job){stream, rows});
            ok = emit(stream, stream->band, taken, error);
        } else {
            memcpy(stream->held + (size_t)stream->held_count * stream->row_bytes, rows,
                   (size_t)taken * stream->row_bytes);
            stream->held_count += taken;
            ok = draw_bands(stream, error);
        }
        rows += (size_t)taken * stream->row_bytes;
        count -= taken;
    }
    return ok;
}
