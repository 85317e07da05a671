// One warp's share of a matrix product: 32 rows of sums in registers, from operands in shared
// memory. Half types use the tensor cores, and `f32` does if it may be rounded to TF32.
#pragma once

#include "Fragments.cuh"
#include "Kernels/Common/Core/Summation.h"
#include "Staging.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {

constexpr int kWarpRows = 32;
/// The depth of one step of a product: 64 bytes.
template <class T>
constexpr int kStepDepth = 4 * kPackWidth<T>;

/// The depth of a run of additions. The tensor cores add 16 products at once.
template <class T>
constexpr int64_t kRunDepth = (kIsHalf<T> ? 16 : 1) * kLongestRun;

/// Hides an array from the compiler, which would otherwise try to keep it in registers.
template <class Element>
__device__ __forceinline__ Element *inLocalMemory(Element *array) {
  asm("" : "+l"(array));
  return array;
}

/// Calls `body.template operator()<T, kIsTf32>()` for a type of `Types`.
template <class Types, class Body>
void dispatchPrecision(DType dtype, bool allowsTf32, const Body &body) {
  if (dtype == DType::F32 && allowsTf32)
    body.template operator()<float, true>();
  else
    dispatch<Types>(dtype, [&]<class T>() { body.template operator()<T, false>(); });
}

/// A lane has 8 rows, and every eighth pack of the columns.
template <class T, int kColumns, bool kIsTransposed>
class ScalarProduct {
public:
  static constexpr int kRun = kPackWidth<T>;

  /// Takes corners of tiles: `[32, kStepDepth]` or its transpose, and `[kStepDepth, kColumns]`.
  template <class Lhs, class Rhs>
  __device__ __forceinline__ void add(Lhs lhs, Rhs rhs) {
#pragma unroll
    for (int first = 0; first < kStepDepth<T>; first += kRun) {
      Pack<T> factors[kLaneRows];
#pragma unroll
      for (int i = 0; i < kLaneRows; ++i)
        factors[i] = loadPack<kRun>(kIsTransposed ? lhs.at(first + i % kRun, rowOf(i / kRun * kRun))
                                                  : lhs.at(rowOf(i), first));
#pragma unroll
      for (int k = 0; k < kRun; ++k)
#pragma unroll
        for (int j = 0; j < kLanePacks; ++j) {
          Pack<T> pack = loadPack<kRun>(rhs.at(first + k, columnOf(j)));
#pragma unroll
          for (int i = 0; i < kLaneRows; ++i) {
            T factor = kIsTransposed ? factors[i / kRun * kRun + k][i % kRun] : factors[i][k];
#pragma unroll
            for (int lane = 0; lane < kRun; ++lane)
              sums_[i][j][lane] = fma(factor, pack[lane], sums_[i][j][lane]);
          }
        }
    }
  }

  /// Calls `visit(row, column, sums)` for each of this lane's runs of `kRun` columns.
  template <class Visit>
  __device__ __forceinline__ void forEachRun(const Visit &visit) {
#pragma unroll
    for (int i = 0; i < kLaneRows; ++i)
#pragma unroll
      for (int j = 0; j < kLanePacks; ++j)
        visit(rowOf(i), columnOf(j), sums_[i][j]);
  }

  /// Calls `visit(row, column, sum)` for each of this lane's sums, which it may change.
  template <class Visit>
  __device__ __forceinline__ void forEach(const Visit &visit) {
    forEachRun([&](int row, int column, Pack<T> &sums) {
#pragma unroll
      for (int lane = 0; lane < kRun; ++lane)
        visit(row, column + lane, sums[lane]);
    });
  }

  /// Stores `width` columns of each row at `placeOf(row)`, unless that is null.
  template <class PlaceOf>
  __device__ __forceinline__ void store(const PlaceOf &placeOf, int width, bool isInPacks) {
    forEachRun([&](int row, int column, Pack<T> sums) {
      if (T *place = placeOf(row))
        storePackFirst(place + column, sums, width - column, isInPacks);
    });
  }

private:
  static constexpr int kLaneRows = 8;
  static constexpr int kLanePacks = kColumns / (8 * kRun);

  /// Rows that one load brings in are together, and all others interleave.
  __device__ __forceinline__ static int rowOf(int i) {
    constexpr int kTogether = kIsTransposed ? kRun : 1;
    return (i / kTogether * 4 + threadIdx.x % kWarpSize / 8) * kTogether + i % kTogether;
  }
  __device__ __forceinline__ static int columnOf(int j) { return (j * 8 + threadIdx.x % 8) * kRun; }

  Pack<T> sums_[kLaneRows][kLanePacks] = {};
};

/// The same as `ScalarProduct`, in `mma` fragments of 16 rows, 8 columns and a depth of 32 bytes.
template <class T, int kColumns, bool kIsTransposed>
class TensorProduct {
public:
  static constexpr int kRun = 2;

  template <class Lhs, class Rhs>
    requires(kIsHalf<T>)
  __device__ __forceinline__ void add(Lhs lhs, Rhs rhs) {
    int lane = threadIdx.x % kWarpSize;
#pragma unroll
    for (int k = 0; k < kStepDepth<T>; k += 16) {
      uint4 factors[2];
#pragma unroll
      for (int i = 0; i < 2; ++i)
        factors[i] = loadFragments<kIsTransposed>(
            kIsTransposed ? lhs.at(k + lane / 16 * 8 + lane % 8, i * 16 + lane / 8 % 2 * 8)
                          : lhs.at(i * 16 + lane % 16, k + lane / 16 * 8));
#pragma unroll
      for (int j = 0; j < kColumns / 8; j += 2) {
        uint4 both = loadFragments<true>(rhs.at(k + lane % 16, j * 8 + lane / 16 * 8));
#pragma unroll
        for (int i = 0; i < 2; ++i) {
          multiplyFragments<T>(factors[i], both.x, both.y, sums_[i].cells[j]);
          multiplyFragments<T>(factors[i], both.z, both.w, sums_[i].cells[j + 1]);
        }
      }
    }
  }

  /// Any order of the depth will do. A lane takes two neighbours, which spares bank conflicts.
  template <class Lhs, class Rhs>
    requires(!kIsHalf<T>)
  __device__ __forceinline__ void add(Lhs lhs, Rhs rhs) {
    int quad = laneNumber() / 4;
#pragma unroll
    for (int first = 0; first < kStepDepth<T>; first += 8) {
      int k = first + laneNumber() % 4 * 2;
      auto left = [&](int row, int depth) {
        return kIsTransposed ? *lhs.at(depth, row) : *lhs.at(row, depth);
      };
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        int row = i * 16 + quad;
        Pack<float> factors{
            {left(row, k), left(row + 8, k), left(row, k + 1), left(row + 8, k + 1)}};
#pragma unroll
        for (int j = 0; j < kColumns / 8; ++j)
          multiplyFragments<T>(bitCast<uint4>(factors), bitCast<unsigned>(*rhs.at(k, j * 8 + quad)),
                               bitCast<unsigned>(*rhs.at(k + 1, j * 8 + quad)), sums_[i].cells[j]);
      }
    }
  }

  template <class Visit>
  __device__ __forceinline__ void forEachRun(const Visit &visit) const {
    int lane = threadIdx.x % kWarpSize;
#pragma unroll
    for (int i = 0; i < 4; ++i)
#pragma unroll
      for (int j = 0; j < kColumns / 8; ++j) {
        const float *pair = sums_[i / 2].cells[j] + i % 2 * 2;
        visit(i * 8 + lane / 4, j * 8 + lane % 4 * 2, Pack<float, 2>{{pair[0], pair[1]}});
      }
  }

  template <class Visit>
  __device__ __forceinline__ void forEach(const Visit &visit) {
#pragma unroll
    for (int i = 0; i < 2; ++i)
      sums_[i].forEach([&](float &sum, int fragment, int cell) {
        visit(i * kFragmentRows + rowOfCell(cell), columnOfCell(fragment, cell), sum);
      });
  }

  template <class PlaceOf>
  __device__ __forceinline__ void store(const PlaceOf &placeOf, int width, bool isInPacks) const {
#pragma unroll
    for (int i = 0; i < 4; ++i)
      storeRow(sums_[i / 2], i % 2, placeOf(i * 8 + laneNumber() / 4), width, isInPacks);
  }

private:
  Fragments<kColumns> sums_[2] = {};
};

template <class T, int kColumns, bool kIsTransposed, bool kIsTf32 = false>
using WarpProduct =
    std::conditional_t<kIsHalf<T> || kIsTf32, TensorProduct<T, kColumns, kIsTransposed>,
                       ScalarProduct<T, kColumns, kIsTransposed>>;

/// A `WarpProduct` of any depth. Its totals are in local memory, as no registers are left for them.
template <class T, int kColumns, bool kIsTf32>
class DeepWarpProduct {
  using Run = WarpProduct<T, kColumns, false, kIsTf32>;
  using Sums = Pack<Accumulator<T>, Run::kRun>;

public:
  static constexpr int kRun = Run::kRun;
  /// A lane has as many sums as the warp has columns.
  using Totals = Total<Accumulator<T>>[kColumns];

  __device__ __forceinline__ void start(Totals &totals) {
    totals_ = inLocalMemory(totals);
    for (int index = 0; index < kColumns; ++index)
      totals_[index] = {};
  }

  template <class... Operands>
  __device__ __forceinline__ void add(Operands... operands) {
    run_.add(operands...);
    if (++steps_ % (kRunDepth<T> / kStepDepth<T>) != 0)
      return;
    auto *total = totals_;
    run_.forEachRun([&](int, int, Sums sums) {
      for (auto sum : sums.lanes)
        total++->add(sum);
    });
    run_ = {};
  }

  template <class Visit>
  __device__ __forceinline__ void forEachRun(const Visit &visit) {
    const auto *total = totals_;
    run_.forEachRun([&](int row, int column, Sums sums) {
      for (auto &sum : sums.lanes)
        sum += total++->value();
      visit(row, column, sums);
    });
  }

private:
  Run run_;
  unsigned steps_ = 0;
  Total<Accumulator<T>> *totals_ = nullptr;
};

} // namespace sparse_mlir::kernels::cuda
