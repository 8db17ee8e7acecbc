/* Choosing among the builds of vector code. */
#ifndef GESSO_SPATIAL_INSTRUCTION_SET_H
#define GESSO_SPATIAL_INSTRUCTION_SET_H

/* Slowest first. */
typedef enum gesso_kernel {
    GESSO_KERNEL_BASELINE,
    GESSO_KERNEL_AVX2,
    GESSO_KERNEL_AVX512
} gesso_kernel;

/* The fastest that this processor runs; it also runs those before it. The environment variable
 * GESSO_KERNEL, set to "baseline" or "avx2", holds it back. */
gesso_kernel gesso_best_kernel(void);

#endif
