#include "../Common/Pooling.h"

#include "Family.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Pooling.cpp"
#include <hwy/foreach_target.h>

#include "WideLoops.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

const KernelFamily *poolingKernels() { return instanceOf<CommonPoolingKernels<WideLoops>>(); }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SPARSE_REGISTER_CPU_KERNELS(PoolingKernels, poolingKernels)
#endif
