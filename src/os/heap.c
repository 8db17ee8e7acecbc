
#include <gesso/system.h>

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    PAGE_BYTES = 4096,
    RESERVED_BYTES = 160 << 20, /* what the targets of a full-HD picture take */
    LARGEST_ON_HEAP = 32 << 20  /* the most that glibc allows */
};

/* A software driver takes its targets from malloc, and faulting them in 4 KB at a time is a fifth
 * of the time for a picture. This has them come from a stretch of heap that is marked for huge
 * pages, unless a limit on the address space leaves no room to spare. */
void gesso_heap_prepare_for_drawing(void) {
#ifdef __GLIBC__
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) != 0 || address_space.rlim_cur != RLIM_INFINITY) {
        return;
    }
    mallopt(M_MMAP_THRESHOLD, LARGEST_ON_HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVED_BYTES);
    mallopt(M_TOP_PAD, RESERVED_BYTES);
    char *volatile start = malloc(LARGEST_ON_HEAP / 2);
    mallopt(M_TOP_PAD, 0);
    if (start) {
        madvise(start - (uintptr_t)start % PAGE_BYTES, RESERVED_BYTES, MADV_HUGEPAGE);
    }
    free(start);
#endif
}
