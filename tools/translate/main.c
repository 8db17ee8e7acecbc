/* translate OUTPUT [NAME FILE]...: writes the C of each preprocessed shader, and a table of all. */
#include "translator.h"

#include <stdlib.h>

/* In the order of term_kind. */
static const char *const C_TYPES[] = {"floats", "ints",    "unsigned_ints",
                                      "ints",   "columns", "words"};

static const term *varying(translator *state, term_kind kind, const char *expression) {
    term *made = (term *)term_of(state, kind, expression, NULL, NULL, NULL);
    made->varies = true;
    return made;
}

static void run_shader(translator *state, const char *path) {
    read_tokens(state, path);
    add_builtin_types(state);
    state->condition = constant_term(state, KIND_BOOL, 1);
    state->kept = varying(state, KIND_BOOL, "lane_numbers() < run.end - x");
    value place = {
        .count = 2,
        .parts = {varying(state, KIND_FLOAT, "centers_from(x)"),
                  term_of(state, KIND_FLOAT, "spread((float)run.y + 0.5F)", NULL, NULL, NULL)}};
    add_variable(state, "gl_FragCoord", place);
    add_variable(state, "gl_FragDepth", single(constant_term(state, KIND_FLOAT, 0)));
    read_declarations(state);
    run_call(state, "main", NULL, 0);
    if (!state->output) {
        fail(state, "it has no output");
    }
}

static void write_terms(FILE *file, const translator *state, bool varies) {
    for (const term *each = state->terms; each < state->terms + state->term_count; each++) {
        if (each->varies == varies) {
            fprintf(file, "%*s%s %s = %s;\n", varies ? 8 : 4, "", C_TYPES[each->kind], each->name,
                    each->expression);
        }
        if (varies && each == state->kept) {
            fprintf(file, "        if (is_none(%s)) continue;\n", each->name);
        }
    }
}

/* A colour goes to the first plane, and its depth to the second. Integers go to one each. */
static void write_stores(FILE *file, const translator *state) {
    const term **const *parts = state->output->value.cells;
    const char *kept = state->kept->name;
    const char *words[] = {(*parts[0])->name, (*parts[1])->name};
    char packed[LONGEST_TEXT];
    if ((*parts[0])->kind == KIND_FLOAT) {
        snprintf(packed, sizeof packed, "packed(%s, %s, %s, %s)", words[0], words[1],
                 (*parts[2])->name, (*parts[3])->name);
        words[0] = packed;
        words[1] = (*find_variable(state, "gl_FragDepth")->value.cells[0])->name;
    }
    for (int i = 0; i < 2; i++) {
        fprintf(file, "        if (run.words[%d]) store(run.words[%d] + (x - run.start), ", i, i);
        fprintf(file, "(unsigned_ints)%s, %s);\n", words[i], kept);
    }
}

static void write_shader(FILE *file, const translator *state, int index) {
    fprintf(file,
            "static void shade_%d(const gesso_software_inputs *restrict inputs, gesso_run run) {\n",
            index);
    fputs("    const float *numbers = inputs->numbers;\n"
          "    const gesso_planes *samplers = inputs->samplers;\n",
          file);
    write_terms(file, state, false);
    fputs("    for (int x = run.start; x < run.end; x += LANES) {\n", file);
    write_terms(file, state, true);
    write_stores(file, state);
    fprintf(file, "    }\n}\n\nstatic const gesso_software_uniform UNIFORMS_%d[] = {\n", index);
    for (int i = 0; i < state->uniform_count; i++) {
        const uniform *each = &state->uniforms[i];
        fprintf(file, "    {\"%s\", %d, %d},\n", each->name, each->first, each->count);
    }
    fprintf(file, "    {0}};\n\nstatic const gesso_software_inputs DEFAULTS_%d = {{", index);
    for (int i = 0; i < state->number_count; i++) {
        fprintf(file, "%.9eF, ", state->defaults[i]);
    }
    fprintf(file, "}};\n_Static_assert(%d <= GESSO_SOFTWARE_NUMBERS && ", state->number_count);
    fprintf(file, "%d <= GESSO_SOFTWARE_SAMPLERS, \"too many uniforms\");\n\n",
            state->sampler_count);
}

int main(int count, char **arguments) {
    FILE *file = count > 1 ? fopen(arguments[1], "w") : NULL;
    if (!file) {
        perror("translate");
        return 1;
    }
    fputs("#include \"software/words.h\"\n\n", file);
    for (int i = 2; i + 1 < count; i += 2) {
        translator *state = calloc(1, sizeof *state);
        if (!state) {
            abort();
        }
        run_shader(state, arguments[i + 1]);
        write_shader(file, state, i / 2);
        free(state->text);
        free(state);
    }
    fputs("const gesso_software_shader TABLE[] = {\n", file);
    for (int i = 2; i + 1 < count; i += 2) {
        fprintf(file, "    {\"%s\", shade_%d, UNIFORMS_%d, &DEFAULTS_%d},\n", arguments[i], i / 2,
                i / 2, i / 2);
    }
    fputs("    {0}};\n", file);
    return fclose(file) != 0;
}
