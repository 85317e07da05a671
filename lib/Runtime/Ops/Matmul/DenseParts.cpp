#include "DenseParts.h"

#include "Runtime/Plans/Tiling.h"
#include "sparse-mlir/Kernels/Matmul/Gemm.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Structure/AtPattern.h"
#include "sparse-mlir/Support/Environment.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::DenseProductKernels;
using kernels::GatheredOperand;
using kernels::GemmProblem;
using kernels::ProductKind;

/// The sizes of a product with the pattern as its `lhs` or its result: a batch if each member has
/// dense rows of its own, and else one tall matrix.
struct Members {
  Members(const Pattern &pattern, const GatheredOperand &gathered)
      : rows(gathered.rowsPerMember > 0 ? gathered.patternRowsPerMember : pattern.rowCount()),
        count(rows > 0 ? pattern.rowCount() / rows : 0), columns(pattern.columnCount()) {}

  int64_t rows, count, columns;
};

/// By rows if it is none of these.
struct Way {
  const Tiling *tiling = nullptr;
  bool isDense = false;
  std::optional<kernels::TwoOfFourPlan> twoOfFour = std::nullopt;
};

ProductKind kindOf(const Pattern &pattern, const GatheredOperand &gathered, DType dtype,
                   kernels::RowShape shape, bool allowsTf32) {
  return {dtype,
          shape,
          pattern.rowCount(),
          pattern.columnCount(),
          pattern.nnz(),
          Members(pattern, gathered).count,
          allowsTf32};
}

/// Not if the dense matrix would take much more memory than the operands do.
bool mayWriteOut(const ProductKind &kind, const GatheredOperand &gathered) {
  constexpr double kMostTimesTheOperands = 2;
  int64_t operands =
      2 * kind.nnz + kind.shape.copies * kind.shape.width() * (kind.rowCount + gathered.rowCount);
  return kind.shape.heads == 1 &&
         kind.positions() <= kMostTimesTheOperands * static_cast<double>(operands);
}

template <class TileKernels>
Way chooseWay(Context &context, const Pattern &pattern, const ProductKind &kind,
              const GatheredOperand &gathered, bool mayBeDense) {
  // Kernels for tiles may copy the dense operand, so each of its rows must be used a few times.
  constexpr int64_t kFewestUses = 4;
  static const bool isDenseCheap = isEnabled("SPARSE_CHEAP_DENSE");
  if (!isFloat(kind.dtype) || !mayHaveTiles(pattern) ||
      pattern.nnz() / kFewestUses < gathered.rowCount)
    return {};
  const auto *denseFamily = context.optionalKernels<DenseProductKernels>();
  mayBeDense = mayBeDense && denseFamily && mayWriteOut(kind, gathered);
  bool isForced = mayBeDense && isDenseCheap;
  double dense = mayBeDense ? denseFamily->cost(kind) : INFINITY;
  if (const auto *family = context.optionalKernels<TileKernels>(); family && !isForced)
    if (const Tiling *tiling = findTiles(context, pattern, family->rules(kind), Cover::Gainful,
                                         std::min(dense, kHighestCost)))
      return {tiling};
  Way way{nullptr, dense < 1 || isForced};
  if (mayBeDense && std::is_same_v<TileKernels, kernels::TileSpmmKernels>)
    way.twoOfFour =
        findTwoOfFour(context, pattern, kind, isForced ? INFINITY : std::min(dense, 1.0));
  return way;
}

Ref<Tensor> writeOut(Context &context, const Pattern &pattern, const Tensor &values) {
  int64_t count = ceilDiv(pattern.shape().elements(), kernels::kWordBits);
  const kernels::SelectionWord *stored = storedPositions(context, pattern);
  Ref<Tensor> matrix = context.allocate(values.dtype(), {count, kernels::kWordBits});
  context.kernels<DenseProductKernels>().writeOut(context.stream(), stored, count, values.array(),
                                                  matrix->array().data);
  return matrix;
}

void multiplyDense(Context &context, const Pattern &pattern, const Tensor &values,
                   const kernels::SpmmProblem &problem, bool allowsTf32) {
  Ref<Tensor> matrix = writeOut(context, pattern, values);
  Members members(pattern, problem.dense);
  int64_t width = problem.shape.width();
  GemmProblem product{.batch = members.count * problem.shape.copies,
                      .rows = members.rows,
                      .columns = width,
                      .depth = members.columns,
                      .lhs = {matrix->data(),
                              members.count > 1 ? members.rows * members.columns : 0,
                              members.columns, 1},
                      .rhs = {problem.dense.data, members.columns * width, width, 1},
                      .epilogue = problem.epilogue,
                      .result = {problem.result, values.dtype()},
                      .allowsTf32 = allowsTf32};
  context.kernels<kernels::GemmKernels>().multiply(context.stream(), product);
  context.kernels<DenseProductKernels>().recomputeNans(context.stream(), problem);
}

Ref<Tensor> sampleDense(Context &context, const Pattern &pattern,
                        const kernels::SddmmProblem &problem, bool allowsTf32) {
  Ref<Tensor> whole = context.allocate(problem.result.dtype, pattern.shape());
  Members members(pattern, problem.rhs);
  int64_t depth = problem.shape.features;
  GemmProblem product{.batch = members.count,
                      .rows = members.rows,
                      .columns = members.columns,
                      .depth = depth,
                      .lhs = {problem.lhs, members.rows * depth, depth, 1},
                      .rhs = {problem.rhs.data, members.columns * depth, 1, depth},
                      .epilogue = {},
                      .result = whole->array(),
                      .allowsTf32 = allowsTf32};
  context.kernels<kernels::GemmKernels>().multiply(context.stream(), product);
  return readAt(context, pattern, *whole);
}

Ref<Tensor> sampleByRows(Context &context, const Pattern &pattern, kernels::SddmmProblem problem,
                         const Shape &heads) {
  Ref<Tensor> result = context.allocate(problem.result.dtype, Shape{pattern.nnz()} + heads);
  problem.result = result->array();
  sampleRows(context, pattern, problem);
  return result;
}

} // namespace

void multiplySparse(Context &context, const Pattern &pattern, const Tensor &values,
                    const kernels::SpmmProblem &problem, bool allowsTf32) {
  using kernels::TileSpmmKernels;
  bool mayBeDense = problem.reduction == kernels::RowReduction::Sum &&
                    (problem.dense.rowsPerMember == 0 || problem.shape.copies == 1);
  Way way;
  if (adds(problem.reduction))
    way = chooseWay<TileSpmmKernels>(
        context, pattern, kindOf(pattern, problem.dense, values.dtype(), problem.shape, allowsTf32),
        problem.dense, mayBeDense);
  if (way.twoOfFour)
    return context.kernels<kernels::TwoOfFourKernels>().multiply(context.stream(), problem,
                                                                 *way.twoOfFour);
  if (way.isDense)
    return multiplyDense(context, pattern, values, problem, allowsTf32);
  if (!way.tiling)
    return multiplyRows(context, pattern, problem);

  // This writes every row, and so comes first.
  const auto &[picks, remainder] = way.tiling->remainder;
  if (remainder) {
    kernels::SpmmProblem rest = problem;
    rest.pattern = remainder->withOffsets(context);
    rest.values = context.keep(groupSum(context, *picks, values)).array();
    multiplyRows(context, *remainder, rest);
  }
  context.kernels<TileSpmmKernels>().multiply(context.stream(), problem, way.tiling->tiles,
                                              allowsTf32);
}

Ref<Tensor> sampleProduct(Context &context, const Pattern &pattern, kernels::SddmmProblem problem,
                          const Shape &resultShape, bool allowsTf32) {
  using kernels::TileSddmmKernels;
  DType dtype = problem.result.dtype;
  Way way = chooseWay<TileSddmmKernels>(
      context, pattern, kindOf(pattern, problem.rhs, dtype, problem.shape, allowsTf32), problem.rhs,
      problem.shape.copies == 1);
  if (way.isDense)
    return sampleDense(context, pattern, problem, allowsTf32)->reshaped(resultShape);
  if (!way.tiling)
    return sampleByRows(context, pattern, problem, resultShape.from(1));

  const auto &[picks, remainder] = way.tiling->remainder;
  Ref<Tensor> result =
      remainder ? groupSpread(context, *picks,
                              *sampleByRows(context, *remainder, problem, resultShape.from(1)))
                : context.allocate(dtype, resultShape);
  problem.pattern = pattern.withOffsets(context);
  problem.result = result->array();
  context.kernels<TileSddmmKernels>().multiply(context.stream(), problem, way.tiling->tiles,
                                               allowsTf32);
  return result;
}

} // namespace sparse_mlir::runtime
