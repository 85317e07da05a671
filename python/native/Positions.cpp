#include "Positions.h"

#include "Handover.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Plans/Assembly.h"

namespace sparse_mlir::python {
namespace {

using runtime::Context;
using runtime::Tensor;

bool holdsIndices(const Tensor &tensor) {
  return tensor.dtype() == DType::I32 || tensor.dtype() == DType::I64;
}

Shape checkedShape(const std::vector<int64_t> &sizes) {
  if (sizes.empty() || sizes.size() > kMaxRank)
    fail("a pattern has from 1 to ", kMaxRank, " dimensions, but this one has ", sizes.size());
  if (int64_t least = std::ranges::min(sizes); least < 0)
    fail("a size cannot be negative, but one is ", least);
  return Shape(sizes);
}

} // namespace

Positions::Positions(Session &session, const nb::tuple &indices, const std::vector<int64_t> &shape,
                     StreamHandle stream)
    : session_(&session) {
  Array first = toArray(indices[0]);
  Array columns = indices.size() == 1 ? Array() : toArray(indices[1]);
  session.use(stream, [&](Context &context) {
    auto take = [&](const Array &array, int rank, const char *what) {
      Ref<Tensor> tensor = toTensor(session, context, array);
      if (tensor->rank() != rank || !holdsIndices(*tensor))
        fail("expected ", what, " of rank ", rank, " and of i32 or i64, but found ",
             tensor->shape(), " of ", tensor->dtype());
      return tensor;
    };
    runtime::GroupedPattern made =
        columns.is_valid()
            ? assembleCsr(context, *take(first, 1, "offsets"), *take(columns, 1, "columns"),
                          checkedShape(shape))
            : assembleCoo(context, *take(first, 2, "coordinates"), checkedShape(shape));
    pattern_ = made.pattern;
    grouping_ = made.grouping;
  });
}

Ref<Tensor> Positions::sum(Context &context, Ref<Tensor> values) const {
  int64_t count = grouping_ ? grouping_->itemShape[0] : pattern_->nnz();
  if (values->rank() == 0 || values->shape()[0] != count)
    fail("expected a value for each of ", count, " entries, but found ", values->shape());
  return grouping_ ? groupSum(context, *grouping_, *values) : std::move(values);
}

Ref<Tensor> Positions::spread(Context &context, Ref<Tensor> values) const {
  return grouping_ ? groupSpread(context, *grouping_, *values) : std::move(values);
}

nb::tuple Positions::indices(bool compressed, Receiver receiver, StreamHandle stream) const {
  Handover handover(*session_, receiver);
  return nb::tuple(handover.run(stream, [&](Context &context) {
    if (!compressed)
      return handover.add(context, runtime::indices(context, *pattern_));
    handover.add(context, pattern_->offsets(context));
    handover.add(context, pattern_->columns(context));
  }));
}

nb::object Positions::coordinates(Receiver receiver, StreamHandle stream) const {
  Handover handover(*session_, receiver);
  return handover.run(stream, [&](Context &context) {
    Ref<Tensor> listed = runtime::indices(context, *pattern_);
    if (!isCanonical())
      listed = groupSpread(context, *grouping_, *listed, /*axis=*/1);
    handover.add(context, std::move(listed));
  })[0];
}

nb::object Positions::coalesce(nb::handle values, Receiver receiver, StreamHandle stream) const {
  Array given = toArray(values);
  Handover handover(*session_, receiver);
  return handover.run(stream, [&](Context &context) {
    Ref<Tensor> sums = sum(context, toTensor(*session_, context, given));
    handover.add(context, std::move(sums));
  })[0];
}

nb::object Positions::spreadArray(nb::handle values, Receiver receiver, StreamHandle stream) const {
  Array given = toArray(values);
  Handover handover(*session_, receiver);
  return handover.run(stream, [&](Context &context) {
    Ref<Tensor> tensor = toTensor(*session_, context, given);
    if (tensor->rank() == 0 || tensor->shape()[0] != pattern_->nnz())
      fail("expected a value for each of ", pattern_->nnz(), " entries, but found ",
           tensor->shape());
    handover.add(context, spread(context, std::move(tensor)));
  })[0];
}

bool areEqual(Session &session, nb::handle first, nb::handle second, StreamHandle stream) {
  Array arrays[] = {toArray(first), toArray(second)};
  bool isEqual = false;
  session.use(stream, [&](Context &context) {
    Ref<Tensor> a = toTensor(session, context, arrays[0]);
    Ref<Tensor> b = toTensor(session, context, arrays[1]);
    isEqual = holdsIndices(*a) && a->dtype() == b->dtype() && a->shape() == b->shape() &&
              context.kernels<kernels::PatternKernels>().areEqual(context.stream(), a->array(),
                                                                  b->array(), a->elements());
  });
  return isEqual;
}

} // namespace sparse_mlir::python
