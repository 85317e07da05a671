// The kernels of a multifrontal factorization. Each works on a batch of fronts, one for each
// `blockIdx.y`. A front is a column-major square. Once a pivot is eliminated, its column holds `L`
// and its row `D U`; of the rest of a Hermitian front only the lower triangle counts.
#pragma once

#include "Kernels/CUDA/Core/Launch.cuh"
#include "sparse-mlir/Kernels/Solve/Fronts.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"

namespace sparse_mlir::kernels::cuda {

/// Pivots are eliminated in blocks. The rest of a front is updated once for a *panel* of blocks.
constexpr int kBlockPivots = 32, kPanelPivots = 256;
constexpr int kColumnsInBlock = kBlockSize / kWarpSize;
constexpr int kRowsInBlock = 128;
constexpr int kTileSide = 64;

/// A front, and where it lies in its level's memory and in the factors.
struct PlacedFront : Front {
  int64_t firstElement, firstValue;
};

template <class T>
struct FrontBatch {
  __device__ PlacedFront own() const { return fronts[members[blockIdx.y]]; }

  const PlacedFront *fronts;
  const int32_t *members, *positionsInParent, *offsets[2];
  const FrontEntry *entries[2];
  const T *values, *children;
  T *level, *inversePivots, *factors;
  int32_t *hasFailed;
  double bound;
  int32_t sides, mustBeDefinite;
};

template <class T>
struct FrontSquare {
  __device__ FrontSquare(T *level, const PlacedFront &front)
      : data(level + front.firstElement), size(front.size()) {}

  __device__ T &operator()(int row, int column) const { return data[row + int64_t{column} * size]; }
  /// On side 1, of the transpose.
  __device__ T &on(int side, int row, int column) const {
    return side == 0 ? (*this)(row, column) : (*this)(column, row);
  }

  T *data;
  int size;
};

/// A warp sums one column from the children's borders, in their order.
template <class T>
__global__ void addChildren(const __grid_constant__ FrontBatch<T> batch) {
  PlacedFront front = batch.own();
  int column = blockIdx.x * kColumnsInBlock + threadIdx.x / kWarpSize;
  if (column >= front.size())
    return;
  FrontSquare<T> square(batch.level, front);
  for (int row = (batch.sides == 1 ? column : 0) + laneNumber(); row < square.size;
       row += kWarpSize)
    square(row, column) = T{};
  for (int number = front.firstChild; number >= 0; number = batch.fronts[number].nextSibling) {
    warpSync();
    PlacedFront child = batch.fronts[number];
    const int32_t *positions = batch.positionsInParent + child.firstBorder;
    int own = 0;
    for (int end = child.border; own < end;) {
      int middle = (own + end) / 2;
      if (positions[middle] < column)
        own = middle + 1;
      else
        end = middle;
    }
    if (own == child.border || positions[own] != column)
      continue;
    const T *given = &FrontSquare<const T>(batch.children, child)(child.pivots, child.pivots + own);
    for (int row = (batch.sides == 1 ? own : 0) + laneNumber(); row < child.border;
         row += kWarpSize)
      square(positions[row], column) = square(positions[row], column) + given[row];
  }
}

/// A warp adds the matrix's entries of one pivot.
template <class T>
__global__ void addEntries(const __grid_constant__ FrontBatch<T> batch) {
  PlacedFront front = batch.own();
  int pivot = blockIdx.x * kColumnsInBlock + threadIdx.x / kWarpSize;
  if (pivot >= front.pivots)
    return;
  FrontSquare<T> square(batch.level, front);
  for (int side = 0; side < batch.sides; ++side) {
    const int32_t *offsets = batch.offsets[side] + front.firstPivot + pivot;
    for (int at = offsets[0] + laneNumber(); at < offsets[1]; at += kWarpSize) {
      FrontEntry entry = batch.entries[side][at];
      T &element = square.on(side, entry.position, pivot);
      element = element + batch.values[entry.source];
    }
  }
}

/// A thread block eliminates the pivots from `first` on within their diagonal block.
template <class T>
__global__ void factorDiagonal(const __grid_constant__ FrontBatch<T> batch, int first) {
  __shared__ T block[kBlockPivots][kBlockPivots + 1];
  PlacedFront front = batch.own();
  FrontSquare<T> square(batch.level, front);
  int count = min(kBlockPivots, front.pivots - first);
  int row = threadIdx.x % kBlockPivots, ownFirst = threadIdx.x / kBlockPivots;
  constexpr int kStride = kBlockSize / kBlockPivots;
  bool isHermitian = batch.sides == 1;
  auto isStored = [&](int column) { return row < count && (row >= column || !isHermitian); };
  auto upperAt = [&](int i, int j) { return isHermitian ? conjugate(block[j][i]) : block[i][j]; };
  auto inverseAt = [&](int pivot) {
    T diagonal = block[pivot][pivot];
    return fromComplex<T>({1, 0}) /
           (isHermitian ? fromComplex<T>({toComplex(diagonal).re, 0}) : diagonal);
  };
  for (int column = ownFirst; column < count; column += kStride)
    if (isStored(column))
      block[row][column] = square(first + row, first + column);
  __syncthreads();
  for (int pivot = 0; pivot < count; ++pivot) {
    if (row > pivot && row < count) {
      T factor = block[row][pivot] * inverseAt(pivot);
      for (int column = ownFirst; column < count; column += kStride)
        if (column > pivot && isStored(column))
          block[row][column] = block[row][column] - factor * upperAt(pivot, column);
    }
    __syncthreads();
  }
  if (row >= count)
    return;
  for (int column = ownFirst; column < count; column += kStride) {
    T inverse = inverseAt(min(row, column));
    T given = row > column ? block[row][column] : upperAt(row, column);
    square(first + row, first + column) = row > column ? given * inverse : given;
    if (row == column)
      batch.inversePivots[front.firstPivot + first + row] = inverse;
    // It also holds for NaN, which a pivot of 0 or Inf leads to.
    if (!(magnitudeOf(given * inverse) <= batch.bound) ||
        (batch.mustBeDefinite && toComplex(inverse).re < 0))
      *batch.hasFailed = 1;
  }
}

/// A thread solves for one row of `L` below that block, or with `blockIdx.z` 1 one column of `D U`.
template <class T>
__global__ void __launch_bounds__(kRowsInBlock)
    factorRows(const __grid_constant__ FrontBatch<T> batch, int first) {
  __shared__ T opposite[kBlockPivots][kBlockPivots], inverses[kBlockPivots];
  PlacedFront front = batch.own();
  FrontSquare<T> square(batch.level, front);
  int count = min(kBlockPivots, front.pivots - first), side = blockIdx.z;
  int row = first + count + blockIdx.x * kRowsInBlock;
  if (row >= square.size)
    return;
  for (int at = threadIdx.x; at < kBlockPivots * kBlockPivots; at += kRowsInBlock) {
    int earlier = at % kBlockPivots, later = at / kBlockPivots;
    opposite[earlier][later] =
        earlier < later && later < count ? square.on(side, first + earlier, first + later) : T{};
    if (later == 0)
      inverses[earlier] =
          earlier < count ? batch.inversePivots[front.firstPivot + first + earlier] : T{};
  }
  __syncthreads();
  row += threadIdx.x;
  if (row >= square.size)
    return;
  T own[kBlockPivots];
#pragma unroll
  for (int pivot = 0; pivot < kBlockPivots; ++pivot)
    own[pivot] = pivot < count ? square.on(side, row, first + pivot) : T{};
  bool isUsable = true;
#pragma unroll
  for (int pivot = 0; pivot < kBlockPivots; ++pivot) {
    if (pivot >= count)
      continue;
    T scaled = own[pivot] * inverses[pivot], found = side == 0 ? scaled : own[pivot];
    isUsable &= magnitudeOf(scaled) <= batch.bound;
    square.on(side, row, first + pivot) = found;
    if (batch.sides == 1)
      square(first + pivot, row) = conjugate(own[pivot]);
#pragma unroll
    for (int later = pivot + 1; later < kBlockPivots; ++later)
      own[later] = own[later] - found * opposite[pivot][later];
  }
  if (!isUsable)
    *batch.hasFailed = 1;
}

/// Which elements some pivots are applied to.
enum class Reach {
  /// The columns of the later pivots of their panel; and the rest of those pivots' rows.
  PanelColumns,
  PanelRows,
  /// All beyond the panel.
  Rest
};

struct FrontUpdate {
  /// The pivots, and the end of their panel. Each front cuts these off at its own last pivot.
  int32_t first, end, panelEnd;
  Reach reach;
  /// The tiles along a column.
  int32_t tilesDown;
};

/// A thread block subtracts `L D U` from one tile, and a thread from 4 x 4 of its elements.
template <class T>
__global__ void __launch_bounds__(kBlockSize)
    updateTiles(const __grid_constant__ FrontBatch<T> batch, FrontUpdate update) {
  constexpr int kDepth = 16, kThreadsAlong = 16, kEach = kTileSide / kThreadsAlong;
  __shared__ T lower[kDepth][kTileSide], upper[kDepth][kTileSide + 1];
  PlacedFront front = batch.own();
  FrontSquare<T> square(batch.level, front);
  int end = min(update.end, front.pivots), panelEnd = min(update.panelEnd, front.pivots);
  int top = end + blockIdx.x % update.tilesDown * kTileSide;
  int left = (update.reach == Reach::PanelRows ? panelEnd : end) +
             blockIdx.x / update.tilesDown * kTileSide;
  int bottom = update.reach == Reach::PanelRows ? panelEnd : square.size;
  int right = update.reach == Reach::PanelColumns ? panelEnd : square.size;
  bool isHermitian = batch.sides == 1;
  if (top >= bottom || left >= right || (isHermitian && top < left))
    return;
  int x = threadIdx.x % kThreadsAlong, y = threadIdx.x / kThreadsAlong;
  T sums[kEach][kEach] = {};
  for (int first = update.first; first < end; first += kDepth) {
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
      int row = x + i * kThreadsAlong, column = y + i * kThreadsAlong;
      lower[y][row] = first + y < end && top + row < bottom ? square(top + row, first + y) : T{};
      upper[x][column] =
          first + x < end && left + column < right ? square(first + x, left + column) : T{};
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; ++k)
#pragma unroll
      for (int j = 0; j < kEach; ++j)
#pragma unroll
        for (int i = 0; i < kEach; ++i)
          sums[i][j] =
              sums[i][j] + lower[k][x + i * kThreadsAlong] * upper[k][y + j * kThreadsAlong];
    __syncthreads();
  }
#pragma unroll
  for (int j = 0; j < kEach; ++j)
#pragma unroll
    for (int i = 0; i < kEach; ++i)
      if (int row = top + x + i * kThreadsAlong, column = left + y + j * kThreadsAlong;
          row < bottom && column < right && (row >= column || !isHermitian))
        square(row, column) = square(row, column) - sums[i][j];
}

/// A warp copies out one pivot's column of `L` and row of `U`.
template <class T>
__global__ void storeFactors(const __grid_constant__ FrontBatch<T> batch) {
  PlacedFront front = batch.own();
  int pivot = blockIdx.x * kColumnsInBlock + threadIdx.x / kWarpSize;
  if (pivot >= front.pivots)
    return;
  FrontSquare<T> square(batch.level, front);
  T inverse = batch.inversePivots[front.firstPivot + pivot];
  for (int side = 0; side < batch.sides; ++side) {
    T *to = batch.factors + front.firstValue + side * front.valuesBefore(front.pivots) +
            front.valuesBefore(pivot) - pivot;
    for (int row = pivot + laneNumber(); row < square.size; row += kWarpSize)
      to[row] = side == 0 ? square(row, pivot) : square(pivot, row) * inverse;
  }
}

} // namespace sparse_mlir::kernels::cuda
