#include "stage.h"

#include "input.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct reading {
    const options *given;
    input *inputs;
    bool ok;
    gesso_error error;
} reading;

gesso_capture_desc stage_picture(const options *given) {
    return gesso_capture_defaults(&(gesso_capture_desc){
        given->size[0], given->size[1], given->samples, given->background, .no_depth = true});
}

static void *read_inputs(void *user) {
    reading *job = user;
    for (size_t i = 0; job->ok && i < input_count(job->given); i++) {
        input *named = &job->inputs[i];
        job->ok = named->model || input_load(named, job->given, &job->error);
    }
    return NULL;
}

/* Starting the driver takes as long as reading most files, so the two go side by side. */
static bool start_and_read(stage *set, const options *given, input *inputs, gesso_error *error) {
    /* Reading a model may fork, which must come before the driver and any thread. */
    for (size_t i = 0; i < input_count(given); i++) {
        inputs[i] = input_at(given, i);
        if (inputs[i].kind == INPUT_MODEL && !input_load(&inputs[i], given, error)) {
            return false;
        }
    }
    reading job = {given, inputs, .ok = true};
    pthread_t reader;
    if (pthread_create(&reader, NULL, read_inputs, &job) != 0) {
        return gesso_fail(error, "cannot start a thread");
    }
    set->context = gesso_context_create(NULL, error);
    pthread_join(reader, NULL);
    if (!job.ok) {
        *error = job.error;
    }
    return job.ok && set->context;
}

static void narrow(const point *from, float to[3]) {
    for (int i = 0; i < 3; i++) {
        to[i] = (float)from->at[i];
    }
}

static bool add_input(stage *set, const options *given, const input *loaded, gesso_error *error) {
    if (loaded->molecule) {
        gesso_molecule_style style = {given->assembly, given->color, PRINTED_WARNINGS};
        return gesso_scene_add_molecule(set->scene, loaded->molecule, &style, error);
    }
    if (!loaded->model) {
        return gesso_fail(error,
                          "an image cannot be part of a scene; --texture puts one on a mesh");
    }
    /* A scheme is for the molecules among the inputs. */
    bool is_color = given->color && gesso_color_parse(given->color, (float[4]){0}, NULL);
    gesso_model_style style = {.color = is_color ? given->color : NULL,
                               .texture = set->texture,
                               .warnings = PRINTED_WARNINGS};
    return gesso_scene_add_model(set->scene, loaded->model, &style, error);
}

static bool read_settings(stage *set, const options *given, gesso_error *error) {
    bool ok = (set->settings = gesso_settings_create(error)) != NULL;
    for (size_t i = 0; ok && i < given->settings.count; i++) {
        ok = gesso_settings_parse(set->settings, given->settings.items[i], error);
    }
    return ok;
}

static bool fill_scene(stage *set, const options *given, input *inputs, gesso_error *error) {
    gesso_scene_desc desc = {.spheres = given->spheres,
                             .no_occlusion = given->no_occlusion,
                             .look = given->look,
                             .settings = set->settings};
    gesso_texture_source texture = {
        .path = given->texture,
        .sampling = {.mipmaps = true, .wrap = {GESSO_WRAP_REPEAT, GESSO_WRAP_REPEAT}}};
    narrow(&given->light, desc.to_light);
    if (!(set->scene = gesso_scene_create(set->context, &desc, error)) ||
        (texture.path && !(set->texture = gesso_texture_load(set->context, &texture, error)))) {
        return false;
    }
    for (size_t i = 0; i < input_count(given); i++) {
        if (!add_input(set, given, &inputs[i], error)) {
            return input_blame(&inputs[i], error);
        }
        input_release(&inputs[i]);
    }
    return true;
}

static gesso_camera choose_camera(const stage *set, const options *given) {
    gesso_framing framing = {.eye = given->eye.is_given ? given->eye.at : NULL,
                             .target = given->target.is_given ? given->target.at : NULL,
                             .fov_degrees = given->fov_degrees,
                             .ortho_height = given->ortho_height,
                             .aspect = (float)set->picture.width / (float)set->picture.height};
    narrow(&given->up, framing.up);
    /* Seen square on, a box has one face and a flat part may have none. */
    if (input_at(given, 0).kind == INPUT_MODEL) {
        memcpy(framing.to_eye,
               given->up.at[2] > 0.9 ? (float[3]){0.5F, -1, 0.45F} : (float[3]){0.5F, 0.35F, 1},
               sizeof framing.to_eye);
    }
    return gesso_scene_frame(set->scene, &framing);
}

bool stage_set(stage *set, const options *given, gesso_error *error) {
    *set = (stage){.picture = stage_picture(given)};
    input *inputs = calloc(input_count(given), sizeof *inputs);
    if (!inputs) {
        return gesso_fail(error, "out of memory");
    }
    bool ok = read_settings(set, given, error) && start_and_read(set, given, inputs, error) &&
              fill_scene(set, given, inputs, error) &&
              (set->list = gesso_draw_list_create(set->context, error)) &&
              gesso_draw_list_add_producer(set->list, gesso_scene_producer(set->scene), error);
    for (size_t i = 0; i < input_count(given); i++) {
        input_release(&inputs[i]);
    }
    free(inputs);
    if (ok) {
        set->camera = choose_camera(set, given);
    }
    return ok;
}

void stage_release(stage *set) {
    gesso_draw_list_destroy(set->list);
    gesso_scene_destroy(set->scene);
    gesso_texture_destroy(set->texture);
    gesso_settings_destroy(set->settings);
    gesso_context_destroy(set->context);
}
