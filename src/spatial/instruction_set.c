#include "spatial/instruction_set.h"

#include <stdlib.h>
#include <string.h>

gesso_kernel gesso_best_kernel(void) {
#ifdef __x86_64__
    const char *limit = getenv("GESSO_KERNEL");
    limit = limit ? limit : "";
    if (strcmp(limit, "baseline") != 0 && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi")) {
        return strcmp(limit, "avx2") != 0 && __builtin_cpu_supports("avx512dq")
                   ? GESSO_KERNEL_AVX512
                   : GESSO_KERNEL_AVX2;
    }
#endif
    return GESSO_KERNEL_BASELINE;
}
