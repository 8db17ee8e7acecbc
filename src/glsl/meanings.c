#include "glsl/meanings.h"

#include "base/memory.h"
#include "spatial/lens.h"

static const float WHITE[4] = {1, 1, 1, 1};
/* In distances of the eye: far enough to pass for a direction. */
static const float LIGHT_DISTANCE = 1000;

static void resolve_matrices(gesso_meanings *meanings, const gesso_shader_inputs *inputs) {
    glm_mat4_identity(meanings->model);
    glm_mat4_identity(meanings->view);
    glm_mat4_identity(meanings->projection);
    if (inputs->position.buffer) {
        gesso_view whole = {inputs->view->camera, inputs->view->width,
                            .height = inputs->view->height};
        gesso_view_matrix(&whole, (float *)meanings->view);
        gesso_view_projection(&whole, (float *)meanings->projection);
    }
    const float *given[] = {inputs->model_matrix, inputs->view_matrix, inputs->projection_matrix};
    void *places[] = {meanings->model, meanings->view, meanings->projection};
    for (size_t i = 0; i < GESSO_COUNT(given); i++) {
        if (given[i]) {
            memcpy(places[i], given[i], sizeof(mat4));
        }
    }
}

/* Maps the whole picture's clip space to the tile's, and the tile's pixels back to the picture's.
 */
static void resolve_tile(gesso_meanings *meanings, const gesso_shader_inputs *inputs) {
    const gesso_view *view = inputs->view;
    gesso_lens lens = gesso_lens_of(view);
    gesso_rect tile = lens.tile;
    double scale = GESSO_MAX(view->scale, 1);
    for (int axis = 0; axis < 2; axis++) {
        double whole = axis ? view->height : view->width;
        double size = axis ? tile.height : tile.width;
        double start = (double)(axis ? tile.y : tile.x) + view->offset[axis];
        double sign = axis && inputs->top_row_first ? -1 : 1;
        meanings->resolution[axis] = (float)(whole / scale);
        meanings->tile[axis] = (float)(sign * whole / size - 1);
        meanings->tile[2 + axis] = (float)(sign * (whole - 2 * start - size) / size);
        meanings->pixel_map[axis] = (float)(sign / scale - 1);
        meanings->pixel_map[2 + axis] = (float)((start + (sign < 0 ? size : 0)) / scale);
    }
    meanings->point[2] = (float)(scale - 1);
    meanings->near_distance = lens.near_distance;
    meanings->far_distance = lens.far_distance;
}

void gesso_meanings_resolve(gesso_meanings *meanings, const gesso_shader_inputs *inputs) {
    *meanings = (gesso_meanings){.tint = inputs->tint ? inputs->tint : WHITE,
                                 .clock = inputs->clock ? *inputs->clock : (gesso_shader_clock){0},
                                 .alpha_form = {inputs->premultiplied},
                                 .is_opaque = inputs->is_opaque,
                                 .has_positions = inputs->position.buffer != NULL};
    memcpy(meanings->textures, inputs->textures, sizeof meanings->textures);
    memcpy(meanings->light, inputs->light, sizeof meanings->light);
    if (glm_vec3_norm2(meanings->light) == 0) {
        memcpy(meanings->light, GESSO_DEFAULT_LIGHT, sizeof meanings->light);
    }
    glm_vec3_normalize(meanings->light);
    gesso_shader_clock *clock = &meanings->clock;
    clock->delta_seconds = gesso_clock_delta(clock);
    if (clock->date[0] == 0) {
        memcpy(clock->date, (float[]){2000, 0, 1, (float)clock->seconds}, sizeof clock->date);
    }
    resolve_matrices(meanings, inputs);
    resolve_tile(meanings, inputs);
}

static void matrix_value(gesso_meanings *meanings, const gesso_known_name *name, mat4 value) {
    gesso_meaning what = name->meaning;
    glm_mat4_identity(value);
    if (what == GESSO_MEANS_IDENTITY) {
        return;
    }
    if (what == GESSO_MEANS_PROJECTION || what >= GESSO_MEANS_VIEW_PROJECTION) {
        glm_mat4_copy(meanings->projection, value);
    }
    if (what == GESSO_MEANS_VIEW || what >= GESSO_MEANS_MODEL_VIEW) {
        glm_mat4_mul(value, meanings->view, value);
    }
    if (what == GESSO_MEANS_MODEL || what == GESSO_MEANS_MODEL_VIEW ||
        what == GESSO_MEANS_MODEL_VIEW_PROJECTION) {
        glm_mat4_mul(value, meanings->model, value);
    }
    if (name->detail & GESSO_INVERSE) {
        glm_mat4_inv(value, value);
    }
    if (name->detail & GESSO_TRANSPOSE) {
        glm_mat4_transpose(value);
    }
}

static void light_value(gesso_meanings *meanings, const gesso_known_name *name, vec4 value) {
    gesso_meaning what = name->meaning;
    mat4 camera;
    glm_mat4_inv(meanings->view, camera);
    float eye_distance = glm_vec3_norm(camera[3]);
    if (name->detail == GESSO_IN_VIEW) {
        glm_mat4_identity(camera);
    }
    glm_vec4(meanings->light, 0, value);
    if (what == GESSO_MEANS_EYE) {
        glm_vec4_copy(camera[3], value);
    } else if (what == GESSO_MEANS_HALF_VECTOR) {
        value[2] += 1;
        glm_vec3_normalize(value);
    } else {
        glm_mat4_mulv(camera, value, value);
        glm_vec3_normalize(value);
    }
    if (what == GESSO_MEANS_LIGHT_POSITION) {
        glm_vec3_scale(value, LIGHT_DISTANCE * fmaxf(eye_distance, 1), value);
        value[3] = 1;
    }
}

/* Cocos2D's four clocks. Its random numbers follow the time, so that all tiles agree. */
static float clock_value(gesso_meaning what, double seconds, int index) {
    static const double SPEEDS[] = {0.1, 1, 2, 4};
    double angle = seconds / (8 >> index);
    double noise = sin((seconds + index + 1) * 12.9898) * 43758.5453;
    return (float)(what == GESSO_MEANS_TIMES     ? seconds * SPEEDS[index]
                   : what == GESSO_MEANS_SINES   ? sin(angle)
                   : what == GESSO_MEANS_COSINES ? cos(angle)
                                                 : noise - floor(noise));
}

static void vector_value(const gesso_meanings *meanings, const gesso_known_name *name, vec4 value) {
    const gesso_shader_clock *clock = &meanings->clock;
    const float *size = meanings->resolution;
    const struct {
        const float *numbers;
        size_t count;
    } stored[GESSO_MEANS_CONSTANT + 1] = {
        [GESSO_MEANS_TINT] = {meanings->tint, 4},
        [GESSO_MEANS_TIME] = {(float[]){(float)clock->seconds}, 1},
        [GESSO_MEANS_DELTA] = {&clock->delta_seconds, 1},
        [GESSO_MEANS_FRAME_RATE] = {(float[]){1 / clock->delta_seconds}, 1},
        [GESSO_MEANS_FRAME] = {(float[]){(float)clock->frame}, 1},
        [GESSO_MEANS_DATE] = {clock->date, 4},
        [GESSO_MEANS_MOUSE] = {clock->mouse, 4},
        [GESSO_MEANS_RESOLUTION] = {(float[]){size[0], size[1], 1}, 3},
        [GESSO_MEANS_VIEWPORT] = {(float[]){0, 0, size[0], size[1]}, 4},
        [GESSO_MEANS_CENTER] = {(float[]){size[0] / 2, size[1] / 2}, 2},
        [GESSO_MEANS_NEAR] = {&meanings->near_distance, 1},
        [GESSO_MEANS_FAR] = {&meanings->far_distance, 1},
        [GESSO_MEANS_OPAQUE] = {&meanings->is_opaque, 1},
        [GESSO_MEANS_TILE] = {meanings->tile, 4},
        [GESSO_MEANS_PIXEL_MAP] = {meanings->pixel_map, 4},
        [GESSO_MEANS_POINT] = {meanings->point, 3},
        [GESSO_MEANS_ALPHA_FORM] = {meanings->alpha_form, 2},
        [GESSO_MEANS_CONSTANT] = {(float[]){name->constant, name->constant, name->constant, 1}, 4}};
    if (stored[name->meaning].numbers) {
        memcpy(value, stored[name->meaning].numbers, stored[name->meaning].count * sizeof(float));
    }
}

void gesso_meanings_value(gesso_meanings *meanings, const gesso_known_name *name, mat4 value) {
    gesso_meaning what = name->meaning;
    glm_mat4_zero(value);
    if (gesso_meaning_is_matrix(what)) {
        matrix_value(meanings, name, value);
    } else if (what <= GESSO_MEANS_HALF_VECTOR) {
        light_value(meanings, name, value[0]);
    } else if (what >= GESSO_MEANS_TIMES && what <= GESSO_MEANS_RANDOM) {
        for (int i = 0; i < 4; i++) {
            value[0][i] = clock_value(what, meanings->clock.seconds, i);
        }
    } else if (what == GESSO_MEANS_TEXTURE_SIZE && meanings->textures[name->detail]) {
        gesso_rect size = gesso_texture_rect(meanings->textures[name->detail]);
        glm_vec3_copy((vec3){(float)size.width, (float)size.height, 1}, value[0]);
    } else {
        vector_value(meanings, name, value[0]);
    }
}
