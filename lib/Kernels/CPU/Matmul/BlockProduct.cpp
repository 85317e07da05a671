// GEMM on one block, by the micro-kernel of `RegisterTile.h`. Only `rhs` is packed. Eigen packs
// both operands, and so reaches half this speed on the tall, thin products of graph networks.
#include "BlockProduct.h"

#include "Kernels/CPU/Core/Prefetch.h"
#include "sparse-mlir/Support/Arithmetic.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "RegisterTile.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class T>
struct Matrix {
  const T *data;
  int64_t rowStride;
  int64_t columnStride;

  static Matrix of(const BlockOperand &operand) {
    return {static_cast<const T *>(operand.data), operand.rowStride, operand.columnStride};
  }
  const T *at(int64_t row, int64_t column) const {
    return data + row * rowStride + column * columnStride;
  }
  Matrix transposed() const { return {data, columnStride, rowStride}; }
};

/// Where a strip times a panel goes.
template <class T>
struct Target {
  T *data;
  int64_t stride;
  int64_t rows;
  int64_t columns;
  bool accumulates;
};

template <class T, int Vectors = kPanelVectors>
HWY_NOINLINE void multiplyPanel(const Matrix<T> &strip, const T *panel, int64_t depth,
                                const Target<T> &target) {
  if constexpr (Vectors > 1)
    if (target.columns <= (Vectors - 1) * kLanes<T>)
      return multiplyPanel<T, Vectors - 1>(strip, panel, depth, target);
  hn::ScalableTag<T> d;
  const T *rows[kStripRows];
#pragma GCC unroll 6
  for (int row = 0; row < kStripRows; ++row)
    rows[row] = strip.at(std::min<int64_t>(row, target.rows - 1), 0);
  RegisterTile<T, kStripRows, Vectors> tile;

  const T *end = panel + depth * Vectors * kLanes<T>;
  for (int64_t k = 0, step = strip.columnStride; panel < end;
       panel += Vectors * kLanes<T>, k += step)
    tile.add([&](int row) { return rows[row][k]; }, panel);

  const auto &sums = tile.sums;

  const Target<T> own = target;
#pragma GCC unroll 24
  for (int cell = 0; cell < kStripRows * Vectors; ++cell) {
    if (cell / Vectors >= own.rows)
      break;
    int64_t column = cell % Vectors * kLanes<T>;
    T *to = own.data + cell / Vectors * own.stride + column;
    if (int64_t count = own.columns - column; cell % Vectors < Vectors - 1 || count == kLanes<T>)
      hn::StoreU(own.accumulates ? hn::Add(hn::LoadU(d, to), sums[cell]) : sums[cell], d, to);
    else
      storeNarrowFirst(own.accumulates ? hn::Add(loadWideFirst(d, to, count), sums[cell])
                                       : sums[cell],
                       d, to, count);
  }
}

/// Lays `[depth, columns]` out as panels, padded to whole vectors. `load(k, column, count)` gives
/// one vector.
template <class T, class Load>
HWY_INLINE void packPanels(int64_t depth, int64_t columns, T *panels, const Load &load) {
  for (int64_t k = 0; k < depth; ++k) {
    for (int64_t column = 0; column < columns; column += kLanes<T>) {
      int64_t first = column / kPanelWidth<T> * kPanelWidth<T>;
      int64_t width = std::min(kPanelWidth<T>, roundUp(columns - first, kLanes<T>));
      hn::Store(load(k, column, std::min(kLanes<T>, columns - column)), hn::ScalableTag<T>(),
                panels + first * depth + k * width + column - first);
    }
  }
}

/// The product of `lhs` with the panels in `product.scratch`.
template <class T>
void multiplyPanels(const BlockProduct &product, Matrix<T> lhs) {
  constexpr hn::CappedTag<T, 8> part;
  constexpr int64_t kPackedRows = 8;
  HWY_ALIGN T packed[kBlockSide * kPackedRows];
  // With `lhs` transposed the product is mostly deep, so each panel prefetches some of the next
  // block.
  int64_t nextDepth = product.depth;
  int64_t depthPerPanel = ceilDiv(product.depth, ceilDiv(product.rows, kStripRows) *
                                                     ceilDiv(product.columns, kPanelWidth<T>));
  for (int64_t row = 0; row < product.rows; row += kStripRows) {
    int64_t rows = std::min<int64_t>(kStripRows, product.rows - row);
    Matrix<T> strip{lhs.at(row, 0), lhs.rowStride, lhs.columnStride};
    if (lhs.columnStride != 1) {
      // Read in place, a transposed strip would waste most of each cache line, and cause conflict
      // misses.
      for (int64_t k = 0; k < product.depth; ++k)
        for (int64_t done = 0; done < kPackedRows; done += hn::Lanes(part))
          hn::Store(loadWideFirst(part, strip.at(done, k), std::max<int64_t>(rows - done, 0)), part,
                    packed + k * kPackedRows + done);
      strip = {packed, 1, kPackedRows};
    } else {
      for (int64_t next = row + kStripRows; next < row + 2 * kStripRows; ++next)
        prefetchRow(lhs.at(next, 0), 0, product.depth * sizeof(T));
    }
    T *result = static_cast<T *>(product.result) + row * product.resultStride;
    for (int64_t column = 0; column < product.columns; column += kPanelWidth<T>) {
      if (lhs.columnStride != 1)
        for (int64_t end = nextDepth + depthPerPanel; nextDepth < end; ++nextDepth) {
          prefetchRow(lhs.at(0, nextDepth), 0, product.rows * sizeof(T));
          prefetchRow(Matrix<T>::of(product.rhs).at(nextDepth, 0), 0, product.columns * sizeof(T));
        }
      multiplyPanel(
          strip, static_cast<const T *>(product.scratch) + column * product.depth, product.depth,
          Target<T>{result + column, product.resultStride, rows,
                    std::min(kPanelWidth<T>, product.columns - column), product.accumulates});
    }
  }
}

/// Adds `[rows, depth] x [depth]` to `result`. Each element is used once, so nothing is packed.
template <class T>
void addMatrixTimesVector(Matrix<T> matrix, const T *vector, int64_t rows, int64_t depth,
                          T *result) {
  constexpr int kTogether = 4;
  hn::ScalableTag<T> d;
  if (matrix.columnStride != 1) {
    HWY_ALIGN T sums[kVectorBlockSide];
    std::fill_n(sums, rows, 0);
    for (int64_t k = 0; k < depth; ++k) {
      const T *__restrict column = matrix.at(0, k);
      T factor = vector[k];
      for (int64_t row = 0; row < rows; ++row)
        sums[row] += factor * column[row];
    }
    for (int64_t row = 0; row < rows; ++row)
      result[row] += sums[row];
    return;
  }
  for (int64_t first = 0; first < rows; first += kTogether) {
    hn::Vec<decltype(d)> sums[kTogether] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    auto add = [&](int64_t k, const auto &load) HWY_ATTR {
#pragma GCC unroll 4
      for (int row = 0; row < kTogether; ++row)
        sums[row] = hn::MulAdd(load(matrix.at(std::min(first + row, rows - 1), 0) + k),
                               load(vector + k), sums[row]);
    };
    int64_t k = 0;
    for (; k + kLanes<T> <= depth; k += kLanes<T>)
      add(k, [&](const T *from) HWY_ATTR { return hn::LoadU(d, from); });
    if (k < depth)
      add(k, [&](const T *from) HWY_ATTR { return loadWideFirst(d, from, depth - k); });
#pragma GCC unroll 4
    for (int row = 0; row < kTogether; ++row)
      if (first + row < rows)
        result[first + row] += hn::GetLane(hn::SumOfLanes(d, sums[row]));
  }
}

template <class T>
void multiplyReal(const BlockProduct &product) {
  auto lhs = Matrix<T>::of(product.lhs);
  auto rhs = Matrix<T>::of(product.rhs);
  T *scratch = static_cast<T *>(product.scratch);
  if (bool isRow = product.rows == 1; isRow || product.resultStride == 1) {
    T *result = static_cast<T *>(product.result);
    int64_t count = product.rows * product.columns;
    if (!product.accumulates)
      std::fill_n(result, count, 0);
    for (int64_t k = 0; k < product.depth; ++k)
      scratch[k] = isRow ? *lhs.at(0, k) : *rhs.at(k, 0);
    return addMatrixTimesVector(isRow ? rhs.transposed() : lhs, scratch, count, product.depth,
                                result);
  }
  constexpr int64_t kRowsAhead = 4;
  hn::ScalableTag<T> d;
  packPanels(product.depth, product.columns, scratch,
             [&](int64_t k, int64_t column, int64_t count) HWY_ATTR {
               if (rhs.columnStride == 1) {
                 // The hardware does not follow rows that lie far apart.
                 __builtin_prefetch(rhs.at(k + kRowsAhead, column));
                 return loadWideFirst(d, rhs.at(k, column), count);
               }
               T lanes[kLanes<T>] = {};
               for (int64_t lane = 0; lane < count; ++lane)
                 lanes[lane] = *rhs.at(k, column + lane);
               return hn::LoadU(d, lanes);
             });
  multiplyPanels(product, lhs);
}

/// As a real product of twice the depth and columns, in which each element of `rhs` has become
/// `[[re, im], [-im, re]]`.
template <class T>
void multiplyComplex(const BlockProduct &product) {
  BlockProduct real = product;
  real.depth *= 2;
  real.columns *= 2;
  real.resultStride *= 2;
  Matrix<T> rhs{static_cast<const T *>(product.rhs.data), 2 * product.rhs.rowStride, 1};
  hn::ScalableTag<T> d;
  packPanels(real.depth, real.columns, static_cast<T *>(real.scratch),
             [&](int64_t k, int64_t column, int64_t count) HWY_ATTR {
               auto parts = loadWideFirst(d, rhs.at(k / 2, column), count);
               auto swapped = hn::Reverse2(d, parts);
               return k % 2 == 0 ? parts : hn::OddEven(swapped, hn::Neg(swapped));
             });
  multiplyPanels(real,
                 Matrix<T>{static_cast<const T *>(product.lhs.data), 2 * product.lhs.rowStride, 1});
}

template <class Float, class Double>
BlockKernel kernelFor(DType dtype) {
  if constexpr (!kHasAvx)
    return eigenKernel(dtype);
  else if (isComplex(dtype))
    return {dtype == DType::C32 ? multiplyComplex<Float> : multiplyComplex<Double>, false};
  else
    return {dtype == DType::F32 ? multiplyReal<Float> : multiplyReal<Double>, true};
}

} // namespace

BlockKernel blockKernel(DType dtype) { return kernelFor<float, double>(dtype); }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_CALL_BEST_TARGET(BlockKernel, blockKernel, (DType dtype), (dtype))
