#include "software/shaders.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>
#include <wchar.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* In the order of gesso_kernel. Each ends with a row of zeros. */
extern const gesso_software_shader gesso_shaders_baseline[], gesso_shaders_avx2[],
    gesso_shaders_avx512[];
static const gesso_software_shader *const TABLES[] = {
    gesso_shaders_baseline,
#ifdef __x86_64__
    gesso_shaders_avx2,
    gesso_shaders_avx512,
#endif
};

/* Fewer take less time than handing them to another thread does. */
enum {
    TASK_PIXELS = 24000
};

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "wmemset() fills words");

typedef struct job {
    const gesso_software_pass *passes;
    size_t count;
    const gesso_planes *target;
    const uint32_t *ground;
    int task_rows;
} job;

const gesso_software_shader *gesso_software_shader_find(gesso_kernel kernel, const char *path) {
    const gesso_software_shader *shader = TABLES[kernel];
    while (shader->path && strcmp(shader->path, path) != 0) {
        shader++;
    }
    return shader->path ? shader : NULL;
}

static bool set_uniform(gesso_software_inputs *inputs, const gesso_software_uniform *place,
                        const gesso_uniform *given) {
    if (place->count == 0) {
        inputs->samplers[place->first] =
            given->data ? *(const gesso_planes *)given->data : (gesso_planes){0};
        return given->data != NULL;
    }
    bool is_float = given->type < GESSO_INT;
    size_t width = (size_t)(given->type - (is_float ? GESSO_FLOAT : GESSO_INT)) + 1;
    if (width * (size_t)GESSO_MAX(given->array_length, 1) < place->count) {
        return false;
    }
    const void *data = given->data ? given->data : &given->value;
    for (size_t i = 0; i < place->count; i++) {
        inputs->numbers[place->first + i] =
            is_float ? ((const float *)data)[i] : (float)((const int32_t *)data)[i];
    }
    return true;
}

bool gesso_software_pass_start(gesso_software_pass *pass, const gesso_software_shader *shader,
                               const gesso_draw_call *call, gesso_error *error) {
    *pass = (gesso_software_pass){shader, *shader->defaults, call->state.scissor};
    static const uint32_t zeros[GESSO_READABLE_WORDS];
    for (size_t i = 0; i < GESSO_SOFTWARE_SAMPLERS; i++) {
        pass->inputs.samplers[i] =
            (gesso_planes){1, 1, {0, 0, 1, 1}, 1, .words = (uint32_t *)zeros};
    }
    for (size_t i = 0; i < call->uniform_count; i++) {
        const gesso_software_uniform *place = shader->uniforms;
        while (place->name && strcmp(place->name, call->uniforms[i].name) != 0) {
            place++;
        }
        if (place->name && !set_uniform(&pass->inputs, place, &call->uniforms[i])) {
            return gesso_fail(error, "'%s' is Gesso's own, and cannot be set", place->name);
        }
    }
    return true;
}

static void run_row(const job *work, int y) {
    const gesso_planes *target = work->target;
    gesso_rect held = target->rect;
    for (size_t plane = 0; work->ground && plane < target->count; plane++) {
        wmemset((wchar_t *)gesso_planes_at(target, plane, held.x, y), (wchar_t)*work->ground,
                (size_t)held.width);
    }
    for (const gesso_software_pass *pass = work->passes; pass < work->passes + work->count;
         pass++) {
        gesso_rect part =
            gesso_rect_intersection(pass->scissor, (gesso_rect){held.x, y, held.width, 1});
        if (gesso_rect_is_empty(part)) {
            continue;
        }
        gesso_run run = {part.x, part.x + part.width, .y = y};
        for (size_t plane = 0; plane < target->count; plane++) {
            run.words[plane] = gesso_planes_at(target, plane, run.start, y);
        }
        pass->shader->shade(&pass->inputs, run);
    }
}

static void run_task(void *user, size_t index, size_t thread) {
    (void)thread;
    const job *work = user;
#ifdef __SSE__
    /* Highlights fade through numbers so small that some processors are a hundred times slower. */
    unsigned mode = _MM_GET_FLUSH_ZERO_MODE();
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    gesso_rect held = work->target->rect;
    int first = (int)index * work->task_rows;
    for (int row = first; row < GESSO_MIN(first + work->task_rows, held.height); row++) {
        run_row(work, held.y + row);
    }
#ifdef __SSE__
    _MM_SET_FLUSH_ZERO_MODE(mode);
#endif
}

void gesso_software_run(const gesso_software_pass *passes, size_t count, const gesso_planes *target,
                        const uint32_t *ground) {
    job work = {passes, count, target, ground, 1 + TASK_PIXELS / target->rect.width};
    gesso_parallel_for(gesso_divide_up((size_t)target->rect.height, (size_t)work.task_rows),
                       run_task, &work);
}
