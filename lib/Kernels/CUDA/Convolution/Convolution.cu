#include "Kernels/Common/Convolution/Neighbours.h"
#include "Kernels/Common/Convolution/Pooling.h"
#include "TiledConvolution.cuh"

namespace sparse_mlir::kernels::cuda {

[[maybe_unused]] const bool registered =
    kernelTable().add<CommonConvolutionKernels<Loops, ConvolutionTiles>>() &&
    kernelTable().add<CommonNeighbourKernels<Loops>>() &&
    kernelTable().add<CommonPoolingKernels<Loops>>();

} // namespace sparse_mlir::kernels::cuda
