/* Three parallel passes over the chunks: count the vertices, so that each chunk knows its first
 * index; read them; then read the faces, which need positions to be cut into triangles. */
#include "formats/mesh/obj.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "geometry/mesh_data.h"
#include "geometry/triangulate.h"

#include <stdlib.h>

enum {
    CHUNK_BYTES = 1 << 18,
    LOWER_CASE_BIT = 0x20,
    /* Statements, after the three that add to a list. */
    FACE = GESSO_OBJ_LISTS,
    OTHER
};

static const char *const LIST_NAMES[] = {"vertex", "texture coordinate", "normal"};

/* Moves past the keyword unless the statement is OTHER. */
static inline size_t take_statement(gesso_words *words) {
    gesso_words_more(words);
    const char *at = words->at;
    int first = at[0] | LOWER_CASE_BIT;
    if ((first == 'v' || first == 'f') && gesso_words_ends_word(words, at + 1)) {
        words->at += 1;
        return first == 'v' ? GESSO_OBJ_POSITION : FACE;
    }
    int second = at[1] | LOWER_CASE_BIT;
    if (first == 'v' && (second == 't' || second == 'n') && gesso_words_ends_word(words, at + 2)) {
        words->at += 2;
        return second == 't' ? GESSO_OBJ_TEXCOORD : GESSO_OBJ_NORMAL;
    }
    return OTHER;
}

static bool is_continued(const char *start, const char *line_end) {
    line_end -= line_end > start && line_end[-1] == '\r';
    return line_end > start && line_end[-1] == '\\';
}

/* Only vertices and faces are continued: a comment or name may end in a Windows folder. */
static inline void skip_statement(gesso_words *words, size_t statement) {
    const char *start;
    do {
        start = words->at;
        gesso_words_next_line(words);
    } while (statement != OTHER && words->at < words->end && is_continued(start, words->at - 1) &&
             !memchr(start, '#', (size_t)(words->at - start)));
}

static bool read_other(gesso_obj_chunk *chunk, gesso_words *words) {
    static const char *const harmless[] = {"",       "o",     "g",        "s",        "vp", "mg",
                                           "usemap", "bevel", "c_interp", "d_interp", "lod"};
    gesso_text keyword = gesso_words_next(words);
    if (memchr(keyword.start, '\0', keyword.length)) {
        words->at = keyword.start;
        return gesso_words_expected(words, "a statement");
    }
    for (size_t i = 0; i < GESSO_COUNT(harmless); i++) {
        if (gesso_text_equals_any_case(keyword, harmless[i])) {
            return true;
        }
    }
    bool is_library = gesso_text_equals_any_case(keyword, "mtllib");
    if (!is_library && !gesso_text_equals_any_case(keyword, "usemtl")) {
        chunk->first_ignored = chunk->first_ignored ? chunk->first_ignored : keyword.start;
        return true;
    }
    if (!gesso_reserve(&chunk->notes, &chunk->note_capacity, chunk->note_count + 1,
                       sizeof *chunk->notes, words->error)) {
        return gesso_blame(words->error, words->path);
    }
    chunk->notes[chunk->note_count++] =
        (gesso_obj_note){is_library, gesso_words_rest(words), chunk->corner_count / 3};
    return true;
}

static void count_chunk(void *user, size_t index, size_t thread) {
    (void)thread;
    gesso_obj_chunk *chunk = &((gesso_obj *)user)->chunks[index];
    size_t counts[OTHER + 1] = {0};
    for (gesso_words words = chunk->words; words.at < words.end;) {
        size_t statement = take_statement(&words);
        counts[statement]++;
        skip_statement(&words, statement);
    }
    memcpy(chunk->counts, counts, sizeof chunk->counts);
    chunk->has_faces = counts[FACE] + counts[OTHER] > 0;
}

/* After x, y and z come nothing, a weight, or a colour with or without alpha. */
static bool read_position(const gesso_obj *obj, gesso_obj_chunk *chunk, gesso_words *words,
                          size_t index) {
    if (!gesso_words_vector(words, &obj->positions[index])) {
        return false;
    }
    double extra[4];
    size_t count = 0;
    for (; count < GESSO_COUNT(extra) && gesso_words_more(words); count++) {
        if (!gesso_words_real(words, &extra[count])) {
            return false;
        }
    }
    if (count >= 3) {
        gesso_vector_store((gesso_vector){extra[0], extra[1], extra[2]}, obj->colors[index]);
        obj->colors[index][3] = 1;
        chunk->has_colors = true;
        /* A little above 1 is rounding, and no sign of a scale to 255. */
        chunk->has_byte_colors |= extra[0] >= 2 || extra[1] >= 2 || extra[2] >= 2;
    }
    return count != 2 || gesso_words_expected(words, "a third colour value");
}

static bool read_floats(gesso_words *words, float *values, size_t least, size_t most) {
    for (size_t i = 0; i < most && (i < least || gesso_words_more(words)); i++) {
        double value;
        if (!gesso_words_try_real(words, &value) && !gesso_words_real_or_nan(words, &value)) {
            return false;
        }
        values[i] = isfinite((float)value) ? (float)value : 0;
    }
    return true;
}

static void read_chunk_vertices(void *user, size_t index, size_t thread) {
    (void)thread;
    const gesso_obj *obj = user;
    gesso_obj_chunk *chunk = &obj->chunks[index];
    size_t next[GESSO_OBJ_LISTS];
    memcpy(next, chunk->first, sizeof next);
    bool ok = true;
    size_t left = chunk->counts[0] + chunk->counts[1] + chunk->counts[2];
    for (gesso_words words = chunk->words; ok && left > 0 && words.at < words.end;) {
        size_t statement = take_statement(&words);
        /* Lines are skipped exactly as when they were counted. */
        gesso_words line = words;
        skip_statement(&words, statement);
        if (statement == GESSO_OBJ_POSITION) {
            ok = read_position(obj, chunk, &line, next[statement]++);
        } else if (statement == GESSO_OBJ_TEXCOORD) {
            ok = read_floats(&line, obj->texcoords[next[statement]++], 1, 2);
        } else if (statement == GESSO_OBJ_NORMAL) {
            ok = read_floats(&line, obj->normals[next[statement]++], 3, 3);
        }
        left -= statement < GESSO_OBJ_LISTS;
    }
    chunk->has_failed = !ok;
}

typedef struct face_reader {
    const gesso_obj *obj;
    gesso_obj_chunk *chunk;
    size_t seen[GESSO_OBJ_LISTS]; /* what negative indices count back from */
    gesso_key *polygon;
    uint32_t *scratch;
    size_t polygon_capacity, scratch_capacity;
} face_reader;

static inline bool read_index(face_reader *reader, gesso_words *words, size_t list,
                              uint32_t *index) {
    int64_t written;
    const char *after = gesso_parse_integer(words->at, words->end, &written);
    if (!after) {
        return gesso_words_expected(words, "an index");
    }
    words->at = after;
    size_t count = reader->obj->counts[list];
    int64_t value = written < 0 ? (int64_t)reader->seen[list] + written : written - 1;
    if ((uint64_t)value < count) {
        *index = (uint32_t)value;
        reader->chunk->uses[list] = true;
        return true;
    }
    /* Exporters fill the slot of a list that they did not write. */
    return (list != GESSO_OBJ_POSITION && (count == 0 || written == 0)) ||
           gesso_words_fail(words, "%s %lld does not exist: there are %zu", LIST_NAMES[list],
                            (long long)written, written < 0 ? reader->seen[list] : count);
}

static inline bool read_corner(face_reader *reader, gesso_words *words, gesso_key *corner) {
    *corner = (gesso_key){{GESSO_NO_INDEX, GESSO_NO_INDEX, GESSO_NO_INDEX}};
    bool ok = read_index(reader, words, GESSO_OBJ_POSITION, &corner->words[0]);
    for (size_t list = 1; ok && list < GESSO_OBJ_LISTS && *words->at == '/'; list++) {
        words->at++;
        ok = *words->at == '/' || gesso_is_blank(*words->at) || *words->at == '\n' ||
             read_index(reader, words, list, &corner->words[list]);
    }
    return ok && (gesso_words_ends_word(words, words->at) ||
                  gesso_words_expected(words, "a space after the indices"));
}

static bool add_polygon(face_reader *reader, size_t count, gesso_error *error) {
    gesso_obj_chunk *chunk = reader->chunk;
    size_t added = 3 * (count - 2);
    if (!gesso_reserve(&chunk->corners, &chunk->corner_capacity, chunk->corner_count + added,
                       sizeof *chunk->corners, error)) {
        return false;
    }
    gesso_key *corners = chunk->corners + chunk->corner_count;
    chunk->corner_count += added;
    if (count == 3) {
        memcpy(corners, reader->polygon, 3 * sizeof *corners);
        return true;
    }
    if (!gesso_reserve(&reader->scratch, &reader->scratch_capacity, count + added,
                       sizeof *reader->scratch, error)) {
        return false;
    }
    uint32_t *numbers = reader->scratch + count;
    for (size_t i = 0; i < count; i++) {
        reader->scratch[i] = reader->polygon[i].words[GESSO_OBJ_POSITION];
    }
    if (!gesso_triangulate(reader->obj->positions, reader->scratch, count, (uint32_t(*)[3])numbers,
                           error)) {
        return false;
    }
    for (size_t i = 0; i < added; i++) {
        corners[i] = reader->polygon[numbers[i]];
    }
    return true;
}

static bool read_face(face_reader *reader, gesso_words *words) {
    gesso_error *error = words->error;
    size_t count = 0;
    for (; gesso_words_more(words); count++) {
        if (count == reader->polygon_capacity &&
            !gesso_reserve(&reader->polygon, &reader->polygon_capacity, count + 1,
                           sizeof *reader->polygon, error)) {
            return gesso_blame(error, words->path);
        }
        if (!read_corner(reader, words, &reader->polygon[count])) {
            return false;
        }
    }
    if (count < 3) {
        return gesso_words_fail(words, "a face needs 3 corners, but has %zu", count);
    }
    return add_polygon(reader, count, error) || gesso_words_pass_on(words, error);
}

static void read_chunk_faces(void *user, size_t index, size_t thread) {
    (void)thread;
    face_reader reader = {.obj = user, .chunk = &((gesso_obj *)user)->chunks[index]};
    memcpy(reader.seen, reader.chunk->first, sizeof reader.seen);
    bool ok = true;
    gesso_words words = reader.chunk->words;
    while (ok && reader.chunk->has_faces && words.at < words.end) {
        size_t statement = take_statement(&words);
        if (statement == FACE) {
            ok = read_face(&reader, &words);
        } else if (statement == OTHER) {
            ok = read_other(reader.chunk, &words);
        } else {
            reader.seen[statement]++;
        }
        skip_statement(&words, statement);
    }
    reader.chunk->has_failed = !ok;
    free(reader.polygon);
    free(reader.scratch);
}

static bool cut_chunks(gesso_words text, gesso_obj *obj) {
    size_t most = gesso_divide_up((size_t)(text.end - text.at), CHUNK_BYTES);
    obj->chunks = gesso_allocate(most, sizeof *obj->chunks, text.error);
    if (!obj->chunks) {
        return gesso_blame(text.error, text.path);
    }
    while (text.at < text.end) {
        gesso_obj_chunk *chunk = &obj->chunks[obj->chunk_count++];
        chunk->words = text;
        chunk->words.error = &chunk->error;
        text.at += GESSO_MIN(text.end - text.at, CHUNK_BYTES);
        do {
            gesso_words_next_line(&text);
        } while (text.at < text.end && is_continued(chunk->words.at, text.at - 1));
        chunk->words.end = text.at;
    }
    return true;
}

static bool allocate_lists(gesso_obj *obj, gesso_error *error) {
    for (size_t list = 0; list < GESSO_OBJ_LISTS; list++) {
        for (size_t i = 0; i < obj->chunk_count; i++) {
            obj->chunks[i].first[list] = obj->counts[list];
            obj->counts[list] += obj->chunks[i].counts[list];
        }
        if (obj->counts[list] > GESSO_MOST_MESH_ITEMS) {
            return gesso_fail(error, "more than %d vertices", GESSO_MOST_MESH_ITEMS);
        }
    }
    /* The pages of colours cost nothing unless a vertex has one. */
    obj->positions = gesso_allocate(obj->counts[GESSO_OBJ_POSITION], sizeof *obj->positions, error);
    obj->colors = gesso_allocate(obj->counts[GESSO_OBJ_POSITION], sizeof *obj->colors, error);
    obj->texcoords = gesso_allocate(obj->counts[GESSO_OBJ_TEXCOORD], sizeof *obj->texcoords, error);
    obj->normals = gesso_allocate(obj->counts[GESSO_OBJ_NORMAL], sizeof *obj->normals, error);
    return obj->positions && obj->colors && obj->texcoords && obj->normals;
}

static bool run_pass(gesso_obj *obj, gesso_task *pass, gesso_error *error) {
    gesso_parallel_for(obj->chunk_count, pass, obj);
    for (size_t i = 0; i < obj->chunk_count; i++) {
        if (obj->chunks[i].has_failed) {
            return gesso_pass_on(error, &obj->chunks[i].error);
        }
    }
    return true;
}

bool gesso_obj_parse(gesso_words text, gesso_obj *obj) {
    *obj = (gesso_obj){0};
    return cut_chunks(text, obj) && run_pass(obj, count_chunk, text.error) &&
           (allocate_lists(obj, text.error) || gesso_blame(text.error, text.path)) &&
           run_pass(obj, read_chunk_vertices, text.error) &&
           run_pass(obj, read_chunk_faces, text.error);
}

void gesso_obj_release(gesso_obj *obj) {
    for (size_t i = 0; i < obj->chunk_count; i++) {
        free(obj->chunks[i].corners);
        free(obj->chunks[i].notes);
    }
    free(obj->chunks);
    free(obj->positions);
    free(obj->colors);
    free(obj->texcoords);
    free(obj->normals);
}
