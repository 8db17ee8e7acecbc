/* Running screen passes on all cores, a band of rows to a task. */
#include "base/memory.h"
#include "base/parallel.h"
#include "render/cpu/cpu.h"

#include <limits.h>
#include <wchar.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Fewer take less time than handing them to another thread does. */
enum {
    TASK_PIXELS = 24000
};

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "wmemset() fills words");

/* Either shades `rect` of the output, or lays `over` on it. */
typedef struct row_job {
    gesso_screen_buffer *output;
    gesso_rect rect;
    const gesso_cpu_shader *shader;
    gesso_cpu_inputs inputs;
    bool blends_under;
    const gesso_planes *over;
    const gesso_screen_buffer *tiled; /* an input with empty tiles, or NULL */
    int margin;                       /* that it has */
    gesso_rect rows;                  /* all of the output if that is blank, and else `rect` */
    int task_rows;
} row_job;

static void run_span(const row_job *job, int y, int start, int end) {
    const gesso_planes *planes = &job->output->planes;
    gesso_run run = {GESSO_MAX(start, job->rect.x), GESSO_MIN(end, job->rect.x + job->rect.width),
                     y, .blends_under = job->blends_under};
    if (run.start >= run.end) {
        return;
    }
    for (size_t plane = 0; plane < planes->count; plane++) {
        run.words[plane] = gesso_planes_at(planes, plane, run.start, y);
    }
    if (job->shader) {
        job->shader->shade(&job->inputs, run);
    } else {
        gesso_blend_over(run.words[0], gesso_planes_at(job->over, 0, run.start, y),
                         (size_t)(run.end - run.start));
    }
}

/* Runs over each stretch of tiles that are not empty. */
static void run_tiles(const row_job *job, int y) {
    gesso_rect held = job->tiled->planes.rect;
    int columns = (int)gesso_divide_up((size_t)held.width, GESSO_TILE_SIDE);
    const uint8_t *levels =
        job->tiled->tile_levels + (y + job->margin - held.y) / GESSO_TILE_SIDE * columns;
    int left = held.x - job->margin;
    for (int first = 0, end; first < columns; first = end + 1) {
        for (end = first; end < columns && levels[end] > job->tiled->level;) {
            end++;
        }
        run_span(job, y, left + first * GESSO_TILE_SIDE, left + end * GESSO_TILE_SIDE);
    }
}

static void run_row(const row_job *job, int y) {
    const gesso_planes *planes = &job->output->planes;
    for (size_t plane = 0; !job->output->is_in_memory && plane < planes->count; plane++) {
        wmemset((wchar_t *)gesso_planes_at(planes, plane, planes->rect.x, y),
                (wchar_t)job->output->ground, (size_t)planes->rect.width);
    }
    if (y < job->rect.y || y >= job->rect.y + job->rect.height) {
        return;
    }
    if (job->tiled) {
        run_tiles(job, y);
    } else {
        run_span(job, y, INT_MIN, INT_MAX);
    }
}

static void run_task(void *user, size_t index, size_t thread) {
    (void)thread;
    const row_job *job = user;
#ifdef __x86_64__
    /* Highlights fade through numbers so small that some processors are a hundred times slower. */
    unsigned mode = _MM_GET_FLUSH_ZERO_MODE();
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    int first = (int)index * job->task_rows;
    for (int row = first; row < GESSO_MIN(first + job->task_rows, job->rows.height); row++) {
        run_row(job, job->rows.y + row);
    }
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(mode);
#endif
}

/* A blank output is filled with its ground on the way, while each row is in the cache. */
static bool run_rows(row_job *job, gesso_error *error) {
    gesso_screen_buffer *output = job->output;
    if (!gesso_planes_allocate(&output->planes, error)) {
        return false;
    }
    job->rect = gesso_rect_intersection(job->rect, output->planes.rect);
    job->rows = output->is_in_memory ? job->rect : output->planes.rect;
    if (!gesso_rect_is_empty(job->rows)) {
        job->task_rows = 1 + TASK_PIXELS / job->rows.width;
        gesso_parallel_for(gesso_divide_up((size_t)job->rows.height, (size_t)job->task_rows),
                           run_task, job);
    }
    output->is_in_memory = true;
    return true;
}

static void set_uniform(row_job *job, const gesso_uniform *given) {
    const gesso_cpu_uniform *place = gesso_cpu_uniform_find(job->shader, given->name);
    bool is_float = given->type < GESSO_INT;
    size_t width = (size_t)(given->type - (is_float ? GESSO_FLOAT : GESSO_INT)) + 1;
    size_t count = width * (size_t)GESSO_MAX(given->array_length, 1);
    const void *data = given->data ? given->data : &given->value;
    for (size_t i = 0; place && i < GESSO_MIN(place->count, count); i++) {
        job->inputs.numbers[place->first + i] =
            is_float ? ((const float *)data)[i] : (float)((const int32_t *)data)[i];
    }
}

static void set_int(row_job *job, const char *name, uint32_t value) {
    set_uniform(job, &(gesso_uniform){name, GESSO_INT, .value.ints = {(int32_t)value}});
}

static void set_input(row_job *job, const gesso_pass_input *input) {
    static const uint32_t zeros[GESSO_READABLE_WORDS];
    gesso_planes planes = input->buffer
                              ? input->buffer->planes
                              : (gesso_planes){1, 1, {0, 0, 1, 1}, 1, .words = (uint32_t *)zeros};
    job->inputs.samplers[gesso_cpu_uniform_find(job->shader, input->name)->first] = planes;
    set_uniform(
        job, &(gesso_uniform){input->texel_name, GESSO_VEC2,
                              .value.floats = {1 / (float)planes.width, 1 / (float)planes.height}});
}

static bool run_pass(gesso_render *render, gesso_screen_pass *screen) {
    const gesso_renderer *renderer = render->renderer;
    const gesso_look *look = screen->look;
    const gesso_draw_call *call = &screen->pass.call;
    row_job job = {screen->output, call->state.scissor,
                   look ? renderer->looks[look->number].cpu_shader
                        : gesso_cpu_shader_find(renderer->kernel, screen->path),
                   .blends_under = call->state.blend == GESSO_BLEND_UNDER};
    bool is_in_memory = job.shader != NULL;
    for (size_t i = 0; i < GESSO_PASS_INPUTS; i++) {
        is_in_memory &= !screen->inputs[i].buffer || screen->inputs[i].buffer->is_in_memory;
    }
    if (!is_in_memory) {
        return gesso_fail(render->error, "the scene has changed since the picture's survey");
    }
    const gesso_screen_buffer *first = screen->inputs[0].buffer;
    job.tiled = first && first->tile_levels ? first : NULL;
    job.margin = render->margin;
    job.inputs = *job.shader->defaults;
    for (size_t i = 0; i < call->uniform_count; i++) {
        set_uniform(&job, &call->uniforms[i]);
    }
    for (size_t i = 0; i < GESSO_PASS_INPUTS && screen->inputs[i].name; i++) {
        set_input(&job, &screen->inputs[i]);
    }
    for (size_t i = 0; look && i < GESSO_SHADING_FEATURES; i++) {
        set_int(&job, GESSO_FEATURE_NAMES[i], screen->features >> i & 1);
    }
    set_int(&job, "LIGHT_COUNT", screen->features / GESSO_ONE_LIGHT);
    return (!look ||
            (gesso_cpu_apply_settings(job.shader, render->scene->desc.settings, &job.inputs,
                                      render->error) &&
             gesso_cpu_apply_settings(job.shader, look->settings, &job.inputs, render->error))) &&
           run_rows(&job, render->error);
}

static bool composite(gesso_render *render, gesso_screen_buffer *colors,
                      gesso_screen_buffer *depths, bool is_opaque) {
    (void)depths;
    (void)is_opaque;
    return run_rows(&(row_job){render->pixmap, colors->planes.rect, .over = &colors->planes},
                    render->error);
}

const gesso_back_end GESSO_CPU_BACK_END = {gesso_cpu_rasterize, gesso_cpu_peel, run_pass,
                                           composite};
