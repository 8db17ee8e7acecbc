#include "glsl/complaint.h"

#include "base/numbers.h"
#include "glsl/names.h"

#include <stdio.h>

/* A warning may quote a name with "error" in it. */
static const char *find_error_line(const char *log) {
    for (const char *line = log; *line;) {
        const char *end = line + strcspn(line, "\n");
        const char *error = strcasestr(line, "error");
        const char *warning = strcasestr(line, "warning");
        if (error && error < end && !(warning && warning < error)) {
            return line;
        }
        line = end + (*end != '\0');
    }
    return log;
}

/* Mesa writes "0:12(5): error: cause", NVIDIA "0(12) : error C0000: cause", and most others
 * "ERROR: 0:12: cause". Returns where the cause starts. */
static const char *read_place(const char *line, const char *end, size_t *number) {
    const char *start =
        strncmp(line, "ERROR: ", strlen("ERROR: ")) ? line : line + strlen("ERROR: ");
    int64_t value = 0;
    const char *rest = gesso_parse_integer(start, end, &value);
    rest = rest && rest < end ? gesso_parse_integer(rest + 1, end, &value) : NULL;
    *number = rest && value > 0 ? (size_t)value : 0;
    return rest ? rest + strspn(rest, "0123456789(): ") : start;
}

gesso_complaint gesso_complaint_read(const char *log) {
    gesso_complaint complaint = {0};
    const char *line = find_error_line(log);
    const char *end = line + strcspn(line, "\r\n");
    const char *cause = read_place(line, end, &complaint.line);
    snprintf(complaint.cause, sizeof complaint.cause, "%.*s", (int)(end - cause), cause);
    gesso_restore_names(complaint.cause);
    const char *quote = strpbrk(complaint.cause, "`'\"");
    /* ANGLE puts no quotes round a varying's name. */
    const char *varying = strstr(complaint.cause, "varying ");
    const char *name = quote ? quote + 1 : varying ? varying + strlen("varying ") : NULL;
    if (name) {
        snprintf(complaint.name, sizeof complaint.name, "%.*s", (int)strcspn(name, "`'\" [("),
                 name);
    }
    /* NVIDIA's linker puts a heading over each stage's errors. */
    const char *vertex = strstr(log, "Vertex info");
    const char *fragment = strstr(log, "Fragment info");
    complaint.is_of_vertex_stage = (vertex && vertex < line && !(fragment && fragment < line)) ||
                                   strstr(complaint.cause, "vertex shader") != NULL;
    return complaint;
}
