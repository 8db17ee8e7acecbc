/* For tests of the stage. */
#ifndef TESTS_STAGE_CHECKS_H
#define TESTS_STAGE_CHECKS_H

#include "support/command.h"
#include "support/outputs.h"

#include <unistd.h>

static gesso_error error;

/* A group's set-up, which also moves into the scratch folder. moving.xyz has three frames. */
static inline int write_stage_inputs(void **state) {
    const char *frame = "3\nLattice=\"9 0 0 0 9 0 0 0 9\"\nO %d 1 1\nN 4 %d 1\nS 1 4 4\n";
    write_text("moving.xyz", formatted("%s%s%s", formatted(frame, 1, 1), formatted(frame, 2, 3),
                                       formatted(frame, 3, 7)));
    return write_command_inputs(state) || chdir(scratch_path(""));
}

/* At a small size. `path` may be NULL. */
static inline gesso_stage *stage_of(const char *path, const gesso_stage_desc *desc) {
    gesso_stage *stage = gesso_stage_create(desc, &error);
    assert_ok(stage && (!path || gesso_stage_add_file(stage, path, &error)) &&
              gesso_stage_set(stage, "size", "48x32", &error));
    return stage;
}

/* It has no pixels after a failure. */
static inline picture try_picture(gesso_stage *stage) {
    gesso_image_writer_desc size;
    if (!gesso_stage_measure(stage, &size, &error)) {
        return (picture){0};
    }
    picture image = {(int)size.width, (int)size.height, keep(calloc(size.width * size.height, 4))};
    return gesso_stage_draw(stage, image.rgba, size.width * size.height * 4, &error) ? image
                                                                                     : (picture){0};
}

static inline picture picture_of(gesso_stage *stage) {
    picture image = try_picture(stage);
    require(image.rgba, "%s", error.message);
    return image;
}

static inline bool are_same(picture a, picture b) {
    return a.width == b.width && a.height == b.height && (!a.rgba || count_different(a, b, 0) == 0);
}

#endif
