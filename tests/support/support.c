#include "support/support.h"

#include <ftw.h>
#include <unistd.h>
#include <zlib.h>

static void **kept;
static size_t kept_count;
static const char *scratch_folder;

void *keep(void *memory) {
    kept = realloc(kept, ++kept_count * sizeof *kept);
    require(kept && memory, "out of memory");
    kept[kept_count - 1] = memory;
    return memory;
}

const char *formatted(const char *format, ...) {
    char *text;
    va_list list;
    va_start(list, format);
    int length = vasprintf(&text, format, list);
    va_end(list);
    return keep(length < 0 ? NULL : text);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        scratch_folder = mkdtemp(keep(strdup(P_tmpdir "/gesso-test-XXXXXX")));
        assert_non_null(scratch_folder);
        atexit(remove_scratch_folder);
    }
    return formatted("%s/%s", scratch_folder, name);
}

const char *write_bytes(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    require(file, "cannot write %s", path);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_text(const char *name, const char *text) {
    return write_bytes(name, text, strlen(text));
}

const char *write_gzip(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    gzFile file = gzopen(path, "wb");
    assert_int_equal(gzfwrite(data, 1, size, file), size);
    assert_int_equal(gzclose(file), Z_OK);
    return path;
}

const char *read_bytes(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    require(file, "cannot read %s", path);
    fseek(file, 0, SEEK_END);
    size_t length = ftell(file);
    rewind(file);
    char *bytes = keep(calloc(length + 1, 1));
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size) {
        *size = length;
    }
    return bytes;
}

const char *data_path(const char *name) {
    const char *folder = getenv("GESSO_TEST_DATA");
    folder = folder ? folder : GESSO_SOURCE_DIR "/../shared/data";
    if (access(folder, R_OK) != 0) {
        skip();
    }
    return formatted("%s/%s", folder, name);
}

table data_table(const char *name) {
    size_t size;
    char *text = (char *)read_bytes(data_path(name), &size);
    table result = {.cells = keep(calloc(size + 1, sizeof(char *)))};
    size_t count = 0;
    for (char *line; (line = strsep(&text, "\n")) && *line; result.rows++) {
        while (line) {
            result.cells[count++] = strsep(&line, "\t");
        }
        result.columns = result.columns ? result.columns : count;
        assert_int_equal(count, (result.rows + 1) * result.columns);
    }
    result.rows--;
    return result;
}

const char *table_cell(const table *table, size_t row, const char *column) {
    size_t at = 0;
    while (at < table->columns && strcmp(table->cells[at], column) != 0) {
        at++;
    }
    require(at < table->columns, "no column %s", column);
    return table->cells[(row + 1) * table->columns + at];
}

/* Knuth's MMIX generator, whose high bits are the good ones. */
double random_between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

void use_threads(int count) {
    setenv("OMP_NUM_THREADS", formatted("%d", count), 1);
}
