#include "TiledConvolution.cuh"

namespace sparse_mlir::kernels::cuda {

using Kernels = CommonConvolutionKernels<Loops, ConvolutionTiles>;
SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace sparse_mlir::kernels::cuda
