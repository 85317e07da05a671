// Cuts a GEMM into blocks, by its shape alone. A deep product is also cut along its depth
// (split-K): to give a small result to several threads, and to keep each sum within a run of
// blocks.
#include "sparse-mlir/Kernels/Matmul/Gemm.h"

#include "BlockProduct.h"
#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "ProductVectors.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class A>
void multiplyIntegers(const BlockProduct &product) {
  for (int64_t row = 0; row < product.rows; ++row) {
    A *__restrict result = static_cast<A *>(product.result) + row * product.resultStride;
    int64_t columns = product.columns;
    if (!product.accumulates)
      std::fill_n(result, columns, A{});
    for (int64_t k = 0; k < product.depth; ++k) {
      A factor = static_cast<const A *>(product.lhs.data)[row * product.lhs.rowStride + k];
      const A *rhs = static_cast<const A *>(product.rhs.data) + k * product.rhs.rowStride;
      for (int64_t column = 0; column < columns; ++column)
        result[column] = result[column] + factor * rhs[column];
    }
  }
}

template <class A>
BlockKernel kernelOfType() {
  if constexpr (isInteger(kDTypeOf<A>))
    return {multiplyIntegers<A>, false};
  else
    return blockKernel(kDTypeOf<A>);
}

/// The sides of the blocks, and how many there are along each.
struct Blocking {
  explicit Blocking(const GemmProblem &problem) {
    // A product with a vector is bound by memory, which wants long contiguous runs of the matrix.
    constexpr int64_t kFewRuns = 32;
    if ((problem.rows == 1 || problem.columns == 1) && isFloat(problem.result.dtype)) {
      isVector = true;
      bool runsAlongDepth =
          problem.rows == 1 ? problem.rhs.rowStride == 1 : problem.lhs.columnStride == 1;
      rows = columns =
          runsAlongDepth ? std::max(kFewRuns, kTaskWork / (problem.depth + 1)) : kVectorBlockSide;
      depth = runsAlongDepth ? kVectorBlockSide : 2 * kFewRuns;
    }
    rows = std::min(rows, problem.rows);
    columns = std::min(columns, problem.columns);
    depth = std::clamp<int64_t>(problem.depth, 1, depth);
    across = ceilDiv(problem.columns, columns);

    constexpr int64_t kEnoughTasks = 64;
    constexpr int64_t kFewestRows = 66;
    constexpr int64_t kMostRows = 4 * kBlockSide;
    auto blocks = [&] { return problem.batch * ceilDiv(problem.rows, rows) * across; };
    int64_t depthBlocks = std::max<int64_t>(ceilDiv(problem.depth, depth), 1);
    int64_t wantedParts = std::clamp<int64_t>(kEnoughTasks / blocks(), 1, ceilDiv(depthBlocks, 2));
    partDepth = std::min(ceilDiv(depthBlocks, wantedParts), kLongestRun) * depth;
    parts = ceilDiv(depthBlocks * depth, partDepth);
    // Tall blocks pack `rhs` less often.
    while (!isVector && rows < std::min(problem.rows, kMostRows) && blocks() >= 2 * kEnoughTasks)
      rows = std::min(problem.rows, 2 * rows);
    if (!isVector && blocks() * parts < kEnoughTasks / 8)
      rows = std::min(rows, kFewestRows);
    down = ceilDiv(problem.rows, rows);
  }

  bool isVector = false;
  int64_t rows = kBlockSide, columns = kBlockSide, depth = kBlockSide;
  int64_t across, down;
  int64_t parts, partDepth;
};

/// Copies `[rows, columns]` into contiguous rows of the accumulator type.
template <class T>
void widenRows(const T *from, int64_t stride, int64_t rows, int64_t columns, Accumulator<T> *to) {
  WideTag<T> d;
  for (int64_t row = 0; row < rows; ++row, from += stride, to += columns) {
    int64_t column = 0;
    for (int64_t lanes = hn::Lanes(d); column + lanes <= columns; column += lanes)
      hn::StoreU(loadWide(d, from + column), d, to + column);
    for (; column < columns; ++column)
      to[column] = widen(from[column]);
  }
}

/// A block as a kernel takes it: in place if it can, or else in `buffer`.
template <class T>
BlockOperand prepare(const T *block, const GemmOperand &operand, int64_t rows, int64_t columns,
                     bool mayBeTransposed, Accumulator<T> *buffer) {
  if (operand.columnStride != 1 && !mayBeTransposed) {
    // Few enough columns at a time that their cache lines last from one row to the next.
    constexpr int64_t kStrip = 8;
    for (int64_t first = 0; first < columns; first += kStrip)
      for (int64_t row = 0; row < rows; ++row)
        for (int64_t column = first; column < std::min(first + kStrip, columns); ++column)
          buffer[row * columns + column] = widen(block[column * operand.columnStride + row]);
    return {buffer, columns, 1};
  }
  if constexpr (!kIsHalf<T>) {
    return {block, operand.rowStride, operand.columnStride};
  } else if (operand.columnStride == 1) {
    widenRows(block, operand.rowStride, rows, columns, buffer);
    return {buffer, columns, 1};
  } else {
    widenRows(block, operand.columnStride, columns, rows, buffer);
    return {buffer, 1, rows};
  }
}

/// Applies the epilogue to `count` sums from `column` on. They may be the result's own memory.
template <class T>
void finish(Epilogue epilogue, const Accumulator<T> *sums, int64_t column, int64_t count, T *to) {
  int64_t done = 0;
  if constexpr (kIsFloat<T>) {
    WideTag<T> d;
    for (int64_t lanes = hn::Lanes(d); done + lanes <= count; done += lanes)
      storeNarrow(applyEpilogue<T>(d, epilogue, hn::LoadU(d, sums + done), column + done), d,
                  to + done);
  }
  for (; done < count; ++done)
    to[done] = epilogue.apply<T>(sums[done], column + done);
}

template <class T>
class Multiplication {
  using A = Accumulator<T>;

public:
  Multiplication(Stream &stream, const GemmProblem &problem)
      : stream_(stream), problem_(problem), blocking_(problem),
        elements_(problem.batch * problem.rows * problem.columns), kernel_(kernelOfType<A>()),
        lhsRoom_(roomToConvert(blocking_.rows * blocking_.depth)),
        rhsRoom_(roomToConvert(blocking_.depth * blocking_.columns)),
        resultRoom_(roomToConvert(blocking_.rows * blocking_.columns)),
        threadRoom_(lhsRoom_ + rhsRoom_ + resultRoom_ +
                    roomFor(blocking_.isVector
                                ? blocking_.depth
                                : panelElements(blocking_.depth, blocking_.columns))),
        buffers_(stream.scratch<A>(threadCount(stream) * threadRoom_)),
        parts_(blocking_.parts > 1 ? stream.scratch<A>(blocking_.parts * elements_) : nullptr) {}

  void run() const {
    int64_t tasks = blocking_.parts * problem_.batch * blocking_.down * blocking_.across;
    int64_t taskWork = blocking_.rows * (1 + blocking_.columns / 8) *
                       (4 + std::min(problem_.depth, blocking_.partDepth));
    parallelForEach(stream_, tasks, ceilDiv(kTaskWork, taskWork), [&](int64_t task, int thread) {
      multiplyBlock(task, buffers_ + thread * threadRoom_);
    });
    if (parts_)
      parallelFor(stream_, problem_.batch * problem_.rows,
                  ceilDiv(kTaskWork, blocking_.parts * problem_.columns),
                  [&](int64_t begin, int64_t end) { sumParts(begin, end); });
  }

private:
  /// Rounds a buffer's size up, so that the next buffer is aligned too.
  static int64_t roomFor(int64_t elements) { return roundUp(elements, Backend::kAlignment); }

  int64_t roomToConvert(int64_t elements) const {
    return kIsHalf<T> || !kernel_.takesTransposes ? roomFor(elements) : 0;
  }

  static const T *at(const GemmOperand &operand, int64_t member, int64_t row, int64_t column) {
    return static_cast<const T *>(operand.data) + member * operand.batchStride +
           row * operand.rowStride + column * operand.columnStride;
  }

  void multiplyBlock(int64_t task, A *buffer) const {
    int64_t column = task % blocking_.across * blocking_.columns;
    int64_t row = task / blocking_.across % blocking_.down * blocking_.rows;
    int64_t member = task / blocking_.across / blocking_.down % problem_.batch;
    int64_t part = task / blocking_.across / blocking_.down / problem_.batch;
    int64_t offset = (member * problem_.rows + row) * problem_.columns + column;
    T *result = problem_.result.as<T>() + offset;

    BlockProduct product{};
    product.rows = std::min(blocking_.rows, problem_.rows - row);
    product.columns = std::min(blocking_.columns, problem_.columns - column);
    product.scratch = buffer + lhsRoom_ + rhsRoom_ + resultRoom_;
    product.result = result;
    product.resultStride = problem_.columns;
    if (parts_) {
      product.result = parts_ + part * elements_ + offset;
    } else if (kIsHalf<T>) {
      product.result = buffer + lhsRoom_ + rhsRoom_;
      product.resultStride = product.columns;
    }

    if (!kIsHalf<T> && problem_.addend && part == 0) {
      const A *addend = static_cast<const A *>(problem_.addend) + offset;
      for (int64_t done = 0; addend != product.result && done < product.rows; ++done)
        std::copy_n(addend + done * problem_.columns, product.columns,
                    static_cast<A *>(product.result) + done * product.resultStride);
      product.accumulates = true;
    }

    int64_t first = part * blocking_.partDepth;
    int64_t end = std::min(problem_.depth, first + blocking_.partDepth);
    do {
      product.depth = std::min(blocking_.depth, end - first);
      product.lhs = prepare(at(problem_.lhs, member, row, first), problem_.lhs, product.rows,
                            product.depth, kernel_.takesTransposes, buffer);
      product.rhs = prepare(at(problem_.rhs, member, first, column), problem_.rhs, product.depth,
                            product.columns, kernel_.takesTransposes, buffer + lhsRoom_);
      kernel_.multiply(product);
      product.accumulates = true;
      first += product.depth;
    } while (first < end);

    if (!parts_ && (kIsHalf<T> || !problem_.epilogue.isEmpty() || problem_.gate))
      for (int64_t done = 0; done < product.rows; ++done)
        finishRun(static_cast<A *>(product.result) + done * product.resultStride, column,
                  product.columns, offset + done * problem_.columns);
  }

  /// For `count` elements of one row of the result, from `offset` on.
  void finishRun(const A *sums, int64_t column, int64_t count, int64_t offset) const {
    T *to = problem_.result.as<T>() + offset;
    finish(problem_.epilogue, sums, column, count, to);
    if (const auto *gate = static_cast<const T *>(problem_.gate))
      for (int64_t index = 0; index < count; ++index)
        to[index] = gated(to[index], gate[offset + index]);
  }

  void sumParts(int64_t firstRow, int64_t endRow) const {
    int64_t columns = problem_.columns;
    mergePairwise(blocking_.parts, [&](int64_t into, int64_t from) HWY_ATTR {
      A *sums = parts_ + into * elements_;
      const A *__restrict addends = parts_ + from * elements_;
      for (int64_t index = firstRow * columns; index < endRow * columns; ++index)
        sums[index] = sums[index] + addends[index];
    });
    for (int64_t row = firstRow; row < endRow; ++row)
      finishRun(parts_ + row * columns, 0, columns, row * columns);
  }

  Stream &stream_;
  const GemmProblem &problem_;
  const Blocking blocking_;
  const int64_t elements_;
  const BlockKernel kernel_;
  const int64_t lhsRoom_, rhsRoom_, resultRoom_, threadRoom_;
  A *const buffers_;
  A *const parts_;
};

struct Kernels final : GemmKernels {
  void multiply(Stream &stream, const GemmProblem &problem) const override {
    dispatch(problem.result.dtype, [&]<class T>() { Multiplication<T>(stream, problem).run(); });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(GemmKernels, Kernels)
