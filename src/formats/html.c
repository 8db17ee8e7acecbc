/* Each file is a script element of data. It is gzip, written seven bits to a character, which adds
 * 14% where base 64 adds 33%. */
#include "formats/html.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/image/span.h"
#include "os/file_facts.h"
#include "os/input.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#if GESSO_HAS_ZLIB
#include <zlib.h>
#endif

enum {
    /* A browser's longest string has 2^29 characters, and its WebAssembly 2 GB. */
    MOST_FILE_BYTES = 1 << 30,
    MOST_PACKED_BYTES = 400 << 20,
    CHUNK_BYTES = 1 << 14,
    DIGIT_BITS = 7,
    DIGIT_MASK = 0x7f,
    /* From here on, a character holds a barred digit's number and the digit that follows. */
    FIRST_PAIR = 0x100
};

/* What HTML, or a change of line ends, would alter. */
static const char BARRED[] = {'\0', '\n', '\r', '<'};

bool gesso_html_check(gesso_error *error) {
    return gesso_html_shell_bytes > 0 ||
           gesso_fail(error,
                      "a page needs the web build, which this build lacks: run `make web` in "
                      "Gesso's source folder, and then install it or make its wheel again");
}

/* Past the end there are zeros. */
static unsigned digit_at(gesso_span data, uint64_t index) {
    size_t byte = (size_t)(index * DIGIT_BITS / 8);
    unsigned word = (byte < data.size ? data.data[byte] * 256U : 0) |
                    (byte + 1 < data.size ? data.data[byte + 1] : 0U);
    return word >> (16 - DIGIT_BITS - index * DIGIT_BITS % 8) & DIGIT_MASK;
}

static bool write_digits(gesso_output *output, gesso_span data, gesso_error *error) {
    uint64_t count = ((uint64_t)data.size * 8 + DIGIT_BITS - 1) / DIGIT_BITS;
    bool ok = true;
    for (uint64_t i = 0; ok && i < count;) {
        uint8_t text[CHUNK_BYTES + 1];
        size_t length = 0;
        while (i < count && length < CHUNK_BYTES) {
            unsigned digit = digit_at(data, i++);
            const char *barred = memchr(BARRED, (int)digit, sizeof BARRED);
            if (barred) {
                unsigned pair =
                    FIRST_PAIR + ((unsigned)(barred - BARRED) << DIGIT_BITS | digit_at(data, i++));
                text[length++] = (uint8_t)(0xc0 | pair >> 6);
                digit = 0x80 | (pair & 0x3f);
            }
            text[length++] = (uint8_t)digit;
        }
        ok = gesso_output_write(output, text, length, error);
    }
    return ok;
}

/* The name is in hexadecimal, so that nothing in it can be markup. */
static bool write_element(gesso_output *output, const char *name, gesso_span data,
                          gesso_error *error) {
    if (data.size > MOST_PACKED_BYTES) {
        return gesso_fail_at(error, name, 0, "a page holds no file of more than %d MB compressed",
                             MOST_PACKED_BYTES >> 20);
    }
    char start[2 * PATH_MAX + 128];
    int length = sprintf(start, "<script type=\"application/gzip\" data-size=\"%zu\" data-name=\"",
                         data.size);
    for (size_t i = 0; name[i] && i < PATH_MAX; i++) {
        length += sprintf(start + length, "%02x", (uint8_t)name[i]);
    }
    length += sprintf(start + length, "\">");
    const char end[] = "</script>\n";
    return gesso_output_write(output, start, (size_t)length, error) &&
           write_digits(output, data, error) && gesso_output_write(output, end, strlen(end), error);
}

bool gesso_html_begin(gesso_output *output, gesso_error *error) {
    gesso_span program = {.data = (const uint8_t *)gesso_html_program,
                          .size = gesso_html_program_bytes};
    return gesso_output_write(output, gesso_html_shell, gesso_html_shell_bytes, error) &&
           write_element(output, "", program, error);
}

/* With zlib, whose files are a tenth smaller than ISA-L's. The caller frees `result->data`. */
static bool gzip(gesso_span data, gesso_bytes *result, gesso_error *error) {
#if GESSO_HAS_ZLIB
    const int with_gzip_header = 16;
    z_stream stream = {.next_in = (Bytef *)data.data, .avail_in = (uInt)data.size};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + with_gzip_header,
                     MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        return gesso_fail_memory(error);
    }
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    stream.next_out = result->data = gesso_allocate(stream.avail_out, 1, error);
    bool ok = result->data && (deflate(&stream, Z_FINISH) == Z_STREAM_END ||
                               gesso_fail(error, "compression failed"));
    result->size = stream.total_out;
    deflateEnd(&stream);
    return ok;
#else
    (void)data, (void)result;
    return gesso_fail(error, "a page needs zlib, which this build lacks");
#endif
}

bool gesso_html_add_bytes(gesso_output *output, const char *name, const void *data, size_t size,
                          gesso_error *error) {
    gesso_bytes packed = {0};
    bool ok =
        gzip((gesso_span){.data = data, .size = size}, &packed, error) &&
        write_element(output, name, (gesso_span){.data = packed.data, .size = packed.size}, error);
    free(packed.data);
    return ok;
}

/* Gzip goes in as it is, which is smaller than what would be made here. Other compressions are
 * undone, since browsers have none of them. */
bool gesso_html_add_file(gesso_output *output, const char *name, const char *path,
                         gesso_error *error) {
    gesso_file_facts facts = gesso_file_facts_of(path, NULL);
    if (facts.is_regular && facts.size_bytes == 0) {
        return gesso_html_add_bytes(output, name, "", 0, error);
    }
    gesso_input *input = gesso_input_open(path, error);
    const char *compression = input ? gesso_input_compression(input) : NULL;
    bool is_gzip = compression && strcmp(compression, "gzip") == 0;
    if (is_gzip) {
        gesso_input_keep_compressed(input);
    }
    gesso_bytes file = {0};
    bool ok = input && gesso_input_read_all(input, MOST_FILE_BYTES, &file, error) &&
              (is_gzip ? write_element(output, name,
                                       (gesso_span){.data = file.data, .size = file.size}, error)
                       : gesso_html_add_bytes(output, name, file.data, file.size, error));
    gesso_input_close(input);
    free(file.data);
    return ok;
}
