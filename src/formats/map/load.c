#include "formats/map/readers.h"

#include "base/error.h"
#include "formats/format.h"

#include <limits.h>

typedef struct map_format {
    gesso_format format;
    gesso_map_reader *read;
    bool is_text, has_columns;
} map_format;

static const map_format FORMATS[] = {
    {{"ccp4", {".ccp4", ".map", ".mrc", ".rec"}}, gesso_read_ccp4, false, false},
    {{"dx", {".dx"}}, gesso_read_dx, true, false},
    {{"cube", {".cube", ".cub"}}, gesso_read_cube, true, false},
    {{"mtz", {".mtz"}}, gesso_read_mtz, false, true},
    {{"sf-cif", {"-sf.cif", "_map_coef.cif"}}, gesso_read_sf_cif, true, true},
};

static const map_format *find_format(const char *path, const char *name) {
    return GESSO_FIND_FORMAT(FORMATS, path, path && gesso_is_emdb_entry(path) ? "ccp4" : name);
}

const char *gesso_map_format(const char *path, const char *format) {
    const map_format *found = find_format(path, format);
    return found ? found->format.name : NULL;
}

bool gesso_map_format_has_columns(const char *format) {
    return format && find_format(NULL, format)->has_columns;
}

gesso_map *gesso_map_read(gesso_input *input, const gesso_map_desc *desc, gesso_error *error) {
    const map_format *format = find_format(desc->path, desc->format);
    gesso_map_storage *map = gesso_map_start(format->format.name, error);
    if (!map) {
        gesso_input_close(input);
        return NULL;
    }
    gesso_map_reading reading = {desc, {.warnings = desc->warnings}, .map = map};
    gesso_stream *stream = &reading.stream;
    gesso_input_set_progress(input, desc->progress);
    bool ok = (gesso_stream_open(stream, input, format->is_text, NULL) && format->read(&reading)) ||
              gesso_pass_on(error, &stream->error);
    ok = ok && (gesso_map_finish(map, desc->kind, stream->name, &desc->warnings, error) ||
                gesso_blame(error, stream->name));
    gesso_stream_close(stream);
    gesso_map_destroy(ok ? NULL : &map->view);
    return ok ? &map->view : NULL;
}

gesso_map *gesso_map_load(const gesso_map_desc *desc, gesso_error *error) {
    if (!desc->path) {
        gesso_fail(error, "no path to load a map from");
        return NULL;
    }
    /* Asked for as a map, such a file can only be meant for its reflections. */
    static const gesso_format ANY_CIF = {"sf-cif", {".cif"}};
    gesso_map_desc named = *desc;
    if (!named.format && gesso_format_matches(&ANY_CIF, named.path, NULL)) {
        named.format = ANY_CIF.name;
    }
    if (!find_format(named.path, named.format)) {
        gesso_fail_at(error, desc->path, 0, "%s is not that of a map format",
                      desc->format ? "the format's name" : "the suffix");
        return NULL;
    }
    char cached[PATH_MAX];
    bool is_entry = gesso_is_emdb_entry(desc->path);
    gesso_input *input =
        is_entry ? gesso_open_emdb_entry(desc, cached, error) : gesso_input_open(desc->path, error);
    return input ? gesso_map_read(input, &named, error) : NULL;
}
