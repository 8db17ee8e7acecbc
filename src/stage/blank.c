/* Noticing that a run's pictures show nothing of its input. */
#include "stage/stage.h"

#include <math.h>

enum {
    GLANCE_SIDE = 32
};

/* Whether the picture, before its effects, is all background. */
static bool is_background(const gesso_build *set, const gesso_picture_summary *summary) {
    const float rounding = 2;
    float background[4];
    gesso_color_parse(set->parts.picture.background, background, NULL);
    const uint8_t *pixel = summary->source_corner;
    bool is = summary->is_source_plain && fabsf((float)pixel[3] - 255 * background[3]) < rounding;
    for (int i = 0; i < 3; i++) {
        is &= fabsf((float)pixel[i] - 255 * background[i]) * background[3] < rounding;
    }
    return is;
}

/* Draws the scene with no annotations or effects, at the picture's size divided by `step`. */
static bool try_scene_alone(gesso_build *set, int step, bool *is_blank, gesso_error *error) {
    gesso_picture_summary summary = {0};
    gesso_capture_desc desc = {(set->parts.picture.width + step - 1) / step,
                               (set->parts.picture.height + step - 1) / step,
                               1,
                               set->parts.picture.background,
                               set->parts.picture.no_depth,
                               .summary = &summary};
    set->hides_annotations = true;
    bool ok = gesso_build_glance(set, &desc, error);
    set->hides_annotations = false;
    *is_blank = is_background(set, &summary);
    return ok;
}

/* A legend or a scale bar would pass for the model. A glance nearly always finds the model itself.
 */
static bool look_behind_annotations(gesso_build *set, bool *is_blank, gesso_error *error) {
    const int closest_side = 2048;
    int side = set->parts.picture.width > set->parts.picture.height ? set->parts.picture.width
                                                                    : set->parts.picture.height;
    return try_scene_alone(set, 1 + side / GLANCE_SIDE, is_blank, error) &&
           (!*is_blank || try_scene_alone(set, 1 + side / closest_side, is_blank, error));
}

bool gesso_build_judge_picture(gesso_build *set, gesso_error *error) {
    if (set->blankness == GESSO_NOT_BLANK) {
        return true;
    }
    const gesso_picture_summary *summary = &set->summary;
    bool is_blank = set->parts.kind != GESSO_STAGE_IMAGE && is_background(set, summary);
    if (!is_blank && set->annotations && !look_behind_annotations(set, &is_blank, error)) {
        return false;
    }
    bool is_wiped = summary->is_result_plain && !summary->is_source_plain;
    set->blankness = is_blank   ? GESSO_BLANK_BACKGROUND
                     : is_wiped ? GESSO_BLANK_BY_EFFECTS
                                : GESSO_NOT_BLANK;
    return true;
}

static const char *likely_cause(const gesso_build *set) {
    const gesso_choices *given = set->given;
    if (set->blankness == GESSO_BLANK_BY_EFFECTS) {
        return "the effects leave only one colour";
    }
    if (set->inputs->items[0].is_empty) {
        return "the frame has no atoms";
    }
    if (set->parts.kind == GESSO_STAGE_SHADER) {
        return "it is all background; check what the shader writes, --blend and --background";
    }
    return given->shaders[0] ? "it is all background; check the shader's matrices and colour, the "
                               "camera, and --background"
                             : "it is all background; check the camera, --cut, --opacity, and the "
                               "colours against --background";
}

void gesso_build_warn_if_blank(gesso_build *set) {
    if (set->blankness == GESSO_BLANK_BACKGROUND || set->blankness == GESSO_BLANK_BY_EFFECTS) {
        gesso_warn(&set->stage->desc.warnings, "%s: the picture shows nothing of the input: %s",
                   set->inputs->items[0].name, likely_cause(set));
    }
}
