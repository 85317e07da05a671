// A block owns a square of one tap's weights and one part of the targets. It lists those that have
// a neighbour at the tap, and these pairs are the depth of its product.
#pragma once

#include "TiledConvolution.cuh"

namespace sparse_mlir::kernels::cuda {

struct SquareTiling {
  SquareTiling(const CorrelateProblem &problem, int side, int64_t mostTargets)
      : down(static_cast<int>(ceilDiv(problem.channels.in, side))),
        across(static_cast<int>(ceilDiv(problem.channels.out, side))) {
    // Enough to fill a large GPU several times. It must not depend on the GPU, as the sums do on
    // it.
    constexpr int64_t kWantedBlocks = 3072;
    constexpr int64_t kFewestTargets = 1024;
    int64_t partBlocks = problem.table.taps * problem.channels.groups * down * across;
    int64_t targets = problem.table.targetCount;
    partTargets = std::min(
        roundUp(ceilDiv(targets, ceilDiv(kWantedBlocks, partBlocks)), kFewestTargets), mostTargets);
    parts = ceilDiv(targets, partTargets);
    blocks = parts * partBlocks;
  }

  /// Squares along each side of a group's weights.
  int down, across;
  int64_t partTargets, parts, blocks;
};

/// This block's.
template <class T>
struct Square {
  __device__ __forceinline__ Square(const CorrelateProblem &problem, const SquareTiling &tiling,
                                    int side)
      : problem(problem), part(blockIdx.x) {
    // Blocks that run at the same time read the same part.
    firstOut = static_cast<int>(takeDigit(part, tiling.across)) * side;
    firstIn = static_cast<int>(takeDigit(part, tiling.down)) * side;
    group = takeDigit(part, problem.channels.groups);
    tap = takeDigit(part, problem.table.taps);
    first = part * tiling.partTargets;
    end = min(problem.table.targetCount, first + tiling.partTargets);
  }

  /// Lists the pairs among the targets from `from` on that one list holds, and gives their number.
  /// Calls `multiply(stage)` once each step of them is in `shared`.
  template <int kStages, int kStepPairs, class Shared, class Multiply>
  __device__ __forceinline__ int stream(int64_t from, Shared &shared,
                                        const Multiply &multiply) const {
    const Channels &channels = problem.channels;
    int pairs =
        listPairs(problem.table.ofTap(tap) + from,
                  static_cast<int>(min(int64_t{PairList::kCapacity}, end - from)), shared.list);
    Columns<T> atSources{static_cast<const T *>(problem.atSources) + group * channels.in + firstIn,
                         channels.allIn(), channels.in - firstIn,
                         isInPacks<T>(problem.atSources, channels.in)};
    Columns<T> atTargets{static_cast<const T *>(problem.atTargets) + from * channels.allOut() +
                             group * channels.out + firstOut,
                         channels.allOut(), channels.out - firstOut,
                         isInPacks<T>(problem.atTargets, channels.out)};
    int loaded = 0;
    auto load = [&](int stage) {
      atSources.template gather<kTileThreads>(shared.atSources[stage], [&](int row) {
        return loaded + row < pairs ? shared.list.sources[loaded + row] : -1;
      });
      atTargets.template gather<kTileThreads>(shared.atTargets[stage], [&](int row) {
        return loaded + row < pairs ? shared.list.targets[loaded + row] : -1;
      });
      loaded += kStepPairs;
    };
    pipeline<kStages>((pairs + kStepPairs - 1) / kStepPairs, load, multiply);
    return pairs;
  }

  const CorrelateProblem &problem;
  unsigned part;
  int firstOut, firstIn, group, tap;
  /// Of the part's targets.
  int64_t first, end;
};

} // namespace sparse_mlir::kernels::cuda
