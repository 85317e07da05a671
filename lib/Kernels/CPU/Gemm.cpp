// Cuts a product into blocks by its shape alone. A small result of a deep product is also cut along
// the depth, and its parts are summed in order.
#include "sparse-mlir/Kernels/Gemm.h"

#include "BlockProduct.h"
#include "Family.h"
#include "Parallel.h"
#include "sparse-mlir/Support/Dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Gemm.cpp"
#include <hwy/foreach_target.h>

#include "VectorEpilogue.h"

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
      A factor = static_cast<const A *>(product.lhs)[row * product.lhsStride + k];
      const A *rhs = static_cast<const A *>(product.rhs) + k * product.rhsStride;
      for (int64_t column = 0; column < columns; ++column)
        result[column] = result[column] + factor * rhs[column];
    }
  }
}

template <class A>
BlockKernel blockKernel() {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
  const EigenKernels &eigen = kEigenAvx512;
#elif HWY_ARCH_X86_64 && HWY_TARGET == HWY_AVX2
  const EigenKernels &eigen = kEigenAvx2;
#else
  const EigenKernels &eigen = kEigenPortable;
#endif
  if constexpr (kIsFloat<A>)
    return sizeof(A) == 4 ? eigen.f32 : eigen.f64;
  else if constexpr (kIsComplex<A>)
    return sizeof(A) == 8 ? eigen.c32 : eigen.c64;
  else
    return multiplyIntegers<A>;
}

/// The sides of the blocks, and how many there are along each.
struct Blocking {
  explicit Blocking(const GemmProblem &problem)
      : rows(std::min(problem.rows, kBlockSide)), columns(std::min(problem.columns, kBlockSide)),
        depth(std::min(problem.depth, kBlockSide)), across(ceilDiv(problem.columns, columns)) {
    constexpr int64_t kEnoughTasks = 64;
    constexpr int64_t kFewestRows = 64;
    auto blocks = [&] { return problem.batch * ceilDiv(problem.rows, rows) * across; };
    int64_t depthBlocks = std::max<int64_t>(ceilDiv(problem.depth, kBlockSide), 1);
    int64_t wantedParts = std::clamp<int64_t>(kEnoughTasks / blocks(), 1, ceilDiv(depthBlocks, 2));
    partDepth = ceilDiv(depthBlocks, wantedParts) * kBlockSide;
    parts = ceilDiv(depthBlocks * kBlockSide, partDepth);
    if (blocks() * parts < kEnoughTasks / 4)
      rows = std::min(rows, kFewestRows);
    down = ceilDiv(problem.rows, rows);
  }

  int64_t rows, columns, depth;
  int64_t across, down;
  int64_t parts, partDepth;
};

template <class A>
struct Rows {
  const A *data;
  int64_t stride;
};

/// A block as rows of the accumulator type: in place if it is that already, or else in `buffer`.
template <class T>
Rows<Accumulator<T>> asRows(const T *block, const GemmOperand &operand, int64_t rows,
                            int64_t columns, Accumulator<T> *buffer) {
  bool isRowMajor = operand.columnStride == 1 || columns == 1;
  if constexpr (!kIsHalf<T>) {
    if (isRowMajor)
      return {block, operand.rowStride};
  } else if (isRowMajor) {
    WideTag<T> d;
    for (int64_t row = 0; row < rows; ++row) {
      const T *from = block + row * operand.rowStride;
      int64_t column = 0;
      for (int64_t lanes = hn::Lanes(d); column + lanes <= columns; column += lanes)
        hn::StoreU(loadWide(d, from + column), d, buffer + row * columns + column);
      for (; column < columns; ++column)
        buffer[row * columns + column] = widen(from[column]);
    }
    return {buffer, columns};
  }
  // Few enough columns at a time that their cache lines last from one row to the next.
  constexpr int64_t kStrip = 8;
  for (int64_t first = 0; first < columns; first += kStrip)
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t column = first; column < std::min(first + kStrip, columns); ++column)
        buffer[row * columns + column] = widen(block[column * operand.columnStride + row]);
  return {buffer, columns};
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
        elements_(problem.batch * problem.rows * problem.columns),
        lhsRoom_(roomFor(blocking_.rows * blocking_.depth)),
        rhsRoom_(roomFor(blocking_.depth * blocking_.columns)),
        threadRoom_(lhsRoom_ + rhsRoom_ + roomFor(blocking_.rows * blocking_.columns)),
        buffers_(stream.scratch<A>(threadCount(stream) * threadRoom_)),
        parts_(blocking_.parts > 1 ? stream.scratch<A>(blocking_.parts * elements_) : nullptr) {}

  void run() const {
    int64_t tasks = blocking_.parts * problem_.batch * blocking_.down * blocking_.across;
    int64_t taskWork = blocking_.rows * (1 + blocking_.columns / 8) *
                       (4 + std::min(problem_.depth, blocking_.partDepth));
    int64_t grain = ceilDiv(kTaskWork, taskWork);
    parallelTasks(stream_, ceilDiv(tasks, grain), [&](int64_t group, int thread) {
      for (int64_t task = group * grain; task < std::min(tasks, (group + 1) * grain); ++task)
        multiplyBlock(task, buffers_ + thread * threadRoom_);
    });
    if (parts_)
      parallelFor(stream_, problem_.batch * problem_.rows,
                  ceilDiv(kTaskWork, blocking_.parts * problem_.columns),
                  [&](int64_t begin, int64_t end) { sumParts(begin, end); });
  }

private:
  /// Keeps every thread's buffers aligned alike, for Eigen's order of sums may depend on that.
  static int64_t roomFor(int64_t elements) { return roundUp(elements, Backend::kAlignment); }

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
    product.result = result;
    product.resultStride = problem_.columns;
    if (parts_) {
      product.result = parts_ + part * elements_ + offset;
    } else if (kIsHalf<T>) {
      product.result = buffer + lhsRoom_ + rhsRoom_;
      product.resultStride = product.columns;
    }

    int64_t first = part * blocking_.partDepth;
    int64_t end = std::min(problem_.depth, first + blocking_.partDepth);
    do {
      product.depth = std::min(blocking_.depth, end - first);
      Rows lhs = asRows(at(problem_.lhs, member, row, first), problem_.lhs, product.rows,
                        product.depth, buffer);
      Rows rhs = asRows(at(problem_.rhs, member, first, column), problem_.rhs, product.depth,
                        product.columns, buffer + lhsRoom_);
      product.lhs = lhs.data;
      product.lhsStride = lhs.stride;
      product.rhs = rhs.data;
      product.rhsStride = rhs.stride;
      blockKernel<A>()(product);
      product.accumulates = true;
      first += product.depth;
    } while (first < end);

    if (!parts_ && (kIsHalf<T> || !problem_.epilogue.isEmpty()))
      for (int64_t done = 0; done < product.rows; ++done)
        finish(problem_.epilogue, static_cast<A *>(product.result) + done * product.resultStride,
               column, product.columns, result + done * problem_.columns);
  }

  void sumParts(int64_t firstRow, int64_t endRow) const {
    int64_t columns = problem_.columns;
    for (int64_t part = 1; part < blocking_.parts; ++part) {
      const A *__restrict addends = parts_ + part * elements_;
      for (int64_t index = firstRow * columns; index < endRow * columns; ++index)
        parts_[index] = parts_[index] + addends[index];
    }
    for (int64_t row = firstRow; row < endRow; ++row)
      finish(problem_.epilogue, parts_ + row * columns, 0, columns,
             problem_.result.as<T>() + row * columns);
  }

  Stream &stream_;
  const GemmProblem &problem_;
  const Blocking blocking_;
  const int64_t elements_;
  const int64_t lhsRoom_, rhsRoom_, threadRoom_;
  A *const buffers_;
  A *const parts_;
};

struct Kernels final : GemmKernels {
  void multiply(Stream &stream, const GemmProblem &problem) const override {
    dispatch(problem.result.dtype, [&]<class T>() { Multiplication<T>(stream, problem).run(); });
  }
};

} // namespace

const KernelFamily *gemmKernels() { return instanceOf<Kernels>(); }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SPARSE_REGISTER_CPU_KERNELS(GemmKernels, gemmKernels)
#endif
