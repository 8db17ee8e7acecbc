/* Errors, warnings and the version.
 *
 * A function that can fail takes a gesso_error as its last parameter, and returns false or NULL
 * after filling it in. The error may be NULL. The library never prints or exits. */
#ifndef GESSO_BASE_H
#define GESSO_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define GESSO_API extern "C" __attribute__((visibility("default")))
#else
#define GESSO_API __attribute__((visibility("default")))
#endif

/* One line of text: "FILE:LINE: cause", less the parts that do not apply. */
typedef struct gesso_error {
    char message[1024];
} gesso_error;

/* Where faults that do not stop the work are reported. With no function they are dropped. */
typedef struct gesso_warnings {
    void (*report)(void *user, const char *message);
    void *user;
} gesso_warnings;

/* Such as "0.1.0". */
GESSO_API const char *gesso_version(void);

/* How many threads the library's loops use: $OMP_NUM_THREADS, or else the CPUs that the affinity
 * mask, the control group's quota and $SLURM_CPUS_PER_TASK all allow. At most 64. */
GESSO_API size_t gesso_thread_count(void);

/* The length of the ".gz", ".bz2", ".xz" or ".zst" that `path` ends in, in any letter case, or 0.
 * Every reader takes files compressed in these ways. */
GESSO_API size_t gesso_compression_suffix_length(const char *path);

/* Fills in `error` as printf would, with control characters made harmless. Returns false, so that
 * a callback can end with `return gesso_fail(...)`. */
GESSO_API bool gesso_fail(gesso_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
