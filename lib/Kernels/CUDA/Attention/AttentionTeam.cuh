// A *team* is the lanes that share one head of one piece. Each lane holds a slice of the features.
// The team takes four entries at a time, and each lane does the scalar work of one of them.
#pragma once

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Loads.cuh"
#include "Kernels/Common/Attention/Attention.h"
#include "sparse-mlir/Kernels/Core/Combine.h"

#include <bit>

namespace sparse_mlir::kernels::cuda::attention {

constexpr int kThreads = 128;
/// Entries in a step, and so the fewest lanes of a team.
constexpr int kStep = 4;
/// The features in a lane. The scalar work of a step is the same for any slice, so it is wide where
/// that fills a team.
constexpr int kNarrowSlice = 4, kWideSlice = 8;

/// How teams cover the features, and in which order they run.
struct Layout {
  /// A power of two.
  int lanes;
  /// Features beyond a team's reach go to further teams, which each compute the scores again.
  int64_t slabs;
  /// So many heads of a piece run side by side, and all pieces run before the next heads do.
  int64_t adjacentHeads;

  static Layout covering(int64_t features, int slice) {
    uint64_t slices = std::clamp<int64_t>(ceilDiv(features, slice), kStep, kWarpSize);
    auto lanes = static_cast<int>(std::bit_ceil(slices));
    return {lanes, ceilDiv(features, lanes * slice), 1};
  }

  __device__ __forceinline__ int lane() const { return threadIdx.x & (lanes - 1); }
  __device__ __forceinline__ int64_t team() const { return threadIndex() >> (__ffs(lanes) - 1); }
};

/// `kPacked` means whole, aligned slices, a single slab, and numbers that fit 32 bits.
template <bool kPacked>
using IndexFor = std::conditional_t<kPacked, int32_t, int64_t>;

/// One lane's view of one head of a matrix. A row below 0 reads as zeros.
template <class T, bool kPacked, int kSlice>
class Rows {
public:
  using A = Accumulator<T>;
  using Index = IndexFor<kPacked>;
  using Slice = LoadedPack<T, kSlice>;

  /// Row 0 is at `place`.
  __device__ __forceinline__ Rows(const T *matrix, int64_t place, int64_t heads, int64_t features,
                                  Index firstFeature)
      : first_(inRegisters(matrix + place * features + firstFeature)),
        rowBytes_(static_cast<Index>(heads * features * sizeof(T))),
        features_(static_cast<Index>(features)), firstFeature_(firstFeature) {}

  __device__ __forceinline__ Slice load(Index row) const { return load(row, firstFeature_); }

  /// This lane's share of the dot product of `slice`, from `row`, and `ownSlice`, from row 0 of
  /// `own`. It is the same in every slab.
  __device__ __forceinline__ A dot(Index row, Slice slice, const Rows &own, Slice ownSlice,
                                   const Layout &layout) const {
    if constexpr (kPacked) {
      return dotOfSlices(slice, ownSlice);
    } else {
      Total<A> total{};
#pragma unroll 1
      for (Index at = layout.lane() * kSlice; at < features_; at += layout.lanes * kSlice)
        total.add(dotOfSlices(load(row, at), own.load(0, at)));
      return total.value();
    }
  }

private:
  __device__ __forceinline__ Slice load(Index row, Index feature) const {
    const T *from = rowAddress(first_, row, rowBytes_) + (feature - firstFeature_);
    if constexpr (kPacked) {
      return row >= 0 && feature < features_ ? loadFactors<kSlice>(from) : Slice{};
    } else {
      Pack<T, kSlice> slice = {};
#pragma unroll
      for (int k = 0; k < kSlice; ++k)
        if (row >= 0 && feature + k < features_)
          slice[k] = from[k];
      return bitCast<Slice>(slice);
    }
  }

  __device__ __forceinline__ static A dotOfSlices(Slice a, Slice b) {
    A sum = 0;
#pragma unroll
    for (int k = 0; k < kSlice; ++k)
      sum = fma(a[k], b[k], sum);
    return sum;
  }

  const T *first_;
  Index rowBytes_;
  Index features_;
  Index firstFeature_;
};

/// Four entries. Past the end of a piece a column is -1.
template <class Index>
struct Step {
  Index columns[kStep];
  /// The column and the number of this lane's own entry.
  Index column;
  Index entry;

  __device__ __forceinline__ bool isInside() const { return column >= 0; }
};

/// All lanes of a warp must go through every call together, also those of an idle team.
template <class T, bool kPacked, int kSlice>
struct Team {
  using A = Accumulator<T>;
  using Index = IndexFor<kPacked>;
  using Matrix = Rows<T, kPacked, kSlice>;
  using Slice = typename Matrix::Slice;
  using Sums = Pack<A, kSlice>;

  __device__ __forceinline__ Team(const AttentionPass<T> &pass, const Layout &layout)
      : pass(pass), layout(layout) {
    auto rest = static_cast<std::make_unsigned_t<Index>>(layout.team());
    auto take = [&](int64_t count) -> Index {
      auto before = rest;
      if (count == 1)
        return 0;
      rest /= static_cast<decltype(rest)>(count);
      return before - rest * static_cast<decltype(rest)>(count);
    };
    head = take(layout.adjacentHeads);
    Index number = take(pass.pieces.count);
    if (layout.adjacentHeads != pass.problem.heads)
      head +=
          take(static_cast<Index>(pass.problem.heads) / static_cast<Index>(layout.adjacentHeads)) *
          layout.adjacentHeads;
    firstFeature = ((kPacked ? 0 : take(layout.slabs)) * layout.lanes + layout.lane()) * kSlice;
    bool isIdle = static_cast<int64_t>(rest) >= pass.problem.copies;
    copy = isIdle ? 0 : rest;
    piece = isIdle ? Piece() : pass.pieces.pieces[number];
    int64_t row = isChunk() ? pass.schedule.cuts[piece.owner()].segment : piece.owner();
    ownPlace = pass.ownPlace(copy, row, head);
    firstOtherPlace = pass.otherPlace(copy, row, head);
  }

  __device__ __forceinline__ bool isRow() const { return piece.kind() == Piece::Row; }
  __device__ __forceinline__ bool isChunk() const { return piece.kind() == Piece::Chunk; }
  __device__ __forceinline__ bool isFirstLane() const { return firstFeature == 0; }
  __device__ __forceinline__ A *chunk() const { return pass.chunk(copy, piece.owner(), head); }

  __device__ __forceinline__ Matrix own(const T *matrix, int64_t features) const {
    return {matrix, ownPlace, pass.problem.heads, features, firstFeature};
  }
  __device__ __forceinline__ Matrix other(const T *matrix, int64_t features) const {
    return {matrix, firstOtherPlace, pass.problem.heads, features, firstFeature};
  }

  /// The place that this lane's entry points to; past the end of the piece, any valid one.
  __device__ __forceinline__ int64_t otherPlace(const Step<Index> &step) const {
    return firstOtherPlace +
           int64_t{max(step.column, Index{0})} * static_cast<Index>(pass.problem.heads);
  }
  __device__ __forceinline__ int64_t entryNumber(const Step<Index> &step) const {
    return pass.entryNumber(copy, step.entry);
  }

  /// Calls `body(step)` along the piece, loading each step's columns one step ahead.
  template <class Body>
  __device__ __forceinline__ void forEachStep(const Body &body) const {
    auto first = static_cast<Index>(piece.firstEntry());
    int length = piece.length();
    auto columnAt = [&](int position) -> Index {
      if (position >= length)
        return -1;
      if constexpr (kPacked)
        return __ldg(static_cast<const int32_t *>(pass.columns.data) + first + position);
      else
        return IndexArray{pass.columns}[first + position];
    };
    int position = threadIdx.x % kStep;
    Index next = columnAt(position);
#pragma unroll 1
    for (; warpAny(position < length); position += kStep) {
      Step<Index> step;
      step.column = next;
      step.entry = first + position;
      next = columnAt(position + kStep);
#pragma unroll
      for (int k = 0; k < kStep; ++k)
        step.columns[k] = shuffleFrom(step.column, k, kStep);
      body(step);
    }
  }

  __device__ __forceinline__ static void gather(const Matrix &matrix, const Step<Index> &step,
                                                Slice (&slices)[kStep]) {
#pragma unroll
    for (int k = 0; k < kStep; ++k)
      slices[k] = matrix.load(step.columns[k]);
  }

  /// The dot product of `own` and the row of this lane's entry.
  __device__ __forceinline__ A dot(const Matrix &own, Slice ownSlice, const Matrix &other,
                                   const Slice (&slices)[kStep], const Step<Index> &step) const {
    A shares[kStep];
#pragma unroll
    for (int k = 0; k < kStep; ++k)
      shares[k] = other.dot(step.columns[k], slices[k], own, ownSlice, layout);
    // Each exchange halves the number of sums that a lane holds.
    auto exchange = [](A low, A high, int bit) {
      bool takesHigh = threadIdx.x & bit;
      return (takesHigh ? high : low) + shuffleXor(takesHigh ? low : high, bit);
    };
    A sum = exchange(exchange(shares[0], shares[1], 1), exchange(shares[2], shares[3], 1), 2);
#pragma unroll
    for (int distance = kStep; distance < kWarpSize; distance *= 2)
      if (distance < layout.lanes)
        sum += shuffleXor(sum, distance);
    return sum;
  }

  /// `weight` is that of this lane's entry.
  __device__ __forceinline__ static void addWeighted(Sums &sums, A weight,
                                                     const Slice (&slices)[kStep]) {
#pragma unroll
    for (int k = 0; k < kStep; ++k) {
      A factor = shuffleFrom(weight, k, kStep);
#pragma unroll
      for (int feature = 0; feature < kSlice; ++feature)
        sums[feature] = fma(factor, slices[k][feature], sums[feature]);
    }
  }

  /// -Inf past the end of the piece.
  __device__ __forceinline__ A score(A raw, int64_t keyPlace, const Step<Index> &step) const {
    if (!step.isInside())
      return Max::identity<A>();
    A score = raw * pass.gain(raw);
    if (pass.problem.keyBias)
      score += pass.keyBias(keyPlace);
    if (pass.problem.bias)
      score += pass.bias(entryNumber(step), head);
    return score;
  }

  /// What dropout multiplies the weight of this lane's entry by.
  __device__ __forceinline__ A kept(const Step<Index> &step) const {
    return pass.kept(entryNumber(step), head);
  }

  /// Stores the sums in this row of `matrix`, unless that is null; or in the chunk, from `offset`
  /// on.
  __device__ __forceinline__ void store(Sums sums, void *matrix, int64_t features,
                                        int64_t offset) const {
    int valid = static_cast<int>(min(features - firstFeature, int64_t{kSlice}));
    T *row = static_cast<T *>(matrix) + ownPlace * features + firstFeature;
    if (isChunk()) {
      A *to = chunk() + offset + firstFeature;
#pragma unroll
      for (int k = 0; k < kSlice; ++k)
        if (k < valid)
          to[k] = sums[k];
    } else if (isRow() && matrix && features > firstFeature) {
      if constexpr (kPacked)
        streamRun(row, narrowPack<T>(sums));
      else
#pragma unroll
        for (int k = 0; k < kSlice; ++k)
          if (k < valid)
            row[k] = narrow<T>(sums[k]);
    }
  }

  /// The same for the sum of one number from each entry of a step.
  __device__ __forceinline__ void storeSum(A part, void *vector, int64_t offset) const {
    A sum = warpReduce(part, Sum(), kStep);
    if (isFirstLane() && isChunk())
      chunk()[offset] = sum;
    else if (isFirstLane() && isRow() && vector)
      static_cast<T *>(vector)[ownPlace] = narrow<T>(sum);
  }

  const AttentionPass<T> &pass;
  const Layout &layout;
  Piece piece;
  Index copy, head, firstFeature;
  int64_t ownPlace, firstOtherPlace;
};

} // namespace sparse_mlir::kernels::cuda::attention
