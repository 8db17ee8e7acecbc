#include "formats/mesh/draft.h"

#include "base/error.h"
#include "base/fingerprint.h"
#include "base/memory.h"
#include "geometry/mesh_data.h"
#include "geometry/normals.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* In sizes of the model. Here floats have lost 6 of their 24 bits. */
    FAR_DISTANCE = 64,
    MOST_IMAGES = 16384
};

bool gesso_draft_blame(const gesso_draft *draft, bool ok) {
    if (!ok) {
        gesso_blame(draft->error, draft->desc->path);
    }
    return ok;
}

static void *append(gesso_draft *draft, void *array_address, size_t *count, size_t *capacity,
                    size_t item_size) {
    if (!gesso_draft_blame(
            draft, gesso_reserve(array_address, capacity, *count + 1, item_size, draft->error))) {
        return NULL;
    }
    char *array;
    memcpy(&array, array_address, sizeof array);
    return memset(array + (*count)++ * item_size, 0, item_size);
}

gesso_mesh_data *gesso_draft_add_mesh(gesso_draft *draft) {
    return append(draft, &draft->model.meshes, &draft->model.mesh_count, &draft->mesh_capacity,
                  sizeof(gesso_mesh_data));
}

gesso_model_material *gesso_draft_add_material(gesso_draft *draft) {
    gesso_model_material *material =
        append(draft, &draft->model.materials, &draft->model.material_count,
               &draft->material_capacity, sizeof *material);
    if (material) {
        *material = (gesso_model_material){.base_color = {1, 1, 1, 1},
                                           .roughness = 0.5F,
                                           .normal_scale = 1,
                                           .occlusion_strength = 1,
                                           .alpha_cutoff = 0.5F,
                                           .two_sided = true};
    }
    return material;
}

static void whiten_black(float color[3], const gesso_model_texture *texture) {
    if (texture->present && color[0] == 0 && color[1] == 0 && color[2] == 0) {
        color[0] = color[1] = color[2] = 1;
    }
}

void gesso_settle_classic_material(gesso_model_material *material) {
    whiten_black(material->base_color, &material->textures[GESSO_MODEL_SLOT_BASE_COLOR]);
    whiten_black(material->emissive, &material->textures[GESSO_MODEL_SLOT_EMISSIVE]);
    if (material->base_color[3] < 1) {
        material->alpha_mode = GESSO_MODEL_ALPHA_BLEND;
    }
}

gesso_placement *gesso_draft_add_placement(gesso_draft *draft) {
    if (draft->placement_count == GESSO_MOST_INSTANCES) {
        gesso_draft_fail(draft, "more than %d instances", GESSO_MOST_INSTANCES);
        return NULL;
    }
    return append(draft, &draft->placements, &draft->placement_count, &draft->placement_capacity,
                  sizeof(gesso_placement));
}

static gesso_text_key key_of(const gesso_model_image *image) {
    size_t mask = image->has_mask ? image->mask : MOST_IMAGES;
    uint64_t recipe = (uint64_t)image->use << 32 | mask;
    uint64_t tag =
        gesso_fingerprint(recipe * GESSO_FINGERPRINT_PRIME, image->factors, sizeof image->factors);
    return (gesso_text_key){gesso_text_from(image->path), (size_t)tag};
}

static const size_t *add_image(gesso_draft *draft, gesso_model_image wanted) {
    gesso_model *model = &draft->model;
    if (model->image_count == MOST_IMAGES) {
        gesso_draft_fail(draft, "more than %d textures", MOST_IMAGES);
        return NULL;
    }
    gesso_model_image *image =
        append(draft, &model->images, &model->image_count, &draft->image_capacity, sizeof *image);
    if (!image) {
        return NULL;
    }
    *image = wanted;
    image->path = gesso_copy_text(wanted.path, draft->error);
    const size_t *index = image->path ? gesso_text_index_add(&draft->image_numbers, key_of(image),
                                                             model->image_count - 1, draft->error)
                                      : NULL;
    gesso_draft_blame(draft, index != NULL);
    return index;
}

bool gesso_draft_use_image(gesso_draft *draft, gesso_model_image wanted,
                           gesso_model_texture *texture) {
    const size_t *index = gesso_text_index_find(&draft->image_numbers, key_of(&wanted));
    if (!index && !(index = add_image(draft, wanted))) {
        return false;
    }
    *texture = (gesso_model_texture){
        true, *index,
        .sampling = {.mipmaps = true, .wrap = {GESSO_WRAP_REPEAT, GESSO_WRAP_REPEAT}}};
    return true;
}

bool gesso_draft_prepare_mesh(gesso_draft *draft, gesso_mesh_data *mesh, bool is_welded) {
    /* Shared vertices are about half as many as triangles. Many exporters share none. */
    bool is_loose = !is_welded && mesh->triangle_count && mesh->vertex_count > mesh->triangle_count;
    bool ok = gesso_mesh_data_check(mesh, draft->error) &&
              (!is_loose || gesso_mesh_data_share_vertices(mesh, draft->error)) &&
              gesso_mesh_data_drop_unused(mesh, draft->error);
    if (ok && !draft->desc->skip_normals && (mesh->triangle_count || mesh->normals)) {
        ok = gesso_complete_normals(mesh, draft->desc->crease_degrees, is_welded, draft->error);
    }
    return gesso_draft_blame(draft, ok);
}

bool gesso_choose_origin(const double min[3], const double max[3], double origin[3]) {
    double size = 0;
    double distance = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        origin[axis] = min[axis] / 2 + max[axis] / 2;
        size = fmax(size, max[axis] - min[axis]);
        distance = fmax(distance, fabs(origin[axis]));
    }
    bool is_far = distance > FAR_DISTANCE * size;
    if (!is_far) {
        memset(origin, 0, sizeof(double[3]));
    }
    return is_far;
}

void gesso_draft_release(gesso_draft *draft) {
    free(draft->placements);
    gesso_text_index_release(&draft->image_numbers);
}
