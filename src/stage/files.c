/* Which files a stage's picture depends on. */
#include "stage/stage.h"

#include <limits.h>
#include <stdio.h>

typedef void taker(void *user, const char *path, gesso_stage_file_use use);

static void list_model_files(const gesso_subject *loaded, taker *take, void *user) {
    for (size_t i = 0; i < loaded->model->image_count; i++) {
        const gesso_model_image *image = &loaded->model->images[i];
        if (!image->bytes) {
            take(user, image->path, GESSO_STAGE_FILE_PART);
        }
    }
    const char *suffix = strrchr(loaded->name, '.');
    char materials[PATH_MAX];
    if (suffix) {
        snprintf(materials, sizeof materials, "%.*s.mtl", (int)(suffix - loaded->name),
                 loaded->name);
        take(user, materials, GESSO_STAGE_FILE_INPUT);
    }
}

void gesso_stage_list_files(const gesso_stage *stage, taker *take, void *user) {
    for (size_t i = 0; i < stage->named_count; i++) {
        const gesso_named *named = stage->named[i];
        if (!named->is_data) {
            take(user, named->name,
                 gesso_path_is_shader(named->name) ? GESSO_STAGE_FILE_PART
                                                   : GESSO_STAGE_FILE_INPUT);
        }
    }
    for (size_t i = 0; i < stage->options->count; i++) {
        const char *path = gesso_option_path(&stage->options->values[i]);
        if (path) {
            take(user, path, GESSO_STAGE_FILE_PART);
        }
    }
    const gesso_program *program = stage->set ? stage->set->parts.backdrop.program : NULL;
    for (size_t i = 0; program && gesso_program_file(program, i); i++) {
        take(user, gesso_program_file(program, i), GESSO_STAGE_FILE_PART);
    }
    const gesso_effects *effects = stage->set ? stage->set->parts.picture.effects : NULL;
    for (size_t i = 0; effects && gesso_effects_file(effects, i); i++) {
        take(user, gesso_effects_file(effects, i), GESSO_STAGE_FILE_PART);
    }
    for (size_t i = 0; i < stage->inputs.count; i++) {
        if (stage->inputs.items[i].model) {
            list_model_files(&stage->inputs.items[i], take, user);
        }
    }
}
