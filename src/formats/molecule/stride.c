/* A DCD's frames have one size. A TRR's have a cycle of sizes, where velocities or forces are saved
 * less or more often than positions. */
#include "formats/molecule/stride.h"

#include "base/memory.h"

enum {
    /* A cycle is sought whenever the count of frames seen doubles, between these two. */
    FEWEST_PROBED_FRAMES = 16,
    MOST_PROBED_FRAMES = 4096,
    /* The first frame may have a header, or fixed atoms. */
    FIRST_REGULAR_FRAME = 1
};

static uint64_t offset_by_cycle(const gesso_mark *marks, size_t period, size_t frame) {
    const gesso_mark *cycle = marks + FIRST_REGULAR_FRAME;
    size_t place = frame - FIRST_REGULAR_FRAME;
    return cycle[place % period].offset + place / period * (cycle[period].offset - cycle->offset);
}

gesso_mark gesso_source_mark(const gesso_source *source, size_t frame) {
    const gesso_stride *stride = &source->stride;
    if (frame < stride->first) {
        return source->marks[frame];
    }
    return frame - stride->first < stride->count
               ? (gesso_mark){.offset = offset_by_cycle(source->marks, stride->period, frame)}
               : source->marks[frame - stride->count];
}

/* The shortest that has come round at least twice, or 0. */
static size_t find_period(const gesso_source *source) {
    for (size_t period = 1; 2 * period < source->frame_count; period++) {
        size_t frame = source->frame_count;
        while (frame > period &&
               source->marks[frame].offset == offset_by_cycle(source->marks, period, frame)) {
            frame--;
        }
        if (frame == period) {
            return period;
        }
    }
    return 0;
}

/* Whether a whole frame lies where the cycle puts it. It leaves its step in the source. */
static bool is_in_place(gesso_source *source, size_t period, size_t frame) {
    source->frame = frame;
    gesso_mark start = {.offset = offset_by_cycle(source->marks, period, frame)};
    bool is_there = gesso_stream_seek(&source->stream, start) &&
                    source->reader->read(source, NULL) &&
                    gesso_stream_tell(&source->stream).offset ==
                        offset_by_cycle(source->marks, period, frame + 1);
    source->stream.fault = GESSO_FAULT_NONE;
    return is_there;
}

/* By doubling and then halving: the last cycle whose first frame is in place. */
static size_t find_last_cycle(gesso_source *source, size_t period) {
    size_t low = 1, step = 1;
    for (bool grows = true; step > 0; step = grows ? 2 * step : step / 2) {
        bool is_there = is_in_place(source, period, FIRST_REGULAR_FRAME + (low + step) * period);
        low += is_there ? step : 0;
        grows &= is_there;
    }
    return low;
}

/* Records of other sizes could add up to the same offset, but not to the same step as well. */
static bool has_even_steps(gesso_source *source, size_t period, size_t cycles) {
    uint32_t steps[3];
    const size_t probed[] = {0, 1, cycles};
    for (size_t i = 0; i < GESSO_COUNT(probed); i++) {
        if (!is_in_place(source, period, FIRST_REGULAR_FRAME + probed[i] * period)) {
            return false;
        }
        steps[i] = source->step;
    }
    return steps[2] - steps[0] == (uint32_t)cycles * (steps[1] - steps[0]);
}

void gesso_source_try_stride(gesso_source *source) {
    size_t seen = source->frame_count;
    if (!source->reader->has_regular_frames || seen < FEWEST_PROBED_FRAMES ||
        seen > MOST_PROBED_FRAMES || (seen & (seen - 1)) || source->stride.count > 0 ||
        source->is_counted || gesso_input_compression(source->stream.input)) {
        return;
    }
    size_t period = find_period(source);
    size_t cycles = period ? find_last_cycle(source, period) : 0;
    size_t last = FIRST_REGULAR_FRAME + cycles * period;
    if (last > seen && has_even_steps(source, period, cycles)) {
        source->marks[seen].offset = offset_by_cycle(source->marks, period, last);
        source->stride = (gesso_stride){seen, last - seen, period};
        source->frame_count = last;
    }
}
