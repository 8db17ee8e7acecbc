/* From inputs and options to a scene, programs and a draw list. */
#include "stage/stage.h"

#include <stdlib.h>

static bool make_settings(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    set->settings = gesso_settings_create(error);
    if (!set->settings) {
        return false;
    }
    gesso_settings_set_warnings(set->settings, gesso_stage_new_warnings(set->stage));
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

static bool equip(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    bool ok = make_settings(set, error);
    gesso_texture_source texture = {
        .path = given->texture,
        .sampling = {.mipmaps = true, .wrap = {GESSO_WRAP_REPEAT, GESSO_WRAP_REPEAT}}};
    ok = ok && (!texture.path ||
                (set->texture = gesso_texture_load(set->parts.context, &texture, error)));
    gesso_map_desc potential = {given->potential, .kind = GESSO_MAP_POTENTIAL,
                                .warnings = gesso_stage_new_warnings(set->stage)};
    ok = ok && (!potential.path || (set->potential = gesso_map_load(&potential, error)));
    set->parts.backdrop = (gesso_backdrop){.textures = {set->texture}, .settings = set->settings};
    gesso_effects_desc chain = {set->settings, &set->parts.backdrop.clock};
    ok = ok &&
         (given->effects.names.count == 0 ||
          (set->parts.picture.effects = gesso_effects_create(set->parts.context, &chain, error)));
    for (size_t i = 0; ok && i < given->effects.names.count; i++) {
        ok = (given->effects.is_ramp[i] ? gesso_effects_add_ramp : gesso_effects_add)(
            set->parts.picture.effects, given->effects.names.items[i], error);
    }
    return ok && (set->parts.list = gesso_draw_list_create(set->parts.context, error));
}

/* Tiles come in rows, from the top down. */
static bool report_tile(const gesso_stage *stage, const gesso_view *view, gesso_error *error) {
    gesso_rect tile = view->tile;
    double rows = view->height - tile.y - tile.height + (double)tile.height * tile.x / view->width;
    double share = tile.height > 0 ? rows / view->height : 0;
    return stage->picture.length == 0 ||
           gesso_report_progress(&stage->desc.progress, NULL,
                                 stage->picture.start + stage->picture.length * share, error);
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_build *set = user;
    if (!report_tile(set->stage, view, error) ||
        (set->parts.scene && !gesso_build_pose(set, error))) {
        return false;
    }
    gesso_view fitted = *view;
    if (set->parts.scene && set->given->shaders[0]) {
        fitted.camera.near_distance = set->given->near_distance;
        fitted.camera.far_distance = set->given->far_distance;
        gesso_scene_fit_depth_range(set->parts.scene, &fitted.camera);
    }
    gesso_producer steps[2] = {0};
    if (set->parts.kind == GESSO_STAGE_SHADER && set->parts.backdrop.program) {
        steps[0] = gesso_backdrop_producer(&set->parts.backdrop);
    } else if (set->parts.scene) {
        steps[0] = gesso_scene_producer(set->parts.scene);
        if (set->annotations && !set->hides_annotations) {
            if (!gesso_build_caption(set, error)) {
                return false;
            }
            steps[1] = gesso_annotations_producer(set->annotations);
        }
    }
    return (!steps[0].prepare || steps[0].prepare(steps[0].user, &fitted, frame, error)) &&
           (!steps[1].prepare || steps[1].prepare(steps[1].user, &fitted, frame, error));
}

gesso_build *gesso_build_create(gesso_stage *stage, gesso_choices *given, gesso_error *error) {
    gesso_build *set = gesso_allocate(1, sizeof *set, error);
    if (!set) {
        gesso_choices_destroy(given);
        return NULL;
    }
    *set = (gesso_build){
        {.context = stage->context}, stage, &stage->inputs, given, .needs_filling = true};
    if (equip(set, error) &&
        gesso_draw_list_add_producer(set->parts.list, (gesso_producer){prepare, set}, error)) {
        return set;
    }
    gesso_build_destroy(set);
    return NULL;
}

void gesso_build_destroy(gesso_build *set) {
    if (!set) {
        return;
    }
    gesso_capture_destroy(set->capture);
    gesso_draw_list_destroy(set->parts.list);
    gesso_annotations_destroy(set->annotations);
    gesso_scene_destroy(set->parts.scene);
    gesso_effects_destroy(set->parts.picture.effects);
    gesso_program_destroy(set->parts.backdrop.program);
    gesso_texture_destroy(set->texture);
    gesso_map_destroy(set->potential);
    gesso_map_destroy(set->map_colors);
    gesso_settings_destroy(set->settings);
    gesso_choices_destroy(set->given);
    gesso_molecule_destroy(set->joined.molecule);
    free(set->maps);
    free(set->actors.items);
    free(set);
}

/* A shader that fills the picture can leave a clear background clear only by its alpha. */
static gesso_blend blend_of(const gesso_build *set) {
    float background[4];
    gesso_color_parse(set->parts.picture.background, background, NULL);
    if (!set->given->blend && set->parts.kind == GESSO_STAGE_SHADER && background[3] < 1) {
        return GESSO_BLEND_ALPHA;
    }
    return (gesso_blend)gesso_place_among(GESSO_BLEND_NAMES, set->given->blend);
}

static bool load_program(gesso_build *set, const char *path, gesso_error *error) {
    const gesso_choices *given = set->given;
    gesso_program_desc desc = {.path = path,
                               .other_path =
                                   set->parts.kind == GESSO_STAGE_SCENE ? given->shaders[1] : NULL,
                               .settings = set->settings,
                               .common.path = given->common};
    for (size_t i = 0; i < GESSO_SHADERTOY_BUFFERS; i++) {
        desc.buffers[i].path = given->buffers[i];
    }
    const gesso_subject *first = set->inputs->items;
    gesso_mesh_desc mesh = first->model ? gesso_mesh_data_describe(first->model->meshes)
                           : first->data && first->data->mesh ? *first->data->mesh
                                                              : (gesso_mesh_desc){0};
    desc.has_colors = first->kind == GESSO_SUBJECT_MODEL ? mesh.colors.data || given->layer.color
                                                         : set->parts.kind == GESSO_STAGE_SCENE;
    desc.has_normals = mesh.normals.data != NULL;
    desc.has_texcoords = mesh.texcoords.data != NULL;
    desc.has_tangents = mesh.tangents.data != NULL;
    gesso_program_destroy(set->parts.backdrop.program);
    set->parts.backdrop.program =
        path ? gesso_program_create(set->parts.context, &desc, error) : NULL;
    if (set->parts.backdrop.program) {
        gesso_program_set_blend(set->parts.backdrop.program, blend_of(set));
        gesso_program_set_cull(set->parts.backdrop.program,
                               (gesso_cull)gesso_place_among(GESSO_CULL_NAMES, given->cull));
    } else if (!path && given->blend) {
        gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
        gesso_warn(&warnings,
                   "--blend is for your own shaders; to see through a model, use --opacity");
    }
    return !path || set->parts.backdrop.program;
}

static bool fill_scene(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    gesso_scene_desc desc = {given->spheres,
                             given->no_occlusion,
                             .look = gesso_choices_look(given),
                             .settings = set->settings,
                             .clock = &set->parts.backdrop.clock,
                             .has_outlines = given->has_outlines};
    gesso_point_to_floats(&given->light, desc.to_light);
    if ((!set->parts.scene &&
         (!(set->parts.scene = gesso_scene_create(set->parts.context, &desc, error)) ||
          !gesso_build_surround(set, error))) ||
        !load_program(set, given->shaders[0], error)) {
        return false;
    }
    gesso_scene_set_program(set->parts.scene, set->parts.backdrop.program);
    gesso_build_count_atoms(set);
    if (!gesso_complex_form(&set->joined, given, set->inputs, error)) {
        return false;
    }
    for (size_t i = 0; i < set->inputs->count; i++) {
        gesso_subject *loaded = &set->inputs->items[i];
        if (!gesso_complex_has_guest(&set->joined, i) &&
            !(loaded->molecule ? gesso_build_add_figure(set, loaded, error)
                               : loaded->map || gesso_build_add_object(set, loaded, error))) {
            return gesso_subject_blame(loaded, error);
        }
    }
    return gesso_build_start_animation(set, error) && gesso_build_check_matches(set, error) &&
           gesso_build_check_contacts(set, error) && gesso_build_add_maps(set, error);
}

void gesso_build_size_picture(gesso_build *set) {
    const gesso_choices *given = set->given;
    gesso_capture_desc *picture = &set->parts.picture;
    gesso_capture_desc earlier = *picture;
    /* A shader fills the frame, so more samples would only multiply its work. */
    int samples = given->samples == 0 && set->parts.kind == GESSO_STAGE_SHADER ? 1 : given->samples;
    *picture = gesso_capture_defaults(
        &(gesso_capture_desc){given->size[0], given->size[1], samples, given->background,
                              .no_depth = !given->shaders[0], .effects = earlier.effects});
    /* Twice the samples of a large picture, and four by four of a small one. */
    if (given->lighting.is_best && samples == 0) {
        picture->samples = picture->samples < 8 ? 8 : 16;
    }
    if (picture->width != earlier.width || picture->height != earlier.height ||
        picture->samples != earlier.samples) {
        gesso_capture_destroy(set->capture);
        set->capture = NULL;
    }
}

bool gesso_build_fill(gesso_build *set, gesso_error *error) {
    gesso_stage_parts *parts = &set->parts;
    const gesso_subject *first = set->inputs->items;
    parts->kind = first->kind == GESSO_SUBJECT_IMAGE    ? GESSO_STAGE_IMAGE
                  : first->kind == GESSO_SUBJECT_SHADER ? GESSO_STAGE_SHADER
                                                        : GESSO_STAGE_SCENE;
    parts->camera = (gesso_camera){0};
    parts->cut = (gesso_cut){0};
    set->frame = gesso_opening_frame(set->given);
    set->map_count = set->actors.count = 0;
    parts->animation_seconds = 0;
    gesso_build_size_picture(set);
    gesso_annotations_destroy(set->annotations);
    set->annotations = NULL;
    for (size_t i = 0; i < set->inputs->count; i++) {
        set->inputs->items[i].figure = NULL;
        gesso_subject_show_stand_ins(&set->inputs->items[i]);
    }
    /* In a batch, one model's lights must not shine on the next. */
    if (set->has_lights_of_files) {
        gesso_scene_destroy(parts->scene);
        parts->scene = NULL;
        set->has_lights_of_files = false;
    }
    if (parts->kind == GESSO_STAGE_SCENE) {
        if (parts->scene) {
            gesso_scene_clear(parts->scene);
        }
        return fill_scene(set, error);
    }
    gesso_scene_destroy(parts->scene);
    parts->scene = NULL;
    return parts->kind == GESSO_STAGE_IMAGE || load_program(set, first->name, error);
}
