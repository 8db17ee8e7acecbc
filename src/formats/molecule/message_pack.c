#include "formats/molecule/message_pack.h"

#include "base/memory.h"

#include <math.h>

/* What follows the first byte of a MessagePack object. */
typedef struct layout {
    uint8_t length_bytes, fixed_bytes;
    uint8_t objects_per_unit; /* of the length; 0 where it counts bytes */
    uint8_t length;           /* where the first byte holds it */
} layout;

static layout layout_of(uint8_t first) {
    // clang-format off
    static const layout FROM_BIN_8[] = {
        {1, 0, 0, 0}, {2, 0, 0, 0}, {4, 0, 0, 0},                              /* bin */
        {1, 1, 0, 0}, {2, 1, 0, 0}, {4, 1, 0, 0},                              /* ext */
        {0, 4, 0, 0}, {0, 8, 0, 0},                                            /* float */
        {0, 1, 0, 0}, {0, 2, 0, 0}, {0, 4, 0, 0}, {0, 8, 0, 0},                /* uint */
        {0, 1, 0, 0}, {0, 2, 0, 0}, {0, 4, 0, 0}, {0, 8, 0, 0},                /* int */
        {0, 2, 0, 0}, {0, 3, 0, 0}, {0, 5, 0, 0}, {0, 9, 0, 0}, {0, 17, 0, 0}, /* fixext */
        {1, 0, 0, 0}, {2, 0, 0, 0}, {4, 0, 0, 0},                              /* str */
        {2, 0, 1, 0}, {4, 0, 1, 0},                                            /* array */
        {2, 0, 2, 0}, {4, 0, 2, 0}};                                           /* map */
    // clang-format on
    enum {
        FIXMAP = 0x80,
        FIXARRAY = 0x90,
        FIXSTR = 0xa0,
        NIL = 0xc0,
        BIN_8 = 0xc4
    };
    if (first >= FIXMAP && first < FIXSTR) {
        return (layout){.objects_per_unit = first < FIXARRAY ? 2 : 1, .length = first & 0xf};
    }
    if (first >= BIN_8 && first < BIN_8 + GESSO_COUNT(FROM_BIN_8)) {
        return FROM_BIN_8[first - BIN_8];
    }
    return (layout){.length = first >= FIXSTR && first < NIL ? first & 0x1f : 0};
}

size_t gesso_packed_count_objects(const uint8_t *data, size_t size) {
    uint64_t count = 1, at = 0;
    for (uint64_t done = 0; done < count; done++) {
        /* Every object still to come takes at least a byte. */
        if (at + count - done > size) {
            return 0;
        }
        layout form = layout_of(data[at++]);
        uint64_t length = form.length;
        for (size_t i = 0; i < form.length_bytes; i++, at++) {
            length = length << 8 | (at < size ? data[at] : 0);
        }
        count += length * form.objects_per_unit;
        at += form.fixed_bytes + (form.objects_per_unit ? 0 : length);
    }
    return at <= size ? (size_t)count : 0;
}

static gesso_text text_of(const msgpack_object *object) {
    if (object && object->type == MSGPACK_OBJECT_STR && object->via.str.size) {
        return (gesso_text){object->via.str.ptr, object->via.str.size};
    }
    if (object && object->type == MSGPACK_OBJECT_BIN && object->via.bin.size) {
        return (gesso_text){object->via.bin.ptr, object->via.bin.size};
    }
    return gesso_text_from("");
}

const msgpack_object *gesso_packed_member(const msgpack_object *map, const char *key) {
    for (size_t i = 0; map && map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *pair = &map->via.map.ptr[i];
        if (gesso_text_equals(text_of(&pair->key), key) && pair->val.type != MSGPACK_OBJECT_NIL) {
            return &pair->val;
        }
    }
    return NULL;
}

msgpack_object_array gesso_packed_array(const msgpack_object *map, const char *key) {
    const msgpack_object *found = gesso_packed_member(map, key);
    return found && found->type == MSGPACK_OBJECT_ARRAY ? found->via.array
                                                        : (msgpack_object_array){0};
}

gesso_text gesso_packed_text(const msgpack_object *map, const char *key) {
    return text_of(gesso_packed_member(map, key));
}

double gesso_packed_number(const msgpack_object *map, const char *key) {
    const msgpack_object *found = gesso_packed_member(map, key);
    switch (found ? found->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_BOOLEAN:
        return found->via.boolean;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return (double)found->via.u64;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return (double)found->via.i64;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return found->via.f64;
    default:
        return NAN;
    }
}
