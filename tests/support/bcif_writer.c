#include "support/bcif_writer.h"

#include <jansson.h>
#include <msgpack.h>

static void pack_text(msgpack_packer *packer, const char *text) {
    if (text[0] != '#') {
        msgpack_pack_str_with_body(packer, text, strlen(text));
        return;
    }
    msgpack_pack_bin(packer, strlen(text) / 2);
    for (text++; *text; text += 2) {
        uint8_t byte = (uint8_t)strtoul((char[]){text[0], text[1], 0}, NULL, 16);
        msgpack_pack_bin_body(packer, &byte, 1);
    }
}

static void pack(msgpack_packer *packer, json_t *value) {
    if (json_is_object(value)) {
        msgpack_pack_map(packer, json_object_size(value));
        const char *key;
        json_t *member;
        json_object_foreach(value, key, member) {
            pack_text(packer, key);
            pack(packer, member);
        }
    } else if (json_is_array(value)) {
        msgpack_pack_array(packer, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++) {
            pack(packer, json_array_get(value, i));
        }
    } else if (json_is_string(value)) {
        pack_text(packer, json_string_value(value));
    } else if (json_is_integer(value)) {
        msgpack_pack_int64(packer, json_integer_value(value));
    } else if (json_is_real(value)) {
        msgpack_pack_double(packer, json_real_value(value));
    } else {
        (json_is_null(value)   ? msgpack_pack_nil
         : json_is_true(value) ? msgpack_pack_true
                               : msgpack_pack_false)(packer);
    }
}

const char *write_bcif(const char *name, double row_count, const char *columns) {
    char *text = keep(strdup(formatted(
        "{'dataBlocks':[{'categories':[{'name':'_atom_site','rowCount':%.0f,'columns':[%s]}]}]}",
        row_count, columns)));
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    json_error_t fault;
    json_t *root = json_loads(text, 0, &fault);
    require(root, "%s: %s", fault.text, text);
    msgpack_sbuffer buffer = {0};
    msgpack_packer packer = {&buffer, msgpack_sbuffer_write};
    pack(&packer, root);
    json_decref(root);
    return write_bytes(name, keep(buffer.data), buffer.size);
}
