#include "Kernels/Common/Convolution/Convolution.h"

#include "Kernels/CPU/Core/Family.h"
#include "TiledConvolution.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Kernels/CPU/Convolution/Convolution.cpp"
#include <hwy/foreach_target.h>

#include "Kernels/CPU/Core/WideLoops.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

const KernelFamily *convolutionKernels() {
  return instanceOf<CommonConvolutionKernels<WideLoops, ConvolutionTiles>>();
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SPARSE_REGISTER_CPU_KERNELS(ConvolutionKernels, convolutionKernels)
#endif
