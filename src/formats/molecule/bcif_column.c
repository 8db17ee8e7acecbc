/* The encodings are those of Sehnal et al., PLoS Comput. Biol. 16, e1008247 (2020). */
#include "formats/molecule/bcif_column.h"

#include "base/memory.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>

enum {
    /* Files have up to five. Runs of runs double the work at each. */
    MOST_ENCODINGS = 8
};

typedef enum encoding_kind {
    BYTE_ARRAY,
    FIXED_POINT,
    INTERVAL_QUANTIZATION,
    RUN_LENGTH,
    DELTA,
    INTEGER_PACKING,
    KIND_COUNT
} encoding_kind;

static const char *const KIND_NAMES[] = {"ByteArray", "FixedPoint", "IntervalQuantization",
                                         "RunLength", "Delta",      "IntegerPacking"};

enum {
    TYPE_INT8 = 1,
    TYPE_INT16,
    TYPE_INT32,
    TYPE_UINT8,
    TYPE_UINT16,
    TYPE_UINT32,
    TYPE_FLOAT32 = 32,
    TYPE_FLOAT64
};

/* Undoes one encoding of the values that its source gives. Doubles hold every type exactly. */
struct gesso_bcif_decoder {
    encoding_kind kind;
    gesso_bcif_decoder *source;
    gesso_text bytes; /* still to read */
    int type;
    size_t item_bytes;
    double factor, offset;
    double highest, lowest; /* packed integers that say "add the next" */
    double value;           /* of a run, or the sum of deltas */
    size_t repeats;
    size_t taken, held;
    double batch[GESSO_BCIF_BATCH];
};

static inline uint64_t read_little_endian(const char *bytes, size_t size) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    return le64toh(bits);
}

static double read_item(const char *bytes, int type) {
    union {
        uint32_t short_bits;
        float single;
        uint64_t bits;
        double wide;
    } real;
    switch (type) {
    case TYPE_INT8:
        return (int8_t)bytes[0];
    case TYPE_INT16:
        return (int16_t)read_little_endian(bytes, 2);
    case TYPE_INT32:
        return (int32_t)read_little_endian(bytes, 4);
    case TYPE_UINT8:
        return (uint8_t)bytes[0];
    case TYPE_UINT16:
        return (uint16_t)read_little_endian(bytes, 2);
    case TYPE_UINT32:
        return (uint32_t)read_little_endian(bytes, 4);
    case TYPE_FLOAT32:
        real.short_bits = (uint32_t)read_little_endian(bytes, 4);
        return real.single;
    default:
        real.bits = read_little_endian(bytes, 8);
        return real.wide;
    }
}

static size_t decode(gesso_bcif_decoder *decoder, double *values, size_t most);

static inline bool take(gesso_bcif_decoder *decoder, double *value) {
    if (decoder->taken == decoder->held) {
        decoder->held = decode(decoder->source, decoder->batch, GESSO_BCIF_BATCH);
        decoder->taken = 0;
        if (decoder->held == 0) {
            return false;
        }
    }
    *value = decoder->batch[decoder->taken++];
    return true;
}

static size_t decode_bytes(gesso_bcif_decoder *decoder, double *values, size_t most) {
    size_t count = GESSO_MIN(most, decoder->bytes.length / decoder->item_bytes);
    for (size_t i = 0; i < count; i++) {
        values[i] = read_item(decoder->bytes.start + i * decoder->item_bytes, decoder->type);
    }
    decoder->bytes = gesso_text_after(decoder->bytes, count * decoder->item_bytes);
    return count;
}

/* An empty run ends the data: no encoder writes one, and a file could ask for billions. */
static size_t decode_runs(gesso_bcif_decoder *decoder, double *values, size_t most) {
    size_t count = 0;
    while (count < most) {
        double length;
        if (decoder->repeats == 0) {
            if (!take(decoder, &decoder->value) || !take(decoder, &length) ||
                !(length >= 1 && length <= UINT32_MAX)) {
                break;
            }
            decoder->repeats = (size_t)length;
        }
        size_t run = GESSO_MIN(decoder->repeats, most - count);
        for (size_t i = 0; i < run; i++) {
            values[count + i] = decoder->value;
        }
        count += run;
        decoder->repeats -= run;
    }
    return count;
}

static size_t decode_packed(gesso_bcif_decoder *decoder, double *values, size_t most) {
    size_t count = 0;
    double sum = 0;
    for (double part; count < most && take(decoder, &part);) {
        sum += part;
        if (part != decoder->highest && part != decoder->lowest) {
            values[count++] = sum;
            sum = 0;
        }
    }
    return count;
}

/* Gives fewer than `most` values only at the end of the data. */
static size_t decode(gesso_bcif_decoder *decoder, double *values, size_t most) {
    switch (decoder->kind) {
    case BYTE_ARRAY:
        return decode_bytes(decoder, values, most);
    case RUN_LENGTH:
        return decode_runs(decoder, values, most);
    case INTEGER_PACKING:
        return decode_packed(decoder, values, most);
    default:
        break;
    }
    size_t count = decode(decoder->source, values, most);
    double sum = decoder->value;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        values[i] = decoder->kind == DELTA         ? sum
                    : decoder->kind == FIXED_POINT ? values[i] / decoder->factor
                                                   : decoder->offset + values[i] * decoder->factor;
    }
    decoder->value = sum;
    return count;
}

static bool set_type(gesso_bcif_decoder *decoder, double type) {
    static const uint8_t ITEM_BYTES[] = {
        [TYPE_INT8] = 1,   [TYPE_INT16] = 2,  [TYPE_INT32] = 4,   [TYPE_UINT8] = 1,
        [TYPE_UINT16] = 2, [TYPE_UINT32] = 4, [TYPE_FLOAT32] = 4, [TYPE_FLOAT64] = 8};
    decoder->type = type >= 0 && type <= TYPE_FLOAT64 ? (int)type : 0;
    decoder->item_bytes = ITEM_BYTES[decoder->type];
    return decoder->item_bytes > 0;
}

static bool set_parameters(gesso_bcif_decoder *decoder, const msgpack_object *encoding) {
    switch (decoder->kind) {
    case BYTE_ARRAY:
        return set_type(decoder, gesso_packed_number(encoding, "type"));
    case FIXED_POINT:
        decoder->factor = gesso_packed_number(encoding, "factor");
        return isnormal(decoder->factor);
    case INTERVAL_QUANTIZATION:
        decoder->offset = gesso_packed_number(encoding, "min");
        decoder->factor = (gesso_packed_number(encoding, "max") - decoder->offset) /
                          (gesso_packed_number(encoding, "numSteps") - 1);
        return isfinite(decoder->factor);
    case DELTA:
        decoder->value = gesso_packed_number(encoding, "origin");
        return isfinite(decoder->value);
    case INTEGER_PACKING: {
        double bytes = gesso_packed_number(encoding, "byteCount");
        double range = bytes == 1 ? UINT8_MAX + 1 : UINT16_MAX + 1;
        bool is_unsigned = gesso_packed_number(encoding, "isUnsigned") == 1;
        decoder->highest = (is_unsigned ? range : range / 2) - 1;
        decoder->lowest = -range / 2;
        return bytes == 1 || bytes == 2;
    }
    default:
        return decoder->kind == RUN_LENGTH;
    }
}

/* Makes an array of decoders, of which the first gives the column's values. */
static bool open_decoders(gesso_bcif_decoder **opened, msgpack_object_array encodings,
                          gesso_text bytes, gesso_error *error) {
    if (encodings.size == 0 || encodings.size > MOST_ENCODINGS) {
        gesso_fail(error, "it has %u encodings, not 1 to %d", encodings.size, MOST_ENCODINGS);
        return false;
    }
    gesso_bcif_decoder *decoders = *opened =
        gesso_allocate(encodings.size, sizeof *decoders, error);
    for (size_t i = 0; decoders && i < encodings.size; i++) {
        gesso_bcif_decoder *decoder = &decoders[i];
        gesso_text name = gesso_packed_text(&encodings.ptr[i], "kind");
        while (decoder->kind < KIND_COUNT && !gesso_text_equals(name, KIND_NAMES[decoder->kind])) {
            decoder->kind++;
        }
        decoder->source = decoder + 1;
        decoder->bytes = bytes;
        /* Packing takes any number of values for one, so only the file's bytes may feed it. */
        if (!set_parameters(decoder, &encodings.ptr[i]) ||
            (decoder->kind == INTEGER_PACKING && i + 2 != encodings.size) ||
            (decoder->kind == BYTE_ARRAY) != (i + 1 == encodings.size)) {
            gesso_fail(error, "its encoding '%.*s' is unknown, out of place or incomplete",
                       GESSO_QUOTE(name));
            return false;
        }
    }
    return decoders != NULL;
}

/* Offsets count characters, as JavaScript and Python do, and not bytes. */
static gesso_text take_characters(gesso_text *text, double count) {
    const char *at = text->start;
    const char *end = gesso_text_end(*text);
    for (size_t taken = 0; (double)taken < count && at < end; taken++) {
        while (++at < end && (*at & 0xc0) == 0x80) {
        }
    }
    gesso_text first = gesso_text_between(text->start, at);
    *text = gesso_text_between(at, end);
    return first;
}

static bool read_strings(gesso_bcif_column *column, const msgpack_object *encoding,
                         gesso_error *error) {
    gesso_text text = gesso_packed_text(encoding, "stringData");
    /* The strings differ from each other, so at most one is empty. */
    size_t most = text.length + 1;
    gesso_bcif_decoder *offsets = NULL;
    bool ok = open_decoders(&offsets, gesso_packed_array(encoding, "offsetEncoding"),
                            gesso_packed_text(encoding, "offsets"), error);
    size_t capacity = 0;
    double start = 0;
    double end;
    for (size_t i = 0; ok && i <= most && decode(offsets, &end, 1); i++) {
        gesso_text string = take_characters(&text, end - start);
        start = end;
        ok = gesso_reserve(&column->strings, &capacity, i, sizeof string, error);
        if (ok && i > 0) {
            string.length -= gesso_text_equals(string, ".") || gesso_text_equals(string, "?");
            column->strings[column->string_count++] = string;
        }
    }
    free(offsets);
    return ok;
}

bool gesso_bcif_column_open(gesso_bcif_column *column, const msgpack_object *packed,
                            gesso_error *error) {
    const msgpack_object *data = gesso_packed_member(packed, "data");
    const msgpack_object *mask = gesso_packed_member(packed, "mask");
    msgpack_object_array encodings = gesso_packed_array(data, "encoding");
    column->has_strings =
        encodings.size == 1 &&
        gesso_text_equals(gesso_packed_text(encodings.ptr, "kind"), "StringArray");
    if (column->has_strings) {
        if (!read_strings(column, encodings.ptr, error)) {
            return false;
        }
        encodings = gesso_packed_array(encodings.ptr, "dataEncoding");
    }
    return open_decoders(&column->data, encodings, gesso_packed_text(data, "data"), error) &&
           (!mask || open_decoders(&column->mask, gesso_packed_array(mask, "encoding"),
                                   gesso_packed_text(mask, "data"), error));
}

void gesso_bcif_column_close(gesso_bcif_column *column) {
    free(column->data);
    free(column->mask);
    free(column->strings);
    *column = (gesso_bcif_column){0};
}

bool gesso_bcif_column_read(gesso_bcif_column *column, size_t count, gesso_error *error) {
    double mask[GESSO_BCIF_BATCH] = {0};
    if (decode(column->data, column->values, count) < count ||
        (column->mask && decode(column->mask, mask, count) < count)) {
        return gesso_fail(error, "it has fewer values than the category has rows");
    }
    bool is_past_strings = false;
    for (size_t i = 0; i < count; i++) {
        double value = mask[i] != 0 || (column->has_strings && column->values[i] < 0)
                           ? NAN
                           : column->values[i];
        is_past_strings |= value >= (double)column->string_count;
        column->values[i] = value;
    }
    return !column->has_strings || !is_past_strings ||
           gesso_fail(error, "it refers to a string that it does not have");
}
