#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Reduction/Scan.h"

namespace sparse_mlir::kernels::cuda {

/// A thread takes each chunk of each line.
struct ScanLoops : Loops {
  static constexpr bool kHasVectors = false;
  static constexpr int64_t kStripColumns = 1;
  static constexpr int64_t kEnoughStrips = 1 << 16;
  static constexpr int64_t kShortestChunk = 64;
};

[[maybe_unused]] const bool registered = kernelTable().add<CommonScanKernels<ScanLoops>>();

} // namespace sparse_mlir::kernels::cuda
