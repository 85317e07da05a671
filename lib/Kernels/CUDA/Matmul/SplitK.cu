#include "SplitK.h"

#include "Cublas.h"
#include "Kernels/CUDA/Core/WarpProduct.cuh"
#include "Kernels/CUDA/Reduction/Partials.h"

#include <vector>

namespace sparse_mlir::kernels::cuda {
namespace {

/// The rough side of cuBLAS's output tile, and how many tiles fill a large GPU. They fix the order
/// of the sums, so they must not depend on the actual GPU.
constexpr int64_t kTileSide = 64;
constexpr int64_t kEnoughTiles = 512;
/// Parts start at multiples of this, so that cuBLAS can use its widest loads.
constexpr int64_t kDepthStep = 64;

/// Cuts the depth of a product into parts.
class Parts {
public:
  Parts(const GemmProblem &problem, int64_t wanted)
      : problem_(problem), depth_(roundUp(ceilDiv(problem.depth, wanted), kDepthStep)),
        count_(ceilDiv(problem.depth, depth_)), matrix_(problem.rows * problem.columns),
        elements_(problem.batch * matrix_), accumulator_(accumulatorOf(problem.result.dtype)) {}

  /// Each part adds to the sum of those before it.
  void runInTurn(Stream &stream) const {
    bool isNarrowed = count_ > 1 && accumulator_ != problem_.result.dtype;
    Array sums = isNarrowed ? borrow(stream, 1) : problem_.result;
    copyAddend(stream, sums);
    std::vector<CublasProduct> products;
    for (int64_t part = 0; part < count_; ++part) {
      products.push_back(ofAllMembers(part, sums));
      products.back().accumulates = part > 0 || problem_.addend;
    }
    multiplyWithCublas(stream, products);
    if (isNarrowed)
      addUp(stream, sums, 1);
  }

  /// The whole parts of each member are a batch, and their results are added afterwards.
  void runSideBySide(Stream &stream) const {
    int64_t terms = count_ + (problem_.addend ? 1 : 0);
    Array sums = borrow(stream, terms);
    copyAddend(stream, advanced(sums, count_ * elements_));
    int64_t whole = problem_.depth / depth_;
    std::vector<CublasProduct> products;
    for (int64_t member = 0; member < problem_.batch; ++member) {
      CublasProduct product = ofAllMembers(0, advanced(sums, member * matrix_));
      product.lhs = alongDepth(problem_.lhs, member, problem_.lhs.columnStride);
      product.rhs = alongDepth(problem_.rhs, member, problem_.rhs.rowStride);
      product.batch = whole;
      product.resultBatchStride = elements_;
      products.push_back(product);
    }
    if (whole < count_)
      products.push_back(ofAllMembers(whole, advanced(sums, whole * elements_)));
    multiplyWithCublas(stream, products);
    addUp(stream, sums, terms);
  }

private:
  static Array advanced(Array array, int64_t elements) {
    return {array.as<std::byte>() + elements * sizeOf(array.dtype), array.dtype};
  }

  GemmOperand advanced(GemmOperand operand, int64_t elements) const {
    operand.data =
        static_cast<const std::byte *>(operand.data) + elements * sizeOf(problem_.result.dtype);
    return operand;
  }

  /// One member's parts as a batch. `stride` is that of the depth.
  GemmOperand alongDepth(GemmOperand operand, int64_t member, int64_t stride) const {
    operand = advanced(operand, member * operand.batchStride);
    operand.batchStride = depth_ * stride;
    return operand;
  }

  CublasProduct ofAllMembers(int64_t part, Array result) const {
    int64_t first = part * depth_;
    return {problem_.batch,
            problem_.rows,
            problem_.columns,
            std::min(depth_, problem_.depth - first),
            advanced(problem_.lhs, first * problem_.lhs.columnStride),
            advanced(problem_.rhs, first * problem_.rhs.rowStride),
            result.data,
            matrix_,
            problem_.result.dtype,
            result.dtype,
            false,
            problem_.allowsTf32};
  }

  void copyAddend(Stream &stream, Array to) const {
    if (problem_.addend && problem_.addend != to.data)
      stream.copy(to.data, problem_.addend, elements_ * sizeOf(to.dtype));
  }

  Array borrow(Stream &stream, int64_t results) const {
    return {stream.scratch<std::byte>(results * elements_ * sizeOf(accumulator_)), accumulator_};
  }

  void addUp(Stream &stream, Array sums, int64_t results) const {
    reduce(stream, Reduction::Sum, {sums, {results, elements_}}, {problem_.result, {1, elements_}});
  }

  const GemmProblem &problem_;
  const int64_t depth_, count_, matrix_, elements_;
  const DType accumulator_;
};

int64_t longestRun(const GemmProblem &problem) {
  return 2 * (isHalf(problem.result.dtype) ? kRunDepth<Half> : kRunDepth<float>);
}

/// The greatest depth for one call. cuBLAS uses split-K by itself on a single small result; this
/// assumes far fewer parts than it makes.
int64_t deepestCall(const GemmProblem &problem, int64_t memberTiles) {
  bool isLone = problem.batch == 1 && !isHalf(problem.result.dtype);
  return longestRun(problem) * (isLone ? std::clamp<int64_t>(64 / memberTiles, 1, 16) : 1);
}

} // namespace

void multiplySplitK(Stream &stream, const GemmProblem &problem) {
  constexpr int64_t kShortestPart = 256;
  int64_t memberTiles = ceilDiv(problem.rows, kTileSide) * ceilDiv(problem.columns, kTileSide);
  if (problem.depth <= deepestCall(problem, memberTiles))
    return Parts(problem, 1).runInTurn(stream);
  int64_t runs = ceilDiv(problem.depth, longestRun(problem));
  int64_t mostParts = problem.depth / kShortestPart;
  bool isBusyInTurn = problem.batch >= mostParts || problem.batch * memberTiles >= kEnoughTiles;
  if (isBusyInTurn && runs <= kLongestRun)
    return Parts(problem, runs).runInTurn(stream);
  // cuBLAS never uses split-K on a batch, so a small result gets extra parts, to fill the GPU.
  int64_t toFill = std::min(kEnoughTiles / memberTiles, mostParts);
  Parts(problem, std::max(runs, toFill)).runSideBySide(stream);
}

} // namespace sparse_mlir::kernels::cuda
