/* Filling a call for a user's program by the meanings of its names. */
#include "base/error.h"
#include "base/memory.h"
#include "glsl/interpret.h"
#include "glsl/meanings.h"
#include "glsl/notes.h"
#include "gpu/internal.h"

#include <stdlib.h>

enum {
    CORNERS = 4,
    VERTEX_MEANINGS = GESSO_MEANS_RADIUS + 1
};

/* Both by meaning. */
static const int COMPONENTS[VERTEX_MEANINGS] = {3, 3, 2, 4, 4, 1};
static const float CONSTANTS[VERTEX_MEANINGS][4] = {{0},          {0, 0, 1},    {0},
                                                    {1, 1, 1, 1}, {1, 0, 0, 1}, {1}};

/* A strip of x, y, u and v. */
static const float RECTANGLE[CORNERS][4] = {
    {-1, -1, 0, 1}, {1, -1, 1, 1}, {-1, 1, 0, 0}, {1, 1, 1, 0}};

/* Makes what stands in for missing inputs. */
static bool prepare_program(gesso_program *program, gesso_error *error) {
    gesso_stand_ins *made = &program->notes->stand_ins;
    if (made->rectangle) {
        return true;
    }
    gesso_context *context = program->context;
    gesso_texture_desc white = {1, 1, .pixels = (uint8_t[]){255, 255, 255, 255}};
    gesso_buffer_desc rectangle = {RECTANGLE, .size = sizeof RECTANGLE};
    return gesso_program_interpret(program, NULL, error) &&
           (made->white || (made->white = gesso_texture_create(context, &white, error))) &&
           (made->rectangle = gesso_buffer_create(context, &rectangle, error));
}

/* A constant is read once an instance, or once a corner of a point, so it needs that many copies.
 */
static bool hold_constants(gesso_program *program, size_t copies, gesso_error *error) {
    gesso_stand_ins *made = &program->notes->stand_ins;
    if (made->constant_copies >= copies) {
        return true;
    }
    char *data = gesso_allocate(copies, sizeof CONSTANTS, error);
    for (size_t i = 0; data && i < copies; i++) {
        memcpy(data + i * sizeof CONSTANTS, CONSTANTS, sizeof CONSTANTS);
    }
    gesso_buffer_desc desc = {data, .size = copies * sizeof CONSTANTS};
    bool ok = data && gesso_buffer_refill(&made->constants, program->context, &desc, error);
    free(data);
    made->constant_copies = ok ? copies : 0;
    return ok;
}

static gesso_attribute attribute_for(const gesso_shader_inputs *inputs,
                                     const gesso_stand_ins *stand_ins, gesso_meaning meaning) {
    const gesso_attribute *given[] = {&inputs->position, &inputs->normal,  &inputs->texcoord,
                                      &inputs->color,    &inputs->tangent, &inputs->radius};
    gesso_attribute attribute = *given[meaning];
    if (attribute.buffer) {
        attribute.components = attribute.components ? attribute.components : COMPONENTS[meaning];
        return attribute;
    }
    if (!inputs->position.buffer &&
        (meaning == GESSO_MEANS_POSITION || meaning == GESSO_MEANS_TEXCOORD)) {
        return (gesso_attribute){.buffer = stand_ins->rectangle,
                                 .components = 2,
                                 .offset = meaning == GESSO_MEANS_POSITION ? 0 : 2 * sizeof(float),
                                 .stride = sizeof RECTANGLE[0]};
    }
    return (gesso_attribute){.buffer = stand_ins->constants,
                             .components = COMPONENTS[meaning],
                             .offset = meaning * sizeof CONSTANTS[0],
                             .stride = sizeof CONSTANTS,
                             .per_instance = true};
}

static bool bind_attributes(gesso_draw_call *call, const gesso_shader_inputs *inputs,
                            gesso_error *error) {
    const gesso_program *program = call->program;
    size_t own = call->attribute_count;
    for (size_t i = 0; i < program->attributes.count; i++) {
        const char *name = program->attributes.items[i].name;
        const gesso_known_name *row = program->attributes.items[i].known;
        size_t found = 0;
        while (found < own && strcmp(call->attributes[found].name, name) != 0) {
            found++;
        }
        if (found < own || !row) {
            continue;
        }
        if (call->attribute_count == GESSO_MOST_BOUND_ATTRIBUTES) {
            return gesso_fail(error, "a bound call has room for %d attributes",
                              GESSO_MOST_BOUND_ATTRIBUTES);
        }
        gesso_attribute *attribute = &call->attributes[call->attribute_count++];
        *attribute = attribute_for(inputs, &program->notes->stand_ins, row->meaning);
        attribute->name = name;
    }
    return true;
}

/* Makes each point an instance of four corners. False, with no change, where that cannot be. */
static bool make_squares(gesso_draw_call *call) {
    const gesso_program *program = call->program;
    bool can = call->primitive == GESSO_POINTS && program->notes->traits.draws_points &&
               !call->indices && call->first == 0 && call->instance_count == 1;
    for (size_t i = 0; i < call->attribute_count; i++) {
        can &= !call->attributes[i].per_instance ||
               call->attributes[i].buffer == program->notes->stand_ins.constants;
    }
    if (can) {
        for (size_t i = 0; i < call->attribute_count; i++) {
            call->attributes[i].per_instance ^= true;
        }
        call->primitive = GESSO_TRIANGLE_STRIP;
        call->instance_count = call->count;
        call->count = CORNERS;
        call->state.cull = GESSO_CULL_NONE;
    }
    return can;
}

static bool is_texture(const gesso_known_name *row) {
    return row && row->meaning == GESSO_MEANS_TEXTURE;
}

/* Gives the textures that no known name claims to the other samplers, in the order declared. */
static void bind_other_samplers(gesso_draw_call *call, gesso_meanings *meanings) {
    const gesso_variables *uniforms = &call->program->uniforms;
    bool claimed[GESSO_MOST_SHADER_TEXTURES] = {0};
    for (size_t i = 0; i < uniforms->count; i++) {
        if (is_texture(uniforms->items[i].known)) {
            claimed[uniforms->items[i].known->detail] = true;
        }
    }
    gesso_text list = gesso_text_from(call->program->notes->traits.samplers);
    size_t next = 0;
    for (gesso_text name; (name = gesso_text_next_item(&list)).length > 0;) {
        for (size_t i = 0; i < uniforms->count; i++) {
            const gesso_variable *sampler = &uniforms->items[i];
            while (next < GESSO_MOST_SHADER_TEXTURES && claimed[next]) {
                next++;
            }
            if (next < GESSO_MOST_SHADER_TEXTURES && meanings->textures[next] &&
                (gesso_text_equals(name, sampler->name) ||
                 gesso_variable_is_element(sampler, name.start, name.length)) &&
                !is_texture(sampler->known) && !gesso_call_fills(call, sampler)) {
                call->uniforms[call->uniform_count++] = (gesso_uniform){
                    sampler->name, GESSO_SAMPLER, .value.texture = meanings->textures[next++]};
            }
        }
    }
}

static bool bind_samplers(gesso_draw_call *call, gesso_meanings *meanings, gesso_error *error) {
    bind_other_samplers(call, meanings);
    const gesso_variables *uniforms = &call->program->uniforms;
    for (size_t i = 0; i < uniforms->count; i++) {
        const char *name = uniforms->items[i].name;
        const gesso_known_name *row = uniforms->items[i].known;
        if (uniforms->items[i].type->given_as != GESSO_SAMPLER) {
            continue;
        }
        const gesso_uniform *given = gesso_draw_call_uniform(call, name);
        if (given && is_texture(row)) {
            meanings->textures[row->detail] = given->value.texture; /* for its size */
        } else if (is_texture(row) && meanings->textures[row->detail]) {
            call->uniforms[call->uniform_count++] = (gesso_uniform){
                name, GESSO_SAMPLER, .value.texture = meanings->textures[row->detail]};
        } else if (!given && strcmp(name, "gesso_source") == 0) {
            return gesso_fail(error, "this is an effect, and needs a picture to work on");
        }
    }
    return true;
}

/* With no geometry, a `color` or a `light` is the shader's own. */
static bool has_value(const gesso_known_name *row, const gesso_meanings *meanings) {
    bool is_of_geometry = row->meaning >= GESSO_MEANS_EYE && row->meaning <= GESSO_MEANS_TINT;
    return !is_texture(row) && !(row->is_guess && is_of_geometry && !meanings->has_positions);
}

static void bind_numbers(gesso_draw_call *call, gesso_meanings *meanings) {
    const gesso_variables *uniforms = &call->program->uniforms;
    for (size_t i = 0; i < uniforms->count; i++) {
        const gesso_variable *variable = &uniforms->items[i];
        const gesso_known_name *row = variable->known;
        if (!row || !has_value(row, meanings) || gesso_call_fills(call, variable)) {
            continue;
        }
        const gesso_glsl_type *type = variable->type;
        mat4 value;
        gesso_meanings_value(meanings, row, value);
        int first = row->meaning == GESSO_MEANS_VIEWPORT && type->rows == 2 ? 2 : 0;
        gesso_uniform *uniform = &call->uniforms[call->uniform_count++];
        *uniform = (gesso_uniform){variable->name, .type = type->given_as};
        for (int at = 0; at < type->rows * type->columns; at++) {
            float number = value[at / type->rows][first + at % type->rows];
            gesso_glsl_store(type, &uniform->value, at, number);
        }
    }
}

static bool copy_call(const gesso_draw_call *call, gesso_bound_call *bound, gesso_error *error) {
    size_t wanted = call->uniform_count;
    for (size_t i = 0; i < call->program->uniforms.count; i++) {
        wanted += call->program->uniforms.items[i].known != NULL;
    }
    /* The other half is for settings. */
    if (call->attribute_count > GESSO_MOST_BOUND_ATTRIBUTES ||
        wanted > GESSO_MOST_BOUND_UNIFORMS / 2) {
        return gesso_fail(error, "a bound call has room for %d attributes and %d uniforms",
                          GESSO_MOST_BOUND_ATTRIBUTES, GESSO_MOST_BOUND_UNIFORMS / 2);
    }
    for (size_t i = 0; i < call->attribute_count; i++) {
        bound->attributes[i] = call->attributes[i];
    }
    for (size_t i = 0; i < call->uniform_count; i++) {
        bound->uniforms[i] = call->uniforms[i];
    }
    bound->call = *call;
    bound->call.allow_unbound = true;
    bound->call.attributes = bound->attributes;
    bound->call.uniforms = bound->uniforms;
    return true;
}

bool gesso_bind_pass(const gesso_draw_call *call, const gesso_shader_inputs *inputs,
                     gesso_bound_call *bound, gesso_error *error) {
    gesso_program *program = call->program;
    if (!program || !inputs->view) {
        return gesso_fail(error, "binding a call needs a program and a view");
    }
    if (!prepare_program(program, error) || !copy_call(call, bound, error) ||
        !hold_constants(program, GESSO_MAX(call->instance_count, CORNERS), error)) {
        return false;
    }
    gesso_draw_call *result = &bound->call;
    gesso_meanings meanings;
    gesso_meanings_resolve(&meanings, inputs);
    meanings.alpha_form[1] = call->state.blend == GESSO_BLEND_PREMULTIPLIED;
    result->instance_count = GESSO_MAX(result->instance_count, 1);
    if (!inputs->position.buffer) {
        result->primitive = GESSO_TRIANGLE_STRIP;
        result->count = CORNERS;
    } else if (!meanings.textures[0]) {
        meanings.textures[0] = program->notes->stand_ins.white;
    }
    size_t room = GESSO_MOST_BOUND_UNIFORMS / 2 - GESSO_MOST_SHADER_TEXTURES;
    if (!bind_attributes(result, inputs, error) ||
        !gesso_settings_apply(inputs->settings, result, room, error) ||
        !bind_samplers(result, &meanings, error)) {
        return program->notes->file_count > 0 && gesso_blame(error, program->notes->files[0]);
    }
    if (make_squares(result)) {
        meanings.point[0] = 1 / meanings.resolution[0];
        meanings.point[1] = 1 / meanings.resolution[1];
    }
    bind_numbers(result, &meanings);
    const char *path = gesso_program_file(program, 0);
    gesso_warn_of_unfilled(result, inputs->settings, path ? path : "shader");
    return true;
}

bool gesso_draw_call_bind(const gesso_draw_call *call, const gesso_shader_inputs *inputs,
                          gesso_bound_call *bound, gesso_error *error) {
    if (call->program && call->program->notes->buffers) {
        const char *path = gesso_program_file(call->program, 0);
        return gesso_fail_at(error, path ? path : "shader", 0,
                             "a shader with buffers fills a picture of its own, and is not for a "
                             "model, a sprite or an effect");
    }
    return gesso_bind_pass(call, inputs, bound, error);
}
