/* Reading a shader that the C preprocessor has been through. */
#include "translator.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FILE_BYTES = 1 << 17,
    SHOWN_TOKENS = 10
};

void fail(const translator *state, const char *cause) {
    fprintf(stderr, "%s: cannot translate into C: %s, after:", state->path, cause);
    for (int i = state->at < SHOWN_TOKENS ? 0 : state->at - SHOWN_TOKENS; i < state->at; i++) {
        fprintf(stderr, " %s", state->tokens[i]);
    }
    fputc('\n', stderr);
    exit(1);
}

int claim(const translator *state, int *count, int capacity) {
    if (*count >= capacity) {
        fail(state, "the shader is too large");
    }
    return (*count)++;
}

static size_t token_length(const char *text) {
    char *end = (char *)text;
    if (isdigit((unsigned char)text[*text == '.'])) {
        strtod(text, &end);
    }
    while (isalnum((unsigned char)*end) || *end == '_') {
        end++;
    }
    if (end > text) {
        return (size_t)(end - text);
    }
    bool is_doubled = strchr("<>&|+-", text[0]) && text[1] == text[0];
    return is_doubled || (strchr("<>=!+-*/", text[0]) && text[1] == '=') ? 2 : 1;
}

void read_tokens(translator *state, const char *path) {
    state->path = path;
    /* The file goes in the last third, and its tokens, each with a zero, in the first two. */
    char *kept = state->text = calloc(3, LARGEST_FILE_BYTES);
    FILE *file = kept ? fopen(path, "r") : NULL;
    if (!file) {
        fail(state, "it cannot be read");
    }
    char *text = kept + 2 * LARGEST_FILE_BYTES;
    if (fread(text, 1, LARGEST_FILE_BYTES, file) == LARGEST_FILE_BYTES) {
        fail(state, "the file is too large");
    }
    fclose(file);
    for (int count = 0; *(text += strspn(text, " \n"));) {
        size_t length = token_length(text);
        state->tokens[claim(state, &count, MOST_TOKENS - 1)] = memcpy(kept, text, length);
        kept += length + 1;
        text += length;
    }
}

const char *peek(const translator *state) {
    return state->tokens[state->at] ? state->tokens[state->at] : "";
}

const char *take(translator *state) {
    if (!state->tokens[state->at]) {
        fail(state, "it ends too soon");
    }
    return state->tokens[state->at++];
}

bool accept(translator *state, const char *token) {
    bool is_next = strcmp(peek(state), token) == 0;
    state->at += is_next;
    return is_next;
}

void expect(translator *state, const char *token) {
    if (strcmp(take(state), token) != 0) {
        fail(state, "this is not expected");
    }
}

void skip_brackets(translator *state) {
    int depth = 0;
    do {
        char first = *take(state);
        depth += (first == '(' || first == '{') - (first == ')' || first == '}');
    } while (depth > 0);
}
