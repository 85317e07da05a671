#include "Kernels/Common/Convolution/Pooling.h"

#include "Kernels/CPU/Core/Family.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Kernels/CPU/Convolution/Pooling.cpp"
#include <hwy/foreach_target.h>

#include "Kernels/CPU/Core/WideLoops.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

const KernelFamily *poolingKernels() { return instanceOf<CommonPoolingKernels<WideLoops>>(); }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SPARSE_REGISTER_CPU_KERNELS(PoolingKernels, poolingKernels)
#endif
