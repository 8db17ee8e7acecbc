#include "volume/kernels.h"

#ifdef __x86_64__
#include "volume/coulomb_kernel.h"
#include "volume/exposure_kernel.h"
#include "volume/field_kernel.h"

const gesso_volume_kernels gesso_volume_avx2 = {expose, sample_excluded, sample_gaussian,
                                                sum_charges};
#endif
