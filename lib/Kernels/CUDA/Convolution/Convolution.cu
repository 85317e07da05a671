#include "Doubles.cuh"
#include "Kernels/Common/Convolution/Neighbours.h"
#include "Kernels/Common/Convolution/Pooling.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// The kernels for the `f64` tensor cores or for warpgroups where they apply, and else those for
/// single warps.
struct FastestTiles {
  static bool needsSortedTable(DType dtype, int64_t taps, const Channels &channels,
                               bool allowsTf32) {
    return (allowsTf32 || !suitsDoubles(dtype, taps, channels)) &&
           ConvolutionTiles::needsSortedTable(dtype, taps, channels, allowsTf32);
  }

  static void convolve(Stream &stream, DType dtype, const ConvolveProblem &problem) {
    if (!problem.allowsTf32 && suitsDoubles(dtype, problem.table.taps, problem.channels))
      convolveInDoubles(stream, problem);
    else if (suitsWarpgroups(dtype, problem.table.taps, problem.channels))
      convolveHalves(stream, dtype, problem);
    else
      ConvolutionTiles::convolve(stream, dtype, problem);
  }

  static void correlate(Stream &stream, DType dtype, const CorrelateProblem &problem) {
    if (!problem.allowsTf32 && suitsDoubles(dtype, problem.table.taps, problem.channels))
      correlateInDoubles(stream, problem);
    else if (suitsWarpgroups(dtype, problem.table.taps, problem.channels))
      correlateHalves(stream, dtype, problem);
    else
      ConvolutionTiles::correlate(stream, dtype, problem);
  }
};

} // namespace

[[maybe_unused]] const bool registered =
    kernelTable().add<CommonConvolutionKernels<Loops, FastestTiles>>() &&
    kernelTable().add<CommonNeighbourKernels<Loops>>() &&
    kernelTable().add<CommonPoolingKernels<Loops>>();

} // namespace sparse_mlir::kernels::cuda
