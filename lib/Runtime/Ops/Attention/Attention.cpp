#include "sparse-mlir/Kernels/Attention/Attention.h"
#include "Runtime/Ops/Random/Random.h"

#include "Runtime/Ops/Matmul/Products.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"
#include "sparse-mlir/Runtime/Plans/Pieces.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

using kernels::AttentionKernels;
using kernels::AttentionProblem;
using kernels::AttentionSweep;
using kernels::SweepKind;

/// Numbers of operands.
constexpr int kPattern = 0, kQuery = 1, kKey = 2, kValue = 3;

/// The operands that `attend` and `attend_grad` share, with their sizes checked.
class Operands {
public:
  explicit Operands(const Call &call)
      : keyBias(call.flag("key_bias") ? kValue + 1 : 0),
        bias(call.flag("bias") ? std::max(kValue, keyBias) + 1 : 0),
        lastInput(std::max({kValue, keyBias, bias})), call_(call), pattern_(call.pattern(kPattern)),
        query_(rowsOf(kQuery)), key_(rowsOf(kKey)), value_(rowsOf(kValue)) {
    checkProduct();
    Shape copies = query_.batch.slice(0, query_.batch.rank() - batchOf(pattern_).rank());
    copies_ = copies.elements();
    if (keyBias)
      require(keyBias, key_.batch + Shape{key_.rows} + key_.heads, "the key bias");
    if (bias)
      require(bias, copies + Shape{pattern_.nnz()} + key_.heads, "the bias at the entries");
  }

  Shape resultShape() const { return perQuery(value_.features); }
  Shape perQuery(int64_t width) const {
    return query_.batch + Shape{query_.rows} + query_.heads + Shape{width};
  }
  /// Then the result and all gradients are zero.
  bool isTrivial() const { return pattern_.nnz() == 0 || resultShape().elements() == 0; }

  void require(int operand, const Shape &shape, std::string_view what) const {
    if (call_.shapeOf(operand) != shape)
      fail(what, " must have the shape ", shape, ", but has ", call_.shapeOf(operand));
  }

  AttentionProblem problem(const Tensor &result, const Tensor &normalizers) const {
    AttentionProblem problem{};
    problem.dtype = result.dtype();
    problem.copies = copies_;
    problem.queryCount = pattern_.rowCount();
    problem.heads = query_.heads.elements();
    problem.keyFeatures = key_.features;
    problem.valueFeatures = value_.features;
    problem.query = data(kQuery);
    problem.key = data(kKey);
    problem.value = data(kValue);
    problem.keyBias = data(keyBias);
    problem.bias = data(bias);
    problem.isAdditive = call_.flag("additive");
    problem.factor = problem.isAdditive
                         ? call_.number("slope")
                         : call_.number("scale", 1 / std::sqrt(std::max<double>(key_.features, 1)));
    if (call_.flag("dropout")) {
      problem.random = randomSourceOf(call_, lastInput + 1);
      if (problem.heads > 0 && problem.random.first % problem.heads != 0)
        fail("the seed must start at the first of an entry's ", problem.heads, " weights");
      problem.isDropping = static_cast<const Bool *>(data(lastInput + 2));
      problem.dropout = kernels::DropoutRule::ofRate(call_.number("rate"));
    }
    problem.result = result.data();
    problem.normalizers = normalizers.data();
    return problem;
  }

  /// Numbers of operands; 0 for an absent one.
  const int keyBias, bias, lastInput;

private:
  DenseRows rowsOf(int operand) const {
    return {call_.shapeOf(operand), static_cast<int>(call_.integer("head_dims"))};
  }

  const void *data(int operand) const { return operand ? call_.tensor(operand).data() : nullptr; }

  void checkProduct() const {
    auto refuse = [&](const auto &...cause) {
      fail("cannot attend with queries ", call_.shapeOf(kQuery), ", keys ", call_.shapeOf(kKey),
           " and values ", call_.shapeOf(kValue), " at a mask of ", pattern_.shape(), ": ",
           cause...);
    };
    if (query_.features != key_.features)
      refuse("the queries have ", query_.features, " features and the keys ", key_.features);
    if (call_.flag("additive") && query_.features != 1)
      refuse("additive scores need 1 feature");
    if (key_.rows != value_.rows)
      refuse("there are ", key_.rows, " keys for ", value_.rows, " values");
    if (Shape scores{query_.rows, key_.rows}; scores != pattern_.shape().from(pattern_.rank() - 2))
      refuse("the scores are ", scores);
    if (query_.heads != key_.heads || query_.heads != value_.heads)
      refuse("the heads differ");
    if (query_.batch != key_.batch || query_.batch != value_.batch ||
        !tryBroadcast(batchOf(pattern_), query_.batch))
      refuse("the batches differ");
    if (commonBatch(batchOf(pattern_), query_.batch) != query_.batch)
      refuse("a sparse dimension is never stretched");
  }

  const Call &call_;
  const Pattern &pattern_;
  DenseRows query_, key_, value_;
  int64_t copies_ = 0;
};

GroupedPattern transposeMatrices(Context &context, Pattern &pattern) {
  std::vector<int64_t> permutation(pattern.rank());
  std::iota(permutation.begin(), permutation.end(), 0);
  std::swap(permutation[pattern.rank() - 2], permutation.back());
  return transpose(context, pattern, Shape(permutation));
}

/// With no gradient wanted yet.
AttentionSweep planSweep(const Call &call, const AttentionProblem &problem, SweepKind kind) {
  Context &context = call.context();
  Ref<Pattern> pattern = &call.pattern(kPattern);
  int rank = pattern->rank();
  AttentionSweep sweep{};
  sweep.kind = kind;
  if (kind == SweepKind::ByKeys) {
    GroupedPattern transposed = transposeMatrices(context, *pattern);
    context.keep(transposed.grouping);
    context.keep(transposed.pattern);
    pattern = transposed.pattern;
    sweep.order = transposed.grouping->view().order;
  }
  AttentionKernels::Needs needs = call.kernels<AttentionKernels>().needs(problem, pattern->nnz());
  sweep.schedule = scheduleOf(context, *pattern, needs.tileSize);
  if (needs.pieces)
    sweep.pieces = piecesOf(context, *pattern, sweep.schedule);
  sweep.columns = pattern->columns()->array();
  sweep.memberRows = pattern->shape()[rank - 2];
  sweep.memberColumns = pattern->columnCount();
  return sweep;
}

} // namespace

SPARSE_RUNTIME_OP(attend) {
  Context &context = call.context();
  Operands operands(call);
  // Gradients follow. Their plan needs much room to build, and a backward pass has the least.
  if (call.wants(1) && !operands.isTrivial())
    transposeMatrices(context, call.pattern(kPattern));
  auto allocate = [&](int index, const Shape &shape) {
    DType dtype = call.resultType(index).dtype;
    Ref<Tensor> result =
        operands.isTrivial() ? context.zeros(dtype, shape) : context.allocate(dtype, shape);
    call.setResult(index, result);
    return result;
  };
  Ref<Tensor> result = allocate(0, operands.resultShape());
  Ref<Tensor> normalizers = allocate(1, operands.perQuery(2));
  if (operands.isTrivial())
    return;
  AttentionProblem problem = operands.problem(*result, *normalizers);
  call.kernels<AttentionKernels>().run(call.stream(), problem,
                                       planSweep(call, problem, SweepKind::Forward));
}

SPARSE_RUNTIME_OP(attend_grad) {
  Context &context = call.context();
  Operands operands(call);
  int saved = call.operandCount() - 3;
  operands.require(saved, operands.resultShape(), "the result");
  operands.require(saved + 1, operands.perQuery(2), "the normalizers");
  operands.require(saved + 2, operands.resultShape(), "the result's cotangent");

  // By the number of the operand; null if it is absent, empty or not wanted.
  std::array<void *, kValue + 3> gradients{};
  for (int operand = kQuery; operand <= operands.lastInput; ++operand) {
    if (!call.wants(operand - kQuery))
      continue;
    const Tensor &input = call.tensor(operand);
    Ref<Tensor> gradient = operands.isTrivial() ? context.zeros(input.dtype(), input.shape())
                                                : context.allocate(input.dtype(), input.shape());
    gradients[operand] = gradient->elements() > 0 ? gradient->data() : nullptr;
    call.setResult(operand - kQuery, gradient);
  }
  if (operands.isTrivial())
    return;

  const Tensor &normalizers = call.tensor(saved + 1);
  Ref<Tensor> summaries = context.allocate(normalizers.dtype(), operands.perQuery(4));
  context.keep(summaries);
  AttentionProblem problem = operands.problem(call.tensor(saved), normalizers);
  problem.incoming = call.tensor(saved + 2).data();
  problem.summaries = summaries->data();
  const auto &family = call.kernels<AttentionKernels>();
  family.summarize(call.stream(), problem);
  auto sweep = [&](SweepKind kind, void *ofFactor, void *ofBias, void *ofValue) {
    if (!ofFactor && !ofBias && !ofValue)
      return;
    AttentionSweep planned = planSweep(call, problem, kind);
    planned.factorGradient = ofFactor;
    planned.biasGradient = ofBias;
    planned.valueGradient = ofValue;
    family.run(call.stream(), problem, planned);
  };
  sweep(SweepKind::ByQueries, gradients[kQuery], gradients[operands.bias], nullptr);
  sweep(SweepKind::ByKeys, gradients[kKey], gradients[operands.keyBias], gradients[kValue]);
}

} // namespace sparse_mlir::runtime
