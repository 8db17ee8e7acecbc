#include "spatial/instruction_set.h"
#include "volume/coulomb_kernel.h"
#include "volume/exposure_kernel.h"
#include "volume/field_kernel.h"

const gesso_volume_kernels gesso_volume_baseline = {expose, sample_excluded, sample_gaussian,
                                                    sum_charges};

const gesso_volume_kernels *gesso_best_volume_kernels(void) {
#ifdef __x86_64__
    if (gesso_best_kernel() >= GESSO_KERNEL_AVX2) {
        return &gesso_volume_avx2;
    }
#endif
    return &gesso_volume_baseline;
}
