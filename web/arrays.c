/* Python's arrays in a page. python/gesso/_page.py writes each input's fields as a file: a line of
 * JSON, and then the arrays. A field is a number, [OFFSET] for an array, or [OFFSET, COUNT, STEP]
 * for the addresses of an array's items. The file comes with the page's own script, and is as
 * trusted. */
#include "../python/bridge/fields.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/input.h"
#include "stage/inputs.h"

#include <jansson.h>
#include <string.h>

enum {
    MOST_FILE_BYTES = 1 << 30
};

/* It is never freed: it lasts as long as the page. */
typedef struct arrays_file {
    json_t *fields;
    uint8_t *arrays;
    gesso_molecule *molecule;
    data_fields parts;
    gesso_stage_data data;
} arrays_file;

static size_t part_of(const json_t *field, size_t index) {
    return (size_t)json_integer_value(json_array_get(field, index));
}

void *address_in(void *fields, const char *name) {
    const arrays_file *file = fields;
    const json_t *field = json_object_get(file->fields, name);
    if (!json_is_array(field)) {
        return (void *)(uintptr_t)json_integer_value(field); // NOLINT(performance-no-int-to-ptr)
    }
    uint8_t *start = file->arrays + part_of(field, 0);
    if (json_array_size(field) == 1) {
        return start;
    }
    uint8_t **items = gesso_allocate(part_of(field, 1), sizeof *items, NULL);
    for (size_t i = 0; items && i < part_of(field, 1); i++) {
        items[i] = start + i * part_of(field, 2);
    }
    return items;
}

/* Each of "frames" has fields of its own. */
static const gesso_molecule *read_frame(void *user, size_t frame, gesso_error *error) {
    const arrays_file *file = user;
    arrays_file moved = {json_array_get(json_object_get(file->fields, "frames"), frame),
                         .arrays = file->arrays};
    gesso_cell cell = {0};
    return gesso_molecule_move(file->molecule, address_in(&moved, "positions"),
                               cell_in(&moved, &cell), error)
               ? file->molecule
               : NULL;
}

static bool make_data(arrays_file *file, gesso_error *error) {
    gesso_stage_data *data = &file->data;
    *data = data_in(file, &file->parts);
    if (json_object_get(file->fields, "lattice")) {
        gesso_map_arrays arrays = map_in(file);
        return (data->map = gesso_map_create(&arrays, error)) != NULL;
    }
    if (!json_object_get(file->fields, "positions")) {
        return true;
    }
    data->frame_count = json_array_size(json_object_get(file->fields, "frames"));
    data->read_frame = data->frame_count > 0 ? read_frame : NULL;
    data->user = file;
    molecule_fields read;
    return molecule_in(file, &read, error) &&
           (data->molecule = file->molecule = gesso_molecule_create(&read.arrays, error));
}

const gesso_stage_data *gesso_read_arrays(const char *path, gesso_error *error) {
    gesso_bytes bytes;
    arrays_file *file = gesso_allocate(1, sizeof *file, error);
    if (!file || !gesso_read_file(path, MOST_FILE_BYTES, &bytes, error)) {
        return NULL;
    }
    size_t length = strcspn((char *)bytes.data, "\n");
    file->arrays = bytes.data + length + 1;
    if (!(file->fields = json_loadb((char *)bytes.data, length, 0, NULL))) {
        gesso_fail_at(error, path, 0, "not a file of Gesso's arrays");
        return NULL;
    }
    return make_data(file, error) ? &file->data : NULL;
}
