/* Writes a fragment shader as a C function over a run of pixels, with a table of its uniforms. */
#include "translator.h"

static void run_shader(translator *state) {
    state->kept = varying_term(state, KIND_BOOL, "lane_numbers() < run.end - x");
    value place = {
        .count = 2,
        .parts = {varying_term(state, KIND_FLOAT, PIXEL_CENTERS),
                  term_of(state, KIND_FLOAT, "spread((float)run.y + 0.5F)", NULL, NULL, NULL)}};
    add_variable(state, "gl_FragCoord", place);
    /* It is dropped: the CPU has the depths in its G-buffer already. */
    add_variable(state, "gl_FragDepth", single(constant_term(state, KIND_FLOAT, 0)));
    read_declarations(state);
    run_call(state, "main", NULL, 0);
    if (!state->output) {
        fail(state, "it has no output");
    }
}

static bool is_used(const uniform *declared) {
    bool used = declared->count == 0;
    for (int i = 0; i < declared->count; i++) {
        used |= declared->parts[i]->is_needed;
    }
    return used;
}

/* Like a driver, it lists only the uniforms that bear on the result. */
static void write_uniforms(FILE *file, const translator *state, int index) {
    fprintf(file, "static const gesso_cpu_uniform UNIFORMS_%d[] = {\n", index);
    for (const uniform *each = state->uniforms; each < state->uniforms + state->uniform_count;
         each++) {
        if (is_used(each)) {
            fprintf(file, "    {\"%s\", %d, %d},\n", each->name, each->first, each->count);
        }
    }
    fprintf(file, "    {0}};\n\nstatic const gesso_cpu_inputs DEFAULTS_%d = {.numbers = {", index);
    for (int i = 0; i < state->number_count; i++) {
        fprintf(file, "%.9eF, ", state->defaults[i]);
    }
    fprintf(file, "}};\n_Static_assert(%d <= GESSO_CPU_NUMBERS && ", state->number_count);
    fprintf(file, "%d <= GESSO_CPU_SAMPLERS, \"too many uniforms\");\n\n", state->sampler_count);
}

void write_pass(FILE *file, translator *state, int index) {
    run_shader(state);
    const term **const *output = state->output->value.cells;
    /* A colour has four channels. Of integers, the CPU's buffers hold the first two. */
    bool is_color = (*output[0])->kind == KIND_FLOAT;
    const term *results[] = {state->kept, *output[0], *output[1], *output[2], *output[3]};
    int count = is_color ? 5 : 3;
    find_needed_terms(state, results, count);

    fprintf(file,
            "static void shade_%d(const gesso_cpu_inputs *restrict inputs, gesso_run run) {\n"
            "    const float *numbers = inputs->numbers;\n"
            "    const gesso_planes *samplers = inputs->samplers;\n",
            index);
    write_terms(file, state, false, 4);
    fputs("    for (int x = run.start; x < run.end; x += LANES) {\n", file);
    write_terms(file, state, true, 8);
    fprintf(file, "        store_%s(&run, x", is_color ? "color" : "words");
    for (int i = 0; i < count; i++) {
        fprintf(file, ", %s", results[i]->name);
    }
    fputs(");\n    }\n}\n\n", file);
    write_uniforms(file, state, index);
}
