// The convolutions for which `isTiled` holds.
#pragma once

#include "sparse-mlir/Kernels/Convolution/Convolution.h"

namespace sparse_mlir::kernels::cpu {

struct ConvolutionTiles {
  static bool needsSortedTable(DType, int64_t, const Channels &) { return false; }
  static void convolve(Stream &stream, DType dtype, const ConvolveProblem &problem);
  static void correlate(Stream &stream, DType dtype, const CorrelateProblem &problem);
};

} // namespace sparse_mlir::kernels::cpu
