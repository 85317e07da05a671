// One launch for each step. A block takes some rows of a slab of neighbouring columns, and the last
// block of a slab to arrive adds up the partial sums and updates the scalars.
#include "Kernels/CUDA/Core/Collective.cuh"
#include "Kernels/Common/Solve/Krylov.h"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWarps = kBlockSize / kWarpSize;

struct Slabs {
  explicit Slabs(const KrylovProblem &problem) {
    constexpr int64_t kLeastRowsPerThread = 2;
    constexpr int64_t kEnoughBlocks = 768;
    while (width < std::min<int64_t>(problem.columns, kWarpSize))
      width *= 2;
    perMember = ceilDiv(problem.columns, width);
    count = problem.members * perMember;
    blocksEach = std::min(ceilDiv(problem.size, kLeastRowsPerThread * kBlockSize / width),
                          ceilDiv(kEnoughBlocks, count));
  }

  /// The work space holds the partial sums, `[count, blocksEach, width]`, then a counter for each
  /// slab.
  __host__ __device__ int64_t partialCount() const { return count * blocksEach * width; }

  /// A power of two, at most a warp.
  int64_t width = 1;
  int64_t perMember;
  int64_t count;
  int64_t blocksEach;
};

/// Adds over the threads whose numbers are equal modulo `width`, for the first `width` threads. The
/// whole block calls it, with a barrier between calls.
__device__ __noinline__ KrylovSums sumColumns(KrylovSums sums, int width) {
  __shared__ KrylovSums ofWarps[kWarps][kWarpSize];
  for (int distance = kWarpSize / 2; distance >= width; distance /= 2)
    sums = sums +
           KrylovSums{shuffleWordsXor(sums.dot, distance), shuffleWordsXor(sums.norms, distance)};
  if (threadIdx.x % kWarpSize < width)
    ofWarps[threadIdx.x / kWarpSize][threadIdx.x % kWarpSize] = sums;
  __syncthreads();
  if (threadIdx.x < width)
    for (int warp = 1; warp < kWarps; ++warp)
      sums = sums + ofWarps[warp][threadIdx.x];
  return sums;
}

/// Whether this block was the slab's last, and has turned `sums` into their total.
__device__ __noinline__ bool sumSlab(const Slabs &slabs, void *room, KrylovSums &sums) {
  int width = static_cast<int>(slabs.width);
  sums = sumColumns(sums, width);
  if (slabs.blocksEach == 1)
    return true;
  auto *partials = static_cast<KrylovSums *>(room);
  auto *arrivals = reinterpret_cast<unsigned *>(partials + slabs.partialCount());
  unsigned blocksEach = static_cast<unsigned>(slabs.blocksEach);
  unsigned slab = blockIdx.x / blocksEach;
  if (threadIdx.x < width)
    partials[int64_t{blockIdx.x} * width + threadIdx.x] = sums;
  if (!isLastToArrive(arrivals + slab, blocksEach))
    return false;
  KrylovSums total{};
  for (unsigned i = threadIdx.x; i < blocksEach * width; i += kBlockSize)
    total = total + partials[int64_t{slab} * blocksEach * width + i];
  sums = sumColumns(total, width);
  return true;
}

/// With six blocks on each multiprocessor, a whole launch is resident at once. Complex steps need
/// too many registers for that.
template <class Step>
__global__ void __launch_bounds__(kBlockSize, Step::kSumsImaginaryParts ? 4 : 6)
    sweep(const __grid_constant__ KrylovProblem problem, const __grid_constant__ Slabs slabs) {
  unsigned width = static_cast<unsigned>(slabs.width);
  unsigned blocksEach = static_cast<unsigned>(slabs.blocksEach);
  unsigned slab = blockIdx.x / blocksEach;
  int64_t member = slab / static_cast<unsigned>(slabs.perMember);
  int64_t column = (slab - member * slabs.perMember) * width + threadIdx.x % width;
  KrylovState *state = problem.states + member * problem.columns + column;
  bool isActive = column < problem.columns && state->status == Step::kNeeds;
  KrylovSums sums{};
  if (isActive) {
    Step step(problem, *state);
    int64_t end = (member + 1) * problem.size;
    int64_t row =
        member * problem.size + (blockIdx.x % blocksEach * kBlockSize + threadIdx.x) / width;
#pragma unroll 1
    for (unsigned stride = blocksEach * kBlockSize / width; row < end; row += stride)
      sums = sums + step(row * problem.columns + column, row);
  }
  if constexpr (krylov::kHasSums<Step>)
    if (sumSlab(slabs, problem.room, sums) && isActive && threadIdx.x < width)
      krylov::settle<Step>(problem, *state, sums);
}

struct Sweeps {
  static int64_t roomBytes(const KrylovProblem &problem) {
    Slabs slabs(problem);
    return slabs.partialCount() * sizeof(KrylovSums) + slabs.count * sizeof(unsigned);
  }

  template <class Step>
  static void run(Stream &stream, const KrylovProblem &problem) {
    Slabs slabs(problem);
    launch(stream, sweep<Step>, blocks(slabs.count * slabs.blocksEach), problem, slabs);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<krylov::CommonKernels<Sweeps>>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
