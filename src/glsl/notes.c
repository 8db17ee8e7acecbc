#include "glsl/notes.h"

#include "base/memory.h"

#include <gesso/shader_inputs.h>
#include <stdlib.h>
#include <string.h>

const char *gesso_program_file(const gesso_program *program, size_t index) {
    return index < program->notes->file_count ? program->notes->files[index] : NULL;
}

void gesso_program_set_blend(gesso_program *program, gesso_blend blend) {
    program->notes->blend = blend;
}

void gesso_program_set_cull(gesso_program *program, gesso_cull cull) {
    program->notes->cull = cull;
}

static void destroy_notes(gesso_program_notes *notes) {
    if (notes) {
        gesso_buffer_destroy(notes->stand_ins.constants);
        gesso_buffer_destroy(notes->stand_ins.rectangle);
        gesso_texture_destroy(notes->stand_ins.white);
        for (size_t i = 0; i < notes->file_count; i++) {
            free(notes->files[i]);
        }
        free(notes->files);
        free(notes->meanings);
        free(notes);
    }
}

static bool note_files(gesso_program_notes *notes, const gesso_shader_source *source,
                       gesso_error *error) {
    for (size_t i = 0; i < source->file_count; i++) {
        bool is_new = source->files[i].was_read;
        for (size_t known = 0; known < notes->file_count; known++) {
            is_new &= strcmp(notes->files[known], source->files[i].path) != 0;
        }
        if (is_new && !(gesso_reserve(&notes->files, &notes->file_capacity, notes->file_count + 1,
                                      sizeof(char *), error) &&
                        (notes->files[notes->file_count++] =
                             gesso_copy_text(source->files[i].path, error)))) {
            return false;
        }
    }
    return true;
}

bool gesso_program_add_notes(gesso_program *program,
                             const gesso_shader_source sources[GESSO_STAGES], gesso_error *error) {
    program->notes = gesso_allocate(1, sizeof *program->notes, error);
    program->destroy_notes = destroy_notes;
    gesso_program_notes *notes = program->notes;
    if (!notes || !note_files(notes, &sources[GESSO_FRAGMENT], error)) {
        return false;
    }
    size_t first_of_vertex = notes->file_count;
    bool ok = note_files(notes, &sources[GESSO_VERTEX], error);
    notes->vertex_file = gesso_program_file(program, first_of_vertex);
    return ok;
}
