/* Typed arrays in a buffer view, perhaps sparse, as floats or as indices. Like the other binary
 * readers, this takes the machine to be little-endian. */
#include "formats/mesh/gltf/gltf.h"

#include "geometry/mesh_data.h"

#include <stdlib.h>

enum {
    WIDEST_ELEMENT_BYTES = 64
};

static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", NULL};
static const size_t WIDTHS[] = {1, 2, 3, 4, 4, 9, 16};

static size_t bytes_of(gesso_gltf_component component) {
    return component >= GESSO_GLTF_UNSIGNED_INT ? 4 : component >= GESSO_GLTF_SHORT ? 2 : 1;
}

static gesso_gltf_component read_component(const gesso_gltf_item *item) {
    size_t number = gesso_gltf_required_size(item, "componentType");
    if (number < GESSO_GLTF_BYTE || number > GESSO_GLTF_FLOAT ||
        number == GESSO_GLTF_UNSIGNED_INT - 1) {
        gesso_gltf_fail(item, "%zu is no componentType that glTF knows", number);
        return GESSO_GLTF_FLOAT;
    }
    return (gesso_gltf_component)number;
}

gesso_gltf_accessor gesso_gltf_describe(gesso_gltf *file, size_t index) {
    gesso_gltf_item item = gesso_gltf_at(file, "accessors", index);
    gesso_gltf_accessor found = {index, .count = gesso_gltf_required_size(&item, "count")};
    gesso_gltf_require(&item, "type");
    found.width = WIDTHS[gesso_gltf_choice(&item, "type", TYPES)];
    found.component = read_component(&item);
    found.is_normalized = gesso_gltf_flag(&item, "normalized");
    if (found.count > GESSO_MOST_MESH_ITEMS) {
        gesso_gltf_fail(&item, "it has more than %d elements", GESSO_MOST_MESH_ITEMS);
    }
    return found;
}

/* Points the accessor at the bufferView and byteOffset of `item`. */
static void locate(const gesso_gltf_item *item, gesso_gltf_accessor *found) {
    gesso_gltf *file = item->file;
    size_t index = gesso_gltf_required_index(item, "bufferView", "bufferViews");
    size_t offset = gesso_gltf_size(item, "byteOffset", 0);
    gesso_gltf_span view = gesso_gltf_view(file, index);
    gesso_gltf_item stated = gesso_gltf_at(file, "bufferViews", index);
    size_t element = found->width * bytes_of(found->component);
    size_t stride = gesso_gltf_size(&stated, "byteStride", 0);
    found->stride = stride > 0 ? stride : element;
    double end = (double)offset + (found->count > 0 ? (double)element : 0) +
                 (double)found->stride * (double)(found->count - (found->count > 0));
    if (found->stride < element) {
        gesso_gltf_fail(item, "its elements of %zu bytes lie only %zu apart", element, stride);
    } else if (end > (double)view.size) {
        gesso_gltf_fail(item, "it reaches to byte %.0f of bufferViews[%zu], which has %zu", end,
                        index, view.size);
    }
    found->data = file->has_failed ? NULL : view.data + offset;
}

static void apply_sparse(const gesso_gltf_item *sparse, gesso_gltf_accessor *found) {
    gesso_gltf *file = sparse->file;
    gesso_gltf_require(sparse, "indices");
    gesso_gltf_require(sparse, "values");
    gesso_gltf_item stated_indices = gesso_gltf_member(sparse, "indices");
    gesso_gltf_item stated_values = gesso_gltf_member(sparse, "values");
    gesso_gltf_accessor values = *found;
    values.count = gesso_gltf_required_size(sparse, "count");
    gesso_gltf_accessor indices = {found->index, .count = values.count, .width = 1,
                                   .component = read_component(&stated_indices)};
    locate(&stated_indices, &indices);
    locate(&stated_values, &values);
    size_t element = found->width * bytes_of(found->component);
    uint32_t *places = gesso_gltf_integers(file, &indices);
    uint8_t *dense = gesso_gltf_allocate(file, found->count, element);
    for (size_t i = 0; dense && found->data && found->stride > 0 && i < found->count; i++) {
        memcpy(dense + i * element, found->data + i * found->stride, element);
    }
    for (size_t i = 0; dense && values.data && i < values.count; i++) {
        if (places[i] >= found->count) {
            gesso_gltf_fail(sparse, "it sets element %u of %zu", places[i], found->count);
            break;
        }
        memcpy(dense + places[i] * element, values.data + i * values.stride, element);
    }
    free(places);
    found->data = dense;
    found->stride = element;
}

static gesso_gltf_accessor read_accessor(gesso_gltf *file, size_t index) {
    static const uint8_t ZEROS[WIDEST_ELEMENT_BYTES];
    gesso_gltf_item item = gesso_gltf_at(file, "accessors", index);
    gesso_gltf_accessor found = gesso_gltf_describe(file, index);
    found.data = ZEROS;
    if (gesso_gltf_has(&item, "bufferView")) {
        locate(&item, &found);
    }
    gesso_gltf_item sparse = gesso_gltf_member(&item, "sparse");
    if (sparse.json) {
        apply_sparse(&sparse, &found);
    }
    return found;
}

gesso_gltf_accessor gesso_gltf_access(const gesso_gltf_item *item, const char *key, size_t fewest,
                                      size_t most) {
    gesso_gltf *file = item->file;
    size_t index = gesso_gltf_index(item, key, "accessors");
    if (index == GESSO_NONE) {
        return (gesso_gltf_accessor){0};
    }
    gesso_gltf_accessor *known = &file->accessors[index];
    if (!known->data) {
        *known = read_accessor(file, index);
    }
    if (known->width < fewest || known->width > most) {
        gesso_gltf_fail(item, "%s cannot be accessors[%zu], whose elements have %zu numbers", key,
                        index, known->width);
    }
    return file->has_failed ? (gesso_gltf_accessor){0} : *known;
}

static inline float component_at(const uint8_t *at, gesso_gltf_component component) {
    union {
        int8_t byte;
        int16_t half;
        uint16_t unsigned_half;
        uint32_t word;
        float real;
    } value;
    memcpy(&value, at, bytes_of(component));
    switch (component) {
    case GESSO_GLTF_BYTE:
        return value.byte;
    case GESSO_GLTF_UNSIGNED_BYTE:
        return *at;
    case GESSO_GLTF_SHORT:
        return value.half;
    case GESSO_GLTF_UNSIGNED_SHORT:
        return value.unsigned_half;
    case GESSO_GLTF_UNSIGNED_INT:
        return (float)value.word;
    default:
        return value.real;
    }
}

/* With a constant `component`, each type gets a loop of its own. */
static inline __attribute__((always_inline)) void convert(const gesso_gltf_accessor from,
                                                          gesso_gltf_picks picks,
                                                          gesso_gltf_component component,
                                                          float full, float *values) {
    bool is_normalized = from.is_normalized && full > 1;
    for (size_t i = 0; i < picks.count; i++) {
        const uint8_t *element = from.data + (picks.items ? picks.items[i] : i) * from.stride;
        for (size_t part = 0; part < from.width; part++) {
            float value = component_at(element + part * bytes_of(component), component);
            *values++ = is_normalized ? GESSO_MAX(value / full, -1) : value;
        }
    }
}

static void fill_floats(const gesso_gltf_accessor *from, gesso_gltf_picks picks, float *values) {
    switch (from->component) {
    case GESSO_GLTF_BYTE:
        convert(*from, picks, GESSO_GLTF_BYTE, INT8_MAX, values);
        break;
    case GESSO_GLTF_UNSIGNED_BYTE:
        convert(*from, picks, GESSO_GLTF_UNSIGNED_BYTE, UINT8_MAX, values);
        break;
    case GESSO_GLTF_SHORT:
        convert(*from, picks, GESSO_GLTF_SHORT, INT16_MAX, values);
        break;
    case GESSO_GLTF_UNSIGNED_SHORT:
        convert(*from, picks, GESSO_GLTF_UNSIGNED_SHORT, UINT16_MAX, values);
        break;
    case GESSO_GLTF_UNSIGNED_INT:
        convert(*from, picks, GESSO_GLTF_UNSIGNED_INT, 1, values);
        break;
    default:
        if (!picks.items && from->stride == from->width * sizeof *values) {
            memcpy(values, from->data, picks.count * from->stride);
        } else {
            convert(*from, picks, GESSO_GLTF_FLOAT, 1, values);
        }
    }
}

float *gesso_gltf_floats(gesso_gltf *file, const gesso_gltf_accessor *from,
                         gesso_gltf_picks picks) {
    float *values =
        from->data ? gesso_gltf_allocate_own(file, picks.count, from->width * sizeof(float)) : NULL;
    if (values) {
        fill_floats(from, picks, values);
    }
    return values;
}

const float *gesso_gltf_keep_floats(gesso_gltf *file, const gesso_gltf_accessor *from,
                                    gesso_gltf_picks picks) {
    if (!from->data || file->has_failed) {
        return NULL;
    }
    gesso_gltf_accessor *known = &file->accessors[from->index];
    bool is_whole = !picks.items && picks.count == from->count;
    if (is_whole && known->kept) {
        return known->kept;
    }
    float *values = gesso_gltf_keep(file, picks.count, from->width * sizeof(float));
    if (!values) {
        return NULL;
    }
    fill_floats(from, picks, values);
    int faults = 0;
    for (size_t i = 0; i < picks.count * from->width; i++) {
        faults |= !isfinite(values[i]);
    }
    if (faults) {
        gesso_gltf_fail(&file->root, "accessors[%zu] holds NaN or an infinity", from->index);
        return NULL;
    }
    known->kept = is_whole ? values : known->kept;
    return values;
}

uint32_t *gesso_gltf_integers(gesso_gltf *file, const gesso_gltf_accessor *from) {
    gesso_gltf_component component = from->component;
    if (component != GESSO_GLTF_UNSIGNED_BYTE && component != GESSO_GLTF_UNSIGNED_SHORT &&
        component != GESSO_GLTF_UNSIGNED_INT) {
        gesso_gltf_fail(&file->root, "accessors[%zu]: indices must be unsigned integers",
                        from->index);
    }
    uint32_t *values = gesso_gltf_allocate_own(file, from->count, sizeof *values);
    const uint8_t *at = from->data;
    for (size_t i = 0, count = from->count, stride = from->stride; values && i < count; i++) {
        if (component == GESSO_GLTF_UNSIGNED_INT) {
            memcpy(&values[i], at + i * stride, sizeof *values);
        } else {
            uint32_t high = component == GESSO_GLTF_UNSIGNED_SHORT ? at[i * stride + 1] : 0;
            values[i] = at[i * stride] | high << 8;
        }
    }
    return values;
}
