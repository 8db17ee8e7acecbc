/* A model's meshes and materials in a scene, for any number of actors. */
#include "scene/actor.h"

#include <gesso/color.h>
#include <stdlib.h>
#include <string.h>

/* How much more opaque glass is at its rim, where it reflects most. */
static const float GLASS_RIM = 0.7F;

typedef struct importer {
    gesso_scene *scene;
    const gesso_model *model;
    gesso_model_style style;
    float color[4];
    gesso_asset *asset;
    gesso_texture **textures; /* for each slot of each material */
    gesso_error *error;
} importer;

static gesso_material material_of(const importer *job, size_t index, const gesso_mesh_data *data) {
    const gesso_model_material *source = &job->model->materials[index];
    gesso_material material = {{1, 1, 1, 1},
                               .metallic = source->metallic,
                               .roughness = source->roughness,
                               .normal_scale = source->normal_scale,
                               .occlusion_strength = source->occlusion_strength,
                               .alpha_mode = source->alpha_mode,
                               .alpha_cutoff = source->alpha_cutoff,
                               .one_sided = !source->two_sided,
                               .in_linear_light = source->in_linear_light,
                               .is_exact = true};
    memcpy(material.emissive, source->emissive, sizeof material.emissive);
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        material.textures[slot] = job->textures[index * GESSO_MODEL_SLOT_COUNT + slot];
        if (material.textures[slot]) {
            material.mappings[slot] = source->textures[slot].mapping;
        }
    }
    bool is_retextured = job->style.texture && data->texcoords;
    if (is_retextured) {
        material.textures[GESSO_MODEL_SLOT_BASE_COLOR] = job->style.texture;
    }
    if (job->style.color) {
        memcpy(material.color, job->color, sizeof material.color);
    } else if (source->has_color && !is_retextured) {
        memcpy(material.color, source->base_color, sizeof material.color);
        material.color[3] = source->alpha_mode == GESSO_MODEL_ALPHA_OPAQUE ? 1 : material.color[3];
    } else if (!data->colors && !material.textures[GESSO_MODEL_SLOT_BASE_COLOR]) {
        memcpy(material.color, GESSO_CLAY, sizeof material.color);
    }
    return material;
}

static bool make_geometry(const importer *job, gesso_part *part) {
    gesso_asset *asset = job->asset;
    const gesso_mesh_data *data = &job->model->meshes[part->mesh];
    if (data->triangle_count == 0) {
        double size = hypot(hypot(asset->max[0] - asset->min[0], asset->max[1] - asset->min[1]),
                            asset->max[2] - asset->min[2]);
        float scale = gesso_scales_of(asset->transforms[part->first]).radius;
        return gesso_choose_loose_radius(data, (float)(scale > 0 ? size / scale : size),
                                         &part->radius, job->error);
    }
    gesso_mesh_desc arrays = gesso_mesh_data_describe(data);
    arrays.colors.data = asset->drops_colors ? NULL : arrays.colors.data;
    gesso_mesh **mesh = &asset->meshes[part->mesh];
    return *mesh || (*mesh = gesso_mesh_create(job->scene, &arrays, job->error));
}

static bool add_part(const importer *job, size_t instance, size_t node) {
    const gesso_model_instance *placed = &job->model->instances[instance];
    const gesso_model_material *source = &job->model->materials[placed->material];
    const gesso_mesh_data *data = &job->model->meshes[placed->mesh];
    gesso_part part = {instance,
                       1,
                       node,
                       placed->mesh,
                       material_of(job, placed->material, data),
                       .translucency = {1, .rim = GLASS_RIM * source->transmission},
                       .is_colored = source->has_color || job->style.color || data->colors};
    if (job->style.translucency) {
        part.translucency = *job->style.translucency;
    }
    if (data->triangle_count == 0 && source->alpha_mode == GESSO_MODEL_ALPHA_BLEND) {
        part.translucency.opacity *= part.material.color[3];
    }
    const char *asked = source->shading == GESSO_MODEL_SHADING_PBR ? "pbr" : "unlit";
    return (source->shading == GESSO_MODEL_SHADING_ANY ||
            (part.asked_look = gesso_shared_look(job->scene, asked, job->error))) &&
           make_geometry(job, &part) && GESSO_APPEND(job->asset->parts, part, job->error);
}

static bool add_parts(const importer *job) {
    gesso_asset *asset = job->asset;
    const gesso_model_instance *instances = job->model->instances;
    for (size_t i = 0; i < job->model->instance_count; i++) {
        memcpy(asset->transforms[i], instances[i].transform, sizeof *asset->transforms);
        size_t node = asset->rig ? asset->rig->instances.items[i].node : GESSO_NONE;
        gesso_part *last = i > 0 ? &asset->parts.items[asset->parts.count - 1] : NULL;
        if (last && node != GESSO_NONE && node == last->node && instances[i].mesh == last->mesh &&
            instances[i].material == instances[i - 1].material) {
            last->count++;
        } else if (!add_part(job, i, node)) {
            return false;
        }
        asset->longest_run =
            GESSO_MAX(asset->longest_run, asset->parts.items[asset->parts.count - 1].count);
    }
    return true;
}

/* A caller may have changed the model's arrays, which then no longer go with its rig. */
static bool fits_rig(const gesso_model *model) {
    const gesso_rig *rig = model->rig;
    bool fits = rig && rig->instances.count == model->instance_count &&
                rig->meshes.count == model->mesh_count;
    for (size_t i = 0; fits && i < model->mesh_count; i++) {
        const gesso_bind_pose *bind = rig->meshes.items[i].bind;
        fits = !bind || bind->mesh.vertex_count == model->meshes[i].vertex_count;
    }
    return fits;
}

/* The style's transform acts about the model's origin. */
static gesso_affine start_of(const gesso_model *model, const float *transform) {
    gesso_affine start = transform ? gesso_affine_load(transform) : GESSO_UNMOVED;
    for (size_t row = 0; row < 3; row++) {
        const double along[3] = {start.cells[row], start.cells[4 + row], start.cells[8 + row]};
        start.cells[12 + row] += model->origin[row] - gesso_dot(along, model->origin);
    }
    return start;
}

gesso_asset *gesso_asset_create(gesso_scene *scene, const gesso_model *model,
                                const gesso_model_style *style, gesso_error *error) {
    gesso_asset *asset = gesso_allocate(1, sizeof *asset, error);
    if (!asset) {
        return NULL;
    }
    importer job = {scene, model, style ? *style : (gesso_model_style){0}, .asset = asset,
                    .error = error};
    *asset = (gesso_asset){1, gesso_rig_hold(fits_rig(model) ? model->rig : NULL), job.style.look,
                           job.style.color != NULL, .start = start_of(model, job.style.transform)};
    memcpy(asset->origin, model->origin, sizeof asset->origin);
    memcpy(asset->min, model->min, sizeof asset->min);
    memcpy(asset->max, model->max, sizeof asset->max);
    asset->meshes = gesso_allocate(model->mesh_count, sizeof(gesso_mesh *), error);
    asset->mesh_count = asset->meshes ? model->mesh_count : 0;
    asset->transforms = gesso_allocate(model->instance_count, sizeof *asset->transforms, error);
    bool replaces_base = job.style.color || job.style.texture;
    bool ok = asset->meshes && asset->transforms &&
              (!job.style.color || gesso_color_parse(job.style.color, job.color, error)) &&
              (job.textures = gesso_asset_load_textures(asset, scene->context, model, replaces_base,
                                                        &job.style.warnings, error)) &&
              add_parts(&job);
    free(job.textures);
    if (!ok) {
        gesso_asset_let_go(asset);
    }
    return ok ? asset : NULL;
}

void gesso_asset_let_go(gesso_asset *asset) {
    if (--asset->holders > 0) {
        return;
    }
    for (size_t i = 0; i < asset->mesh_count; i++) {
        gesso_mesh_destroy(asset->meshes[i]);
    }
    for (size_t i = 0; i < asset->textures.count; i++) {
        gesso_texture_destroy(asset->textures.items[i]);
    }
    gesso_rig_let_go(asset->rig);
    free(asset->meshes);
    free(asset->transforms);
    free(asset->textures.items);
    free(asset->parts.items);
    free(asset);
}
