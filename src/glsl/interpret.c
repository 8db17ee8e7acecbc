#include "glsl/interpret.h"

#include "base/memory.h"
#include "glsl/notes.h"
#include "glsl/settings.h"
#include "glsl/spellings.h"

const gesso_known_name *gesso_interpret_input(gesso_settings *settings, gesso_text name,
                                              gesso_name_kind kind) {
    const char *bound = gesso_settings_meaning(settings, name);
    return gesso_meaning_of_input(bound ? gesso_text_from(bound) : name, kind);
}

/* A name of the right spelling and the wrong shape is the user's own. */
static bool fits(const gesso_variable *uniform, const gesso_known_name *row) {
    const gesso_glsl_type *type = uniform->type;
    return (type->given_as == GESSO_SAMPLER) == (row->meaning == GESSO_MEANS_TEXTURE) &&
           uniform->array_length == 1 && (row->meaning != GESSO_MEANS_CENTER || type->rows == 2) &&
           (!row->is_guess || (type->rows >= row->fewest_rows && type->rows <= row->most_rows));
}

/* A default in the shader comes before a guess, a constant or a plain word. */
static bool yields_to_default(const gesso_known_name *row) {
    return row->is_guess || row->meaning == GESSO_MEANS_CONSTANT ||
           row->meaning == GESSO_MEANS_TINT || row->meaning == GESSO_MEANS_CENTER;
}

/* Less the name of its block. */
static const char *own_name(const gesso_variable *uniform) {
    const char *dot = strchr(uniform->name, '.');
    const gesso_uniform_block *block = uniform->member.block;
    return block && dot && gesso_text_equals(gesso_text_between(uniform->name, dot), block->name)
               ? dot + 1
               : uniform->name;
}

static bool interpret_uniform(gesso_variable *uniform, gesso_settings *settings,
                              gesso_known_name *row, gesso_error *error) {
    const char *bound = gesso_settings_meaning(settings, gesso_text_from(uniform->name));
    gesso_text name = gesso_text_from(bound ? bound : own_name(uniform));
    bool is_known =
        gesso_meaning_of_uniform(name, uniform->type->columns > 1, row) && fits(uniform, row);
    if (bound && !is_known) {
        return gesso_fail(error, "the uniform '%s' is a %s, and cannot be bound to %s",
                          uniform->name, uniform->type->name, bound);
    }
    row->is_guess &= !bound;
    bool is_own = !bound && uniform->has_default && yields_to_default(row);
    uniform->known = is_known && !is_own ? row : NULL;
    return true;
}

static bool interpret_attribute(gesso_variable *attribute, gesso_settings *settings,
                                gesso_error *error) {
    gesso_text name = gesso_text_from(attribute->name);
    const char *bound = gesso_settings_meaning(settings, name);
    const gesso_glsl_type *type = attribute->type;
    bool is_vector = type->columns == 1 && gesso_uniform_type_is_float(type->given_as);
    attribute->known =
        is_vector ? gesso_interpret_input(settings, name, GESSO_NAME_ATTRIBUTE) : NULL;
    return attribute->known || !bound ||
           gesso_fail(error,
                      "the attribute '%s' cannot be bound to %s: a float or a vector "
                      "takes " GESSO_ATTRIBUTE_MEANINGS,
                      attribute->name, bound);
}

/* Which steps from the object to the screen a program's matrices take. */
typedef struct matrix_set {
    bool has_model, has_view;         /* alone or in a product */
    bool reaches_world, reaches_view; /* a matrix ends there */
    bool has_unknown;
} matrix_set;

static matrix_set list_matrices(const gesso_variables *uniforms) {
    matrix_set set = {0};
    for (size_t i = 0; i < uniforms->count; i++) {
        const gesso_known_name *row = uniforms->items[i].known;
        set.has_unknown |= !row && uniforms->items[i].type->given_as == GESSO_MAT4;
        if (!row || !gesso_meaning_is_matrix(row->meaning)) {
            continue;
        }
        gesso_meaning what = row->meaning;
        set.reaches_world |= what == GESSO_MEANS_MODEL;
        set.reaches_view |= what == GESSO_MEANS_MODEL_VIEW ||
                            (what == GESSO_MEANS_VIEW && row->detail == GESSO_FOR_NORMALS);
        if (row->detail == 0) {
            bool has_both =
                what == GESSO_MEANS_MODEL_VIEW || what == GESSO_MEANS_MODEL_VIEW_PROJECTION;
            set.has_model |= has_both || what == GESSO_MEANS_MODEL;
            set.has_view |=
                has_both || what == GESSO_MEANS_VIEW || what == GESSO_MEANS_VIEW_PROJECTION;
        }
    }
    return set;
}

/* A host that has no matrix for a step folds it into the next: its lone `projectionMatrix` is the
 * whole transform. A matrix of the user's own may be the missing step. */
static gesso_meaning with_missing_steps(const gesso_known_name *row, matrix_set set) {
    gesso_meaning what = row->meaning;
    if (what == GESSO_MEANS_VIEW && row->detail == GESSO_FOR_NORMALS && !set.reaches_world) {
        return GESSO_MEANS_MODEL_VIEW;
    }
    if (row->detail != 0 || set.has_unknown) {
        return what;
    }
    if (what == GESSO_MEANS_PROJECTION && !set.has_view) {
        what = GESSO_MEANS_VIEW_PROJECTION;
    }
    if (what == GESSO_MEANS_VIEW_PROJECTION && !set.has_model) {
        return GESSO_MEANS_MODEL_VIEW_PROJECTION;
    }
    return what == GESSO_MEANS_VIEW && !set.has_model ? GESSO_MEANS_MODEL_VIEW : what;
}

/* Some meanings depend on which other uniforms there are. */
static void interpret_together(gesso_program *program, gesso_settings *settings) {
    matrix_set set = list_matrices(&program->uniforms);
    for (size_t i = 0; i < program->uniforms.count; i++) {
        const gesso_variable *uniform = &program->uniforms.items[i];
        gesso_known_name *row = &program->notes->meanings[i];
        if (!uniform->known) {
            continue;
        }
        bool is_place =
            row->meaning >= GESSO_MEANS_EYE && row->meaning <= GESSO_MEANS_LIGHT_POSITION;
        if (is_place && row->detail == GESSO_IN_SHADERS_SPACE) {
            row->detail = set.reaches_view && !set.reaches_world ? GESSO_IN_VIEW : GESSO_IN_WORLD;
        } else if (!gesso_settings_meaning(settings, gesso_text_from(uniform->name))) {
            row->meaning = with_missing_steps(row, set);
        }
    }
}

bool gesso_program_interpret(gesso_program *program, gesso_settings *settings, gesso_error *error) {
    gesso_program_notes *notes = program->notes;
    if (notes->meanings) {
        return true;
    }
    notes->meanings = gesso_allocate(program->uniforms.count + 1, sizeof *notes->meanings, error);
    bool ok = notes->meanings != NULL;
    for (size_t i = 0; ok && i < program->uniforms.count; i++) {
        ok = interpret_uniform(&program->uniforms.items[i], settings, &notes->meanings[i], error);
    }
    for (size_t i = 0; ok && i < program->attributes.count; i++) {
        ok = interpret_attribute(&program->attributes.items[i], settings, error);
    }
    if (ok) {
        interpret_together(program, settings);
    }
    return ok;
}

static bool starts_with(const gesso_variable *variable, const char *prefix) {
    return gesso_text_starts_with(gesso_text_from(variable->name), prefix);
}

static bool means(const gesso_variable *variable, gesso_meaning meaning) {
    return variable->known && variable->known->meaning == meaning;
}

bool gesso_program_wants_tint_in_vertices(const gesso_program *program,
                                          const gesso_settings *settings) {
    bool wants = false;
    for (size_t i = 0; i < program->attributes.count; i++) {
        wants |= means(&program->attributes.items[i], GESSO_MEANS_COLOR);
    }
    /* Shaders multiply the two, except that gl_Color stands in for gl_FrontMaterial. */
    for (size_t i = 0; wants && i < program->uniforms.count; i++) {
        const gesso_variable *uniform = &program->uniforms.items[i];
        wants = !means(uniform, GESSO_MEANS_TINT) || starts_with(uniform, "gl_") ||
                gesso_settings_find(settings, uniform->name);
    }
    return wants;
}

static bool may_be_unfilled(const gesso_variable *variable) {
    return !variable->was_reported && !variable->has_default && !starts_with(variable, "gesso_") &&
           !starts_with(variable, "gl_");
}

static void describe_uniform(const gesso_variable *uniform, const char *path, gesso_error *text) {
    const char *name = uniform->name;
    if (uniform->type->given_as == GESSO_SAMPLER) {
        gesso_fail(
            text,
            "%s: the sampler '%s' has no image, so it reads black; give one with --set %s=IMAGE%s",
            path, name, name, starts_with(uniform, "iChannel") ? ", or see --buffer" : "");
    } else if (uniform->type->columns > 1) {
        gesso_fail(
            text,
            "%s: nothing fills the uniform '%s', so it is zero; say what it is with --bind %s=mvp "
            "(or model, view, projection, model_view, normal_matrix), or use --set %s=NUMBERS",
            path, name, name, name);
    } else {
        gesso_fail(text,
                   "%s: nothing fills the uniform '%s', so it is zero; use --set %s=VALUE, or "
                   "--bind %s=MEANING",
                   path, name, name, name);
    }
}

static const char *file_of(const gesso_program *program, const gesso_variable *variable,
                           const char *otherwise) {
    const char *vertex = program->notes->vertex_file;
    return variable->is_of_vertex_stage && vertex ? vertex : otherwise;
}

static bool has_attribute(const gesso_draw_call *call, const char *name) {
    bool has = false;
    for (size_t i = 0; !has && i < call->attribute_count; i++) {
        has = strcmp(call->attributes[i].name, name) == 0;
    }
    return has;
}

bool gesso_call_fills(const gesso_draw_call *call, const gesso_variable *uniform) {
    const gesso_uniform_block *block = uniform->member.block;
    bool fills = false;
    for (size_t i = 0; !fills && i < call->uniform_count; i++) {
        const char *name = call->uniforms[i].name;
        fills = name && (strcmp(name, uniform->name) == 0 ||
                         (block ? strcmp(name, block->name) == 0
                                : gesso_variable_is_element(uniform, name, strlen(name))));
    }
    return fills;
}

void gesso_warn_of_unfilled(gesso_draw_call *call, gesso_settings *settings, const char *path) {
    if (!settings || !settings->warnings.report) {
        return;
    }
    const gesso_program *program = call->program;
    gesso_error text;
    for (size_t i = 0; i < program->attributes.count; i++) {
        gesso_variable *attribute = &program->attributes.items[i];
        if (may_be_unfilled(attribute) && !has_attribute(call, attribute->name)) {
            attribute->was_reported = true;
            gesso_fail(&text,
                       "%s: nothing fills the attribute '%s', so it is zero; say what it is with "
                       "--bind %s=MEANING: " GESSO_ATTRIBUTE_MEANINGS,
                       file_of(program, attribute, path), attribute->name, attribute->name);
            gesso_settings_warn_once(settings, text.message);
        }
    }
    for (size_t i = 0; i < program->uniforms.count; i++) {
        gesso_variable *uniform = &program->uniforms.items[i];
        if (may_be_unfilled(uniform) && !gesso_call_fills(call, uniform)) {
            uniform->was_reported = true;
            describe_uniform(uniform, file_of(program, uniform, path), &text);
            gesso_settings_warn_once(settings, text.message);
        }
    }
}
