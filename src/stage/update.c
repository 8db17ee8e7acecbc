/* Doing again as little as a change of options or inputs calls for. */
#include "base/memory.h"
#include "effects/backdrop.h"
#include "os/clock.h"
#include "os/paths.h"
#include "stage/stage.h"
#include "stage/timeline.h"

enum {
    TRIAL_SIDE = 32
};

/* How long the search for a scene's faulty line may go on. */
static const double BLAMING_SECONDS = 2;

static bool has_changed(const gesso_build *set, const gesso_choices *given, gesso_change kind) {
    return set->option_prints[kind] != gesso_options_fingerprint(given->options, kind);
}

/* Notes the kinds of change that the build's present options bring. */
static void find_dues(gesso_build *set) {
    for (gesso_change kind = 0; kind < GESSO_CHANGE_COUNT; kind++) {
        set->is_due[kind] |= has_changed(set, set->given, kind);
        set->option_prints[kind] = gesso_options_fingerprint(set->given->options, kind);
    }
}

/* A user's program draws straight into the picture, past the passes that these options set. */
static void warn_of_what_shader_ignores(gesso_build *set) {
    const gesso_choices *given = set->given;
    bool has_glass_layer = false;
    for (size_t i = 0; i < given->layers.count; i++) {
        const char *settings = given->layers.items[i].settings;
        has_glass_layer |= settings && strstr(settings, "opacity");
    }
    static const char USE_BLEND[] = "write an alpha in the shader, and give --blend alpha";
    static const char USE_LOOK[] = "write a --look instead";
    const struct {
        bool is_given;
        const char *name, *advice;
    } ignored[] = {{given->cut != NULL, "--cut", "use --near, or discard in the shader"},
                   {given->opacity.is_given, "--opacity", USE_BLEND},
                   {has_glass_layer, "opacity= in --add", USE_BLEND},
                   {given->rim > 0, "--rim", USE_BLEND},
                   {given->has_outlines, "--outlines", "try --effect outline"},
                   {given->depth_cue > 0, "--depth-cue", "fade the colour in the shader"},
                   {given->lighting.has_shadows, "--shadows", USE_LOOK},
                   {given->lighting.occlusion != NULL, "--ao", USE_LOOK},
                   {given->lighting.is_best, "--best", USE_LOOK},
                   {given->lighting.has_ground, "--ground", USE_LOOK},
                   {given->lighting.aperture_degrees > 0, "--aperture", USE_LOOK},
                   {given->look != NULL, "--look", "give one or the other"}};
    gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
    for (size_t i = 0; given->shaders[0] && i < GESSO_COUNT(ignored); i++) {
        if (ignored[i].is_given) {
            gesso_warn(&warnings, "%s has no effect on what --shader draws; %s", ignored[i].name,
                       ignored[i].advice);
        }
    }
}

/* What fails stays due. */
static bool do_dues(gesso_build *set, gesso_error *error) {
    bool *is_due = set->is_due;
    gesso_shader_clock *clock = &set->parts.backdrop.clock;
    if (is_due[GESSO_CHANGES_CLOCK]) {
        *clock = (gesso_shader_clock){.seconds = set->given->seconds};
        memcpy(clock->mouse, set->given->mouse, sizeof clock->mouse);
        is_due[GESSO_CHANGES_CLOCK] = false;
        /* A still is framed for its pose. */
        is_due[GESSO_CHANGES_VIEW] |= set->parts.animation_seconds > 0;
        gesso_backdrop_restart(&set->parts.backdrop);
    }
    is_due[GESSO_CHANGES_LABELS] |= set->needs_filling;
    /* The camera leaves room for the legends. */
    is_due[GESSO_CHANGES_VIEW] |= is_due[GESSO_CHANGES_LABELS];
    if (set->needs_filling && !gesso_build_fill(set, error)) {
        return false;
    }
    set->needs_filling = false;
    if (set->parts.scene && !gesso_build_pose(set, error)) {
        return false;
    }
    gesso_count_frames_from_zero(set);
    gesso_build_size_picture(set);
    if (set->parts.scene && ((is_due[GESSO_CHANGES_LABELS] && !gesso_build_annotate(set, error)) ||
                             (is_due[GESSO_CHANGES_VIEW] &&
                              !(gesso_build_aim(set, error) && gesso_build_light(set, error))))) {
        return false;
    }
    if (set->parts.scene && is_due[GESSO_CHANGES_VIEW]) {
        warn_of_what_shader_ignores(set);
    }
    bool has_stand_ins = false;
    for (size_t i = 0; is_due[GESSO_CHANGES_VIEW] && i < set->inputs->count; i++) {
        has_stand_ins |= set->inputs->items[i].is_empty;
    }
    is_due[GESSO_CHANGES_LABELS] = is_due[GESSO_CHANGES_VIEW] = false;
    return !has_stand_ins || gesso_build_seek(set, set->frame, error);
}

/* Some of a user's programs are compiled, and settings checked, only when they are first drawn. */
static bool try_drawing(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    bool has_own = set->parts.backdrop.program || set->parts.picture.effects ||
                   given->settings.count > 0 || (given->look && gesso_path_in_look(given->look));
    gesso_capture_desc desc = set->parts.picture;
    desc.width = desc.height = TRIAL_SIDE;
    desc.samples = 1;
    return !has_own || set->stage->desc.draws_once || set->parts.kind == GESSO_STAGE_IMAGE ||
           gesso_build_glance(set, &desc, error);
}

static bool build_anew(gesso_stage *stage, gesso_choices *given, gesso_error *error) {
    gesso_build *earlier = stage->set;
    gesso_build *set = gesso_build_create(stage, given, error);
    if (!set) {
        return false;
    }
    find_dues(set);
    if (earlier) {
        set->parts.backdrop.clock = earlier->parts.backdrop.clock;
        set->is_due[GESSO_CHANGES_CLOCK] = earlier->is_due[GESSO_CHANGES_CLOCK] ||
                                           has_changed(earlier, given, GESSO_CHANGES_CLOCK);
    }
    gesso_subjects *inputs = &stage->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        inputs->items[i].earlier_figure = inputs->items[i].figure;
    }
    bool ok = do_dues(set, error) && try_drawing(set, error);
    for (size_t i = 0; !ok && i < inputs->count; i++) {
        inputs->items[i].figure = inputs->items[i].earlier_figure;
    }
    stage->set = ok ? set : earlier;
    gesso_build_destroy(ok ? earlier : set);
    return ok;
}

static bool amend(gesso_build *set, gesso_choices *given, gesso_error *error) {
    gesso_choices_destroy(set->given);
    set->given = given;
    gesso_build_size_picture(set);
    find_dues(set);
    return do_dues(set, error);
}

static bool check_company(const gesso_subjects *inputs, gesso_error *error) {
    for (size_t i = 0; inputs->count > 1 && i < inputs->count; i++) {
        const gesso_subject *named = &inputs->items[i];
        if (named->kind == GESSO_SUBJECT_IMAGE || named->kind == GESSO_SUBJECT_SHADER) {
            return gesso_fail_at(
                error, named->name, 0,
                "an image or a shader is drawn alone; see --texture, --shader and {name}");
        }
    }
    return true;
}

static void drop_other_context(gesso_stage *stage) {
    uint64_t print = gesso_options_fingerprint(stage->given->options, GESSO_CHANGES_CONTEXT);
    if (print != stage->context_print && !stage->desc.context) {
        gesso_build_destroy(stage->set);
        gesso_context_destroy(stage->context);
        stage->set = NULL;
        stage->context = NULL;
    }
    stage->context_print = print;
}

static bool needs_inputs(const gesso_build *set, const gesso_choices *given) {
    return set->needs_filling || set->is_due[GESSO_CHANGES_VIEW] ||
           has_changed(set, given, GESSO_CHANGES_LABELS) ||
           has_changed(set, given, GESSO_CHANGES_VIEW);
}

/* What a scene is made from can go, once its textures are guarded from being overwritten. */
static bool let_go_of_inputs(gesso_stage *stage, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && stage->set->parts.scene && i < stage->inputs.count; i++) {
        ok = gesso_guard_add_textures(&stage->guard, &stage->inputs.items[i], error);
        gesso_subject_unload(&stage->inputs.items[i]);
    }
    return ok;
}

bool gesso_stage_update(gesso_stage *stage, bool streams, bool rebuilds, gesso_error *error) {
    streams |= !stage->desc.draws_once;
    drop_other_context(stage);
    rebuilds |= !stage->set || has_changed(stage->set, stage->given, GESSO_CHANGES_BUILD) ||
                gesso_choices_export(stage->set->given) != gesso_choices_export(stage->given);
    bool reads = rebuilds || streams || needs_inputs(stage->set, stage->given);
    gesso_read_request request = {stage->inputs, streams, .needs_context = true};
    if (!check_company(&stage->inputs, error) ||
        (reads && !gesso_stage_read_inputs(stage, request, error))) {
        return false;
    }
    gesso_choices *given = gesso_choices_create(stage->given->options, error);
    return given &&
           (rebuilds ? build_anew(stage, given, error) : amend(stage->set, given, error)) &&
           (streams || !reads || let_go_of_inputs(stage, error));
}

/* A silent stage with the same files, or NULL where they cannot be read again. */
static gesso_stage *create_twin(const gesso_stage *stage) {
    gesso_stage *twin = gesso_stage_create(&(gesso_stage_desc){.context = stage->context}, NULL);
    bool ok = twin != NULL;
    for (size_t i = 0; ok && i < stage->named_count; i++) {
        const gesso_named *named = stage->named[i];
        bool is_pipe = strcmp(named->name, "-") == 0 ||
                       (gesso_path_exists(named->name) && !gesso_path_is_regular_file(named->name));
        ok = !named->is_data && !is_pipe && gesso_stage_add_named(twin, named->name, NULL, NULL);
    }
    gesso_stage_destroy(ok ? NULL : twin);
    return ok ? twin : NULL;
}

/* The fingerprint of what goes wrong without one of the values, or 0 if nothing does. */
static uint64_t try_without(gesso_stage *twin, const gesso_options *options, size_t index) {
    gesso_error fault;
    bool ok = gesso_options_assign(twin->options, options, &fault);
    if (ok && index < options->count) {
        gesso_options_remove(twin->options, index);
    }
    ok = ok && gesso_stage_begin(twin, NULL, &fault) &&
         gesso_stage_update(twin, true, false, &fault);
    return ok ? 0 : gesso_fingerprint_text(0, fault.message);
}

/* The last value without which all goes well, or else the last without which the fault is another.
 * Trying them serves every option alike, whichever part of the library finds the fault. */
static const gesso_option_value *find_culprit(gesso_stage *twin, const gesso_options *options) {
    double deadline = gesso_clock_seconds() + BLAMING_SECONDS;
    uint64_t fault = try_without(twin, options, SIZE_MAX);
    const gesso_option_value *culprit = NULL;
    for (size_t i = options->count; fault && i-- > 0 && gesso_clock_seconds() < deadline;) {
        const gesso_option_value *value = &options->values[i];
        bool has_a_say = value->row->changes < GESSO_CHANGES_CLOCK &&
                         value->row->changes != GESSO_CHANGES_READING;
        uint64_t other = has_a_say ? try_without(twin, options, i) : fault;
        if (other == 0) {
            return value;
        }
        culprit = !culprit && other != fault ? value : culprit;
    }
    return culprit;
}

bool gesso_stage_update_or_blame(gesso_stage *stage, bool streams, bool rebuilds,
                                 gesso_error *error) {
    if (gesso_stage_update(stage, streams, rebuilds, error)) {
        return true;
    }
    const gesso_options *options = stage->given->options;
    /* A scene's values come first. */
    bool may_be_scenes = options->count > 0 && options->values[0].scene && error &&
                         error->code == GESSO_ERROR_INPUT && error->line == 0;
    gesso_stage *twin = may_be_scenes ? create_twin(stage) : NULL;
    gesso_option_blame(twin ? find_culprit(twin, options) : NULL, error);
    gesso_stage_destroy(twin);
    return false;
}
