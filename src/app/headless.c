/* A program's frames on a fixed clock, saved to files. */
#include "app/loop.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "gpu/internal.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_FRAMES_PER_SECOND = 60,
    CHANNELS = 4
};

/* Where a name has %d or the likes of %04d. The rest of it is only text. */
typedef struct numbering {
    const char *start, *end; /* NULL if there is none */
    int digits;
} numbering;

typedef struct recorder {
    uint8_t *rgba;
    size_t capacity;
} recorder;

bool gesso_loop_resolve_headless(gesso_loop *loop, gesso_error *error) {
    gesso_app_headless *headless = &loop->desc.headless;
    const char *frames = getenv("GESSO_APP_FRAMES");
    const char *output = getenv("GESSO_APP_OUTPUT");
    if (frames && *frames) {
        const char *end = frames + strlen(frames);
        int64_t count = 0;
        if (gesso_parse_integer(frames, end, &count) != end || count < 1) {
            return gesso_fail(error, "GESSO_APP_FRAMES must be 1 or more, not '%s'", frames);
        }
        headless->frames = (uint64_t)count;
    }
    headless->output = output && *output ? output : headless->output;
    if (headless->output && headless->frames == 0) {
        headless->frames = 1;
    }
    if (headless->frames_per_second == 0) {
        headless->frames_per_second = DEFAULT_FRAMES_PER_SECOND;
    }
    return (headless->frames_per_second > 0 && isfinite(headless->frames_per_second)) ||
           gesso_fail(error, "frames_per_second must be positive and finite");
}

static numbering find_numbering(const char *name) {
    for (const char *at = name; at && (at = strchr(at, '%')); at++) {
        if (at[1] == 'd') {
            return (numbering){at, at + 2, 1};
        }
        if (at[1] == '0' && gesso_is_digit(at[2]) && at[3] == 'd') {
            return (numbering){at, at + 4, at[2] - '0'};
        }
    }
    return (numbering){0};
}

static bool save(gesso_loop *loop, recorder *files, const char *path, gesso_error *error) {
    gesso_rect size = gesso_target_rect(loop->screen);
    gesso_image_writer_desc file = {
        .path = path, .width = (size_t)size.width, .height = (size_t)size.height};
    size_t row_bytes = file.width * CHANNELS;
    return gesso_reserve(&files->rgba, &files->capacity, row_bytes * file.height, 1, error) &&
           gesso_target_read(loop->screen, size, files->rgba, error) &&
           gesso_image_save(&file, files->rgba + row_bytes * (file.height - 1),
                            -(ptrdiff_t)row_bytes, error);
}

static bool save_numbered(gesso_loop *loop, recorder *files, numbering number, gesso_error *error) {
    const char *name = loop->desc.headless.output;
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%.*s%0*" PRIu64 "%s", (int)(number.start - name),
                          name, number.digits, loop->app.frame, number.end);
    return (size_t)length < sizeof path ? save(loop, files, path, error)
                                        : gesso_fail(error, "the output's name is too long");
}

static bool play_script(gesso_loop *loop, gesso_error *error) {
    const gesso_app_headless *headless = &loop->desc.headless;
    for (size_t i = 0; i < headless->script_length; i++) {
        gesso_event event = headless->script[i].event;
        event.time = 0;
        if (headless->script[i].frame == loop->app.frame &&
            !gesso_loop_deliver(loop, event, error)) {
            return false;
        }
    }
    return gesso_loop_deliver_due(loop, error);
}

/* What a window would settle on. */
static bool settle(gesso_loop *loop, gesso_error *error) {
    return !loop->is_rough || gesso_loop_refine(loop, error);
}

bool gesso_loop_run_headless(gesso_loop *loop, gesso_error *error) {
    const gesso_app_headless *headless = &loop->desc.headless;
    numbering number = find_numbering(headless->output);
    recorder files = {0};
    bool ok = true;
    /* The frame in which the program quits is drawn too, so that there always is a last one. */
    do {
        ok = play_script(loop, error) && gesso_loop_draw_frame(loop, error) &&
             (!number.start || (settle(loop, error) && save_numbered(loop, &files, number, error)));
    } while (ok && !loop->is_quitting && ++loop->app.frame < headless->frames);
    if (ok && headless->output && !number.start) {
        ok = settle(loop, error) && save(loop, &files, headless->output, error);
    }
    free(files.rgba);
    return ok;
}
