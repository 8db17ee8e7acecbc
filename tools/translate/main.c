/* translate passes OUTPUT [NAME FILE]...: the C of each preprocessed shader, and a table of all.
 * translate functions OUTPUT FILE NAME...: a header with those functions of one such file. */
#include "translator.h"

#include <stdlib.h>
#include <string.h>

static translator *start(const char *path) {
    translator *state = calloc(1, sizeof *state);
    if (!state) {
        abort();
    }
    read_tokens(state, path);
    add_builtin_names(state);
    state->condition = constant_term(state, KIND_BOOL, 1);
    return state;
}

static void release(translator *state) {
    free(state->text);
    free(state);
}

static void write_passes(FILE *file, char **arguments, int count) {
    /* The compiler cannot always tell that a term is read only where its guard holds. */
    fputs("#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wsometimes-uninitialized\"\n"
          "#else\n#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n#endif\n"
          "#include \"render/cpu/shader_runtime.h\"\n\n",
          file);
    for (int i = 0; i + 1 < count; i += 2) {
        translator *state = start(arguments[i + 1]);
        write_pass(file, state, i / 2);
        release(state);
    }
    fputs("const gesso_cpu_shader TABLE[] = {\n", file);
    for (int i = 0; i + 1 < count; i += 2) {
        fprintf(file, "    {\"%s\", shade_%d, UNIFORMS_%d, &DEFAULTS_%d},\n", arguments[i], i / 2,
                i / 2, i / 2);
    }
    fputs("    {0}};\n", file);
}

static void write_functions(FILE *file, char **arguments, int count) {
    fputs("#pragma once\n#include \"spatial/lanes.h\"\n\n", file);
    for (int i = 1; i < count; i++) {
        translator *state = start(arguments[0]);
        write_function(file, state, arguments[i]);
        release(state);
    }
}

int main(int count, char **arguments) {
    FILE *file = count > 2 ? fopen(arguments[2], "w") : NULL;
    if (!file) {
        perror("translate");
        return 1;
    }
    (strcmp(arguments[1], "passes") == 0 ? write_passes : write_functions)(file, arguments + 3,
                                                                           count - 3);
    return fclose(file) != 0;
}
