#include "glsl/source.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "glsl/clean.h"
#include "gpu/internal.h"
#include "os/input.h"
#include "os/paths.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FILE_BYTES = 4 << 20,
    DEEPEST_INCLUDE = 32,
    LONGEST_QUOTE = 200
};

static const char SPACE[] = " \t";
static const char WORD[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/* A line being read. */
typedef struct place {
    const char *start, *end;
    size_t file, number;
    int depth;
} place;

static bool append_file(gesso_shader_source *source, gesso_shader shader, int depth,
                        gesso_error *error);

/* Where `word` comes next, after any space, returns the text that follows it and its space. */
static const char *after(const char *text, const char *word) {
    text = text ? text + strspn(text, SPACE) : "";
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 ? text + length + strspn(text + length, SPACE) : NULL;
}

static bool append_line(gesso_shader_source *source, const place *at, gesso_error *error) {
    size_t length = (size_t)(at->end - at->start);
    if (!gesso_reserve(&source->text, &source->text_capacity, source->length + length + 2, 1,
                       error) ||
        !gesso_reserve(&source->lines, &source->line_capacity, source->line_count + 1,
                       sizeof *source->lines, error)) {
        return false;
    }
    source->lines[source->line_count++] =
        (gesso_shader_source_line){at->file, at->number, source->length};
    memcpy(source->text + source->length, at->start, length);
    source->length += length;
    source->text[source->length++] = '\n';
    source->text[source->length] = '\0';
    return true;
}

/* Reads `1.0` or `vec3(1.0, 0.5, 0.0)`, up to the semicolon. */
static bool parse_default(const char *text, const char *end, gesso_shader_source_default *result) {
    const char *inside = after(text + strspn(text, WORD), "(");
    text = inside ? inside : text;
    for (const char *next = text; next && result->count < GESSO_COUNT(result->values);) {
        double value = after(next, "true") ? 1 : 0;
        text = after(next, value != 0 ? "true" : "false");
        if (!text && !(text = gesso_parse_real(next, end, &value))) {
            return false;
        }
        text += strspn(text, "fFuU");
        result->values[result->count++] = (float)GESSO_MAX(GESSO_MIN(value, 1e38), -1e38);
        next = inside ? after(text, ",") : NULL;
    }
    return after(inside ? after(text, ")") : text, ";") != NULL;
}

/* Notes the default of the uniform on the line just appended, and blanks it out there. */
static bool take_default(gesso_shader_source *source, gesso_error *error) {
    char *line = source->text + source->lines[source->line_count - 1].start;
    char *equals = line + strcspn(line, "=;");
    if (*equals != '=') {
        return true;
    }
    const char *name_end = equals;
    while (strchr(SPACE, name_end[-1])) {
        name_end--;
    }
    const char *name = name_end;
    while (name > line && strchr(WORD, name[-1])) {
        name--;
    }
    gesso_shader_source_default found = {0};
    snprintf(found.name, sizeof found.name, "%.*s", (int)(name_end - name), name);
    if (name == name_end || !parse_default(after(equals, "="), strchr(line, '\n'), &found)) {
        return gesso_shader_source_fail(source, source->line_count,
                                        "a uniform's default must be plain numbers, on one line",
                                        error);
    }
    memset(equals, ' ', strcspn(equals, ";"));
    if (!gesso_reserve(&source->defaults, &source->default_capacity, source->default_count + 1,
                       sizeof found, error)) {
        return false;
    }
    source->defaults[source->default_count++] = found;
    return true;
}

/* Looks beside the including file and then in the include folders. `real` receives the one name
 * that the file has by any route. */
static bool find_include(const gesso_shader_source *source, const char *includer, const char *name,
                         char path[PATH_MAX], char real[PATH_MAX]) {
    const char *slash = *name == '/' ? NULL : strrchr(includer, '/');
    int length =
        snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - includer) : 0, includer, name);
    const char *const *folder = source->include_folders;
    while (length >= PATH_MAX || !gesso_path_is_regular_file(path) ||
           !gesso_path_resolve(path, real)) {
        if (!folder || !*folder) {
            return false;
        }
        length = snprintf(path, PATH_MAX, "%s/%s", *folder++, name);
    }
    return true;
}

static bool include(gesso_shader_source *source, const place *at, const char *quoted,
                    gesso_error *error) {
    const char *includer = source->files[at->file].path;
    int length = *quoted == '"' || *quoted == '<' ? (int)strcspn(quoted + 1, "\">\r\n") : 0;
    if (length == 0 || at->depth == DEEPEST_INCLUDE) {
        return gesso_fail_at(error, includer, at->number, "%s",
                             length ? "includes are nested too deeply"
                                    : "#include needs a \"file\", in plain quotation marks");
    }
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", length, quoted + 1);
    char path[PATH_MAX];
    char real[PATH_MAX];
    gesso_shader shader = *quoted == '<' ? gesso_builtin_shader(name) : (gesso_shader){0};
    if (!shader.text && !find_include(source, includer, name, path, real)) {
        return gesso_fail_at(error, includer, at->number, "cannot find %s to include", name);
    }
    for (size_t i = 0; i < source->file_count; i++) {
        char earlier[PATH_MAX];
        if (shader.text ? strcmp(source->files[i].path, name) == 0
                        : gesso_path_resolve(source->files[i].path, earlier) &&
                              strcmp(earlier, real) == 0) {
            return true;
        }
    }
    shader.path = shader.text ? shader.path : path;
    return append_file(source, shader, at->depth + 1, error);
}

static bool append_text(gesso_shader_source *source, char *text, place at, gesso_error *error) {
    size_t length = strlen(text);
    if (!gesso_reserve(&source->raw, &source->raw_capacity, source->raw_length + length + 1, 1,
                       error)) {
        return false;
    }
    memcpy(source->raw + source->raw_length, text, length + 1);
    source->raw_length += length;
    const char *unclosed = gesso_glsl_clean(text);
    const char *next = text;
    for (at.number = 1; *next; at.number++) {
        at.start = next;
        at.end = next + strcspn(next, "\r\n");
        next = at.end + (*at.end != '\0') + (strncmp(at.end, "\r\n", 2) == 0);
        if (unclosed && unclosed < at.end) {
            return gesso_fail_at(error, source->files[at.file].path, at.number,
                                 "the comment that starts here has no */");
        }
        const char *directive = after(at.start, "#");
        const char *pragma = after(directive, "pragma");
        const char *included = after(pragma ? pragma : directive, "include");
        const char *declared = after(at.start, "uniform");
        bool is_uniform = declared && strchr(SPACE, declared[-1]);
        if (!(included ? include(source, &at, included, error) : append_line(source, &at, error)) ||
            (is_uniform && !take_default(source, error))) {
            return false;
        }
    }
    return true;
}

char *gesso_shader_read(gesso_shader shader, gesso_error *error) {
    if (shader.text) {
        return gesso_copy_text(shader.text, error);
    }
    gesso_bytes bytes = {0};
    if (gesso_read_file(shader.path, LARGEST_FILE_BYTES, &bytes, error) &&
        (!memchr(bytes.data, 0, bytes.size) ||
         gesso_fail_at(error, shader.path, 0, "a shader must be text in UTF-8 or ASCII"))) {
        return (char *)bytes.data;
    }
    free(bytes.data);
    return NULL;
}

static bool append_file(gesso_shader_source *source, gesso_shader shader, int depth,
                        gesso_error *error) {
    shader.path = shader.path ? shader.path : "shader";
    char *name;
    if (!gesso_reserve(&source->files, &source->file_capacity, source->file_count + 1,
                       sizeof *source->files, error) ||
        !(name = gesso_copy_text(shader.path, error))) {
        return false;
    }
    place start = {.file = source->file_count, .depth = depth};
    source->files[source->file_count++] = (gesso_shader_source_file){name, !shader.text};
    source->main_file = depth == 0 ? start.file : source->main_file;
    char *text = gesso_shader_read(shader, error);
    bool ok = text && append_text(source, text, start, error);
    free(text);
    return ok;
}

bool gesso_shader_source_append(gesso_shader_source *source, gesso_shader shader,
                                gesso_error *error) {
    return append_file(source, shader, 0, error);
}

void gesso_shader_source_release(gesso_shader_source *source) {
    for (size_t i = 0; i < source->file_count; i++) {
        free(source->files[i].path);
    }
    free(source->files);
    free(source->text);
    free(source->raw);
    free(source->lines);
    free(source->defaults);
}

/* The first run of bytes that are not ASCII; it may be empty. */
static gesso_text find_foreign(gesso_text code) {
    const char *start = code.start;
    const char *end = gesso_text_end(code);
    while (start < end && isascii(*start)) {
        start++;
    }
    const char *stop = start;
    while (stop < end && !isascii(*stop)) {
        stop++;
    }
    return gesso_text_between(start, stop);
}

/* With single spaces, since comments and defaults have left gaps. */
static void write_quote(char quote[LONGEST_QUOTE], gesso_text code) {
    size_t length = 0;
    *quote = '\0';
    for (gesso_text word; length < LONGEST_QUOTE && (word = gesso_text_next_word(&code)).length;) {
        length += (size_t)snprintf(quote + length, LONGEST_QUOTE - length, "%s%.*s",
                                   length ? " " : "", (int)word.length, word.start);
    }
}

bool gesso_shader_source_fail(const gesso_shader_source *source, size_t line, const char *cause,
                              gesso_error *error) {
    if (line == 0 || source->line_count == 0) {
        return gesso_fail_at(error, source->files[source->main_file].path, 0, "%s", cause);
    }
    const gesso_shader_source_line *at = &source->lines[GESSO_MIN(line, source->line_count) - 1];
    const char *path = source->files[at->file].path;
    const char *start = source->text + at->start;
    gesso_text code = {start, strcspn(start, "\n")};
    char quote[LONGEST_QUOTE];
    write_quote(quote, code);
    /* A driver's word for such a character is "unexpected end", or the like. */
    gesso_text foreign = find_foreign(code);
    if (foreign.length > 0) {
        return gesso_fail_at(error, path, at->number,
                             "'%.*s' is not ASCII, so GLSL takes it only in a comment, in `%s`",
                             GESSO_QUOTE(foreign), quote);
    }
    return gesso_fail_at(error, path, at->number, "%s, in `%s`", cause, quote);
}
