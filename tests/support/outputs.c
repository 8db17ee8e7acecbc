#include "support/outputs.h"

#include <dirent.h>

size_t count_files(const char *folder) {
    DIR *listing = opendir(scratch_path(folder));
    if (!listing) {
        return 0;
    }
    size_t count = 0;
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    return count - 2;
}

void assert_same_bytes(const char *name, const char *other_name) {
    size_t sizes[2];
    const char *bytes = read_bytes(scratch_path(name), &sizes[0]);
    const char *other = read_bytes(scratch_path(other_name), &sizes[1]);
    require(sizes[0] == sizes[1] && memcmp(bytes, other, sizes[0]) == 0, "%s and %s differ", name,
            other_name);
}

void assert_holds_text(const char *name, const char *text) {
    assert_string_equal(read_bytes(scratch_path(name), NULL), text);
}
