/* STL, binary and text. The file's facet normals are often zero or wrong, and are not read. */
#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/surface.h"
#include "formats/mesh/words.h"
#include "geometry/mesh_data.h"
#include "geometry/weld.h"

#include <endian.h>
#include <stdlib.h>

enum {
    COUNT_OFFSET = 80,
    HEADER_BYTES = 84,
    RECORD_BYTES = 50,
    CORNERS_OFFSET = 12
};

static bool add_triangles(gesso_draft *draft, const void *triangles, size_t stride_bytes,
                          size_t count, gesso_vector offset) {
    if (count == 0 || count > GESSO_MOST_MESH_ITEMS) {
        return gesso_draft_fail(draft, "the file holds %s triangles", count ? "too many" : "no");
    }
    gesso_welded welded;
    if (!gesso_weld_triangles(triangles, stride_bytes, count, &welded, draft->error)) {
        return gesso_draft_blame(draft, false);
    }
    gesso_surface surface = {.mesh = {.vertex_count = welded.key_count,
                                      .triangle_count = count,
                                      .triangles = welded.triangles,
                                      .positions = (float(*)[3])welded.keys},
                             .offset = offset,
                             .is_welded = true};
    bool ok = gesso_draft_add_surface(draft, &surface);
    gesso_surface_release(&surface);
    return ok;
}

typedef struct text_corners {
    gesso_vector *positions;
    size_t count, capacity;
} text_corners;

static bool take_keyword(gesso_words *words, const char *keyword) {
    gesso_words_skip_empty_lines(words);
    const char *before = words->at;
    bool found = gesso_text_equals_any_case(gesso_words_next(words), keyword);
    words->at = found ? words->at : before;
    return found;
}

static bool read_facet(gesso_draft *draft, gesso_words *words, text_corners *corners) {
    if (take_keyword(words, "normal")) {
        double ignored;
        while (gesso_words_more(words) && *words->at != 'o' && *words->at != 'O') {
            if (!gesso_words_real_or_nan(words, &ignored)) {
                return false;
            }
        }
    }
    if (!take_keyword(words, "outer") || !take_keyword(words, "loop")) {
        return gesso_words_expected(words, "'outer loop'");
    }
    if (!gesso_reserve(&corners->positions, &corners->capacity, corners->count + 3,
                       sizeof *corners->positions, draft->error)) {
        return gesso_draft_blame(draft, false);
    }
    for (size_t corner = 0; corner < 3; corner++) {
        if (!take_keyword(words, "vertex")) {
            return gesso_words_expected(words, "'vertex'");
        }
        if (!gesso_words_vector(words, &corners->positions[corners->count++])) {
            return false;
        }
    }
    return (take_keyword(words, "endloop") || gesso_words_expected(words, "'endloop'")) &&
           (take_keyword(words, "endfacet") || gesso_words_expected(words, "'endfacet'"));
}

static bool read_solids(gesso_draft *draft, gesso_words *words, text_corners *corners) {
    while (gesso_words_skip_empty_lines(words)) {
        if (!take_keyword(words, "solid")) {
            return gesso_words_expected(words, "'solid'");
        }
        gesso_words_next_line(words);
        if (take_keyword(words, "color")) {
            gesso_words_next_line(words);
        }
        while (take_keyword(words, "facet")) {
            if (!read_facet(draft, words, corners)) {
                return false;
            }
        }
        if (!take_keyword(words, "endsolid") &&
            !(take_keyword(words, "end") && take_keyword(words, "solid"))) {
            return gesso_words_expected(words, "'facet' or 'endsolid'");
        }
        gesso_words_next_line(words);
    }
    return true;
}

static bool read_text(gesso_draft *draft, gesso_bytes file) {
    gesso_words words = gesso_words_start(file, draft->desc->path, draft->error);
    text_corners corners = {0};
    gesso_surface loose = {0};
    bool ok = read_solids(draft, &words, &corners) &&
              gesso_draft_narrow(draft, &loose, corners.positions, corners.count, NULL, 0, 0);
    free(corners.positions);
    ok = ok && add_triangles(draft, loose.mesh.positions, sizeof(float[3][3]), corners.count / 3,
                             loose.offset);
    gesso_surface_release(&loose);
    return ok;
}

bool gesso_read_stl(gesso_draft *draft, gesso_bytes file) {
    /* Binary headers too may start with "solid". But the count after one has a zero high byte up
     * to 16 million triangles, and text has no zeros. */
    uint32_t count = 0;
    if (file.size >= HEADER_BYTES) {
        memcpy(&count, file.data + COUNT_OFFSET, sizeof count);
        count = le32toh(count);
    }
    uint64_t expected = HEADER_BYTES + (uint64_t)count * RECORD_BYTES;
    if (file.size != expected && !memchr(file.data, 0, GESSO_MIN(file.size, HEADER_BYTES))) {
        return read_text(draft, file);
    }
    if (file.size < expected) {
        return gesso_draft_fail(draft,
                                "cut short, or UTF-16: binary STL of %u triangles takes %llu "
                                "bytes, not %zu",
                                count, (unsigned long long)expected, file.size);
    }
    if (file.size - expected >= RECORD_BYTES) {
        gesso_warn(&draft->desc->warnings, "%s: %zu bytes after the %u triangles are ignored",
                   draft->desc->path, (size_t)(file.size - expected), count);
    }
    return add_triangles(draft, file.data + HEADER_BYTES + CORNERS_OFFSET, RECORD_BYTES, count,
                         (gesso_vector){0});
}
