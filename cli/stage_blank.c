/* Noticing that a run's pictures show nothing of its input. */
#include "stage.h"

#include <math.h>
#include <stdlib.h>

enum {
    GLANCE_SIDE = 32
};

/* Whether the picture, before its effects, is all background. */
static bool is_background(const stage *set, const gesso_picture_summary *summary) {
    const float rounding = 2;
    float background[4];
    gesso_color_parse(set->picture.background, background, NULL);
    const uint8_t *pixel = summary->source_corner;
    bool is = summary->is_source_plain && fabsf((float)pixel[3] - 255 * background[3]) < rounding;
    for (int i = 0; i < 3; i++) {
        is &= fabsf((float)pixel[i] - 255 * background[i]) * background[3] < rounding;
    }
    return is;
}

/* Draws the scene with no annotations or effects, at the picture's size divided by `step`. */
static bool try_scene_alone(stage *set, int step, bool *is_blank, gesso_error *error) {
    gesso_picture_summary summary = {0};
    gesso_capture_desc desc = {(set->picture.width + step - 1) / step,
                               (set->picture.height + step - 1) / step,
                               1,
                               set->picture.background,
                               set->picture.no_depth,
                               .summary = &summary};
    uint8_t *rgba = calloc((size_t)desc.width * (size_t)desc.height, 4);
    gesso_capture *capture = gesso_capture_create(set->list, &desc, error);
    set->hides_annotations = true;
    bool ok = capture && (rgba || gesso_fail(error, "out of memory")) &&
              gesso_capture_read(capture, &set->camera, rgba, error);
    set->hides_annotations = false;
    gesso_capture_destroy(capture);
    free(rgba);
    *is_blank = is_background(set, &summary);
    return ok;
}

/* A legend or a scale bar would pass for the model. A glance nearly always finds the model itself.
 */
static bool look_behind_annotations(stage *set, bool *is_blank, gesso_error *error) {
    const int closest_side = 2048;
    int side = set->picture.width > set->picture.height ? set->picture.width : set->picture.height;
    return try_scene_alone(set, 1 + side / GLANCE_SIDE, is_blank, error) &&
           (!*is_blank || try_scene_alone(set, 1 + side / closest_side, is_blank, error));
}

bool stage_judge_picture(stage *set, gesso_error *error) {
    if (set->blankness == NOT_BLANK) {
        return true;
    }
    const gesso_picture_summary *summary = &set->summary;
    bool is_blank = set->kind != STAGE_IMAGE && is_background(set, summary);
    if (!is_blank && set->annotations && !look_behind_annotations(set, &is_blank, error)) {
        return false;
    }
    bool is_wiped = summary->is_result_plain && !summary->is_source_plain;
    set->blankness = is_blank ? BLANK_BACKGROUND : is_wiped ? BLANK_BY_EFFECTS : NOT_BLANK;
    return true;
}

static const char *likely_cause(const stage *set) {
    const options *given = set->given;
    if (set->blankness == BLANK_BY_EFFECTS) {
        return "the effects leave only one colour";
    }
    if (set->kind == STAGE_SHADER) {
        return "it is all background; check what the shader writes, --blend and --background";
    }
    return given->shader ? "it is all background; check the shader's matrices and colour, the "
                           "camera, and --background"
                         : "it is all background; check the camera, --cut, --opacity, and the "
                           "colours against --background";
}

void stage_warn_if_blank(const stage *set) {
    if (set->blankness == BLANK_BACKGROUND || set->blankness == BLANK_BY_EFFECTS) {
        print_warning("%s: the picture shows nothing of the input: %s", set->inputs.items[0].name,
                      likely_cause(set));
    }
}
