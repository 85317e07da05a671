#include "sparse-mlir/Runtime/Calls/Attention.h"
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Ops/Random/Random.h"
#include "Sweeps.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::AttentionProblem;
using kernels::SweepKind;

void requireShape(const Tensor &tensor, const Shape &shape, std::string_view what) {
  if (tensor.shape() != shape)
    fail(what, " must have the shape ", shape, ", but has ", tensor.shape());
}

const void *dataOf(const Tensor *tensor) { return tensor ? tensor->data() : nullptr; }

/// The tensors that `attend` and `attend_grad` both start with, with their sizes checked.
template <class AttendingCall>
class Operands {
  const AttendingCall &call_;
  int taken_ = 0;

public:
  explicit Operands(const AttendingCall &call) : call_(call) {
    checkProduct();
    Shape copies = queries_.batch.slice(0, queries_.batch.rank() - members_.rank());
    copies_ = copies.elements();
    if (keyBias)
      requireShape(*keyBias, keys_.batch + Shape{keys_.rows} + keys_.heads, "the key bias");
    if (bias)
      requireShape(*bias, copies + Shape{pattern.nnz()} + keys_.heads, "the bias at the entries");
  }

  /// The next of the call's tensors.
  const Tensor &next() { return call_.tensors()[taken_++]; }

  Shape resultShape() const { return perQuery(values_.features); }
  Shape perQuery(int64_t width) const {
    return queries_.batch + Shape{queries_.rows} + queries_.heads + Shape{width};
  }
  /// Then the result and all gradients are zero.
  bool isTrivial() const { return pattern.nnz() == 0 || resultShape().elements() == 0; }
  Ref<Tensor> allocate(DType dtype, const Shape &shape) const {
    return isTrivial() ? call_.context().zeros(dtype, shape)
                       : call_.context().allocate(dtype, shape);
  }

  /// Without the results.
  AttentionProblem problem() const {
    AttentionProblem problem{};
    problem.dtype = query.dtype();
    problem.copies = copies_;
    problem.queryCount = pattern.rowCount();
    problem.heads = queries_.heads.elements();
    problem.keyFeatures = keys_.features;
    problem.valueFeatures = values_.features;
    problem.query = query.data();
    problem.key = key.data();
    problem.value = value.data();
    problem.keyBias = dataOf(keyBias);
    problem.bias = dataOf(bias);
    problem.isAdditive = call_.additive();
    double usualScale = 1 / std::sqrt(std::max<double>(keys_.features, 1));
    problem.factor = problem.isAdditive ? call_.slope() : call_.scale().value_or(usualScale);
    if (seed) {
      problem.random = randomSourceOf(call_.context(), *seed, call_.streamAttribute(),
                                      {copies_ * pattern.nnz(), problem.heads});
      if (problem.heads > 0 && problem.random.first % problem.heads != 0)
        fail("the seed must start at the first of an entry's ", problem.heads, " weights");
      problem.isDropping = static_cast<const Bool *>(dataOf(isDropping));
      problem.dropout = kernels::DropoutRule::ofRate(call_.rate());
    }
    return problem;
  }

  Pattern &pattern = call_.pattern();
  /// In the order of the call's tensors. Those that no flag announces are null.
  const Tensor &query = next(), &key = next(), &value = next();
  const Tensor *keyBias = call_.keyBias() ? &next() : nullptr;
  const Tensor *bias = call_.bias() ? &next() : nullptr;
  const Tensor *seed = call_.dropout() ? &next() : nullptr;
  const Tensor *isDropping = seed ? &next() : nullptr;

private:
  DenseRows rowsOf(const Tensor &tensor) const {
    return {tensor.shape(), static_cast<int>(call_.headDims())};
  }

  void checkProduct() const {
    auto refuse = [&](const auto &...cause) {
      fail("cannot attend with queries ", query.shape(), ", keys ", key.shape(), " and values ",
           value.shape(), " at a mask of ", pattern.shape(), ": ", cause...);
    };
    if (queries_.features != keys_.features)
      refuse("the queries have ", queries_.features, " features and the keys ", keys_.features);
    if (call_.additive() && queries_.features != 1)
      refuse("additive scores need 1 feature");
    if (keys_.rows != values_.rows)
      refuse("there are ", keys_.rows, " keys for ", values_.rows, " values");
    if (Shape scores{queries_.rows, keys_.rows}; scores != pattern.shape().from(members_.rank()))
      refuse("the scores are ", scores);
    if (queries_.heads != keys_.heads || queries_.heads != values_.heads)
      refuse("the heads differ");
    if (queries_.batch != keys_.batch || queries_.batch != values_.batch ||
        !tryBroadcast(members_, queries_.batch))
      refuse("the batches differ");
    if (commonBatch(members_, queries_.batch) != queries_.batch)
      refuse("a sparse dimension is never stretched");
  }

  DenseRows queries_ = rowsOf(query), keys_ = rowsOf(key), values_ = rowsOf(value);
  Shape members_ = batchOf(pattern.shape());
  int64_t copies_ = 0;
};

} // namespace

void execute(const AttendCall &call) {
  Operands operands(call);
  std::optional<Sweeps> sweeps;
  if (!operands.isTrivial()) {
    sweeps.emplace(call.context(), call.pattern(), operands.problem(), call.allowsTf32());
    // Gradients follow. Their plan needs much room to build, and a backward pass has the least.
    if (call.wantsNormalizers())
      sweeps->prepareTranspose();
  }
  const Tensor &result =
      call.setResult(operands.allocate(call.resultType().dtype, operands.resultShape()));
  const Tensor &normalizers =
      call.setNormalizers(operands.allocate(call.normalizersType().dtype, operands.perQuery(2)));
  if (!sweeps)
    return;
  sweeps->problem.result = result.data();
  sweeps->problem.normalizers = normalizers.data();
  sweeps->run(SweepKind::Forward);
}

void execute(const AttendGradCall &call) {
  Context &context = call.context();
  Operands operands(call);
  const Tensor &result = operands.next(), &normalizers = operands.next(), &dout = operands.next();
  requireShape(result, operands.resultShape(), "the result");
  requireShape(normalizers, operands.perQuery(2), "the normalizers");
  requireShape(dout, operands.resultShape(), "the result's cotangent");

  // Makes the next result. Null if the input is absent, or its gradient is empty or not wanted.
  auto gradientOf = [&, index = -1](const Tensor *input) mutable -> void * {
    if (!input || !call.wantsGradients(++index))
      return nullptr;
    Tensor &gradient = call.setGradients(index, operands.allocate(input->dtype(), input->shape()));
    return gradient.elements() > 0 ? gradient.data() : nullptr;
  };
  auto [dquery, dkey, dvalue, dkeyBias, dbias] = std::array{
      gradientOf(&operands.query), gradientOf(&operands.key), gradientOf(&operands.value),
      gradientOf(operands.keyBias), gradientOf(operands.bias)};
  if (operands.isTrivial())
    return;

  AttentionProblem problem = operands.problem();
  problem.result = result.data();
  problem.normalizers = normalizers.data();
  problem.incoming = dout.data();
  problem.summaries =
      context.keep(context.allocate(normalizers.dtype(), operands.perQuery(4))).data();
  call.kernels<kernels::AttentionKernels>().summarize(call.stream(), problem);
  Sweeps sweeps(context, call.pattern(), problem, call.allowsTf32());
  if (dquery || dbias)
    sweeps.run(SweepKind::ByQueries, {dquery, dbias, nullptr});
  if (dkey || dkeyBias || dvalue)
    sweeps.run(SweepKind::ByKeys, {dkey, dkeyBias, dvalue});
}

} // namespace sparse_mlir::runtime
