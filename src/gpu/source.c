#include "gpu/source.h"

#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "gpu/internal.h"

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
static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

/* A line being read. */
typedef struct place {
    const char *start, *end;
    size_t file, number;
    int depth;
} place;

static bool append_file(gesso_source *source, gesso_shader shader, int depth, gesso_error *error);

/* Where `word` comes next, after any space, returns the text that follows it and its space. */
static const char *after(const char *text, const char *word) {
    text = text ? text + strspn(text, SPACE) : "";
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 ? text + length + strspn(text + length, SPACE) : NULL;
}

static bool append_line(gesso_source *source, const place *at, gesso_error *error) {
    size_t length = (size_t)(at->end - at->start);
    if (!gesso_reserve(&source->text, &source->text_capacity, source->length + length + 2, 1,
                       error) ||
        !gesso_reserve(&source->lines, &source->line_capacity, source->line_count + 1,
                       sizeof *source->lines, error)) {
        return false;
    }
    source->lines[source->line_count++] = (gesso_source_line){at->file, at->number, source->length};
    memcpy(source->text + source->length, at->start, length);
    source->length += length;
    source->text[source->length++] = '\n';
    source->text[source->length] = '\0';
    return true;
}

/* Reads `1.0` or `vec3(1.0, 0.5, 0.0)`, up to the semicolon. */
static bool parse_default(const char *text, const char *end, gesso_source_default *result) {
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
static bool take_default(gesso_source *source, const place *at, gesso_error *error) {
    char *line = source->text + source->lines[source->line_count - 1].start;
    char *equals = line + strcspn(line, "=;/");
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
    gesso_source_default found = {0};
    snprintf(found.name, sizeof found.name, "%.*s", (int)(name_end - name), name);
    if (name == name_end || !parse_default(after(equals, "="), strchr(line, '\n'), &found)) {
        return gesso_fail_at(error, source->files[at->file].path, at->number,
                             "a uniform's default must be plain numbers, on one line");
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
static bool find_include(const gesso_source *source, const char *includer, const char *name,
                         char path[PATH_MAX], char real[PATH_MAX]) {
    const char *slash = *name == '/' ? NULL : strrchr(includer, '/');
    int length =
        snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - includer) : 0, includer, name);
    const char *const *folder = source->include_folders;
    while (length >= PATH_MAX || !realpath(path, real)) {
        if (!folder || !*folder) {
            return false;
        }
        length = snprintf(path, PATH_MAX, "%s/%s", *folder++, name);
    }
    return true;
}

static bool include(gesso_source *source, const place *at, const char *quoted, gesso_error *error) {
    const char *includer = source->files[at->file].path;
    int length = *quoted == '"' || *quoted == '<' ? (int)strcspn(quoted + 1, "\">\r\n") : 0;
    if (length == 0 || at->depth == DEEPEST_INCLUDE) {
        return gesso_fail_at(error, includer, at->number, "%s",
                             length ? "includes are nested too deeply"
                                    : "#include needs a \"file\"");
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
                        : realpath(source->files[i].path, earlier) && strcmp(earlier, real) == 0) {
            return true;
        }
    }
    shader.path = shader.text ? shader.path : path;
    return append_file(source, shader, at->depth + 1, error);
}

/* Whether a block comment is open after the line. */
static bool ends_in_comment(const place *at, bool in_comment) {
    for (const char *c = at->start; c + 1 < at->end; c++) {
        if (!in_comment && c[0] == '/' && c[1] == '/') {
            break;
        }
        if (strncmp(c, in_comment ? "*/" : "/*", 2) == 0) {
            in_comment = !in_comment;
            c++;
        }
    }
    return in_comment;
}

static bool append_text(gesso_source *source, const char *text, place at, gesso_error *error) {
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        text += strlen(BYTE_ORDER_MARK);
    }
    bool in_comment = false;
    for (at.number = 1; *text; at.number++) {
        at.start = text;
        at.end = text + strcspn(text, "\r\n");
        text = at.end + (*at.end != '\0') + (strncmp(at.end, "\r\n", 2) == 0);
        const char *code = in_comment ? "" : at.start;
        const char *directive = after(code, "#");
        const char *pragma = after(directive, "pragma");
        const char *included = after(pragma ? pragma : directive, "include");
        const char *declared = after(code, "uniform");
        bool is_uniform = declared && strchr(SPACE, declared[-1]);
        if (!(included ? include(source, &at, included, error) : append_line(source, &at, error)) ||
            (is_uniform && !take_default(source, &at, error))) {
            return false;
        }
        in_comment = ends_in_comment(&at, in_comment);
    }
    return true;
}

static bool read_text(const char *path, gesso_bytes *bytes, gesso_error *error) {
    return gesso_read_file(path, LARGEST_FILE_BYTES, bytes, error) &&
           (!memchr(bytes->data, 0, bytes->size) ||
            gesso_fail_at(error, path, 0, "a shader must be text in UTF-8 or ASCII"));
}

static bool append_file(gesso_source *source, gesso_shader shader, int depth, gesso_error *error) {
    const char *path = shader.path ? shader.path : "shader";
    char *name;
    if (!gesso_reserve(&source->files, &source->file_capacity, source->file_count + 1,
                       sizeof *source->files, error) ||
        !(name = gesso_copy_text(path, error))) {
        return false;
    }
    place start = {.file = source->file_count, .depth = depth};
    source->files[source->file_count++] = (gesso_source_file){name, !shader.text};
    source->main_file = depth == 0 ? start.file : source->main_file;
    gesso_bytes bytes = {0};
    bool ok = (shader.text || read_text(path, &bytes, error)) &&
              append_text(source, shader.text ? shader.text : (char *)bytes.data, start, error);
    free(bytes.data);
    return ok;
}

bool gesso_source_append(gesso_source *source, gesso_shader shader, gesso_error *error) {
    return append_file(source, shader, 0, error);
}

void gesso_source_release(gesso_source *source) {
    for (size_t i = 0; i < source->file_count; i++) {
        free(source->files[i].path);
    }
    free(source->files);
    free(source->text);
    free(source->lines);
    free(source->defaults);
}

bool gesso_source_fail(const gesso_source *source, size_t line, const char *cause,
                       gesso_error *error) {
    if (line == 0 || source->line_count == 0) {
        return gesso_fail_at(error, source->files[source->main_file].path, 0, "%s", cause);
    }
    const gesso_source_line *at = &source->lines[GESSO_MIN(line, source->line_count) - 1];
    const char *start = source->text + at->start + strspn(source->text + at->start, SPACE);
    char code[LONGEST_QUOTE];
    snprintf(code, sizeof code, "%.*s", (int)strcspn(start, "\n"), start);
    for (char *tab = code; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
    return gesso_fail_at(error, source->files[at->file].path, at->number, "%s, in `%s`", cause,
                         code);
}
