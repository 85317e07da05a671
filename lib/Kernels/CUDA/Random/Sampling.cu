#include "Kernels/Common/Random/Sampling.h"

#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/CUDA/Core/ShortScan.cuh"

namespace sparse_mlir::kernels::cuda {

struct LoopsWithShortScan : SamplingLoops<Loops> {
  static int64_t zerosForScan(int64_t count) { return wordsForShortScan(count); }

  template <class T, class ValueOf>
  static void scanOf(Stream &stream, int64_t count, ValueOf valueOf, uint64_t *zeros, T *sums) {
    if (count <= kLongestShortScan)
      shortScan(stream, count, valueOf, zeros, sums);
    else
      SamplingLoops::scanOf(stream, count, valueOf, zeros, sums);
  }
};

[[maybe_unused]] const bool registered =
    kernelTable().add<CommonSamplingKernels<LoopsWithShortScan>>();

} // namespace sparse_mlir::kernels::cuda
