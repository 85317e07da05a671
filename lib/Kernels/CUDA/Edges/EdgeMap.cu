#include "Kernels/CUDA/Core/Loops.cuh"
#include "Launch.h"
#include "sparse-mlir/Kernels/Edges/Teams.h"

namespace sparse_mlir::kernels::cuda {
namespace {

struct Differs {
  IndexArray a, b;

  __device__ bool operator()(int64_t index) const { return a[index] != b[index]; }
};

struct Kernels final : EdgeKernels {
  bool areEqual(Stream &stream, Array a, Array b, int64_t count) const override {
    return !Loops::any(stream, count, Differs{a, b});
  }

  int64_t mostRows() const override { return kMostTeamRows; }
  int64_t tileSize(const EdgeProblem &problem) const override { return edgeTileSize(problem); }

  void run(Stream &stream, const GeneratedKernel &kernel,
           const EdgeProblem &problem) const override {
    launchOnEdges(stream, kernel, problem);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
