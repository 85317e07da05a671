// The softmax of `DenseSoftmaxKernels` as a reduction and a map, each over the whole device.
#pragma once

#include "sparse-mlir/Kernels/Reduction/Reduce.h"

namespace sparse_mlir::kernels::cuda {

void softmaxOfLongAxis(Stream &stream, Array x, AxisShape shape, bool isLog, Array result);
void softmaxGradOfLongAxis(Stream &stream, Array out, Array dout, AxisShape shape, bool isLog,
                           Array result);

} // namespace sparse_mlir::kernels::cuda
