#include "base/memory.h"
#include "gpu/objects.h"
#include "spatial/lens.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A call or a producer. The call's uniforms and attributes follow it in the same allocation, since
 * a long list is drawn at the speed at which memory can be read. */
typedef struct entry {
    gesso_producer producer;
    const gesso_draw_list *list; /* NULL for a call that a producer made */
    size_t capacity_bytes;
    gesso_draw_call call;
    gesso_uniform uniforms[];
} entry;

/* The driver's work pushes the list out of the cache between frames, so it is fetched ahead. */
enum {
    ENTRIES_AHEAD_PREPARING = 32,
    ENTRIES_AHEAD_DRAWING = 4,
    UNIFORMS_AHEAD_DRAWING = 2, /* in entries; by then their entry has arrived */
    USUAL_ENTRY_BYTES = sizeof(entry) + 3 * sizeof(gesso_uniform) + 2 * sizeof(gesso_attribute)
};

/* Each entry has an allocation of its own, so that its address lasts. */
typedef struct entries {
    entry **items;
    size_t count, capacity;
} entries;

/* Work stands beside the queue, so that a long run of calls need not be searched for it. */
typedef struct queued_work {
    gesso_work work;
    gesso_view view;
    size_t calls_before;
} queued_work;

struct gesso_frame {
    gesso_target *target;
    entries queue;    /* in drawing order; not owned */
    entries produced; /* kept from run to run, so that a steady frame allocates nothing */
    size_t produced_count;
    queued_work *works;
    size_t work_count, work_capacity;
    size_t first_drawn; /* the works before it were painted */
};

struct gesso_draw_list {
    gesso_context *context;
    entries entries;
    gesso_frame frame;
    gesso_draw_hook hook;
    bool is_preparing;
};

typedef struct run {
    gesso_frame *frame;
    const gesso_view *view;
    gesso_rect tile;
    gesso_draw_call moved;
} run;

static void release_entries(entries *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
}

/* Copies a call into the entry at `index`, which is made if that is the list's count. */
static entry *store_call(entries *list, size_t index, const gesso_draw_call *call,
                         gesso_error *error) {
    if ((call->attribute_count && !call->attributes) || (call->uniform_count && !call->uniforms)) {
        gesso_fail(error, "a call counts attributes or uniforms, but points to none");
        return NULL;
    }
    size_t bytes = sizeof(entry) + call->uniform_count * sizeof *call->uniforms +
                   call->attribute_count * sizeof *call->attributes;
    entry *item = index < list->count ? list->items[index] : NULL;
    if (!item || item->capacity_bytes < bytes) {
        entry *larger;
        if (!gesso_reserve(&list->items, &list->capacity, index + 1, sizeof(entry *), error) ||
            !(larger = gesso_allocate(bytes, 1, error))) {
            return NULL;
        }
        free(item);
        item = list->items[index] = larger;
        item->capacity_bytes = bytes;
        list->count = GESSO_MAX(list->count, index + 1);
    }
    item->call = *call;
    item->call.uniforms = item->uniforms;
    item->call.attributes = (gesso_attribute *)(item->uniforms + call->uniform_count);
    for (size_t i = 0; i < call->uniform_count; i++) {
        item->call.uniforms[i] = call->uniforms[i];
    }
    for (size_t i = 0; i < call->attribute_count; i++) {
        item->call.attributes[i] = call->attributes[i];
    }
    return item;
}

static bool enqueue(gesso_frame *frame, entry *item, gesso_error *error) {
    entries *queue = &frame->queue;
    if (!gesso_reserve(&queue->items, &queue->capacity, queue->count + 1, sizeof(entry *), error)) {
        return false;
    }
    queue->items[queue->count++] = item;
    return true;
}

/* The last, for an index past it. */
static const entry *entry_near(const entries *list, size_t index) {
    return list->items[GESSO_MIN(index, list->count - 1)];
}

bool gesso_frame_may_hold_depths(const gesso_frame *frame) {
    return gesso_target_depth_bits(frame->target) > 0 && frame->queue.count + frame->work_count > 0;
}

bool gesso_frame_add(gesso_frame *frame, const gesso_draw_call *call, gesso_error *error) {
    if (call->disabled) {
        return true;
    }
    entry *item = store_call(&frame->produced, frame->produced_count, call, error);
    if (!item) {
        return false;
    }
    frame->produced_count++;
    return enqueue(frame, item, error);
}

bool gesso_frame_add_work(gesso_frame *frame, gesso_work work, const gesso_view *view,
                          gesso_error *error) {
    if (!gesso_reserve(&frame->works, &frame->work_capacity, frame->work_count + 1,
                       sizeof *frame->works, error)) {
        return false;
    }
    frame->works[frame->work_count++] = (queued_work){work, *view, frame->queue.count};
    return true;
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
        free(list->frame.queue.items);
        free(list->frame.works);
        free(list);
    }
}

gesso_context *gesso_draw_list_context(const gesso_draw_list *list) {
    return list->context;
}

gesso_uniform *gesso_draw_call_uniform(gesso_draw_call *call, const char *name) {
    for (size_t i = 0; i < call->uniform_count; i++) {
        if (call->uniforms[i].name && strcmp(call->uniforms[i].name, name) == 0) {
            return &call->uniforms[i];
        }
    }
    return NULL;
}

gesso_draw_call *gesso_draw_list_add(gesso_draw_list *list, const gesso_draw_call *call,
                                     gesso_error *error) {
    entry *item = store_call(&list->entries, list->entries.count, call, error);
    if (!item) {
        return NULL;
    }
    item->list = list;
    return &item->call;
}

gesso_draw_call *gesso_draw_list_add_producer(gesso_draw_list *list, gesso_producer producer,
                                              gesso_error *error) {
    gesso_draw_call *call = gesso_draw_list_add(list, &(gesso_draw_call){0}, error);
    if (call) {
        list->entries.items[list->entries.count - 1]->producer = producer;
    }
    return call;
}

/* The count, if the call is not there. */
static size_t index_of(const entries *list, const gesso_draw_call *call) {
    size_t index = 0;
    while (index < list->count && &list->items[index]->call != call) {
        index++;
    }
    return index;
}

static void shift_entry(entries *list, size_t from, size_t to) {
    entry **items = list->items;
    entry *item = items[from];
    if (from < to) {
        memmove(items + from, items + from + 1, (to - from) * sizeof(entry *));
    } else {
        memmove(items + to + 1, items + to, (from - to) * sizeof(entry *));
    }
    items[to] = item;
}

bool gesso_draw_list_move(gesso_draw_list *list, gesso_draw_call *call,
                          const gesso_draw_call *before, gesso_error *error) {
    size_t from = index_of(&list->entries, call);
    size_t to = index_of(&list->entries, before);
    if (from == list->entries.count || (before && to == list->entries.count)) {
        return gesso_fail(error, "the call is not in this list");
    }
    shift_entry(&list->entries, from, to > from ? to - 1 : to);
    return true;
}

void gesso_draw_list_remove(gesso_draw_list *list, gesso_draw_call *call) {
    if (gesso_draw_list_move(list, call, NULL, NULL)) {
        free(list->entries.items[--list->entries.count]);
    }
}

gesso_draw_call *gesso_draw_list_at(gesso_draw_list *list, size_t index) {
    return index < list->entries.count ? &list->entries.items[index]->call : NULL;
}

void gesso_draw_list_set_hook(gesso_draw_list *list, gesso_draw_hook hook) {
    list->hook = hook;
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_draw_list *list = user;
    if (list->is_preparing) {
        return gesso_fail(error, "a draw list stands in itself");
    }
    list->is_preparing = true;
    bool ok = true;
    for (size_t i = 0; ok && i < list->entries.count; i++) {
        entry *item = list->entries.items[i];
        __builtin_prefetch(entry_near(&list->entries, i + ENTRIES_AHEAD_PREPARING));
        const gesso_producer *producer = &item->producer;
        ok = item->call.disabled ||
             (producer->prepare ? producer->prepare(producer->user, view, frame, error)
                                : enqueue(frame, item, error));
    }
    list->is_preparing = false;
    return ok;
}

gesso_producer gesso_draw_list_producer(gesso_draw_list *list) {
    return (gesso_producer){prepare, list};
}

static int to_view_pixels(int pixels, int scale, int start) {
    return (int)GESSO_MAX(GESSO_MIN((int64_t)pixels * scale - start, INT_MAX / 2), INT_MIN / 2);
}

/* Zeros mean the default, and stay. Any other empty rectangle must not turn into them. */
static gesso_rect move_rect(gesso_rect rect, int scale, gesso_rect tile) {
    if (gesso_rect_is_empty(rect)) {
        return rect;
    }
    return (gesso_rect){to_view_pixels(rect.x, scale, tile.x),
                        to_view_pixels(rect.y, scale, tile.y), to_view_pixels(rect.width, scale, 0),
                        to_view_pixels(rect.height, scale, 0)};
}

static void fetch_ahead(const entries *queue, size_t index) {
    const gesso_draw_call *soon = &entry_near(queue, index + UNIFORMS_AHEAD_DRAWING)->call;
    for (size_t i = 0; i < soon->uniform_count; i++) {
        const char *data = soon->uniforms[i].data;
        if (data) {
            __builtin_prefetch(data);
            __builtin_prefetch(data + GESSO_CACHE_LINE_BYTES - 1);
        }
    }
    const char *later = (const char *)entry_near(queue, index + ENTRIES_AHEAD_DRAWING);
    for (size_t at = 0; at < USUAL_ENTRY_BYTES; at += GESSO_CACHE_LINE_BYTES) {
        __builtin_prefetch(later + at);
    }
}

/* A list's own call gets its hook, and has its rectangles moved to the view's tile. */
static const gesso_draw_call *finish_call(void *user, size_t index) {
    run *current = user;
    fetch_ahead(&current->frame->queue, index);
    entry *item = current->frame->queue.items[index];
    const gesso_draw_call *call = &item->call;
    if (!item->list || (!current->frame->target && !call->target)) {
        return call;
    }
    gesso_draw_hook hook = item->list->hook;
    if (hook.before_call) {
        hook.before_call(hook.user, &item->call, current->view);
    }
    int scale = GESSO_MAX(current->view->scale, 1);
    if (call->target || (scale == 1 && current->tile.x == 0 && current->tile.y == 0)) {
        return call;
    }
    current->moved = *call;
    current->moved.state.viewport = move_rect(call->state.viewport, scale, current->tile);
    current->moved.state.scissor = move_rect(call->state.scissor, scale, current->tile);
    return &current->moved;
}

static bool start_frame(gesso_draw_list *list, const gesso_view *view, gesso_target *target,
                        gesso_error *error) {
    gesso_frame *frame = &list->frame;
    frame->target = target;
    frame->queue.count = frame->produced_count = frame->work_count = frame->first_drawn = 0;
    return gesso_view_check(view, error) && prepare(list, view, frame, error);
}

/* Draws all of the calls, and the first `work_count` works at their places among them. */
static bool draw_frame(gesso_draw_list *list, const gesso_view *view, size_t work_count,
                       gesso_error *error) {
    gesso_frame *frame = &list->frame;
    run current = {frame, view, .tile = gesso_lens_of(view).tile};
    gesso_call_supply calls = {finish_call, .user = &current};
    gesso_rect viewport = {0, 0, current.tile.width, current.tile.height};
    bool ok = true;
    gesso_gl_borrow_host(list->context);
    for (size_t i = frame->first_drawn; ok && i <= work_count; i++) {
        const queued_work *next = i < work_count ? &frame->works[i] : NULL;
        calls.first = calls.end;
        calls.end = next ? next->calls_before : frame->queue.count;
        ok = (calls.first == calls.end ||
              gesso_execute_supplied(list->context, calls, frame->target, viewport, error)) &&
             (!next || next->work.draw(next->work.user, &next->view, frame->target, error));
    }
    gesso_gl_return_host(list->context);
    return ok;
}

bool gesso_draw_list_run(gesso_draw_list *list, const gesso_view *view, gesso_target *target,
                         gesso_error *error) {
    return start_frame(list, view, target, error) &&
           draw_frame(list, view, list->frame.work_count, error);
}

bool gesso_draw_list_paint(gesso_draw_list *list, const gesso_view *view, gesso_target *target,
                           gesso_pixmap *pixmap, bool *is_whole, gesso_error *error) {
    gesso_frame *frame = &list->frame;
    bool ok = start_frame(list, view, target, error);
    size_t count = 0;
    while (ok && count < frame->work_count && frame->works[count].work.paint &&
           frame->works[count].calls_before == 0) {
        count++;
    }
    *is_whole = count == frame->work_count && frame->queue.count == 0;
    /* Painting leaves no depths for the rest to test. */
    frame->first_drawn = *is_whole || gesso_target_depth_bits(target) == 0 ? count : 0;
    for (size_t i = 0; ok && i < frame->first_drawn; i++) {
        const queued_work *next = &frame->works[i];
        ok = next->work.paint(next->work.user, &next->view, pixmap, error);
    }
    return ok;
}

bool gesso_draw_list_resume(gesso_draw_list *list, const gesso_view *view, gesso_error *error) {
    return draw_frame(list, view, list->frame.work_count, error);
}

/* The first of the works that end the frame and can all be painted. */
static size_t first_painted(const gesso_frame *frame) {
    size_t first = frame->work_count;
    while (first > 0 && frame->works[first - 1].work.paint &&
           frame->works[first - 1].calls_before == frame->queue.count) {
        first--;
    }
    return first;
}

static bool read_frame(gesso_draw_list *list, const gesso_view *view, const float ground[4],
                       uint32_t *pixels, gesso_error *error) {
    gesso_frame *frame = &list->frame;
    gesso_rect tile = gesso_lens_of(view).tile;
    gesso_rect all = {0, 0, tile.width, tile.height};
    size_t first = first_painted(frame);
    gesso_pixmap pixmap = {pixels, all.width, all.height, gesso_pixel_of(ground),
                           .is_blank = first == 0 && frame->queue.count == 0};
    gesso_draw_call clear = {.clear = {.color = true, .depth = true, .stencil = true}};
    memcpy(clear.clear.rgba, ground, sizeof clear.clear.rgba);
    bool ok = pixmap.is_blank || (gesso_target_build(frame->target, error) &&
                                  gesso_execute(list->context, &clear, frame->target, all, error) &&
                                  draw_frame(list, view, first, error) &&
                                  gesso_target_read(frame->target, all, pixels, error));
    for (size_t i = first; ok && i < frame->work_count; i++) {
        const queued_work *next = &frame->works[i];
        ok = next->work.paint(next->work.user, &next->view, &pixmap, error);
    }
    gesso_pixmap_fill(&pixmap);
    return ok;
}

bool gesso_draw_list_read(gesso_draw_list *list, const gesso_view *view, gesso_target *target,
                          const float ground[4], uint32_t *pixels, gesso_error *error) {
    return start_frame(list, view, target, error) && read_frame(list, view, ground, pixels, error);
}
