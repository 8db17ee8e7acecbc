#include "gpu/gl/driver_needs.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/resources.h"

#include <stdlib.h>

/* Measured on Mesa's software driver, which needs the most. */
enum {
    LIBRARY_MEGABYTES = 224, /* the driver and LLVM */
    WORKING_MEGABYTES = 64,  /* for its compiler, and its lists of triangles */
    STACK_KILOBYTES = 192,
    /* It has two pools of threads, and some for its shader cache. */
    MOST_POOL_THREADS = 32,
    CACHE_THREADS = 4
};

static bool check_room(size_t megabytes, gesso_error *error) {
    size_t stack_kilobytes = gesso_stack_left_bytes() >> 10;
    if (stack_kilobytes < STACK_KILOBYTES) {
        return gesso_fail_as(error, GESSO_ERROR_DRIVER,
                             "the GL driver needs %d KB of stack, and this thread has %zu KB left",
                             STACK_KILOBYTES, stack_kilobytes);
    }
    return gesso_has_address_space(megabytes << 20) ||
           gesso_fail_as(error, GESSO_ERROR_MEMORY,
                         "out of memory: the GL driver needs %zu MB of address space to spare, "
                         "which `ulimit -v` or `ulimit -d` does not leave",
                         megabytes);
}

bool gesso_check_room_to_start(gesso_error *error) {
    gesso_spare_address_space();
    const char *named = getenv("LP_NUM_THREADS");
    size_t pool = named ? strtoul(named, NULL, 10) : gesso_machine_cpu_count();
    size_t threads = 2 * GESSO_MIN(pool, MOST_POOL_THREADS) + CACHE_THREADS;
    size_t stack_megabytes = threads * gesso_default_stack_bytes() >> 20;
    return check_room(LIBRARY_MEGABYTES + stack_megabytes + WORKING_MEGABYTES, error);
}

bool gesso_check_room_to_draw(gesso_error *error) {
    return check_room(WORKING_MEGABYTES, error);
}
