/* Options that do not go together. */
#include "base/word_list.h"
#include "stage/pattern.h"
#include "stage/timeline.h"

/* Makes the error one of usage, or of the scene file that gave the option. Returns false. */
static bool blame(const gesso_choices *given, const char *name, gesso_error *error) {
    if (error) {
        error->code = GESSO_ERROR_USAGE;
    }
    return gesso_option_blame(gesso_options_find(given->options, name), error);
}

static bool refuse(const gesso_choices *given, const char *name, const char *cause,
                   gesso_error *error) {
    gesso_fail(error, "%s", cause);
    return blame(given, name, error);
}

static bool check_rivals(const gesso_choices *given, gesso_error *error) {
    const gesso_options *options = given->options;
    for (size_t later = 0; later < options->count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            const gesso_option_row *a = options->values[earlier].row;
            const gesso_option_row *b = options->values[later].row;
            if (gesso_options_are_rivals(a, b)) {
                gesso_fail(error, "give only one: either --%s or --%s",
                           GESSO_MIN(a, b)->option.name, GESSO_MAX(a, b)->option.name);
                return blame(given, b->option.name, error);
            }
        }
    }
    return true;
}

static bool check_camera(const gesso_choices *given, gesso_error *error) {
    const char *needs_shader = given->near_distance > 0  ? "near"
                               : given->far_distance > 0 ? "far"
                               : given->cull             ? "cull"
                                                         : NULL;
    if (needs_shader && !given->shaders[0]) {
        return refuse(given, needs_shader,
                      "--near, --far and --cull go with --shader; to cut a model, see --cut",
                      error);
    }
    if (given->far_distance > 0 && given->far_distance <= given->near_distance) {
        return refuse(given, "far", "--far must be greater than --near", error);
    }
    gesso_camera camera = {0};
    for (int i = 0; i < 3 && given->eye.is_given && given->target.is_given; i++) {
        camera.eye[i] = given->eye.at[i] - given->target.at[i] + 1;
        camera.target[i] = 1;
        camera.up[i] = (float)given->up.at[i];
    }
    return gesso_camera_check(&camera, error) || blame(given, "eye", error);
}

static bool check_light(const gesso_choices *given, gesso_error *error) {
    const gesso_light_choices *light = &given->lighting;
    if ((light->exposure != 0 || light->turn_degrees != 0) && !light->environment &&
        !light->skybox) {
        return refuse(given, light->exposure != 0 ? "exposure" : "sky-turn",
                      "--exposure and --sky-turn go with --environment or --skybox", error);
    }
    return light->aperture_degrees > 0 || (!light->focus.select && light->focus.factor == 0) ||
           refuse(given, "focus", "--focus goes with --aperture", error);
}

bool gesso_choices_check(const gesso_choices *given, gesso_error *error) {
    if (given->last.is_given && given->last.number < given->first.number) {
        return refuse(given, "last", "--last comes before --first", error);
    }
    if (given->duration_seconds * gesso_frame_rate(given) > GESSO_MOST_FRAMES) {
        gesso_fail(error, "--duration: that is more than %d frames", GESSO_MOST_FRAMES);
        return blame(given, "duration", error);
    }
    if (given->format && !gesso_is_input_format(given->format)) {
        gesso_fail(error, "--format: there is no format '%s'; see gesso --help", given->format);
        return blame(given, "format", error);
    }
    if ((given->has_water_contacts || given->has_contact_lengths) && !given->contacts &&
        !given->site) {
        return refuse(given, given->has_water_contacts ? "contact-waters" : "contact-lengths",
                      "--contact-waters and --contact-lengths go with --contacts or --site", error);
    }
    return check_rivals(given, error) && check_camera(given, error) && check_light(given, error);
}

static bool is_standard_output(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static bool check_suffixes(const gesso_choices *given, gesso_error *error) {
    const char *output = given->output;
    if (output && !is_standard_output(output) && !gesso_path_is_movie(output) &&
        !gesso_path_has_suffix(output, ".png") && !gesso_path_has_suffix(output, ".jpg") &&
        !gesso_path_has_suffix(output, ".jpeg") && !gesso_path_is_geometry(output) &&
        !gesso_path_is_page(output)) {
        gesso_fail_at(
            error, output, 0, "%s",
            gesso_path_is_scene(output)
                ? "a scene is written with --save-scene"
                : "the output must be a .png, .jpg, .mp4, .webm, .gif, .stl, .glb or .html");
        return blame(given, "output", error);
    }
    if (given->depth && !is_standard_output(given->depth) &&
        !gesso_path_has_suffix(given->depth, ".pfm")) {
        gesso_fail_at(error, given->depth, 0, "depth can be written only as .pfm");
        return blame(given, "depth", error);
    }
    if (given->scene_output && !gesso_path_is_scene(given->scene_output)) {
        gesso_fail_at(error, given->scene_output, 0, "a scene file's name ends in .gesso");
        return blame(given, "save-scene", error);
    }
    return true;
}

/* The scene of a movie may also be drawn as a still. */
static bool asks_for_frames(const gesso_choices *given) {
    bool asks = false;
    for (size_t i = 0; i < given->options->count; i++) {
        const gesso_option_value *value = &given->options->values[i];
        const char *name = value->row->option.name;
        /* With a time, the rate says how many steps a shader that feeds back has taken. */
        asks |= !value->scene &&
                (gesso_lists("spin rock fly-to frames duration first last stride", name) ||
                 (strcmp(name, "fps") == 0 && given->seconds == 0));
    }
    return asks;
}

/* What is wrong with the outputs, or NULL. */
static const char *find_misfit(const gesso_choices *given) {
    bool is_video = gesso_path_is_movie(given->output);
    bool has_many = gesso_has_frames(given) || gesso_is_batch(given);
    bool draws = given->output || given->depth || given->benchmark_frames > 0;
    if (given->info && (draws || given->scene_output)) {
        return "--info draws nothing, so it goes with no -o, --depth, --save-scene or --benchmark";
    }
    if (is_standard_output(given->output) + is_standard_output(given->depth) +
            (given->benchmark_frames > 0) >
        1) {
        return "only one thing can go to standard output";
    }
    if (is_video && (gesso_pattern_has_number(given->output) || given->depth)) {
        return "a video is one file, with no %04d and no --depth";
    }
    if (given->flight.count > 0 && (given->depth || gesso_is_batch(given) ||
                                    (given->output && gesso_path_is_geometry(given->output)))) {
        return "--fly-to makes one movie, with no --depth, {name} or geometry";
    }
    if (gesso_path_is_page(given->output) && (gesso_has_frames(given) || given->depth)) {
        return "a page is one file, with no %04d and no --depth";
    }
    if (is_video && given->shard.count > 0 && !gesso_is_batch(given)) {
        return "--shard cannot split a video; write frames with %04d, and join them afterwards";
    }
    if (given->output && given->depth &&
        (gesso_pattern_has_name(given->output) != gesso_pattern_has_name(given->depth) ||
         gesso_pattern_has_number(given->output) != gesso_pattern_has_number(given->depth))) {
        return "-o and --depth need {name} and %04d in both or in neither";
    }
    if (given->shard.count > 0 && !has_many) {
        return "--shard needs an output with %04d or {name}";
    }
    if (given->benchmark_frames > 0 && (has_many || given->skips_existing || given->resumes)) {
        return "--benchmark writes only its last frame, to one image";
    }
    if (!gesso_has_frames(given) && (draws || !given->scene_output) && asks_for_frames(given)) {
        return "frames need an output that can hold them: a .mp4, .webm or .gif, or a name with "
               "%04d";
    }
    return NULL;
}

bool gesso_choices_check_outputs(const gesso_choices *given, gesso_error *error) {
    const char *misfit = find_misfit(given);
    return check_suffixes(given, error) && (!misfit || refuse(given, "output", misfit, error));
}
