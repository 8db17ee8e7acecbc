#include "stage.h"

#include "heap.h"

#include <pthread.h>
#include <string.h>

static bool list_inputs(stage *set, const options *given, gesso_error *error) {
    set->given = given;
    if (!inputs_list(&set->inputs, given, error)) {
        return false;
    }
    set->kind = STAGE_SCENE;
    for (size_t i = 0; i < set->inputs.count; i++) {
        const input *named = &set->inputs.items[i];
        if (named->kind == INPUT_IMAGE || named->kind == INPUT_SHADER) {
            set->kind = named->kind == INPUT_IMAGE ? STAGE_IMAGE : STAGE_SHADER;
            if (set->inputs.count > 1) {
                return gesso_fail(
                    error,
                    "%s: an image or a shader is drawn alone; see --texture, --shader and {name}",
                    named->name);
            }
        }
    }
    return true;
}

static bool load_inputs(stage *set, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < set->inputs.count; i++) {
        ok = input_load(&set->inputs.items[i], set->given, set->keeps_inputs, error);
    }
    return ok;
}

bool stage_read(stage *set, const options *given, bool keeps_inputs, gesso_error *error) {
    *set = (stage){.keeps_inputs = keeps_inputs};
    return list_inputs(set, given, error) && load_inputs(set, error);
}

static void reset_clock(stage *set) {
    set->backdrop.clock = (gesso_shader_clock){.seconds = set->given->seconds};
    memcpy(set->backdrop.clock.mouse, set->given->mouse, sizeof set->given->mouse);
}

static bool make_settings(stage *set, gesso_error *error) {
    const options *given = set->given;
    set->settings = gesso_settings_create(error);
    if (!set->settings) {
        return false;
    }
    gesso_settings_set_warnings(set->settings,
                                set->is_quiet ? (gesso_warnings){0} : PRINTED_WARNINGS);
    bool ok = true;
    for (size_t i = 0; ok && i < given->settings.count; i++) {
        ok = gesso_settings_parse(set->settings, given->settings.items[i], error);
    }
    for (size_t i = 0; ok && i < given->macros.count; i++) {
        ok = gesso_settings_define(set->settings, given->macros.items[i], error);
    }
    for (size_t i = 0; ok && i < given->bindings.count; i++) {
        ok = gesso_settings_bind(set->settings, given->bindings.items[i], error);
    }
    return ok;
}

/* What depends on the options alone. */
static bool equip(stage *set, gesso_error *error) {
    const options *given = set->given;
    bool ok = make_settings(set, error);
    gesso_texture_source texture = {
        .path = given->texture,
        .sampling = {.mipmaps = true, .wrap = {GESSO_WRAP_REPEAT, GESSO_WRAP_REPEAT}}};
    ok =
        ok && (!texture.path || (set->texture = gesso_texture_load(set->context, &texture, error)));
    set->backdrop = (gesso_backdrop){.textures = {set->texture}, .settings = set->settings};
    reset_clock(set);
    gesso_effects_desc chain = {set->settings, &set->backdrop.clock};
    ok = ok && (given->effects.names.count == 0 ||
                (set->effects = gesso_effects_create(set->context, &chain, error)));
    for (size_t i = 0; ok && i < given->effects.names.count; i++) {
        ok = (given->effects.is_ramp[i] ? gesso_effects_add_ramp : gesso_effects_add)(
            set->effects, given->effects.names.items[i], error);
    }
    return ok && (set->list = gesso_draw_list_create(set->context, error));
}

/* A shader that fills the picture can leave a clear background clear only by its alpha. */
static gesso_blend blend_of(const stage *set) {
    float background[4];
    gesso_color_parse(set->picture.background, background, NULL);
    if (!set->given->blend && set->kind == STAGE_SHADER && background[3] < 1) {
        return GESSO_BLEND_ALPHA;
    }
    return (gesso_blend)place_among(BLEND_NAMES, set->given->blend);
}

static bool load_program(stage *set, const char *path, gesso_error *error) {
    const options *given = set->given;
    gesso_program_desc desc = {.path = path,
                               .other_path = set->kind == STAGE_SCENE ? given->other_shader : NULL,
                               .settings = set->settings};
    const gesso_model *model = set->inputs.items[0].model;
    desc.has_colors =
        model ? model->meshes[0].colors || given->layer.color : set->kind == STAGE_SCENE;
    desc.has_normals = model && model->meshes[0].normals;
    desc.has_texcoords = model && model->meshes[0].texcoords;
    desc.has_tangents = model && model->meshes[0].tangents;
    gesso_program_destroy(set->backdrop.program);
    set->backdrop.program = path ? gesso_program_create(set->context, &desc, error) : NULL;
    if (set->backdrop.program) {
        gesso_program_set_blend(set->backdrop.program, blend_of(set));
        gesso_program_set_cull(set->backdrop.program,
                               (gesso_cull)place_among(CULL_NAMES, given->cull));
    } else if (!path && given->blend) {
        print_warning("--blend is for your own shaders; to see through a model, use --opacity");
    }
    return !path || set->backdrop.program;
}

static bool add_model(stage *set, const input *loaded, gesso_error *error) {
    const char *color = set->given->layer.color;
    gesso_model_style style = {.texture = set->texture,
                               .warnings = PRINTED_WARNINGS,
                               .translucency =
                                   set->given->is_translucent ? &set->given->translucency : NULL};
    /* A scheme is for the molecules among the inputs. */
    if (color && (set->inputs.count == 1 || gesso_color_parse(color, (float[4]){0}, NULL))) {
        style.color = color;
    }
    bool has_texcoords = false;
    for (size_t i = 0; i < loaded->model->mesh_count; i++) {
        has_texcoords |= loaded->model->meshes[i].texcoords != NULL;
    }
    if (set->texture && !has_texcoords && !set->given->shader) {
        print_warning("%s: --texture needs texture coordinates, and there are none", loaded->name);
    }
    return gesso_scene_add_model(set->scene, loaded->model, &style, error);
}

static bool fill_scene(stage *set, gesso_error *error) {
    const options *given = set->given;
    gesso_scene_desc desc = {given->spheres,
                             given->no_occlusion,
                             .look = given->look,
                             .settings = set->settings,
                             .clock = &set->backdrop.clock,
                             .has_outlines = given->has_outlines};
    point_to_floats(&given->light, desc.to_light);
    if ((!set->scene && !(set->scene = gesso_scene_create(set->context, &desc, error))) ||
        !load_program(set, given->shader, error)) {
        return false;
    }
    gesso_scene_set_program(set->scene, set->backdrop.program);
    float background[4];
    gesso_color_parse(set->picture.background, background, NULL);
    gesso_scene_set_depth_cue(set->scene, given->depth_cue,
                              background[3] > 0 ? background : (float[3]){1, 1, 1});
    for (size_t i = 0; i < set->inputs.count; i++) {
        input *loaded = &set->inputs.items[i];
        if (!(loaded->model ? add_model(set, loaded, error)
                            : stage_add_figure(set, loaded, error))) {
            return input_blame(loaded, error);
        }
    }
    bool ok =
        stage_check_matches(set, error) && stage_annotate(set, error) && stage_aim(set, error);
    for (size_t i = 0; !set->keeps_inputs && i < set->inputs.count; i++) {
        /* A model stays, until its textures have been guarded from being overwritten. */
        if (!set->inputs.items[i].model) {
            input_unload(&set->inputs.items[i]);
        }
    }
    return ok;
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    stage *set = user;
    gesso_view fitted = *view;
    if (set->kind == STAGE_SCENE && set->given->shader) {
        fitted.camera.near_distance = set->given->near_distance;
        fitted.camera.far_distance = set->given->far_distance;
        gesso_scene_fit_depth_range(set->scene, &fitted.camera);
    }
    gesso_producer parts[2] = {0};
    if (set->kind == STAGE_SHADER) {
        parts[0] = gesso_backdrop_producer(&set->backdrop);
    } else if (set->kind == STAGE_SCENE) {
        parts[0] = gesso_scene_producer(set->scene);
        if (set->annotations && !set->hides_annotations) {
            parts[1] = gesso_annotations_producer(set->annotations);
        }
    }
    return (!parts[0].prepare || parts[0].prepare(parts[0].user, &fitted, frame, error)) &&
           (!parts[1].prepare || parts[1].prepare(parts[1].user, &fitted, frame, error));
}

static bool show_inputs(stage *set, gesso_error *error) {
    const options *given = set->given;
    /* A shader fills the frame, so more samples would only multiply its work. */
    int samples = given->samples == 0 && set->kind == STAGE_SHADER ? 1 : given->samples;
    set->picture = gesso_capture_defaults(
        &(gesso_capture_desc){given->size[0], given->size[1], samples, given->background,
                              .no_depth = !given->shader, .effects = set->effects});
    set->blankness = BLANK_UNTRIED;
    if (set->kind == STAGE_SCENE) {
        return fill_scene(set, error);
    }
    return set->kind == STAGE_IMAGE || load_program(set, set->inputs.items[0].name, error);
}

bool stage_show(stage *set, gesso_context *context, gesso_error *error) {
    set->context = context;
    return equip(set, error) &&
           gesso_draw_list_add_producer(set->list, (gesso_producer){prepare, set}, error) &&
           show_inputs(set, error);
}

typedef struct reading {
    stage *set;
    bool ok;
    gesso_error error;
} reading;

static void *read_inputs(void *user) {
    reading *job = user;
    job->ok = load_inputs(job->set, &job->error);
    return NULL;
}

/* A software driver starts at its first use. These are the uses that can be foreseen. */
static bool will_use_driver(const stage *set) {
    const options *given = set->given;
    return set->kind == STAGE_SHADER || given->effects.names.count > 0 || given->shader ||
           given->spheres == GESSO_SPHERES_GL;
}

/* Starting the driver takes as long as reading most files, so the two go side by side. */
bool stage_open(stage *set, const options *given, bool keeps_inputs, gesso_error *error) {
    *set = (stage){.keeps_inputs = keeps_inputs, .owns_context = true};
    if (!list_inputs(set, given, error)) {
        return false;
    }
    reading job = {.set = set};
    pthread_t reader;
    if (pthread_create(&reader, NULL, read_inputs, &job) != 0) {
        return gesso_fail(error, "cannot start a thread");
    }
    gesso_context *context = gesso_context_create(&(gesso_context_desc){.gpu = given->gpu}, error);
    if (context && will_use_driver(set)) {
        gesso_context_driver(context);
    }
    pthread_join(reader, NULL);
    set->context = context;
    if (!job.ok) {
        *error = job.error;
    }
    bool ok = job.ok && context && stage_show(set, context, error);
    heap_prepare_for_drawing();
    return ok;
}

bool stage_replace(stage *set, const options *given, gesso_error *error) {
    stage_kind earlier = set->kind;
    if (set->scene) {
        gesso_scene_clear(set->scene);
    }
    inputs_release(&set->inputs);
    bool ok = list_inputs(set, given, error);
    reset_clock(set);
    if (set->kind != earlier) {
        gesso_capture_destroy(set->capture);
        set->capture = NULL;
    }
    return ok && load_inputs(set, error) && show_inputs(set, error);
}

void stage_release(stage *set) {
    gesso_capture_destroy(set->capture);
    gesso_draw_list_destroy(set->list);
    gesso_annotations_destroy(set->annotations);
    gesso_scene_destroy(set->scene);
    gesso_effects_destroy(set->effects);
    gesso_program_destroy(set->backdrop.program);
    gesso_texture_destroy(set->texture);
    gesso_settings_destroy(set->settings);
    gesso_context_destroy(set->owns_context ? set->context : NULL);
    inputs_release(&set->inputs);
    *set = (stage){0};
}

gesso_image_writer_desc stage_file(const stage *set, const char *path) {
    gesso_image_job job = stage_image_job(set);
    return set->kind == STAGE_IMAGE ? gesso_image_job_writer_desc(&job, path)
                                    : gesso_capture_writer_desc(&set->picture, path);
}

static bool ready_capture(stage *set, gesso_error *error) {
    gesso_capture_desc desc = set->picture;
    desc.summary = &set->summary;
    return set->capture || (set->capture = gesso_capture_create(set->list, &desc, error));
}

bool stage_read_pixels(stage *set, uint8_t *rgba, gesso_error *error) {
    bool ok = set->kind == STAGE_IMAGE
                  ? stage_read_image(set, rgba, error)
                  : ready_capture(set, error) &&
                        gesso_capture_read(set->capture, &set->camera, rgba, error);
    return ok && gesso_settings_check_used(set->settings, error) && stage_judge_picture(set, error);
}

bool stage_write(stage *set, gesso_image_writer *writer, gesso_error *error) {
    gesso_image_job job = stage_image_job(set);
    job.summary = &set->summary;
    bool ok = set->kind == STAGE_IMAGE
                  ? gesso_image_job_write(&job, writer, error)
                  : ready_capture(set, error) &&
                        gesso_capture_write(set->capture, &set->camera, writer, error);
    return ok && gesso_settings_check_used(set->settings, error) && stage_judge_picture(set, error);
}
