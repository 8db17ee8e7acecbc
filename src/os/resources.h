/* How much of its limits the process has left. */
#ifndef GESSO_OS_RESOURCES_H
#define GESSO_OS_RESOURCES_H

#include <stdbool.h>
#include <stddef.h>

/* By `ulimit -v` or `ulimit -d`. */
bool gesso_address_space_is_limited(void);

/* Under such a limit, keeps glibc from reserving a further heap of 64 MB for each new thread. */
void gesso_spare_address_space(void);

/* Gives the system the memory that many small blocks, now freed, have left in the heaps. */
void gesso_trim_heaps(void);

/* Whether this much more can be mapped under the limit. Quick if there is none.
 */
bool gesso_has_address_space(size_t bytes);

/* On the calling thread. SIZE_MAX where that is unknown, as in a coroutine. */
size_t gesso_stack_left_bytes(void);

/* What a thread gets if its creator does not say. */
size_t gesso_default_stack_bytes(void);

/* In the machine, whether or not the process may use them. */
size_t gesso_machine_cpu_count(void);

#endif
