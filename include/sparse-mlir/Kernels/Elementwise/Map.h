// Elementwise work with broadcasting, and the contract between generated kernels and a device.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Support/Shape.h"

#include <span>

namespace sparse_mlir::kernels {

/// A contiguous row-major tensor on the device.
struct TensorView {
  Array array;
  Shape shape;
};

/// A *map* is one elementwise pass over `shape`, to which the inputs are broadcast. An output of
/// that shape may alias an input of equal shape and element size. A smaller output is summed over
/// the dimensions along which it broadcasts to `shape`.
struct MapProblem {
  Shape shape;
  std::span<const TensorView> inputs;
  std::span<const TensorView> outputs;
};

/// A block function handles a multiple of this many elements.
constexpr int64_t kBlockLanes = 16;

/// The CPU form of an elementwise kernel. For each multiple `i` of `kBlockLanes` below `count` it
/// reads `kBlockLanes` elements of input `k` from `i & masks[k]` on, then writes as many of each
/// output from `i` on. So a mask of -1 walks an array, and 0 repeats one group of lanes.
using BlockFunction = void (*)(const void *const *inputs, const int64_t *masks,
                               void *const *outputs, int64_t count);

/// What the compiler made of a region of scalar ops, for one kind of device.
struct GeneratedKernel {
  /// Bit `k` is set if output `k` is summed; it is then computed in `accumulatorOf` its type.
  uint64_t summedOutputs = 0;
  BlockFunction block = nullptr;
  std::string ptx;
  std::string entryName;
  /// The highest rank of a problem that the PTX can index.
  int rank = 0;
  /// The device's handle, set by `GeneratedKernels::load`.
  std::shared_ptr<void> loaded;
};

struct GeneratedKernels : KernelFamily {
  static constexpr const char *kName = "generated";

  /// Makes the kernels of one program ready to run.
  virtual void load(std::span<GeneratedKernel> /*kernels*/) const {}
  /// `problem.shape` is not empty.
  virtual void run(Stream &stream, const GeneratedKernel &kernel,
                   const MapProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
