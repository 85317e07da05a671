// Attention on dense tiles, as in FlashAttention-2. A block takes one strip of one head, and each
// of its warps 16 rows, whose scores, weights and sums never leave its registers. A *step* is a
// tile, or half of one if the dense rows are long.
#pragma once

#include "ExactRow.cuh"
#include "Fragments.cuh"

namespace sparse_mlir::kernels::cuda {

constexpr int kStripThreads = kTileColumns / kFragmentRows * kWarpSize;

/// `kFeatures` is the most that a key or a value has.
template <class T, bool kIsTf32, int kFeatures, SweepKind kKind>
class StripSweep {
  static constexpr bool kIsForward = kKind == SweepKind::Forward;
  static constexpr bool kByKeys = kKind == SweepKind::ByKeys;
  static constexpr int kStages = 2;
  static constexpr int kStep = kFeatures * sizeof(T) <= 128 ? kTileColumns : kTileColumns / 2;
  static constexpr int kTileSteps = kTileColumns / kStep;
  using Scores = Fragments<kStep>;
  static constexpr int kCells = Scores::kCount * kFragmentCells;

  struct Stage {
    SharedTile<T, kStep, kFeatures> factors, payloads;
    /// Of the columns: queries in a sweep by keys, and keys in the others.
    QuerySummary<float> summaries[kStep];
    float keyBiases[kStep];
    /// Only if the tile is not full.
    alignas(16) uint64_t masks[kTileColumns];
    DenseTile tile;
  };

public:
  struct Shared {
    Stage stages[kStages];
    /// The factors, and for gradients the payloads.
    SharedTile<T, kTileColumns, kFeatures> own[kIsForward ? 1 : 2];
  };

  __device__ __forceinline__ explicit StripSweep(const TilePass<T> &pass)
      : pass_(pass), problem_(pass.problem), shared_(sharedMemory<Shared>()),
        firstRow_(threadIdx.x / kWarpSize * kFragmentRows) {
    // Blocks that run at the same time read the same head. The longest strips of a causal mask
    // come first.
    unsigned copy = blockIdx.x;
    int64_t strips = pass.tiles.strips.count(), number = takeDigit(copy, strips);
    number = kByKeys ? number : strips - 1 - number;
    int64_t head = takeDigit(copy, problem_.heads);
    Strip strip = pass.tiles.strips[number];
    task_ = {copy,
             head,
             pass.tiles.firstTiles[number],
             pass.tiles.firstTiles[number + 1],
             strip,
             pass.ownPlace(copy, strip, head),
             pass.otherPlace(copy, strip, head)};
  }

  __device__ __forceinline__ void run() {
    float earlierSums[kEarlierCount], spilledCells[kCells];
    float *earlier = inLocalMemory(earlierSums);
    spilled_ = inLocalMemory(spilledCells);
    auto steps = static_cast<int>(task_.endTile - task_.firstTile) * kTileSteps;
    DenseTile next{};
    if (steps > 0) {
      next = pass_.tiles.tiles[task_.firstTile];
      loadStrip();
    }
    int loaded = 0, used = 0;
    auto load = [&](int stage) {
      const DenseTile tile = next;
      // It has arrived by the next step.
      next = pass_.tiles.tiles[tileOf(min(loaded + 1, steps - 1))];
      loadStep(loaded++, tile, shared_.stages[stage]);
    };
    constexpr int kRunSteps = kRunDepth<T> / kStep;
    auto use = [&](int stage) {
      if (used > 0 && used % kRunSteps == 0)
        mergeRuns(earlier, used > kRunSteps, false);
      useStep(used++, shared_.stages[stage]);
    };
    pipeline<kStages>(steps, load, use);
    if (steps > kRunSteps)
      mergeRuns(earlier, true, true);
    finish();
  }

private:
  static constexpr int kEarlierCount = kFeatures + 4;

  __device__ __forceinline__ int64_t tileOf(int step) const {
    return task_.firstTile + step / kTileSteps;
  }
  __device__ __forceinline__ static int firstPlaceOf(int step) { return step % kTileSteps * kStep; }
  /// `own` is 0 or 1, for this lane's two rows.
  __device__ __forceinline__ int rowOf(int own) const { return firstRow_ + rowOfCell(2 * own); }
  __device__ __forceinline__ bool hasRow(int own) const { return rowOf(own) < task_.strip.rows; }
  __device__ __forceinline__ int64_t placeOf(int own) const {
    return task_.ownPlace + rowOf(own) * problem_.heads;
  }

  __device__ __forceinline__ static float exponential(float x) {
    return kIsHalf<T> || kIsTf32 ? __expf(x) : expf(x);
  }

  template <int kRows, class RowOf>
  __device__ __forceinline__ void gather(const T *matrix, int64_t place, int64_t features,
                                         SharedTile<T, kRows, kFeatures> &to,
                                         const RowOf &source) const {
    featuresAt(matrix + place * features, problem_.heads, features, features)
        .template gather<kRows, kStripThreads>(to.rows, source);
  }

  /// Its copies arrive with those of the first step.
  __device__ __forceinline__ void loadStrip() {
    auto source = [&](int row) { return row < task_.strip.rows ? row : -1; };
    gather(pass_.own.factors, task_.ownPlace, problem_.keyFeatures, shared_.own[0], source);
    if constexpr (!kIsForward)
      gather(pass_.own.payloads, task_.ownPlace, problem_.valueFeatures, shared_.own[1], source);
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      if (kByKeys && problem_.keyBias && hasRow(own))
        keyBiases_[own] = pass_.keyBias(placeOf(own));
      if (kKind == SweepKind::ByQueries)
        summaries_[own] = hasRow(own) ? pass_.summary(placeOf(own)) : QuerySummary<float>{};
    }
  }

  __device__ __forceinline__ void loadStep(int step, const DenseTile &tile, Stage &stage) const {
    auto source = [&, number = tileOf(step), first = firstPlaceOf(step)](int place) {
      return first + place < tile.width ? pass_.tiles.column(number, tile, first + place) : -1;
    };
    gather(pass_.other.factors, task_.otherPlace, problem_.keyFeatures, stage.factors, source);
    gather(pass_.other.payloads, task_.otherPlace, problem_.valueFeatures, stage.payloads, source);
    int thread = threadIdx.x;
    if (thread < kStep && (kByKeys || problem_.keyBias)) {
      int column = source(thread);
      int64_t place = task_.otherPlace + max(column, 0) * problem_.heads;
      if constexpr (kByKeys)
        copyPackAsync(&stage.summaries[thread], &pass_.summary(place), column >= 0);
      else
        stage.keyBiases[thread] = pass_.keyBias(place);
    }
    if (int row = 2 * (kStripThreads - 1 - thread); row < kTileColumns && !tile.isFull())
      copyPackAsync(stage.masks + row,
                    pass_.tiles.masks + int64_t{tile.maskSet} * kTileColumns + row);
    if (thread == 0)
      stage.tile = tile;
  }

  /// A bit for each of this lane's cells that the tile stores, in the order of `Scores::forEach`.
  __device__ __forceinline__ unsigned storedCells(int step, const Stage &stage) const {
    unsigned stored = 0;
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      uint64_t mask = stage.tile.isFull() ? firstBits(stage.tile.width) : stage.masks[rowOf(own)];
      mask = hasRow(own) ? mask >> (firstPlaceOf(step) + columnOfCell(0, 0)) : 0;
#pragma unroll
      for (int fragment = 0; fragment < Scores::kCount; ++fragment)
        stored |= static_cast<unsigned>(mask >> fragment * kFragmentColumns & 3)
                  << (fragment * kFragmentCells + 2 * own);
    }
    return stored;
  }

  __device__ __forceinline__ static bool has(unsigned cells, int fragment, int cell) {
    return (cells >> (fragment * kFragmentCells + cell) & 1) != 0;
  }

  /// Calls `visit(index, entry)` for each stored cell. It is not unrolled, as it takes much code.
  template <class Visit>
  __device__ __forceinline__ void forEachEntry(int step, unsigned stored,
                                               const Visit &visit) const {
#pragma unroll 1
    for (; stored != 0; stored &= stored - 1) {
      int index = lowestBit(stored), cell = index % kFragmentCells;
      visit(index, pass_.entryAt(task_.copy, task_.strip, tileOf(step), rowOf(cell / 2),
                                 firstPlaceOf(step) + columnOfCell(index / kFragmentCells, cell)));
    }
  }

  __device__ __forceinline__ void useStep(int step, const Stage &stage) {
    bool isWhole = stage.tile.isFull() && stage.tile.width >= firstPlaceOf(step) + kStep;
    unsigned stored = ~0U;
    if (!isWhole || problem_.bias || problem_.isDropping) {
      stored = storedCells(step, stage);
      if (!warpAny(stored != 0))
        return;
    }
    auto fillAbsent = [&](Scores &values, float filler) {
      if (!isWhole)
        values.forEach([&](float &value, int fragment, int cell) {
          value = has(stored, fragment, cell) ? value : filler;
        });
    };
    bool isDropping = pass_.isDropping();
    unsigned kept = 0;
    if (isDropping)
      forEachEntry(step, stored, [&](int index, int64_t entry) {
        kept |= (pass_.kept(entry, task_.head) != 0 ? 1U : 0U) << index;
      });
    auto drop = [&](Scores &values) {
      if (auto scale = static_cast<float>(problem_.dropout.scale); isDropping)
        values.forEach([&](float &value, int fragment, int cell) {
          value *= has(kept, fragment, cell) ? scale : 0;
        });
    };

    Scores weights = findScores(step, stored, stage);
    if constexpr (kIsForward) {
      fillAbsent(weights, -INFINITY);
      weighByLargest(weights);
    } else {
      Scores products;
      addDots<T, kIsTf32>(shared_.own[1].rows + firstRow_, stage.payloads.rows,
                          static_cast<int>(problem_.valueFeatures), products);
      drop(products);
      weights.forEach([&](float &weight, int fragment, int cell) {
        const QuerySummary<float> summary =
            kByKeys ? stage.summaries[columnOfCell(fragment, cell)] : summaries_[cell / 2];
        weight = exponential(weight - summary.normalizer.largest) * summary.normalizer.inverseSum;
        products.cells[fragment][cell] = weight * (products.cells[fragment][cell] - summary.delta);
      });
      fillAbsent(products, 0);
      takeScoreGradients(step, stored, stage, products);
      if constexpr (kByKeys)
        fillAbsent(weights, 0);
    }
    if (kIsForward || (kByKeys && pass_.valueGradient)) {
      drop(weights);
      addWeighted<T, kIsTf32>(weights, stage.payloads.rows,
                              static_cast<int>(problem_.valueFeatures), payloadSums_);
    }
  }

  /// No product here becomes part of a fused multiply-add, so each sweep gets the same bits.
  __device__ __forceinline__ Scores findScores(int step, unsigned stored,
                                               const Stage &stage) const {
    Scores scores;
    addDots<T, kIsTf32>(shared_.own[0].rows + firstRow_, stage.factors.rows,
                        static_cast<int>(problem_.keyFeatures), scores);
    scores.forEach([&](float &score, int, int) { score = __fmul_rn(score, pass_.factor); });
    if (problem_.keyBias)
      scores.forEach([&](float &score, int fragment, int cell) {
        score += kByKeys ? keyBiases_[cell / 2] : stage.keyBiases[columnOfCell(fragment, cell)];
      });
    if (problem_.bias) {
      forEachEntry(step, stored, [&](int index, int64_t entry) {
        spilled_[index] = pass_.bias(entry, task_.head);
      });
      scores.forEach([&](float &score, int fragment, int cell) {
        if (has(stored, fragment, cell))
          score += spilled_[fragment * kFragmentCells + cell];
      });
    }
    return scores;
  }

  /// The online softmax: what has been summed so far follows the largest score.
  __device__ __forceinline__ void weighByLargest(Scores &scores) {
    float peaks[] = {largest_[0], largest_[1]}, shares[2];
    scores.forEach(
        [&](float score, int, int cell) { peaks[cell / 2] = fmaxf(peaks[cell / 2], score); });
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      float peak = warpReduce(peaks[own], [](float a, float b) { return fmaxf(a, b); }, 4);
      shares[own] = exponential(largest_[own] - peak);
      largest_[own] = peak;
      totals_[own] *= shares[own];
    }
    payloadSums_.forEach([&](float &sum, int, int cell) { sum *= shares[cell / 2]; });
    scores.forEach([&](float &score, int, int cell) {
      score = exponential(score - largest_[cell / 2]);
      totals_[cell / 2] += score;
    });
  }

  __device__ __forceinline__ void takeScoreGradients(int step, unsigned stored, const Stage &stage,
                                                     Scores &gradients) {
    if (kByKeys && pass_.biasGradient) {
      gradients.forEach([&](float gradient, int, int cell) { totals_[cell / 2] += gradient; });
    } else if (pass_.biasGradient) {
      gradients.forEach([&](float gradient, int fragment, int cell) {
        spilled_[fragment * kFragmentCells + cell] = gradient;
      });
      forEachEntry(step, stored, [&](int index, int64_t entry) {
        pass_.storeBiasGradient(entry, task_.head, spilled_[index]);
      });
    }
    if (pass_.factorGradient)
      addWeighted<T, kIsTf32>(gradients, stage.factors.rows, static_cast<int>(problem_.keyFeatures),
                              factorSums_);
  }

  /// Adds the sums of a run of steps to those of the earlier runs. The total goes to `earlier`, or
  /// after the last run back to the registers.
  __device__ __forceinline__ void mergeRuns(float *earlier, bool hasEarlier, bool isLast) {
    float shares[2];
#pragma unroll
    for (int own = 0; own < 2; ++own, ++earlier) {
      shares[own] = kIsForward && hasEarlier ? exponential(*earlier - largest_[own]) : 1;
      *earlier = largest_[own];
    }
    auto merge = [&](float &sum, int, int cell) {
      *earlier = hasEarlier ? fmaf(*earlier, shares[cell / 2], sum) : sum;
      sum = isLast ? *earlier : 0;
      ++earlier;
    };
    merge(totals_[0], 0, 0);
    merge(totals_[1], 0, 2);
    if constexpr (!kIsForward)
      factorSums_.forEach(merge);
    if constexpr (kKind != SweepKind::ByQueries)
      payloadSums_.forEach(merge);
  }

  /// Gives a bit for each of this lane's rows in which a sum is not finite.
  __device__ __forceinline__ unsigned store(const Fragments<kFeatures> &sums, Pack<float, 2> scales,
                                            void *matrix, int64_t features) const {
    unsigned suspects = 0;
    bool isInPairs = isInPacks<T>(matrix, features);
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      if (!matrix || !hasRow(own))
        continue;
      T *row = static_cast<T *>(matrix) + placeOf(own) * features;
#pragma unroll
      for (int fragment = 0; fragment < sums.kCount; ++fragment) {
        const float *pair = sums.cells[fragment] + 2 * own;
        int feature = columnOfCell(fragment, 0);
        Pack<T, 2> rounded{{narrow<T>(pair[0] * scales[own]), narrow<T>(pair[1] * scales[own])}};
        if (feature >= features)
          break;
        suspects |= isfinite(pair[0] + pair[1]) ? 0 : 1U << own;
        if (isInPairs) {
          storePack(row + feature, rounded);
        } else {
          row[feature] = rounded[0];
          if (feature + 1 < features)
            row[feature + 1] = rounded[1];
        }
      }
    }
    return suspects;
  }

  __device__ __forceinline__ void finish() const {
    Pack<float, 2> scales{{1, 1}};
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      float total = warpReduce(totals_[own], Sum(), 4);
      if (kIsForward)
        scales[own] = total == 0 ? 0 : 1 / total;
      if (laneNumber() % 4 != 0 || !hasRow(own))
        continue;
      if (kIsForward)
        static_cast<Normalizer<float> *>(problem_.normalizers)[placeOf(own)] = {largest_[own],
                                                                                scales[own]};
      else if (kByKeys && pass_.biasGradient)
        static_cast<T *>(pass_.biasGradient)[placeOf(own)] = narrow<T>(total);
    }
    unsigned suspects = 0;
    if constexpr (!kIsForward)
      suspects = store(factorSums_, {{pass_.factor, pass_.factor}}, pass_.factorGradient,
                       problem_.keyFeatures);
    if constexpr (kKind != SweepKind::ByQueries)
      suspects |= store(payloadSums_, scales, kIsForward ? problem_.result : pass_.valueGradient,
                        problem_.valueFeatures);
    unsigned rows = warpOr((suspects & 1) << rowOfCell(0) | (suspects >> 1) << rowOfCell(2));
    warpSync();
    for (; rows != 0; rows &= rows - 1)
      recomputeRow(pass_, task_, firstRow_ + lowestBit(rows));
  }

  const TilePass<T> &pass_;
  const AttentionProblem &problem_;
  Shared &shared_;
  const int firstRow_;
  StripTask task_;
  /// A number for each cell, for the loops that are not unrolled.
  float *spilled_ = nullptr;

  /// Of this lane's two rows. `totals_` are its part of the sums of the weights, or in a sweep by
  /// keys of the scores' gradients.
  float largest_[2] = {TilePass<T>::kLowest, TilePass<T>::kLowest};
  float totals_[2] = {}, keyBiases_[2] = {};
  QuerySummary<float> summaries_[2] = {};
  Fragments<kFeatures> factorSums_, payloadSums_;
};

template <class T, bool kIsTf32, int kFeatures, SweepKind kKind>
__global__ void __launch_bounds__(kStripThreads, kFeatures * sizeof(T) <= 128 ? 3 : 2)
    sweepStrips(const __grid_constant__ TilePass<T> pass) {
  StripSweep<T, kIsTf32, kFeatures, kKind>(pass).run();
}

template <class T, bool kIsTf32, int kFeatures, SweepKind kKind>
void launchSweep(Stream &stream, const AttentionProblem &problem, const TileSweep &sweep) {
  launch(stream, sweepStrips<T, kIsTf32, kFeatures, kKind>,
         blocks(problem.copies * problem.heads * sweep.tiles.strips.count(), kStripThreads,
                sizeof(typename StripSweep<T, kIsTf32, kFeatures, kKind>::Shared)),
         TilePass<T>(problem, sweep));
}

} // namespace sparse_mlir::kernels::cuda
