/* textbook FILE [PICTURE]: times the usual way to draw atoms. Each is one GL point, cut round with
 * discard and given its depth with gl_FragDepth. Nothing is culled, and there is no occlusion. */
#include "timing.h"

#include <cglm/cglm.h>
#include <string.h>

enum {
    SOFTWARE_FRAMES = 4
};

static const char *const VERTEX =
    "#version 300 es\n"
    "uniform mat4 view, projection; uniform float height;\n"
    "in vec4 sphere, color; flat out vec4 seen; flat out vec3 paint;\n"
    "void main() {\n"
    "    seen = vec4((view * vec4(sphere.xyz, 1)).xyz, sphere.w);\n"
    "    paint = color.bgr;\n"
    "    gl_Position = projection * vec4(seen.xyz, 1);\n"
    "    gl_PointSize = sphere.w * projection[1][1] * height / gl_Position.w;\n"
    "}\n";
static const char *const FRAGMENT =
    "#version 300 es\nprecision highp float;\n"
    "uniform mat4 projection; flat in vec4 seen; flat in vec3 paint; out vec4 pixel;\n"
    "void main() {\n"
    "    vec2 aside = (2.0 * gl_PointCoord - 1.0) * vec2(1, -1);\n"
    "    if (dot(aside, aside) > 1.0) discard;\n"
    "    vec3 normal = vec3(aside, sqrt(1.0 - dot(aside, aside)));\n"
    "    vec4 clip = projection * vec4(seen.xyz + seen.w * normal, 1);\n"
    "    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;\n"
    "    pixel = vec4(paint * max(dot(normal, vec3(-0.36, 0.48, 0.8)), 0.1), 1);\n"
    "}\n";

typedef struct point {
    float center[3], radius;
    uint32_t color;
} point;

static point *place_copy(const gesso_molecule *molecule, const gesso_assembly_part *part,
                         size_t copy, point *next) {
    mat4 transform;
    memcpy(transform, part->transforms[copy], sizeof transform);
    for (const gesso_atom_range *range = part->ranges; range < part->ranges + part->range_count;
         range++) {
        for (size_t atom = range->first; atom < range->first + range->count; atom++) {
            if (!(molecule->flags[atom] & (GESSO_ATOM_SOLVENT | GESSO_ATOM_LATER_ALTLOC))) {
                glm_mat4_mulv3(transform, (float *)molecule->positions[atom], 1, next->center);
                next->radius = gesso_molecule_radius(molecule, atom);
                next->color = gesso_element_at(molecule->elements[atom])->color;
                next++;
            }
        }
    }
    return next;
}

static gesso_buffer *upload_atoms(gesso_context *context, const gesso_molecule *molecule,
                                  gesso_error *error) {
    gesso_assembly *assembly =
        gesso_assembly_create(&(gesso_assembly_desc){.molecule = molecule}, error);
    point *points = assembly ? calloc(assembly->atom_count, sizeof *points) : NULL;
    gesso_buffer *buffer = NULL;
    if (points) {
        point *next = points;
        for (size_t part = 0; part < assembly->part_count; part++) {
            for (size_t copy = 0; copy < assembly->parts[part].transform_count; copy++) {
                next = place_copy(molecule, &assembly->parts[part], copy, next);
            }
        }
        gesso_buffer_desc desc = {.data = points, .size = (size_t)(next - points) * sizeof *points};
        buffer = gesso_buffer_create(context, &desc, error);
    } else if (assembly) {
        gesso_fail(error, "out of memory");
    }
    free(points);
    gesso_assembly_destroy(assembly);
    return buffer;
}

/* The same view as the command's. */
static bool frame_molecule(stage *set, const gesso_molecule *molecule, gesso_error *error) {
    gesso_scene *scene = gesso_scene_create(set->context, NULL, error);
    bool ok = scene && gesso_scene_add_molecule(scene, molecule, NULL, error);
    if (ok) {
        set->view.camera = gesso_scene_frame(scene, NULL);
    }
    gesso_scene_destroy(scene);
    return ok;
}

static void follow_view(void *user, gesso_draw_call *call, const gesso_view *view) {
    (void)user;
    if (call->program) {
        gesso_view_matrix(view, gesso_draw_call_uniform(call, "view")->value.floats);
        gesso_view_projection(view, gesso_draw_call_uniform(call, "projection")->value.floats);
    }
}

static bool measure(stage *set, gesso_program *program, gesso_buffer *atoms, gesso_error *error) {
    gesso_attribute attributes[] = {{"sphere", atoms, .stride = sizeof(point)},
                                    {"color", atoms, .format = GESSO_ATTRIBUTE_UNORM8,
                                     .offset = offsetof(point, color), .stride = sizeof(point)}};
    gesso_uniform uniforms[] = {{"view", .type = GESSO_MAT4},
                                {"projection", .type = GESSO_MAT4},
                                {"height", GESSO_FLOAT, .value.floats = {HEIGHT}}};
    gesso_draw_call call = {.program = program,
                            .primitive = GESSO_POINTS,
                            .attributes = attributes,
                            .attribute_count = 2,
                            .uniforms = uniforms,
                            .uniform_count = 3,
                            .state.depth_test = GESSO_COMPARE_LESS};
    gesso_draw_list_set_hook(set->list, (gesso_draw_hook){.before_call = follow_view});
    size_t frames = gesso_context_driver(set->context)->is_software ? SOFTWARE_FRAMES : MOST_FRAMES;
    double median_ms;
    if (!gesso_draw_list_add(set->list, &call, error) ||
        !stage_turn(set, frames, &median_ms, error)) {
        return false;
    }
    printf("{\"frame_ms\":%.3f}\n", median_ms);
    return true;
}

int main(int argc, char **argv) {
    gesso_error error;
    if (argc < 2) {
        return exit_status(gesso_fail(&error, "usage: textbook FILE [PICTURE]"), &error);
    }
    stage set = {0};
    gesso_molecule *molecule = gesso_molecule_load(&(gesso_molecule_desc){.path = argv[1]}, &error);
    bool ok = molecule && stage_open(&set, true, &error) && frame_molecule(&set, molecule, &error);
    gesso_buffer *atoms = ok ? upload_atoms(set.context, molecule, &error) : NULL;
    gesso_program_desc shaders = {.vertex.text = VERTEX, .fragment.text = FRAGMENT};
    gesso_program *program = atoms ? gesso_program_create(set.context, &shaders, &error) : NULL;
    ok = program && measure(&set, program, atoms, &error) &&
         (argc < 3 || gesso_draw_list_save(set.list, &set.view.camera,
                                           &(gesso_capture_desc){.samples = 1}, argv[2], &error));
    gesso_program_destroy(program);
    gesso_buffer_destroy(atoms);
    stage_close(&set);
    gesso_molecule_destroy(molecule);
    return exit_status(ok, &error);
}
