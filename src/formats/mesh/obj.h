/* An OBJ file between parsing (obj_parse.c) and assembly into meshes (obj.c). */
#ifndef GESSO_FORMATS_MESH_OBJ_H
#define GESSO_FORMATS_MESH_OBJ_H

#include "formats/mesh/words.h"
#include "geometry/weld.h"

/* The lists that a corner indexes, in the order of "v/vt/vn". */
enum {
    GESSO_OBJ_POSITION,
    GESSO_OBJ_TEXCOORD,
    GESSO_OBJ_NORMAL,
    GESSO_OBJ_LISTS
};

/* A "usemtl" or "mtllib" line. */
typedef struct gesso_obj_note {
    bool is_library;
    gesso_text name;
    size_t triangle; /* how many of its chunk's come before it */
} gesso_obj_note;

/* Whole lines, parsed independently of the other chunks. */
typedef struct gesso_obj_chunk {
    gesso_words words;
    size_t first[GESSO_OBJ_LISTS], counts[GESSO_OBJ_LISTS];
    bool has_faces, has_colors, has_byte_colors, has_failed;
    bool uses[GESSO_OBJ_LISTS];
    const char *first_ignored; /* statement that would have drawn something, or is unknown */
    /* Three corners a triangle. Indices count from 0; a missing one is GESSO_NO_INDEX. */
    gesso_key *corners;
    size_t corner_count, corner_capacity;
    gesso_obj_note *notes;
    size_t note_count, note_capacity;
    gesso_error error;
} gesso_obj_chunk;

typedef struct gesso_obj {
    size_t counts[GESSO_OBJ_LISTS];
    gesso_vector *positions;
    float (*colors)[4]; /* of positions, as written; the last is 1 where one was */
    float (*texcoords)[2];
    float (*normals)[3];
    gesso_obj_chunk *chunks;
    size_t chunk_count;
} gesso_obj;

/* The notes point into the text. Release `obj` after a failure too. */
bool gesso_obj_parse(gesso_words text, gesso_obj *obj);
void gesso_obj_release(gesso_obj *obj);

#endif
