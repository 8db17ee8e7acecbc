/* A model from a file becomes an object for each of its instances. */
#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "scene/scene.h"
#include "spatial/order.h"

#include <cglm/cglm.h>
#include <gesso/color.h>
#include <stdlib.h>
#include <string.h>

/* In a material, zero asks for the default; this is as good as zero. */
static const float TINY = 1e-6F;
/* Spheres of this share of the spacing of points close the gaps between them. */
static const float POINT_RADIUS = 0.9F;

typedef struct loaded_texture {
    gesso_sampling sampling;
    gesso_texture *texture;      /* NULL if it could not be read */
    struct loaded_texture *next; /* of the same image, which has few ways to be sampled */
} loaded_texture;

typedef struct importer {
    gesso_scene *scene;
    const gesso_model *model;
    gesso_model_style style;
    float color[4];
    gesso_mesh **meshes;
    loaded_texture *textures;
    size_t texture_count;
    loaded_texture **textures_of_images;
    gesso_error *error;
} importer;

static bool are_same(gesso_sampling a, gesso_sampling b) {
    return a.wrap[0] == b.wrap[0] && a.wrap[1] == b.wrap[1] &&
           a.magnify_nearest == b.magnify_nearest && a.minify_nearest == b.minify_nearest &&
           a.mipmaps == b.mipmaps;
}

static bool find_texture(importer *job, const gesso_model_texture *source,
                         gesso_texture **texture) {
    loaded_texture **first = &job->textures_of_images[source->image];
    for (const loaded_texture *known = *first; known; known = known->next) {
        if (are_same(known->sampling, source->sampling)) {
            *texture = known->texture;
            return true;
        }
    }
    gesso_scene *scene = job->scene;
    if (!gesso_reserve(&scene->textures, &scene->texture_capacity, scene->texture_count + 1,
                       sizeof(gesso_texture *), job->error)) {
        return false;
    }
    const gesso_model_image *file = &job->model->images[source->image];
    gesso_error cause;
    gesso_image *image = gesso_model_load_image(job->model, source->image, &cause);
    bool ok = true;
    if (!image && gesso_is_out_of_memory(&cause)) {
        ok = gesso_pass_on(job->error, &cause);
    } else if (!image || image->faces > 1) {
        gesso_warn(&job->style.warnings, "%s; drawn without that texture",
                   image ? file->path : cause.message);
    } else {
        *texture = gesso_texture_load(scene->context,
                                      &(gesso_texture_source){image, .sampling = source->sampling},
                                      job->error);
        scene->textures[scene->texture_count++] = *texture;
        ok = *texture || gesso_blame(job->error, file->path);
    }
    gesso_image_destroy(image);
    job->textures[job->texture_count] = (loaded_texture){source->sampling, *texture, *first};
    *first = &job->textures[job->texture_count++];
    return ok;
}

static bool make_material(importer *job, const gesso_model_material *source,
                          const gesso_mesh_data *data, gesso_material *material) {
    *material =
        (gesso_material){.metallic = source->metallic,
                         .roughness = glm_max(source->roughness, TINY),
                         .normal_scale = source->normal_scale != 0 ? source->normal_scale : TINY,
                         .occlusion_strength = glm_max(source->occlusion_strength, TINY),
                         .alpha_mode = source->alpha_mode,
                         .alpha_cutoff = glm_max(source->alpha_cutoff, TINY),
                         .one_sided = !source->two_sided};
    memcpy(material->emissive, source->emissive, sizeof material->emissive);
    if (source->has_color) {
        memcpy(material->color, source->base_color, sizeof material->color);
        material->color[3] =
            source->alpha_mode == GESSO_MODEL_ALPHA_OPAQUE ? 1 : glm_max(material->color[3], TINY);
    }
    bool replaces_base = job->style.color || job->style.texture;
    for (size_t slot = replaces_base; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        if (source->textures[slot].present &&
            !find_texture(job, &source->textures[slot], &material->textures[slot])) {
            return false;
        }
    }
    if (job->style.texture && data->texcoords) {
        material->textures[GESSO_MODEL_SLOT_BASE_COLOR] = job->style.texture;
        memset(material->color, 0, sizeof material->color);
    }
    if (job->style.color) {
        memcpy(material->color, job->color, sizeof material->color);
    }
    return true;
}

/* The median distance between points that follow each other in spatial order. */
static bool find_spacing(const gesso_mesh_data *data, uint32_t *order, float *spacing,
                         gesso_error *error) {
    enum {
        SAMPLES = 1024
    };
    float(*points)[4] = gesso_allocate_aligned(data->vertex_count, sizeof *points, error);
    if (!points || !gesso_spatial_order(
                       &(gesso_spheres_desc){data->vertex_count, .centers = data->positions[0]},
                       &(gesso_sphere_list){points, .indices = order}, error)) {
        free(points);
        return false;
    }
    float gaps[SAMPLES] = {1};
    size_t count = 0;
    for (size_t i = 1; i < data->vertex_count; i += data->vertex_count / SAMPLES + 1) {
        float gap = glm_vec3_distance(points[i - 1], points[i]);
        if (gap > 0) {
            gaps[count++] = gap;
        }
    }
    free(points);
    /* A handful of points are markers, not a surface. */
    *spacing = gesso_median(gaps, count) * (data->vertex_count < SAMPLES / 4 ? 0.25F : 1);
    return true;
}

static gesso_object *add_points(importer *job, const gesso_mesh_data *data,
                                const gesso_mesh_object_desc *desc) {
    uint32_t *colors = gesso_allocate(data->vertex_count, sizeof *colors, job->error);
    gesso_spheres_desc spheres = {data->vertex_count, data->positions[0], .copies = desc->copies,
                                  .look = desc->look};
    bool ok = colors && find_spacing(data, colors, &spheres.radius, job->error);
    spheres.radius *= POINT_RADIUS;
    spheres.colors = data->colors || desc->material.color[3] != 0 ? colors : NULL;
    for (size_t i = 0; ok && i < data->vertex_count; i++) {
        const uint8_t *own = data->colors && !job->style.color ? data->colors[i] : NULL;
        colors[i] = own ? (uint32_t)(own[0] << 16 | own[1] << 8 | own[2])
                        : gesso_color_pack(desc->material.color);
    }
    gesso_object *object = ok ? gesso_scene_add_spheres(job->scene, &spheres, job->error) : NULL;
    free(colors);
    return object;
}

static gesso_object *add_triangles(importer *job, size_t mesh, gesso_mesh_object_desc *desc) {
    gesso_mesh_desc arrays = gesso_mesh_data_describe(&job->model->meshes[mesh]);
    arrays.colors.data = job->style.color ? NULL : arrays.colors.data;
    if (!job->meshes[mesh]) {
        job->meshes[mesh] = gesso_mesh_create(job->scene, &arrays, job->error);
    }
    desc->mesh = job->meshes[mesh];
    return desc->mesh ? gesso_scene_add_mesh(job->scene, desc, job->error) : NULL;
}

static bool add_instance(importer *job, const gesso_model_instance *placed) {
    const gesso_mesh_data *data = &job->model->meshes[placed->mesh];
    const gesso_model_material *source = &job->model->materials[placed->material];
    float transform[16];
    gesso_multiply(job->style.transform ? job->style.transform : GESSO_IDENTITY, placed->transform,
                   transform);
    gesso_mesh_object_desc desc = {.copies.transforms = transform, .look = job->style.look};
    memcpy(desc.copies.origin, job->model->origin, sizeof desc.copies.origin);
    if (!make_material(job, source, data, &desc.material)) {
        return false;
    }
    gesso_object *object = data->triangle_count ? add_triangles(job, placed->mesh, &desc)
                                                : add_points(job, data, &desc);
    if (!object || !gesso_object_set_translucency(object, job->style.translucency, job->error)) {
        return false;
    }
    if (source->shading == GESSO_MODEL_SHADING_ANY) {
        return true;
    }
    const char *asked = source->shading == GESSO_MODEL_SHADING_PBR ? "pbr" : "unlit";
    return (object->asked_look = gesso_shared_look(job->scene, asked, job->error)) != NULL;
}

bool gesso_scene_add_model(gesso_scene *scene, const gesso_model *model,
                           const gesso_model_style *style, gesso_error *error) {
    importer job = {scene, model, style ? *style : (gesso_model_style){0}, .error = error};
    gesso_scene_mark before = gesso_scene_mark_now(scene);
    job.meshes = gesso_allocate(model->mesh_count, sizeof(gesso_mesh *), error);
    job.textures =
        gesso_allocate(model->material_count, GESSO_MODEL_SLOT_COUNT * sizeof *job.textures, error);
    job.textures_of_images = gesso_allocate(model->image_count, sizeof(loaded_texture *), error);
    bool ok = job.meshes && job.textures && job.textures_of_images &&
              (!job.style.color || gesso_color_parse(job.style.color, job.color, error));
    for (size_t i = 0; ok && i < model->instance_count; i++) {
        ok = add_instance(&job, &model->instances[i]);
    }
    if (!ok) {
        gesso_scene_rewind(scene, before);
    }
    free(job.meshes);
    free(job.textures);
    free(job.textures_of_images);
    return ok;
}
