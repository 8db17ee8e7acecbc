/* Measuring MessagePack data, and finding things in it once it is unpacked. */
#ifndef GESSO_FORMATS_MOLECULE_MESSAGE_PACK_H
#define GESSO_FORMATS_MOLECULE_MESSAGE_PACK_H

#include "base/text.h"

#include <msgpack.h>

/* How many MessagePack objects the first one is made of, or 0 if the data ends before it does. */
size_t gesso_packed_count_objects(const uint8_t *data, size_t size);

/* Each of these takes NULL, and gives NULL or nothing for what is absent or of another type. */
const msgpack_object *gesso_packed_member(const msgpack_object *map, const char *key);
msgpack_object_array gesso_packed_array(const msgpack_object *map, const char *key);
gesso_text gesso_packed_text(const msgpack_object *map, const char *key);
double gesso_packed_number(const msgpack_object *map, const char *key); /* NaN for nothing */

#endif
