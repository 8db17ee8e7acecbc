#include "fingerprint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>

static const char ATTRIBUTE[] = "user.gesso.fingerprint";

/* Of the 64-bit FNV-1a hash. */
static const uint64_t FNV_PRIME = 0x100000001b3U;

enum {
    DIGITS = 16
};

uint64_t fingerprint_text(uint64_t print, const char *text) {
    for (size_t i = 0, length = strlen(text); i <= length; i++) {
        print = (print ^ (uint8_t)text[i]) * FNV_PRIME;
    }
    return print;
}

/* What is no file, as pdb:ID is not, goes by its name. */
static uint64_t fingerprint_file(uint64_t print, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return fingerprint_text(print, path ? path : "");
    }
    char facts[64];
    snprintf(facts, sizeof facts, "%jd %jd.%ld", (intmax_t)status.st_size,
             (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    return fingerprint_text(print, facts);
}

uint64_t fingerprint_of_run(const options *given, const char *const *inputs, size_t input_count) {
    uint64_t print = fingerprint_text(given->fingerprint, gesso_version());
    const char *paths[MOST_OPTION_FILES];
    size_t count = options_list_files(given, paths);
    for (size_t i = 0; i < count; i++) {
        print = fingerprint_file(print, paths[i]);
    }
    for (size_t i = 0; i < input_count; i++) {
        print = fingerprint_file(print, inputs[i]);
    }
    return print;
}

void fingerprint_store(const char *path, uint64_t print) {
    char digits[DIGITS + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, print);
    setxattr(path, ATTRIBUTE, digits, DIGITS, 0);
}

bool fingerprint_load(const char *path, uint64_t *print) {
    char digits[DIGITS + 1] = "";
    bool has = getxattr(path, ATTRIBUTE, digits, DIGITS) == DIGITS;
    *print = strtoull(digits, NULL, 16);
    return has;
}
