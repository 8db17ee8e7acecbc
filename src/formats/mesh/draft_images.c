/* Finding the images that a draft's materials use, and dropping the rest. */
#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/draft.h"
#include "formats/mesh/sibling.h"

#include <stdlib.h>

typedef struct image_state {
    bool is_used, is_kept;
    bool is_cutout;
    size_t new_index;
} image_state;

static gesso_model_texture *texture_at(const gesso_model *model, size_t index) {
    return &model->materials[index / GESSO_MODEL_SLOT_COUNT]
                .textures[index % GESSO_MODEL_SLOT_COUNT];
}

static void mark_used(const gesso_model *model, image_state *states) {
    for (size_t i = 0; i < model->material_count * GESSO_MODEL_SLOT_COUNT; i++) {
        const gesso_model_texture *texture = texture_at(model, i);
        const gesso_model_image *image = texture->present ? &model->images[texture->image] : NULL;
        if (image) {
            states[texture->image].is_used = true;
            states[image->has_mask ? image->mask : texture->image].is_used = true;
        }
    }
}

/* Turns the name of an image that is a file into its path. Fails only for want of memory. */
static bool locate(gesso_draft *draft, gesso_model_image *image, bool *is_found) {
    *is_found = true;
    if (image->bytes) {
        return true;
    }
    char path[PATH_MAX];
    gesso_sibling result = gesso_find_sibling(draft->desc, draft->desc->path, image->path, path);
    if (result != GESSO_SIBLING_FOUND) {
        gesso_warn_of_sibling(draft, result, "texture", image->path);
        *is_found = false;
        return true;
    }
    free(image->path);
    image->path = gesso_copy_text(path, draft->error);
    return image->path != NULL;
}

/* Whether every texel of a mask is clear or opaque. One that cannot be read is reported later, by
 * whoever draws it. */
static bool check_cutout(gesso_draft *draft, size_t index, bool *is_cutout) {
    gesso_error cause;
    gesso_image *mask = gesso_model_load_image(&draft->model, index, &cause);
    if (!mask) {
        return !gesso_is_out_of_memory(&cause) || gesso_pass_on(draft->error, &cause);
    }
    const gesso_image_level *level = &mask->levels[0][0];
    *is_cutout = true;
    for (size_t alpha = 3; alpha < level->size_bytes; alpha += 4) {
        *is_cutout &= level->data[alpha] == 0 || level->data[alpha] == UINT8_MAX;
    }
    gesso_image_destroy(mask);
    return true;
}

/* A mask with no half tones cuts holes with sharp edges, which filtering and blending would blur.
 */
static void settle_base_color(const gesso_model *model, gesso_model_material *material,
                              const image_state *states) {
    gesso_model_texture *texture = &material->textures[GESSO_MODEL_SLOT_BASE_COLOR];
    const gesso_model_image *image = &model->images[texture->image];
    size_t mask = image->has_mask ? image->mask : texture->image;
    bool has_colors = states[texture->image].is_kept && image->use != GESSO_MODEL_IMAGE_MASK;
    material->has_color |= has_colors;
    texture->image = has_colors ? texture->image : mask;
    if (states[mask].is_cutout && material->base_color[3] == 1) {
        material->alpha_mode = GESSO_MODEL_ALPHA_MASK;
    }
}

static void drop_images(gesso_model *model, image_state *states) {
    size_t kept = 0;
    for (size_t i = 0; i < model->image_count; i++) {
        if (states[i].is_kept) {
            states[i].new_index = kept;
            model->images[kept++] = model->images[i];
        } else {
            free(model->images[i].path);
            free(model->images[i].bytes);
        }
    }
    model->image_count = kept;
    for (gesso_model_image *image = model->images; image < model->images + kept; image++) {
        image->has_mask = image->has_mask && states[image->mask].is_kept;
        image->mask = image->has_mask ? states[image->mask].new_index : 0;
    }
    for (size_t i = 0; i < model->material_count * GESSO_MODEL_SLOT_COUNT; i++) {
        gesso_model_texture *texture = texture_at(model, i);
        if (texture->present && states[texture->image].is_kept) {
            texture->image = states[texture->image].new_index;
        } else {
            *texture = (gesso_model_texture){0};
        }
    }
}

bool gesso_draft_settle_images(gesso_draft *draft) {
    gesso_model *model = &draft->model;
    if (model->image_count == 0) {
        return true;
    }
    image_state *states = gesso_allocate(model->image_count, sizeof *states, draft->error);
    if (!states) {
        return false;
    }
    mark_used(model, states);
    bool ok = true;
    for (size_t i = 0; ok && i < model->image_count; i++) {
        ok = !states[i].is_used || locate(draft, &model->images[i], &states[i].is_kept);
        if (ok && states[i].is_kept && model->images[i].use == GESSO_MODEL_IMAGE_MASK) {
            ok = check_cutout(draft, i, &states[i].is_cutout);
        }
    }
    for (size_t i = 0; ok && i < model->material_count; i++) {
        if (model->materials[i].textures[GESSO_MODEL_SLOT_BASE_COLOR].present) {
            settle_base_color(model, &model->materials[i], states);
        }
    }
    if (ok) {
        drop_images(model, states);
    }
    free(states);
    return ok;
}
