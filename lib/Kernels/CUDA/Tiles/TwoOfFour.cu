// A block makes one *patch* of the result after another: one thread has the operands copied, and
// two warpgroups multiply.
#include "Kernels/CUDA/Core/StageRing.cuh"
#include "TileKernels.cuh"
#include "TwoOfFourOperands.cuh"

namespace sparse_mlir::kernels::cuda::two_of_four {
namespace {

constexpr int kPatchColumns = 256;
constexpr int kThreads = kStripThreads + kWarpSize;

template <class T>
struct Stage {
  SwizzledTile<T, kStepColumns, kPatchColumns> dense;
  SwizzledTile<T, kStripRows, kStepColumns / 2> values;
  StepPlaces places;
};
template <class T>
using Ring = StageRing<Stage<T>, 5>;

template <class T>
struct Product {
  Source<decltype(Stage<T>::dense)> dense;
  Source<decltype(Stage<T>::values)> values;
  /// `Hazards` must see each address, and cannot look into a `Source`.
  const void *keptValues;
  const StepPlaces *places;
  SpmmProblem problem;
  SurplusSums surplusSums;
  Strips strips;
  int steps, stripCount, panels, patches;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

/// Patches that run at the same time read the same panel of the dense operand.
struct Patch {
  template <class T>
  __device__ Patch(const Product<T> &product, int number)
      : strip(takeDigit(number, product.stripCount)),
        firstFeature(takeDigit(number, product.panels) * kPatchColumns), copy(number) {}

  int strip, firstFeature, copy;
};

template <class T>
__device__ __forceinline__ void copyOperands(const Product<T> &product, Patch patch,
                                             Ring<T> &ring) {
  int member = patch.strip / product.strips.perMember();
  int firstRow = patch.strip % product.strips.perMember() * kStripRows;
  int denseMember = patch.copy * product.strips.members + member;
  for (int step = 0; step < product.steps; ++step) {
    Stage<T> &stage = ring.startFilling();
    ring.copy(stage.places, product.places[int64_t{patch.strip} * product.steps + step]);
    ring.copy(stage.values, product.values, member, firstRow, step * kStepColumns / 2);
    ring.copy(stage.dense, product.dense, denseMember, step * kStepColumns, patch.firstFeature);
  }
}

/// The rows and columns of a patch that one warp has.
struct WarpShare {
  template <class T>
  __device__ WarpShare(const Product<T> &product, Patch patch)
      : width(min(product.problem.shape.features - patch.firstFeature, int64_t{kPatchColumns})) {
    Strip strip = product.strips[patch.strip];
    int skipped = threadIdx.x / kWarpSize * kFragmentRows;
    firstRow = strip.firstRow + skipped;
    rows = min(strip.rows - skipped, kFragmentRows);
  }

  int width, firstRow, rows;
};

template <class T>
__device__ __forceinline__ Fragments<kPatchColumns> loadSurplus(const Product<T> &product,
                                                                Patch patch, WarpShare share) {
  const int32_t *offsets = product.surplusSums.surplus.offsets + share.firstRow;
  int first[2], end[2];
#pragma unroll
  for (int own = 0; own < 2; ++own) {
    bool exists = rowOfCell(2 * own) < share.rows;
    first[own] = exists ? offsets[rowOfCell(2 * own)] : 0;
    end[own] = exists ? offsets[rowOfCell(2 * own) + 1] : 0;
  }
  Fragments<kPatchColumns> sums{};
#pragma unroll
  for (int own = 0; own < 2; ++own) {
    const float *from =
        product.surplusSums.of(patch.copy, first[own]) + patch.firstFeature + columnOfCell(0, 0);
    int width = first[own] < end[own] ? share.width : 0;
#pragma unroll
    for (int fragment = 0; fragment < sums.kCount; ++fragment)
      if (fragment * kFragmentColumns < width) {
        Pack<float, 2> pair = loadPack<2>(from + fragment * kFragmentColumns);
        sums.cells[fragment][2 * own] = pair[0];
        sums.cells[fragment][2 * own + 1] = pair[1];
      }
  }
  return sums;
}

/// It reads the stored sums again, as no registers are left beside them. A lane has one pack of
/// each row.
template <class T>
__device__ __forceinline__ void applyEpilogue(const SpmmProblem &problem, Patch patch,
                                              WarpShare share) {
  static_assert(kWarpSize * kPackWidth<T> == kPatchColumns);
  int column = laneNumber() * kPackWidth<T>;
  if (column >= share.width)
    return;
  column += patch.firstFeature;
#pragma unroll 4
  for (int row = 0; row < share.rows; ++row) {
    T *place = problem.resultRow<T>(patch.copy, share.firstRow + row) + column;
    Pack<T> pack = loadPack<kPackWidth<T>>(place);
#pragma unroll
    for (int k = 0; k < kPackWidth<T>; ++k)
      pack[k] = problem.epilogue.apply<T>(widen(pack[k]), column + k);
    storePack(place, pack);
  }
}

template <class T>
__device__ __forceinline__ void storeSums(const SpmmProblem &problem, Patch patch, WarpShare share,
                                          Fragments<kPatchColumns> &sums) {
  bool mayHaveNan = warpAny(sums.hasNonFinite(0) || sums.hasNonFinite(1));
#pragma unroll
  for (int own = 0; own < 2; ++own) {
    int row = rowOfCell(2 * own);
    T *result = problem.resultRow<T>(patch.copy, share.firstRow + row) + patch.firstFeature;
    storeRow(sums, own, row < share.rows ? result : nullptr, share.width, true);
  }
  warpSync();
  if (!problem.epilogue.isEmpty())
    applyEpilogue<T>(problem, patch, share);
  warpSync();
  if (mayHaveNan && laneNumber() < share.rows)
    recomputeNans<T>(problem, patch.copy, share.firstRow + laneNumber(), patch.firstFeature,
                     share.width);
}

template <class T>
__device__ __forceinline__ void multiplyPatch(const Product<T> &product, Patch patch,
                                              Ring<T> &ring) {
  constexpr int kLag = kStepsInFlight - 1;
  const WarpShare share(product, patch);
  Fragments<kPatchColumns> sums = loadSurplus(product, patch, share);
#pragma unroll 1
  for (int step = 0; step < product.steps;)
#pragma unroll
    for (int turn = 0; turn < kStepsInFlight; ++turn, ++step) {
      const Stage<T> &stage = ring.take();
      startSparseProduct(
          operand<Depth::AlongRows>(stage.values, threadIdx.x / kGroupThreads * kGroupRows),
          stage.places.ofThreads[threadIdx.x], operand<Depth::DownColumns>(stage.dense), sums);
      finishProducts<kLag>();
      if (step >= kLag)
        ring.release(kLag);
    }
  finishProducts(sums);
  for (int age = 0; age < kLag; ++age)
    ring.release(age);
  storeSums<T>(product.problem, patch, share, sums);
}

template <class T>
__global__ void __launch_bounds__(kThreads, 1)
    multiplyPatches(const __grid_constant__ Product<T> product) {
  Ring<T> ring(sharedMemory<typename Ring<T>::Shared>(), kStripThreads);
  if (threadIdx.x < kStripThreads)
    for (int patch = blockIdx.x; patch < product.patches; patch += gridDim.x)
      multiplyPatch(product, {product, patch}, ring);
  else if (laneNumber() == 0)
    for (int patch = blockIdx.x; patch < product.patches; patch += gridDim.x)
      copyOperands(product, {product, patch}, ring);
}

#else

/// Its bound tells the host that the code for this GPU lacks the instructions.
template <class T>
__global__ void __launch_bounds__(1) multiplyPatches(const __grid_constant__ Product<T>) {}

#endif

bool hasSparseProducts() {
  return holdsForDevice([](int) {
    cudaFuncAttributes code;
    require(cudaFuncGetAttributes(&code, multiplyPatches<Half>));
    return code.maxThreadsPerBlock >= kThreads;
  });
}

template <class T>
void multiplyAs(Stream &stream, const SpmmProblem &problem, const TwoOfFourPlan &plan) {
  int64_t copies = problem.shape.copies, features = problem.shape.features;
  Strips strips = stripsFor(problem.pattern, plan.members);
  KeptValues values = keepValues(stream, problem, plan);
  int64_t panels = ceilDiv(features, kPatchColumns), patches = copies * panels * strips.count();
  Product<T> product{
      {problem.dense.data, {copies * strips.members, strips.memberColumns, features}},
      {values.data, {strips.members, strips.memberRows, values.columns}},
      values.data,
      reinterpret_cast<const StepPlaces *>(plan.places),
      problem,
      addSurplus(stream, problem, plan.surplus),
      strips,
      stepsFor(strips.memberColumns),
      static_cast<int>(strips.count()),
      static_cast<int>(panels),
      static_cast<int>(patches)};
  launch(stream, multiplyPatches<T>,
         blocks(std::min<int64_t>(patches, of(stream).multiprocessors()), kThreads,
                sizeof(typename Ring<T>::Shared)),
         product);
}

struct Kernels final : TwoOfFourKernels {
  double cost(const ProductKind &kind, SurplusCounts surplus) const override {
    constexpr double kStep = 0.47e6, kPatch = 3e6, kBytes = 1;
    // For each term of the surplus, and for each entry of the row that has most.
    constexpr double kSurplusTerm = 4, kLongestSurplus = 0.5e6;
    constexpr int64_t kPatchesAtOnce = 132;
    if (!isHalf(kind.dtype) || kind.shape.features % kPackWidth<Half> != 0 ||
        kind.nnz > INT32_MAX || kind.density() > 0.5 || kind.columnCount > longestSum(kind.dtype) ||
        !hasSparseProducts())
      return INFINITY;
    int64_t patches = kind.shape.copies * kind.members *
                      ceilDiv(kind.rowCount / kind.members, kStripRows) *
                      ceilDiv(kind.shape.features, kPatchColumns);
    double patch = stepsFor(kind.columnCount) * kStep + kPatch;
    auto terms = static_cast<double>(surplus.entries * kind.shape.copies * kind.shape.features);
    return costOfWrittenOut(kind, kBytes,
                            static_cast<double>(ceilDiv(patches, kPatchesAtOnce)) * patch +
                                terms * kSurplusTerm + surplus.mostInRow * kLongestSurplus);
  }

  void multiply(Stream &stream, const SpmmProblem &problem,
                const TwoOfFourPlan &plan) const override {
    dispatch<HalfTypes>(problem.values.dtype,
                        [&]<class T>() { multiplyAs<T>(stream, problem, plan); });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda::two_of_four
