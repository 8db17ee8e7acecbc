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

typedef enum gesso_error_code {
    GESSO_ERROR_INPUT,  /* data that is broken or past a limit, and all that has no other code */
    GESSO_ERROR_USAGE,  /* an option's name or value, or options that do not go together */
    GESSO_ERROR_SYSTEM, /* such as a missing file or a full disk; `system_code` says which */
    GESSO_ERROR_MEMORY,
    GESSO_ERROR_DRIVER,   /* GL cannot start, or has failed */
    GESSO_ERROR_CANCELLED /* by a progress callback */
} gesso_error_code;

typedef struct gesso_error {
    char message[1024]; /* one line: "FILE:LINE: cause", less the parts that do not apply */
    gesso_error_code code;
    int system_code;    /* a value of errno, or 0 */
    size_t file_length; /* of the FILE that the message starts with, or 0 */
    size_t line;        /* from 1, or 0 */
} gesso_error;

/* Where faults that do not stop the work are reported. With no function they are dropped. */
typedef struct gesso_warnings {
    void (*report)(void *user, const char *message);
    void *user;
} gesso_warnings;

/* How far a long call has come. `file` is the one being read, or NULL while drawing, and `share`
 * goes from 0 to 1. Returning false cancels the call. A loader may report from any of its threads,
 * one at a time; a stage reports only from its caller's. */
typedef struct gesso_progress {
    bool (*report)(void *user, const char *file, double share);
    void *user;
} gesso_progress;

/* Such as "0.1.0". */
GESSO_API const char *gesso_version(void);

/* How many threads the library's loops use: $OMP_NUM_THREADS, or else the CPUs that the affinity
 * mask, the control group's quota and $SLURM_CPUS_PER_TASK all allow. At most 64. */
GESSO_API size_t gesso_thread_count(void);

/* Since some moment in the past. It never goes back. */
GESSO_API double gesso_clock_seconds(void);

/* The length of the ".gz", ".bz2", ".xz" or ".zst" that `path` ends in, in any letter case, or 0.
 * Every reader takes files compressed in these ways. */
GESSO_API size_t gesso_compression_suffix_length(const char *path);

/* Fills in `error` as printf would, with control characters made harmless. Returns false, so that
 * a callback can end with `return gesso_fail(...)`. */
GESSO_API bool gesso_fail(gesso_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The same with a code other than GESSO_ERROR_INPUT. */
GESSO_API bool gesso_fail_as(gesso_error *error, gesso_error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
