// The driver of all elementwise work and reductions on the CPU.
#pragma once

#include "sparse-mlir/Kernels/Reduction/Reduce.h"

namespace sparse_mlir::kernels::cpu {

struct MapKernel {
  /// Null passes the one input on to the one output.
  BlockFunction block = nullptr;
  /// Bit `k` is set if output `k` is computed in `accumulatorOf` its type, as a reduced one must
  /// be.
  uint64_t wideOutputs = 0;
  Reduction reduction = Reduction::Sum;
};

/// A problem of at most this many elements takes no other thread, nor scratch memory unless it
/// reduces to a half type; so a parallel task may run one.
constexpr int64_t kSerialMapElements = 1 << 16;

/// `problem.shape` is not empty. An input with mask 0 has one value in all its lanes. Lanes beyond
/// the end of the data hold copies of earlier ones, and their results are dropped.
void runMap(Stream &stream, const MapKernel &kernel, const MapProblem &problem);

inline void runMap(Stream &stream, const MapKernel &kernel, const Shape &shape,
                   std::initializer_list<TensorView> inputs,
                   std::initializer_list<TensorView> outputs) {
  runMap(stream, kernel, {shape, inputs, outputs});
}

/// The steps of one reduction on arrays of an accumulator type. In both, `to` may be an input.
struct Fold {
  /// `to[i] = combine(a[i], b[i])`.
  void (*pairs)(void *to, const void *a, const void *b, int64_t count);
  /// `[outer, size, inner]` to `[outer, inner]`; `to` has room for the whole input.
  void (*axis)(void *to, const void *from, AxisShape shape);
};

Fold foldOf(Reduction reduction, DType accumulator);

} // namespace sparse_mlir::kernels::cpu
