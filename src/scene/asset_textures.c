/* A model's images as textures. Each is decoded once, beside others on other threads. */
#include "base/error.h"
#include "base/parallel.h"
#include "scene/actor.h"

#include <stdlib.h>

enum {
    /* Decoded images wait together for their textures, so this bounds the memory. */
    MOST_DECODED_AT_ONCE = 8
};

/* One slot of one material. */
typedef struct use {
    gesso_sampling sampling;
    size_t next; /* the next use of the same image, plus 1 */
} use;

typedef struct decoding {
    size_t index;
    gesso_image *image;
    gesso_error fault;
} decoding;

typedef struct loader {
    gesso_asset *asset;
    gesso_context *context;
    const gesso_model *model;
    const gesso_warnings *warnings;
    gesso_error *error;
    use *uses;
    gesso_texture **textures; /* of each use */
    size_t *first_uses;       /* of each image, plus 1 */
    decoding batch[MOST_DECODED_AT_ONCE];
} loader;

static bool are_same(gesso_sampling a, gesso_sampling b) {
    return a.wrap[0] == b.wrap[0] && a.wrap[1] == b.wrap[1] &&
           a.magnify_nearest == b.magnify_nearest && a.minify_nearest == b.minify_nearest &&
           a.mipmaps == b.mipmaps && a.is_srgb == b.is_srgb;
}

static void list_uses(loader *job, const bool *is_used, size_t first_slot) {
    for (size_t i = job->model->material_count * GESSO_MODEL_SLOT_COUNT; i-- > 0;) {
        size_t slot = i % GESSO_MODEL_SLOT_COUNT;
        const gesso_model_material *material = &job->model->materials[i / GESSO_MODEL_SLOT_COUNT];
        const gesso_model_texture *source = &material->textures[slot];
        if (is_used[i / GESSO_MODEL_SLOT_COUNT] && slot >= first_slot && source->present) {
            job->uses[i] = (use){source->sampling, job->first_uses[source->image]};
            job->uses[i].sampling.is_srgb =
                material->in_linear_light &&
                (slot == GESSO_MODEL_SLOT_BASE_COLOR || slot == GESSO_MODEL_SLOT_EMISSIVE);
            job->first_uses[source->image] = i + 1;
        }
    }
}

static void decode(void *user, size_t index, size_t thread) {
    (void)thread;
    loader *job = user;
    decoding *own = &job->batch[index];
    own->image = gesso_model_load_image(job->model, own->index, &own->fault);
}

/* An image has few ways to be sampled, so each new texture is handed to all that can share it. */
static bool make_textures(loader *job, const decoding *done) {
    const char *path = job->model->images[done->index].path;
    if (!done->image && gesso_is_out_of_memory(&done->fault)) {
        return gesso_pass_on(job->error, &done->fault);
    }
    if (!done->image || done->image->faces > 1) {
        gesso_warn(job->warnings, "%s; drawn without that texture",
                   done->image ? path : done->fault.message);
        return true;
    }
    for (size_t at = job->first_uses[done->index]; at; at = job->uses[at - 1].next) {
        if (job->textures[at - 1]) {
            continue;
        }
        gesso_texture_source source = {done->image, .sampling = job->uses[at - 1].sampling};
        gesso_texture *texture = gesso_texture_load(job->context, &source, job->error);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        if (!texture || !GESSO_APPEND(job->asset->textures, texture, job->error)) {
            gesso_texture_destroy(texture);
            return gesso_blame(job->error, path);
        }
        for (size_t other = at; other; other = job->uses[other - 1].next) {
            if (are_same(job->uses[other - 1].sampling, source.sampling)) {
                job->textures[other - 1] = texture;
            }
        }
    }
    return true;
}

static bool load_images(loader *job) {
    size_t most = GESSO_MIN(2 * gesso_thread_count(), (size_t)MOST_DECODED_AT_ONCE);
    bool ok = true;
    for (size_t next = 0; ok && next < job->model->image_count;) {
        size_t count = 0;
        for (; count < most && next < job->model->image_count; next++) {
            job->batch[count].index = next;
            count += job->first_uses[next] != 0;
        }
        gesso_parallel_for(count, decode, job);
        for (size_t i = 0; i < count; i++) {
            ok = ok && make_textures(job, &job->batch[i]);
            gesso_image_destroy(job->batch[i].image);
        }
    }
    return ok;
}

gesso_texture **gesso_asset_load_textures(gesso_asset *asset, gesso_context *context,
                                          const gesso_model *model, size_t first_slot,
                                          const gesso_warnings *warnings, gesso_error *error) {
    size_t slots = model->material_count * GESSO_MODEL_SLOT_COUNT;
    loader job = {asset,
                  context,
                  model,
                  warnings,
                  error,
                  gesso_allocate(slots, sizeof(use), error),
                  gesso_allocate(slots, sizeof(gesso_texture *), error),
                  .first_uses = gesso_allocate(model->image_count, sizeof(size_t), error)};
    bool *is_used = gesso_allocate(model->material_count, sizeof *is_used, error);
    bool ok = job.uses && job.textures && job.first_uses && is_used;
    for (size_t i = 0; ok && i < model->instance_count; i++) {
        is_used[model->instances[i].material] = true;
    }
    if (ok) {
        list_uses(&job, is_used, first_slot);
        ok = load_images(&job);
    }
    free(is_used);
    free(job.uses);
    free(job.first_uses);
    free(ok ? NULL : job.textures);
    return ok ? job.textures : NULL;
}
