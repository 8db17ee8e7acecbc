/* The images, ramps and shaders that a canvas has read for its sprites. */
#include "base/memory.h"
#include "effects/chain.h"
#include "sprite/canvas.h"

#include <stdlib.h>
#include <string.h>

typedef enum file_use {
    STRAIGHT_IMAGE,
    PREMULTIPLIED_IMAGE,
    RAMP,
    SHADER
} file_use;

struct gesso_sprite_file {
    gesso_sprite_file *next;
    file_use use;
    gesso_sampling sampling;
    gesso_texture *texture;
    gesso_program *program;
    char name[];
};

static bool is_same_sampling(gesso_sampling a, gesso_sampling b) {
    return a.magnify_nearest == b.magnify_nearest && a.minify_nearest == b.minify_nearest &&
           a.mipmaps == b.mipmaps && a.wrap[0] == b.wrap[0] && a.wrap[1] == b.wrap[1];
}

static bool read_file(gesso_context *context, gesso_sprite_file *file, gesso_error *error) {
    if (file->use == SHADER) {
        gesso_program_desc desc = gesso_effect_program_desc(gesso_effect_shader(file->name));
        desc.has_colors = true;
        file->program = gesso_program_create(context, &desc, error);
    } else if (file->use == RAMP) {
        file->texture = gesso_ramp_load(context, file->name, error);
    } else {
        gesso_texture_source source = {.path = file->name,
                                       .sampling = file->sampling,
                                       .premultiply = file->use == PREMULTIPLIED_IMAGE};
        file->texture = gesso_texture_load(context, &source, error);
    }
    return file->program || file->texture;
}

static const gesso_sprite_file *find_file(gesso_canvas *canvas, const char *name, file_use use,
                                          gesso_sampling sampling, gesso_error *error) {
    for (const gesso_sprite_file *file = canvas->files; file; file = file->next) {
        if (file->use == use && is_same_sampling(file->sampling, sampling) &&
            strcmp(file->name, name) == 0) {
            return file;
        }
    }
    size_t name_bytes = strlen(name) + 1;
    gesso_sprite_file *file = gesso_allocate(1, sizeof *file + name_bytes, error);
    if (!file) {
        return NULL;
    }
    *file = (gesso_sprite_file){canvas->files, use, .sampling = sampling};
    memcpy(file->name, name, name_bytes);
    if (!read_file(canvas->context, file, error)) {
        free(file);
        return NULL;
    }
    return canvas->files = file;
}

bool gesso_canvas_load(gesso_canvas *canvas, const gesso_sprite_desc *desc,
                       gesso_sprite_paint *paint, gesso_error *error) {
    *paint = desc->paint;
    bool runs_ramp = desc->ramp && !desc->shader && !paint->program;
    const gesso_sprite_file *file;
    if (desc->image) {
        /* Premultiplying would lose the levels that a ramp looks up. */
        file_use use = runs_ramp ? STRAIGHT_IMAGE : PREMULTIPLIED_IMAGE;
        if (!(file = find_file(canvas, desc->image, use, desc->sampling, error))) {
            return false;
        }
        paint->texture = file->texture;
        paint->premultiplied = !runs_ramp;
    }
    if (desc->ramp) {
        if (!(file = find_file(canvas, desc->ramp, RAMP, (gesso_sampling){0}, error))) {
            return false;
        }
        paint->extra_textures[0] = file->texture;
    }
    const char *shader = runs_ramp ? "ramp" : desc->shader;
    if (shader) {
        if (!(file = find_file(canvas, shader, SHADER, (gesso_sampling){0}, error))) {
            return false;
        }
        paint->program = file->program;
    }
    return true;
}

gesso_texture *gesso_canvas_load_tiles(gesso_canvas *canvas, const char *path, gesso_error *error) {
    gesso_sampling sampling = {.mipmaps = true, .wrap = {GESSO_WRAP_REPEAT, GESSO_WRAP_REPEAT}};
    const gesso_sprite_file *file = find_file(canvas, path, STRAIGHT_IMAGE, sampling, error);
    return file ? file->texture : NULL;
}

void gesso_canvas_release_files(gesso_canvas *canvas) {
    while (canvas->files) {
        gesso_sprite_file *file = canvas->files;
        canvas->files = file->next;
        gesso_texture_destroy(file->texture);
        gesso_program_destroy(file->program);
        free(file);
    }
}
