// Attention on dense tiles, as in FlashAttention-2. A warpgroup takes one strip of one head, and
// each of its warps 16 rows, whose scores, weights and sums never leave its registers. A *step* is
// a tile, or half of one if registers or shared memory would run out.
#pragma once

#include "ExactRow.cuh"
#include "Kernels/CUDA/Core/GroupProduct.cuh"
#include "Kernels/CUDA/Core/RoughExp.cuh"
#include "StripProducts.cuh"

namespace sparse_mlir::kernels::cuda {

static_assert(kGroupRows == kTileColumns);

/// `kFeatures` is the most that a key or a value has. `kIsPlain` rules out biases, dropout and rows
/// that are not made of packs, whose code would cost the others registers.
template <class T, bool kIsTf32, int kFeatures, SweepKind kKind, bool kIsPlain>
class StripSweep {
  static constexpr bool kIsForward = kKind == SweepKind::Forward;
  static constexpr bool kByKeys = kKind == SweepKind::ByKeys;
  static constexpr int kStages = 2;
  static constexpr int kStep =
      kFeatures * sizeof(T) <= 128 || (kIsHalf<T> && !kByKeys) ? kTileColumns : kTileColumns / 2;
  static constexpr int kTileSteps = kTileColumns / kStep;
  using Scores = Fragments<kStep>;
  static constexpr int kCells = Scores::kCount * kFragmentCells;

  template <int kRows>
  using Rows = SharedTile<T, kIsTf32, kRows, kFeatures>;

  struct Notes {
    /// Of the columns: queries in a sweep by keys, and keys in the others.
    QuerySummary<float> summaries[kByKeys ? kStep : 1];
    float keyBiases[kByKeys ? 1 : kStep];
    /// Only if the tile is not full.
    alignas(16) uint64_t masks[kTileColumns];
    DenseTile tile;
  };

public:
  struct Shared {
    Rows<kStep> factors[kStages], payloads[kStages];
    /// The factors, and for gradients the payloads.
    Rows<kTileColumns> own[kIsForward ? 1 : 2];
    Notes notes[kStages];
  };

  __device__ __forceinline__ explicit StripSweep(const TilePass<T> &pass)
      : pass_(pass), problem_(pass.problem), shared_(sharedMemory<Shared>()),
        firstRow_(firstRowOfWarp()) {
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
      loadStep(loaded++, tile, stage);
    };
    constexpr int kRunSteps = kRunDepth<T> / kStep;
    auto use = [&](int stage) {
      if (used > 0 && used % kRunSteps == 0)
        mergeRuns(earlier, used > kRunSteps, false);
      useStep(used++, stage);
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

  __device__ __forceinline__ bool hasKeyBias() const { return !kIsPlain && problem_.keyBias; }
  __device__ __forceinline__ bool hasBias() const { return !kIsPlain && problem_.bias; }

  __device__ __forceinline__ static float exponential(float x) {
    return kIsHalf<T> || kIsTf32 ? roughExp(x) : expf(x);
  }

  template <class Tile, class RowOf>
  __device__ __forceinline__ void gather(const T *matrix, int64_t place, int64_t features, Tile &to,
                                         const RowOf &source) const {
    Columns<T> rows = featuresAt(matrix + place * features, problem_.heads, features, features);
    rows.isInPacks |= kIsPlain;
    rows.template gather<kGroupThreads>(to, source);
  }

  /// Its copies arrive with those of the first step.
  __device__ __forceinline__ void loadStrip() {
    auto source = [&](int row) { return row < task_.strip.rows ? row : -1; };
    gather(pass_.own.factors, task_.ownPlace, problem_.keyFeatures, shared_.own[0], source);
    if constexpr (!kIsForward)
      gather(pass_.own.payloads, task_.ownPlace, problem_.valueFeatures, shared_.own[1], source);
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      if (kByKeys && hasKeyBias() && hasRow(own))
        keyBiases_[own] = pass_.keyBias(placeOf(own));
      if (kKind == SweepKind::ByQueries)
        summaries_[own] = hasRow(own) ? pass_.summary(placeOf(own)) : QuerySummary<float>{};
    }
  }

  __device__ __forceinline__ void loadStep(int step, const DenseTile &tile, int stage) const {
    Notes &notes = shared_.notes[stage];
    int thread = threadIdx.x, first = firstPlaceOf(step);
    auto loadColumns = [&](const auto &source) {
      gather(pass_.other.factors, task_.otherPlace, problem_.keyFeatures, shared_.factors[stage],
             source);
      gather(pass_.other.payloads, task_.otherPlace, problem_.valueFeatures,
             shared_.payloads[stage], source);
      if (thread < kStep && (kByKeys || hasKeyBias())) {
        int column = source(thread);
        int64_t place = task_.otherPlace + max(column, 0) * problem_.heads;
        if constexpr (kByKeys)
          copyPackAsync(&notes.summaries[thread], &pass_.summary(place), column >= 0);
        else
          notes.keyBiases[thread] = pass_.keyBias(place);
      }
    };
    // The mask shows the compiler that no column is absent.
    if (kIsPlain && tile.firstColumn >= 0 && tile.width == kTileColumns)
      loadColumns([&](int place) { return (tile.firstColumn + first + place) & INT_MAX; });
    else
      loadColumns([&](int place) {
        return first + place < tile.width ? pass_.tiles.column(tileOf(step), tile, first + place)
                                          : -1;
      });
    if (int row = 2 * (kGroupThreads - 1 - thread); row < kTileColumns && !tile.isFull())
      copyPackAsync(notes.masks + row,
                    pass_.tiles.masks + int64_t{tile.maskSet} * kTileColumns + row);
    if (thread == 0)
      notes.tile = tile;
  }

  /// `finishProducts` waits for these two.
  __device__ __forceinline__ void startDots(Rows<kTileColumns> &own, Rows<kStep> &others,
                                            int64_t features, Scores &dots) const {
    if constexpr (kIsHalf<T>) {
      startProduct<false>(operand<Depth::AlongRows>(own), operand<Depth::AlongRows>(others), dots);
    } else {
      dots = {};
      addDots<T, kIsTf32>(own.from(firstRow_), others.from(), static_cast<int>(features), dots);
    }
  }
  __device__ __forceinline__ static void startAdding(const Scores &weights, Rows<kStep> &rows,
                                                     int64_t features, Fragments<kFeatures> &sums) {
    if constexpr (kIsHalf<T>)
      startProduct(RoundedOperand<T, kStep>(weights), operand<Depth::DownColumns>(rows), sums);
    else
      addWeighted<kIsTf32>(weights, rows.from(), static_cast<int>(features), sums);
  }

  /// A bit for each of this lane's cells that the tile stores, in the order of `Scores::forEach`.
  __device__ __forceinline__ unsigned storedCells(int step, const Notes &notes) const {
    unsigned stored = 0;
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      uint64_t mask = notes.tile.isFull() ? firstBits(notes.tile.width) : notes.masks[rowOf(own)];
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

  __device__ __forceinline__ void useStep(int step, int stage) {
    const Notes &notes = shared_.notes[stage];
    bool isWhole = notes.tile.isFull() && notes.tile.width >= firstPlaceOf(step) + kStep;
    bool isDropping = !kIsPlain && pass_.isDropping();
    unsigned stored = ~0U, kept = 0;
    if (!isWhole || hasBias() || isDropping) {
      stored = storedCells(step, notes);
      // The products of half types need all four warps.
      if (!kIsHalf<T> && !warpAny(stored != 0))
        return;
    }
    auto fillAbsent = [&](Scores &values, float filler) {
      values.forEach([&](float &value, int fragment, int cell) {
        value = has(stored, fragment, cell) ? value : filler;
      });
    };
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
    if (hasBias())
      forEachEntry(step, stored, [&](int index, int64_t entry) {
        spilled_[index] = pass_.bias(entry, task_.head);
      });

    Scores weights;
    startDots(shared_.own[0], shared_.factors[stage], problem_.keyFeatures, weights);
    if constexpr (kIsForward) {
      finishProducts(weights);
      turnIntoScores(stored, notes, weights);
      if (!isWhole)
        fillAbsent(weights, -INFINITY);
      weighByLargest(weights);
      drop(weights);
      startAdding(weights, shared_.payloads[stage], problem_.valueFeatures, payloadSums_);
      finishProducts(payloadSums_);
    } else {
      Scores gradients;
      startDots(shared_.own[1], shared_.payloads[stage], problem_.valueFeatures, gradients);
      finishProducts(weights, gradients);
      turnIntoScores(stored, notes, weights);
      drop(gradients);
      weights.forEach([&](float &weight, int fragment, int cell) {
        const QuerySummary<float> summary =
            kByKeys ? notes.summaries[columnOfCell(fragment, cell)] : summaries_[cell / 2];
        float &gradient = gradients.cells[fragment][cell];
        weight = exponential(weight - summary.normalizer.largest) * summary.normalizer.inverseSum;
        gradient = weight * (gradient - summary.delta);
      });
      if (!isWhole) {
        fillAbsent(gradients, 0);
        fillAbsent(weights, 0);
      }
      if (!kIsPlain && pass_.biasGradient)
        takeBiasGradients(step, stored, gradients);
      drop(weights);
      // A product that is not wanted costs half types less than a branch among their products.
      if (kIsHalf<T> || pass_.factorGradient)
        startAdding(gradients, shared_.factors[stage], problem_.keyFeatures, factorSums_);
      if constexpr (kByKeys) {
        if (kIsHalf<T> || pass_.valueGradient)
          startAdding(weights, shared_.payloads[stage], problem_.valueFeatures, payloadSums_);
        finishProducts(payloadSums_);
      }
      finishProducts(factorSums_);
    }
  }

  /// No product here becomes part of a fused multiply-add, so each sweep gets the same bits.
  __device__ __forceinline__ void turnIntoScores(unsigned stored, const Notes &notes,
                                                 Scores &dots) const {
    dots.forEach([&](float &score, int, int) { score = __fmul_rn(score, pass_.factor); });
    if (hasKeyBias())
      dots.forEach([&](float &score, int fragment, int cell) {
        score += kByKeys ? keyBiases_[cell / 2] : notes.keyBiases[columnOfCell(fragment, cell)];
      });
    if (hasBias())
      dots.forEach([&](float &score, int fragment, int cell) {
        if (has(stored, fragment, cell))
          score += spilled_[fragment * kFragmentCells + cell];
      });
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

  __device__ __forceinline__ void takeBiasGradients(int step, unsigned stored, Scores &gradients) {
    if constexpr (kByKeys) {
      gradients.forEach([&](float gradient, int, int cell) { totals_[cell / 2] += gradient; });
    } else {
      gradients.forEach([&](float gradient, int fragment, int cell) {
        spilled_[fragment * kFragmentCells + cell] = gradient;
      });
      forEachEntry(step, stored, [&](int index, int64_t entry) {
        pass_.storeBiasGradient(entry, task_.head, spilled_[index]);
      });
    }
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
  __device__ __forceinline__ unsigned store(Fragments<kFeatures> &sums, Pack<float, 2> scales,
                                            void *matrix, int64_t features) const {
    if (!matrix)
      return 0;
    unsigned suspects = 0;
#pragma unroll
    for (int own = 0; own < 2; ++own)
      suspects |= hasRow(own) && sums.hasNonFinite(own) ? 1U << own : 0;
    sums.forEach([&](float &sum, int, int cell) { sum *= scales[cell / 2]; });
#pragma unroll
    for (int own = 0; own < 2; ++own)
      storeRow(sums, own,
               hasRow(own) ? static_cast<T *>(matrix) + placeOf(own) * features : nullptr,
               static_cast<int>(features), isInPacks<T>(matrix, features));
    return suspects;
  }

  __device__ __forceinline__ void finish() {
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
  Fragments<kFeatures> factorSums_{}, payloadSums_{};
};

/// As many as leave each thread the registers that it needs.
template <class T, int kFeatures, SweepKind kKind, bool kIsPlain>
constexpr int kResidentSweeps = kFeatures * sizeof(T) > 128             ? 2
                                : kIsPlain &&kKind != SweepKind::ByKeys ? 4
                                                                        : 3;

template <class T, bool kIsTf32, int kFeatures, SweepKind kKind, bool kIsPlain>
__global__ void __launch_bounds__(kGroupThreads, kResidentSweeps<T, kFeatures, kKind, kIsPlain>)
    sweepStrips(const __grid_constant__ TilePass<T> pass) {
  StripSweep<T, kIsTf32, kFeatures, kKind, kIsPlain>(pass).run();
}

template <class T, bool kIsTf32, int kFeatures, SweepKind kKind, bool kIsPlain = kIsHalf<T>>
void launchSweep(Stream &stream, const AttentionProblem &problem, const TileSweep &sweep) {
  if constexpr (kIsPlain)
    if (problem.keyBias || problem.bias || problem.isDropping ||
        !isInPacks<T>(problem.query, problem.keyFeatures) ||
        !isInPacks<T>(problem.key, problem.keyFeatures) ||
        !isInPacks<T>(problem.value, problem.valueFeatures) ||
        !isInPacks<T>(problem.incoming, problem.valueFeatures))
      return launchSweep<T, kIsTf32, kFeatures, kKind, false>(stream, problem, sweep);
  launch(stream, sweepStrips<T, kIsTf32, kFeatures, kKind, kIsPlain>,
         blocks(problem.copies * problem.heads * sweep.tiles.strips.count(), kGroupThreads,
                sizeof(typename StripSweep<T, kIsTf32, kFeatures, kKind, kIsPlain>::Shared)),
         TilePass<T>(problem, sweep));
}

} // namespace sparse_mlir::kernels::cuda
