/* A scene as a plain model, for the writers of mesh files. */
#include <gesso/export.h>

#include "base/error.h"
#include "base/memory.h"
#include "formats/format.h"
#include "formats/mesh/writers.h"
#include "geometry/clip.h"
#include "scene/local_cut.h"
#include "scene/tessellate.h"

#include <gesso/color.h>

#include <stdlib.h>
#include <string.h>

enum {
    /* Spheres and sticks are as smooth as this many triangles allow, within these two bounds. */
    TRIANGLE_BUDGET = 3000000,
    MOST_SEGMENTS = 48,
    LEAST_SEGMENTS = 8,
    SEGMENT_STEP = 4,
    /* That many take 2.3 GB. */
    MOST_TESSELLATED = 80000000
};

typedef struct geometry_format {
    gesso_format format;
    gesso_model_writer *write;
    bool has_instances, has_colors;
} geometry_format;

static const geometry_format FORMATS[] = {
    {{"stl", {".stl"}}, gesso_write_stl, false, false},
    {{"glb", {".glb"}}, gesso_write_glb, true, true},
};

/* The model has a mesh for each object, and one for each copy that is cut. It borrows all arrays
 * from the scene and from `made`. */
typedef struct export_job {
    gesso_model model;
    gesso_mesh_data *made;
    size_t segments;
    uint32_t color; /* of the latest instance's copy */
    bool has_colors, drops_textures;
} export_job;

static const geometry_format *find_format(const char *path) {
    return path && gesso_compression_suffix_length(path) == 0
               ? GESSO_FIND_FORMAT(FORMATS, path, NULL)
               : NULL;
}

bool gesso_path_is_geometry(const char *path) {
    return find_format(path) != NULL;
}

static size_t count_triangles(const gesso_scene *scene, size_t segments, bool counts_copies) {
    size_t count = 0;
    for (gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        count += object->mesh ? 0
                              : gesso_count_tessellated(object, segments) *
                                    (counts_copies ? object->copy_count : 1);
    }
    return count;
}

static bool choose_segments(export_job *job, const gesso_scene *scene, bool counts_copies,
                            gesso_error *error) {
    job->segments = MOST_SEGMENTS;
    while (job->segments > LEAST_SEGMENTS &&
           count_triangles(scene, job->segments, counts_copies) > TRIANGLE_BUDGET) {
        job->segments -= SEGMENT_STEP;
    }
    size_t count = count_triangles(scene, job->segments, false);
    return count <= MOST_TESSELLATED ||
           gesso_fail(error, "the spheres and sticks need %zu triangles, and the limit is %d",
                      count, MOST_TESSELLATED);
}

static gesso_model_material material_of(const gesso_object *object, const gesso_copy *copy) {
    static const gesso_material PLAIN = {{1, 1, 1, 1}, .roughness = 0.5F, .one_sided = true};
    const gesso_material *own = object->mesh ? &object->material : &PLAIN;
    gesso_model_material material = {.metallic = own->metallic,
                                     .roughness = own->roughness,
                                     .alpha_mode = own->alpha_mode,
                                     .alpha_cutoff = own->alpha_cutoff,
                                     .two_sided = !own->one_sided};
    memcpy(material.base_color, own->color, sizeof own->color);
    memcpy(material.emissive, own->emissive, sizeof own->emissive);
    if (object->colors_by_copy) {
        gesso_color_unpack(copy->color, material.base_color);
    }
    if (object->translucency.opacity < 1) {
        material.base_color[3] *= object->translucency.opacity;
        material.alpha_mode = GESSO_MODEL_ALPHA_BLEND;
    }
    return material;
}

/* Files tell the outside by the winding alone. */
static bool turn_triangles(gesso_mesh_data *mesh, gesso_mesh_data *made, gesso_error *error) {
    made->triangles = gesso_allocate(mesh->triangle_count, sizeof *made->triangles, error);
    for (size_t i = 0; made->triangles && i < mesh->triangle_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            made->triangles[i][corner] = mesh->triangles[i][2 - corner];
        }
    }
    return (mesh->triangles = made->triangles) != NULL;
}

static bool add_mesh(export_job *job, const gesso_object *object, gesso_error *error) {
    gesso_mesh_data *made = &job->made[job->model.mesh_count];
    gesso_mesh_data *mesh = &job->model.meshes[job->model.mesh_count++];
    if (!object->mesh && !gesso_tessellate(object, job->segments, made, error)) {
        return false;
    }
    *mesh = object->mesh ? object->mesh->arrays.data : *made;
    mesh->colors = object->colors_by_copy ? NULL : mesh->colors;
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        job->drops_textures |= object->material.textures[slot] != NULL;
    }
    return !object->mesh || !object->mesh->arrays.normals_oppose_winding ||
           turn_triangles(mesh, made, error);
}

/* Of the latest mesh. */
static void add_instance(export_job *job, const gesso_object *object, const gesso_copy *copy) {
    gesso_model *model = &job->model;
    size_t mesh = model->mesh_count - 1;
    if (model->meshes[mesh].triangle_count == 0) {
        return;
    }
    gesso_model_instance *instance = &model->instances[model->instance_count++];
    if (instance == model->instances || instance[-1].mesh != mesh || copy->color != job->color) {
        model->materials[model->material_count++] = material_of(object, copy);
    }
    job->color = copy->color;
    *instance = (gesso_model_instance){mesh, .material = model->material_count - 1};
    memcpy(instance->transform, copy->transform, sizeof copy->transform);
    for (size_t axis = 0; axis < 3; axis++) {
        instance->transform[12 + axis] += (float)(object->origin[axis] - model->origin[axis]);
    }
    model->triangle_count += model->meshes[mesh].triangle_count;
}

/* False only if it surely takes nothing. */
static bool may_take_from(const gesso_cut *cut, const gesso_mesh_data *mesh) {
    size_t passed = 0;
    for (const gesso_plane *plane = cut->planes; plane < cut->planes + cut->count; plane++) {
        double offset = gesso_dot(plane->point, plane->normal);
        bool is_passed = false;
        for (size_t i = 0; !is_passed && i < mesh->vertex_count; i++) {
            const float *at = mesh->positions[i];
            is_passed = gesso_dot((double[3]){at[0], at[1], at[2]}, plane->normal) > offset;
        }
        passed += is_passed;
    }
    return passed > 0 && (cut->either || passed == cut->count);
}

/* The whole copies come first, since the instances of a mesh must follow each other. */
static bool add_instances(export_job *job, const gesso_object *object, gesso_error *error) {
    gesso_model *model = &job->model;
    const gesso_mesh_data *whole = &model->meshes[model->mesh_count - 1];
    bool ok = true;
    for (int takes_cut = 0; takes_cut < 2; takes_cut++) {
        for (size_t i = 0; ok && i < object->copy_count; i++) {
            gesso_cut cut = gesso_cut_in_copy(object, &object->copies[i]);
            if ((!object->is_never_cut && may_take_from(&cut, whole)) != takes_cut) {
                continue;
            }
            if (takes_cut) {
                gesso_mesh_data *left = &job->made[model->mesh_count];
                ok = gesso_mesh_data_clip(whole, &cut, left, error);
                if (left->triangle_count == 0) {
                    gesso_mesh_data_release(left);
                }
                model->meshes[model->mesh_count++] = *left;
            }
            add_instance(job, object, &object->copies[i]);
        }
    }
    return ok;
}

static bool fill_model(export_job *job, const gesso_scene *scene, gesso_error *error) {
    gesso_model *model = &job->model;
    size_t copies = 0;
    for (gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        copies += object->copy_count;
        memcpy(model->origin, object->origin, sizeof model->origin);
    }
    size_t meshes = scene->object_count + (scene->cut.count > 0 ? copies : 0);
    bool ok = (job->made = gesso_allocate(meshes, sizeof *job->made, error)) &&
              (model->meshes = gesso_allocate(meshes, sizeof *model->meshes, error)) &&
              (model->materials = gesso_allocate(copies, sizeof *model->materials, error)) &&
              (model->instances = gesso_allocate(copies, sizeof *model->instances, error));
    for (gesso_object *object = NULL; ok && (object = gesso_next_object(scene, object));) {
        ok = (object->is_decal && !job->has_colors) ||
             (add_mesh(job, object, error) && add_instances(job, object, error));
    }
    return ok && (model->instance_count > 0 || gesso_fail(error, "there is no geometry to write"));
}

static void release(export_job *job) {
    for (size_t i = 0; i < job->model.mesh_count; i++) {
        gesso_mesh_data_release(&job->made[i]);
    }
    free(job->made);
    free(job->model.meshes);
    free(job->model.materials);
    free(job->model.instances);
}

bool gesso_scene_export(const gesso_scene *scene, const char *path, const gesso_warnings *warnings,
                        gesso_error *error) {
    const geometry_format *format = find_format(path);
    if (!format) {
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "geometry is written as .stl or .glb");
    }
    export_job job = {.has_colors = format->has_colors};
    gesso_output *output = gesso_output_open(path, error);
    bool ok = output &&
              ((choose_segments(&job, scene, !format->has_instances, error) &&
                fill_model(&job, scene, error)) ||
               gesso_blame(error, path)) &&
              format->write(&job.model, output, path, error) && gesso_output_commit(output, error);
    if (ok && warnings && job.drops_textures && format->has_colors) {
        gesso_warn(warnings, "%s: textures are left out", path);
    }
    gesso_output_close(output);
    release(&job);
    return ok;
}
