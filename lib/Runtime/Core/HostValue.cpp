#include "sparse-mlir/Runtime/Core/HostValue.h"

#include "Runtime/Plans/PatternArrays.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Structure/AtPattern.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"
#include "sparse-mlir/Support/FloatingPointMode.h"

namespace sparse_mlir::runtime {
namespace {

Ref<Tensor> toDevice(Context &context, const Tensor &tensor) {
  // Graphs read short integer tensors as sizes, which `Tensor::upload` keeps on the host too.
  bool mayBeSizes = tensor.rank() <= 1 && tensor.elements() <= Shape::kCapacity;
  if (context.isHost() && !mayBeSizes)
    return tensor.reshaped(tensor.shape());
  return Tensor::upload(context, tensor.dtype(), tensor.shape(), tensor.data());
}

Ref<Tensor> toHost(Context &context, Context &host, Tensor &tensor) {
  if (context.isHost() && tensor.buffer())
    return &tensor;
  Ref<Tensor> copy = host.allocate(tensor.dtype(), tensor.shape());
  tensor.download(context, copy->data());
  return copy;
}

/// A pattern and its values, which are null if only the pattern is wanted.
struct Parts {
  Ref<Pattern> pattern;
  Ref<Tensor> values = {};
};

Parts uploadEntries(Context &context, const HostValue &value, bool withValues) {
  Shape shape = value.shape.slice(0, value.shape.rank() - value.denseDims());
  auto [grouping, pattern] = value.layout == Layout::Coo
                                 ? fromCoo(context, *toDevice(context, *value.coords), shape)
                                 : fromCsr(context, *toDevice(context, *value.offsets),
                                           *toDevice(context, *value.columns), shape);
  if (!withValues)
    return {pattern};
  if (!value.values)
    fail("expected values, but found a pattern alone");
  return {pattern, groupSum(context, *grouping, *toDevice(context, *value.values))};
}

Parts uploadNonzeros(Context &context, const HostValue &value, const ValueType &type) {
  Ref<Tensor> dense = toDevice(context, *value.values);
  Ref<Pattern> pattern = nonzeros(context, *dense, type.sparseRank());
  if (type.isPattern)
    return {pattern};
  return {pattern, readAt(context, *pattern, *dense)};
}

Ref<Object> makeArgument(Context &context, const HostValue &value, const ValueType &type) {
  if (!type.isSparse() && value.layout == Layout::Dense)
    return toDevice(context, *value.values);
  auto [pattern, values] = value.layout == Layout::Dense
                               ? uploadNonzeros(context, value, type)
                               : uploadEntries(context, value, !type.isPattern);
  if (!type.isSparse())
    return densify(context, *pattern, *values);
  // The argument has the arrays of its layout and no others.
  pattern = PatternArrays::of(context, *pattern, pattern->indexType(), type.layout == Layout::Csr)
                .finish();
  if (type.isPattern)
    return pattern;
  return make<Sparse>(pattern, values);
}

/// Frees scratch memory on leaving a scope, as the end of an op does.
class OpScope {
public:
  explicit OpScope(Context &context) : context_(context) {}
  OpScope(const OpScope &) = delete;
  ~OpScope() { context_.endOp(); }

private:
  Context &context_;
};

} // namespace

Ref<Object> upload(Context &context, const HostValue &value, const ValueType &type) {
  OpScope scope(context);
  DefaultFloatingPointMode mode;
  Ref<Object> argument = makeArgument(context, value, type);
  context.synchronize();
  return argument;
}

HostValue download(Context &context, Context &host, Object &object, const ValueType &type) {
  OpScope scope(context);
  context.raiseFaults();
  HostValue value;
  value.layout = type.layout;
  if (!type.isSparse()) {
    value.values = toHost(context, host, static_cast<Tensor &>(object));
    value.shape = value.values->shape();
    return value;
  }
  const auto *sparse = type.isPattern ? nullptr : static_cast<const Sparse *>(&object);
  const Pattern &pattern = sparse ? *sparse->pattern : static_cast<const Pattern &>(object);
  value.shape = sparse ? sparse->shape() : pattern.shape();
  if (sparse)
    value.values = toHost(context, host, *sparse->values);
  if (type.layout == Layout::Coo) {
    value.coords = toHost(context, host, *indices(context, pattern));
  } else {
    value.offsets = toHost(context, host, *pattern.offsets(context));
    value.columns = toHost(context, host, *pattern.columns(context));
  }
  return value;
}

} // namespace sparse_mlir::runtime
