// Sparse convolution: products of values `[sites, groups * channels]` with weights, through a table
// of neighbours. `Neighbours.h` defines sites, taps, sources and targets.
#pragma once

#include "sparse-mlir/Kernels/Convolution/Neighbours.h"

namespace sparse_mlir::kernels {

/// The number of groups, and the input and output channels of one group. None of the three is 0.
struct Channels {
  int64_t groups;
  int64_t in;
  int64_t out;

  SPARSE_INLINE int64_t allIn() const { return groups * in; }
  SPARSE_INLINE int64_t allOut() const { return groups * out; }
  SPARSE_INLINE bool isDepthwise() const { return in == 1 && out == 1; }
};

/// A matrix `[in, out]` for each tap and group, with strides in elements.
struct WeightView {
  const void *data;
  int64_t tapStride;
  int64_t groupStride;
  int64_t inStride;
  int64_t outStride;

  template <class T>
  SPARSE_INLINE const T *at(int64_t tap, int64_t group, int64_t in, int64_t out) const {
    return static_cast<const T *>(data) + tap * tapStride + group * groupStride + in * inStride +
           out * outStride;
  }
};

/// `result[target]` is the sum over the taps of `values[source] x weights[tap]`.
struct ConvolveProblem {
  NeighbourTable table;
  Channels channels;
  const void *values;
  WeightView weights;
  void *result;
  bool allowsTf32;
};

/// The gradient of the weights. `result[tap]`, which is `[in, groups * out]`, is the sum over the
/// targets of the outer products of `atSources[source]` and `atTargets[target]`.
struct CorrelateProblem {
  NeighbourTable table;
  Channels channels;
  const void *atSources;
  const void *atTargets;
  void *result;
  bool allowsTf32;
};

/// Tables have at least one source and one target. They have an `order` only if `needsSortedTable`.
struct ConvolutionKernels : KernelFamily {
  static constexpr const char *kName = "convolution";

  /// Whether `convolve` needs its table sorted as `NeighbourKernels::classify` says.
  virtual bool needsSortedTable(DType dtype, int64_t taps, const Channels &channels,
                                bool allowsTf32) const = 0;
  virtual void convolve(Stream &stream, DType dtype, const ConvolveProblem &problem) const = 0;
  virtual void correlate(Stream &stream, DType dtype, const CorrelateProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
