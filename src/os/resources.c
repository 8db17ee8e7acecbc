#include "os/resources.h"

#include "os/system.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

bool gesso_address_space_is_limited(void) {
    struct rlimit all = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = all;
    getrlimit(RLIMIT_AS, &all);
    getrlimit(RLIMIT_DATA, &data);
    return all.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY;
}

void gesso_spare_address_space(void) {
#ifdef M_ARENA_MAX
    if (gesso_address_space_is_limited()) {
        mallopt(M_ARENA_MAX, 1);
    }
#endif
}

bool gesso_has_address_space(size_t bytes) {
    if (!gesso_address_space_is_limited()) {
        return true;
    }
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

size_t gesso_stack_left_bytes(void) {
#if GESSO_ON_LINUX
    /* Kept, because for the main thread the C library reads them from a file. */
    static _Thread_local void *lowest;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (size == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return left < size ? left : SIZE_MAX;
#else
    return SIZE_MAX;
#endif
}

size_t gesso_default_stack_bytes(void) {
    pthread_attr_t attributes;
    size_t size = 0;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    return size;
}

size_t gesso_machine_cpu_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

void gesso_trim_heaps(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
