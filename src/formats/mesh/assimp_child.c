/* Running Assimp in a forked child, under limits on time and memory. Through a pipe the child
 * sends any warnings, then an error or the draft. The parent follows none of its pointers. */
#include "formats/mesh/assimp.h"

#include "base/error.h"
#include "base/memory.h"
#include "geometry/mesh_data.h"
#include "os/child.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The default limits are a base, plus a share for the size of the file. The bases allow for a
     * small file that names large buffers, or is compressed. */
    BASE_SECONDS = 30,
    BYTES_PER_SECOND = 1 << 20,
    BASE_MEGABYTES = 4096,
    MEMORY_PER_FILE_BYTE = 64,
    MOST_SECONDS = 1000000
};

typedef enum message_kind {
    MESSAGE_WARNING,
    MESSAGE_ERROR,
    MESSAGE_DRAFT
} message_kind;

typedef struct message {
    message_kind kind;
    gesso_error text;
} message;

/* Both ends run the same code, so that they cannot disagree on the layout. */
typedef struct channel {
    gesso_child *child;
    bool is_sending, is_out_of_memory;
    size_t bytes_left; /* that the receiver will still allocate */
} channel;

static bool transfer(channel *pipe, void *data, size_t size) {
    return gesso_child_transfer(pipe->child, data, size);
}

/* Zeros follow the items, as they follow the bytes of a file. */
static void *allocate_received(channel *pipe, size_t count, size_t item_size) {
    if (count > pipe->bytes_left / item_size) {
        return NULL;
    }
    pipe->bytes_left -= count * item_size;
    void *items = gesso_allocate(count * item_size + GESSO_BYTES_PADDING, 1, NULL);
    pipe->is_out_of_memory = !items;
    return items;
}

/* Moves an array of plain items, or the fact that it is NULL. */
static bool transfer_array(channel *pipe, void *array_address, size_t count, size_t item_size) {
    void *array;
    memcpy(&array, array_address, sizeof array);
    uint8_t exists = array != NULL;
    if (!transfer(pipe, &exists, sizeof exists)) {
        return false;
    }
    if (exists && !pipe->is_sending) {
        array = allocate_received(pipe, count, item_size);
        memcpy(array_address, &array, sizeof array);
    }
    return !exists || (array && transfer(pipe, array, count * item_size));
}

/* Moves the length of an array, and allocates it, zeroed, for the receiver. */
static bool transfer_length(channel *pipe, void *array_address, size_t *count, size_t item_size) {
    size_t moved = *count;
    if (!transfer(pipe, &moved, sizeof moved)) {
        return false;
    }
    if (pipe->is_sending) {
        return true;
    }
    void *array = allocate_received(pipe, moved, item_size);
    memcpy(array_address, &array, sizeof array);
    *count = array ? moved : 0;
    return array != NULL;
}

static bool transfer_mesh(channel *pipe, gesso_mesh_data *mesh) {
    bool ok = transfer(pipe, &mesh->vertex_count, sizeof mesh->vertex_count) &&
              transfer(pipe, &mesh->triangle_count, sizeof mesh->triangle_count) &&
              transfer_array(pipe, &mesh->triangles, mesh->triangle_count, sizeof(uint32_t[3]));
    for (size_t attribute = 0; ok && attribute < GESSO_MESH_ATTRIBUTES; attribute++) {
        uint8_t *array = gesso_attribute_get(mesh, attribute);
        ok = transfer_array(pipe, &array, mesh->vertex_count, gesso_attribute_bytes(attribute));
        gesso_attribute_set(mesh, attribute, array);
    }
    return ok;
}

static bool transfer_image(channel *pipe, gesso_model_image *image) {
    size_t length = image->path ? strlen(image->path) : 0;
    return transfer_length(pipe, &image->path, &length, 1) && transfer(pipe, image->path, length) &&
           transfer(pipe, &image->use, sizeof image->use) &&
           transfer(pipe, &image->size, sizeof image->size) &&
           transfer_array(pipe, &image->bytes, image->size, 1);
}

static bool transfer_draft(channel *pipe, gesso_draft *draft) {
    gesso_model *model = &draft->model;
    bool ok =
        transfer_length(pipe, &model->materials, &model->material_count,
                        sizeof *model->materials) &&
        transfer(pipe, model->materials, model->material_count * sizeof *model->materials) &&
        transfer_length(pipe, &draft->placements, &draft->placement_count,
                        sizeof *draft->placements) &&
        transfer(pipe, draft->placements, draft->placement_count * sizeof *draft->placements) &&
        transfer_length(pipe, &model->meshes, &model->mesh_count, sizeof *model->meshes) &&
        transfer_length(pipe, &model->images, &model->image_count, sizeof *model->images);
    uint8_t has_warned = draft->has_warned_of_outside;
    ok = ok && transfer(pipe, &has_warned, sizeof has_warned);
    draft->has_warned_of_outside = has_warned;
    for (size_t i = 0; ok && i < model->mesh_count; i++) {
        ok = transfer_mesh(pipe, &model->meshes[i]);
    }
    for (size_t i = 0; ok && i < model->image_count; i++) {
        ok = transfer_image(pipe, &model->images[i]);
    }
    return ok;
}

static void send_warning(void *user, const char *text) {
    message warning = {.kind = MESSAGE_WARNING};
    gesso_fail(&warning.text, "%s", text);
    transfer(user, &warning, sizeof warning);
}

typedef struct task {
    const gesso_assimp_api *api;
    gesso_draft *draft;
    gesso_bytes file;
} task;

static void import_and_send(void *user, gesso_child *self) {
    const task *work = user;
    channel pipe = {self, .is_sending = true};
    gesso_draft draft = *work->draft;
    gesso_model_desc desc = *draft.desc;
    desc.warnings = (gesso_warnings){send_warning, &pipe};
    message result = {0};
    draft.desc = &desc;
    draft.error = &result.text;
    result.kind =
        gesso_assimp_import(work->api, &draft, work->file) ? MESSAGE_DRAFT : MESSAGE_ERROR;
    if (transfer(&pipe, &result, sizeof result) && result.kind == MESSAGE_DRAFT) {
        transfer_draft(&pipe, &draft);
    }
}

/* Returns whether the child said all that it had to, with its last message in `result`. */
static bool receive(channel *pipe, gesso_draft *draft, message *result) {
    while (transfer(pipe, result, sizeof *result)) {
        result->text.message[sizeof result->text.message - 1] = '\0';
        if (result->kind != MESSAGE_WARNING) {
            return result->kind != MESSAGE_DRAFT || transfer_draft(pipe, draft);
        }
        gesso_warn(&draft->desc->warnings, "%s", result->text.message);
    }
    return false;
}

static bool collect(gesso_draft *draft, channel *pipe, double seconds) {
    size_t megabytes = pipe->bytes_left >> 20;
    message result = {0};
    bool is_complete = receive(pipe, draft, &result);
    const char *signal_name = gesso_child_end(pipe->child);
    if (pipe->is_out_of_memory) {
        return gesso_draft_blame(draft, gesso_fail_memory(draft->error));
    }
    if (pipe->child->has_timed_out) {
        return gesso_draft_fail(draft, "Assimp did not finish within the limit of %g s", seconds);
    }
    if (!is_complete) {
        return gesso_draft_fail(draft,
                                "Assimp crashed (%s): the file is damaged, or needs over %zu MB",
                                signal_name ? signal_name : "no result", megabytes);
    }
    if (result.kind != MESSAGE_DRAFT && strstr(result.text.message, "std::bad_alloc")) {
        return gesso_draft_fail(draft, "the file is damaged, or needs over %zu MB", megabytes);
    }
    return result.kind == MESSAGE_DRAFT || gesso_pass_on(draft->error, &result.text);
}

bool gesso_assimp_import_in_child(const gesso_assimp_api *api, gesso_draft *draft,
                                  gesso_bytes file) {
    const gesso_model_desc *desc = draft->desc;
    double seconds = desc->time_limit_seconds > 0
                         ? fmin(desc->time_limit_seconds, MOST_SECONDS)
                         : BASE_SECONDS + floor((double)file.size / BYTES_PER_SECOND);
    uint64_t memory = ((uint64_t)BASE_MEGABYTES << 20) + (uint64_t)file.size * MEMORY_PER_FILE_BYTE;
    size_t memory_bytes =
        desc->memory_limit_bytes ? desc->memory_limit_bytes : (size_t)GESSO_MIN(memory, SIZE_MAX);
    task work = {api, draft, file};
    gesso_child_desc reader = {import_and_send, &work, seconds, memory_bytes};
    gesso_child child;
    channel pipe = {&child, .bytes_left = memory_bytes};
    return gesso_draft_blame(draft, gesso_child_start(&reader, &child, draft->error)) &&
           collect(draft, &pipe, seconds);
}
