#include "glsl/notes.h"

#include "base/memory.h"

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

static void destroy_buffers(gesso_buffers *buffers) {
    for (size_t i = 0; buffers && i < buffers->count; i++) {
        gesso_program_destroy(buffers->passes[i].program);
        gesso_target_destroy(buffers->passes[i].targets[0]);
        gesso_target_destroy(buffers->passes[i].targets[1]);
    }
    free(buffers);
}

static void destroy_notes(gesso_program_notes *notes) {
    if (notes) {
        destroy_buffers(notes->buffers);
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

static bool note_file(gesso_program_notes *notes, const char *path, gesso_error *error) {
    for (size_t known = 0; known < notes->file_count; known++) {
        if (strcmp(notes->files[known], path) == 0) {
            return true;
        }
    }
    return gesso_reserve(&notes->files, &notes->file_capacity, notes->file_count + 1,
                         sizeof(char *), error) &&
           (notes->files[notes->file_count++] = gesso_copy_text(path, error));
}

/* The main file comes first, though a common one is joined on before it. */
static bool note_files(gesso_program_notes *notes, const gesso_shader_source *source,
                       gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < source->file_count; i++) {
        const gesso_shader_source_file *file =
            &source->files[(source->main_file + i) % source->file_count];
        ok = !file->was_read || note_file(notes, file->path, error);
    }
    return ok;
}

bool gesso_program_add_buffer(gesso_program *program, gesso_buffer_pass pass, gesso_error *error) {
    gesso_program_notes *notes = program->notes;
    bool ok = notes->buffers || (notes->buffers = gesso_allocate(1, sizeof *notes->buffers, error));
    if (!ok || notes->buffers->count == GESSO_MOST_BUFFERS) {
        gesso_program_destroy(pass.program);
        return ok && gesso_fail(error, "a shader has at most %d buffers", GESSO_MOST_BUFFERS);
    }
    notes->buffers->passes[notes->buffers->count++] = pass;
    for (size_t i = 0; ok && gesso_program_file(pass.program, i); i++) {
        ok = note_file(notes, gesso_program_file(pass.program, i), error);
    }
    return ok;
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
