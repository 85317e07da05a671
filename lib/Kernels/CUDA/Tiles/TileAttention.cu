#include "StripSweep.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kNarrowHead = kWidestHead / 2;

template <class T, bool kIsTf32, int kFeatures>
void runSweep(Stream &stream, const AttentionProblem &problem, const TileSweep &sweep) {
  using enum SweepKind;
  if constexpr (kIsHalf<T> && kFeatures < kWidestHead)
    if (std::max(problem.keyFeatures, problem.valueFeatures) > kFeatures)
      return runSweep<T, kIsTf32, kWidestHead>(stream, problem, sweep);
  if (sweep.kind == Forward)
    launchSweep<T, kIsTf32, kFeatures, Forward>(stream, problem, sweep);
  else if (sweep.kind == ByQueries)
    launchSweep<T, kIsTf32, kFeatures, ByQueries>(stream, problem, sweep);
  else
    launchSweep<T, kIsTf32, kFeatures, ByKeys>(stream, problem, sweep);
}

struct Kernels final : TileAttentionKernels {
  TileRules rules(const AttentionProblem &problem, int64_t nnz, bool allowsTf32) const override {
    // Longer rows would not fit the shared memory of every GPU.
    int64_t features = std::max(problem.keyFeatures, problem.valueFeatures);
    if (features > (isHalf(problem.dtype) ? kWidestHead : kNarrowHead) ||
        !mayGainByTiles(problem.dtype, problem.queryCount, nnz))
      return {};
    // The softmax costs the same for any head, while the kernel for rows gains by a narrow one.
    double narrowness = 0.55 + 29.0 / static_cast<double>(std::max<int64_t>(features, 16));
    return {{kTileColumns, narrowness * costFor(problem.dtype, allowsTf32, 4, 12, 23)}};
  }

  void run(Stream &stream, const AttentionProblem &problem, const TileSweep &sweep) const override {
    dispatchPrecision<TileTypes>(problem.dtype, sweep.allowsTf32, [&]<class T, bool kIsTf32>() {
      runSweep<T, kIsTf32, kNarrowHead>(stream, problem, sweep);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
