#include "Products.h"

#include "Runtime/Ops/Matmul/Products.h"
#include "Runtime/Plans/PatternArrays.h"
#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::EdgePort;

/// The edges as the entries of a matrix, in the order of `rows`. It is no true pattern, as a row's
/// columns may be unsorted and repeat; the products with several features allow that.
class EdgeMatrix {
public:
  EdgeMatrix(Context &context, const kernels::EdgeProblem &problem, const Grouping &rows,
             const Grouping &columns)
      : context_(context), problem_(problem), order_(sorted(context, rows).order),
        pattern_(context.plans().get<Pattern>({"edges as a matrix", &rows, &columns},
                                              [&] { return build(rows, columns); })) {}

  /// Without `weights`, each is 1.
  void multiply(const EdgePort *weights, const EdgePort &table, const EdgePort &result) const {
    multiplyRows(context_, *pattern_,
                 {pattern_->withOffsets(context_),
                  weights ? inOrder(weights->array) : ones(table.array.dtype),
                  gathered(table),
                  shape(),
                  kernels::RowReduction::Sum,
                  {},
                  result.array.data});
  }

  void sample(const EdgePort &lhs, const EdgePort &rhs, const EdgePort &result) const {
    kernels::Array products = order_ ? scratchLike(result.array) : result.array;
    sampleRows(context_, *pattern_, {{}, lhs.array.data, gathered(rhs), shape(), products});
    if (order_)
      context_.kernels<kernels::GatherKernels>().scatter(context_.stream(), permutation(), products,
                                                         result.array);
  }

private:
  Ref<Pattern> build(const Grouping &rows, const Grouping &columns) const {
    Shape sizes = {rows.groupCount, columns.groupCount};
    DType type = indexTypeFor(context_, sizes, problem_.edges);
    Ref<Tensor> keys = keysOf(context_, columns);
    auto pattern = make<Pattern>(
        sizes, withIndexType(context_, *sorted(context_, rows).offsets, type), Ref<Tensor>(),
        withIndexType(context_, order_ ? *takeIndices(context_, *keys, *order_) : *keys, type));
    pattern->setUnsorted();
    return pattern;
  }

  kernels::RowShape shape() const { return {1, problem_.heads, problem_.features}; }
  kernels::GatheredOperand gathered(const EdgePort &table) const {
    return {table.array.data, pattern_->columnCount(), pattern_->rowCount(), 0};
  }
  kernels::RowMap permutation() const {
    return {order_->array(), 1, problem_.edges, problem_.edges, problem_.heads};
  }
  kernels::Array scratchLike(kernels::Array values) const {
    return context_.keep(context_.allocate(values.dtype, {problem_.edges, problem_.heads})).array();
  }

  kernels::Array inOrder(kernels::Array values) const {
    if (!order_)
      return values;
    kernels::Array permuted = scratchLike(values);
    context_.kernels<kernels::GatherKernels>().gather(context_.stream(), permutation(), values,
                                                      permuted);
    return permuted;
  }

  kernels::Array ones(DType dtype) const {
    auto fill = [&] {
      constexpr float kFloat = 1;
      constexpr double kDouble = 1;
      const void *one = dtype == DType::F32 ? static_cast<const void *>(&kFloat) : &kDouble;
      return broadcastTo(context_, *Tensor::upload(context_, dtype, {}, one),
                         {problem_.edges, problem_.heads});
    };
    return derived(context_, {"ones", pattern_.get(), nullptr, {sizeOf(dtype), problem_.heads}},
                   fill)
        ->array();
  }

  Context &context_;
  const kernels::EdgeProblem &problem_;
  Ref<Tensor> order_;
  Ref<Pattern> pattern_;
};

} // namespace

bool runAsSparseProduct(Context &context, const kernels::EdgeProblem &problem,
                        std::span<const Grouping *const> plans) {
  // On a GPU a small graph does not repay the launches that make the matrix, and the plans of a
  // large one make the host wait, which a capture cannot do.
  constexpr int64_t kFewestEdgesOnGpu = 1 << 20;
  if (!context.isHost() && (problem.edges < kFewestEdgesOnGpu || context.isCaptured()))
    return false;
  const std::vector<EdgePort> &ports = problem.ports;
  const EdgePort &result = ports.back();
  auto isTable = [&](size_t k) { return plans[k] && ports[k].hasHeads && ports[k].hasFeatures; };
  auto isNumberOfHead = [&](size_t k) {
    return !plans[k] && ports[k].varies && ports[k].hasHeads && !ports[k].hasFeatures;
  };
  bool isSum = result.role == kernels::EdgeRole::Sum || result.role == kernels::EdgeRole::SumScalar;
  if (!isSum || result.base || !isTable(0))
    return false;
  bool hasTwoInputs = ports.size() == 3;
  if (result.isBySegment && (!hasTwoInputs || isNumberOfHead(1))) {
    EdgeMatrix(context, problem, *plans.back(), *plans[0])
        .multiply(hasTwoInputs ? &ports[1] : nullptr, ports[0], result);
    return true;
  }
  if (!hasTwoInputs || !isTable(1) || !isNumberOfHead(2) || !plans[0]->hasOffsetsOnceSorted())
    return false;
  EdgeMatrix(context, problem, *plans[0], *plans[1]).sample(ports[0], ports[1], result);
  return true;
}

} // namespace sparse_mlir::runtime
