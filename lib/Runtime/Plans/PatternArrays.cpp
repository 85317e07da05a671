#include "PatternArrays.h"

#include "sparse-mlir/Kernels/Structure/Patterns.h"

namespace sparse_mlir::runtime {

using kernels::PatternKernels;

Ref<Tensor> takeIndices(Context &context, const Tensor &from, const Tensor &order) {
  Ref<Tensor> taken = context.allocate(from.dtype(), order.shape());
  context.kernels<PatternKernels>().take(context.stream(), from.array(), order.array(),
                                         order.elements(), taken->array());
  return taken;
}

Ref<Tensor> withIndexType(Context &context, const Tensor &indices, DType type) {
  if (indices.dtype() == type)
    return indices.reshaped(indices.shape());
  Ref<Tensor> converted = context.allocate(type, indices.shape());
  context.kernels<PatternKernels>().take(context.stream(), indices.array(), {}, indices.elements(),
                                         converted->array());
  return converted;
}

PatternArrays PatternArrays::allocate(Context &context, const Shape &shape, int64_t nnz, DType type,
                                      bool withOffsets) {
  PatternArrays arrays{.shape = shape, .columns = context.allocate(type, {nnz})};
  if (withOffsets)
    arrays.offsets = context.allocate(type, {rowCountOf(shape) + 1});
  else
    arrays.rows = context.allocate(type, {nnz});
  return arrays;
}

PatternArrays PatternArrays::of(Context &context, const Pattern &pattern, DType type,
                                bool withOffsets) {
  PatternArrays arrays{.shape = pattern.shape(),
                       .columns = withIndexType(context, *pattern.columns(context), type)};
  if (withOffsets || pattern.hasOffsets())
    arrays.offsets = withIndexType(context, *pattern.offsets(context), type);
  else
    arrays.rows = withIndexType(context, *pattern.rows(context), type);
  if (!withOffsets && !arrays.rows) {
    arrays.rows = context.allocate(type, {pattern.nnz()});
    context.kernels<PatternKernels>().deriveRows(context.stream(), arrays.view());
    arrays.offsets = {};
  }
  return arrays;
}

bool areEqual(Context &context, const Pattern &a, const Pattern &b) {
  if (a.shape() != b.shape() || a.nnz() != b.nnz())
    return false;
  DType type = std::max(a.indexType(), b.indexType());
  auto areSame = [&](const Tensor &x, const Tensor &y) {
    return x.data() == y.data() || context.kernels<PatternKernels>().areEqual(
                                       context.stream(), withIndexType(context, x, type)->array(),
                                       withIndexType(context, y, type)->array(), x.elements());
  };
  if (a.hasOffsets() || b.hasOffsets())
    return areSame(*a.columns(context), *b.columns(context)) &&
           areSame(*a.offsets(context), *b.offsets(context));
  return areSame(*a.columns(context), *b.columns(context)) &&
         areSame(*a.rows(context), *b.rows(context));
}

Selection Selection::allocate(Context &context, int64_t size, int64_t count) {
  return {size, count,
          context.allocate(DType::UI8,
                           {kernels::selectionWords(size), sizeof(kernels::SelectionWord)})};
}

void Selection::readCount(Context &context) {
  kernels::SelectionWord last = context.stream().read(view().words + size / kernels::kWordBits);
  count = last.rank + kernels::countBits(last.bits);
}

} // namespace sparse_mlir::runtime
