#include "../Common/Convolution.h"

#include "Family.h"
#include "Loops.h"
#include "TiledConvolution.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered = kernelTable().add(
    ConvolutionKernels::kName, instanceOf<CommonConvolutionKernels<Loops, ConvolutionTiles>>);

} // namespace sparse_mlir::kernels::cpu
