#include "base/memory.h"
#include "gpu/internal.h"
#include "spatial/lens.h"

#include <stdlib.h>
#include <string.h>

/* A call with its own copies of its arrays, or a producer. */
typedef struct entry {
    gesso_draw_call call;
    gesso_producer producer;
    gesso_attribute *attributes;
    gesso_uniform *uniforms;
    size_t attribute_capacity, uniform_capacity;
} entry;

/* Each entry has an allocation of its own, so that its address lasts. */
typedef struct entries {
    entry **items;
    size_t count, capacity;
} entries;

struct gesso_frame {
    const gesso_draw_call **calls;
    size_t call_count, call_capacity;
    entries produced; /* kept from run to run, so that a steady frame allocates nothing */
    size_t produced_count;
};

struct gesso_draw_list {
    gesso_context *context;
    entries entries;
    gesso_frame frame;
};

static void destroy_entry(entry *item) {
    free(item->attributes);
    free(item->uniforms);
    free(item);
}

static void release_entries(entries *list) {
    for (size_t i = 0; i < list->count; i++) {
        destroy_entry(list->items[i]);
    }
    free(list->items);
}

static entry *append_entry(entries *list, gesso_error *error) {
    entry *item;
    if (!gesso_reserve(&list->items, &list->capacity, list->count + 1, sizeof(entry *), error) ||
        !(item = gesso_allocate(1, sizeof *item, error))) {
        return NULL;
    }
    return list->items[list->count++] = item;
}

static bool copy_call(entry *item, const gesso_draw_call *call, gesso_error *error) {
    if (!gesso_reserve(&item->attributes, &item->attribute_capacity, call->attribute_count,
                       sizeof *call->attributes, error) ||
        !gesso_reserve(&item->uniforms, &item->uniform_capacity, call->uniform_count,
                       sizeof *call->uniforms, error)) {
        return false;
    }
    item->call = *call;
    item->call.attributes = item->attributes;
    item->call.uniforms = item->uniforms;
    for (size_t i = 0; i < call->attribute_count; i++) {
        item->attributes[i] = call->attributes[i];
    }
    for (size_t i = 0; i < call->uniform_count; i++) {
        item->uniforms[i] = call->uniforms[i];
    }
    return true;
}

static bool enqueue(gesso_frame *frame, const gesso_draw_call *call, gesso_error *error) {
    if (!gesso_reserve(&frame->calls, &frame->call_capacity, frame->call_count + 1,
                       sizeof(gesso_draw_call *), error)) {
        return false;
    }
    frame->calls[frame->call_count++] = call;
    return true;
}

bool gesso_frame_add(gesso_frame *frame, const gesso_draw_call *call, gesso_error *error) {
    if (call->disabled) {
        return true;
    }
    if (frame->produced_count == frame->produced.count && !append_entry(&frame->produced, error)) {
        return false;
    }
    entry *item = frame->produced.items[frame->produced_count++];
    return copy_call(item, call, error) && enqueue(frame, &item->call, error);
}

gesso_draw_list *gesso_draw_list_create(gesso_context *context, gesso_error *error) {
    gesso_draw_list *list = gesso_allocate(1, sizeof *list, error);
    if (list) {
        list->context = context;
    }
    return list;
}

void gesso_draw_list_destroy(gesso_draw_list *list) {
    if (list) {
        release_entries(&list->entries);
        release_entries(&list->frame.produced);
        free(list->frame.calls);
        free(list);
    }
}

gesso_context *gesso_draw_list_context(const gesso_draw_list *list) {
    return list->context;
}

gesso_draw_call *gesso_draw_list_add(gesso_draw_list *list, const gesso_draw_call *call,
                                     gesso_error *error) {
    entry *item = append_entry(&list->entries, error);
    if (item && !copy_call(item, call, error)) {
        destroy_entry(list->entries.items[--list->entries.count]);
        return NULL;
    }
    return item ? &item->call : NULL;
}

gesso_draw_call *gesso_draw_list_add_producer(gesso_draw_list *list, gesso_producer producer,
                                              gesso_error *error) {
    entry *item = append_entry(&list->entries, error);
    if (!item) {
        return NULL;
    }
    item->producer = producer;
    return &item->call;
}

bool gesso_draw_list_run(gesso_draw_list *list, const gesso_view *view, gesso_target *target,
                         gesso_error *error) {
    if (view->width < 1 || view->height < 1) {
        return gesso_fail(error, "a view of %dx%d pixels is empty", view->width, view->height);
    }
    if (!gesso_camera_check(&view->camera, error)) {
        return false;
    }
    gesso_frame *frame = &list->frame;
    frame->call_count = frame->produced_count = 0;
    for (size_t i = 0; i < list->entries.count; i++) {
        const entry *item = list->entries.items[i];
        const gesso_producer *producer = &item->producer;
        if (!item->call.disabled &&
            !(producer->prepare ? producer->prepare(producer->user, view, frame, error)
                                : enqueue(frame, &item->call, error))) {
            return false;
        }
    }
    gesso_rect tile = gesso_lens_of(view).tile;
    return gesso_execute(list->context, frame->calls, frame->call_count, target,
                         (gesso_rect){0, 0, tile.width, tile.height}, error);
}
