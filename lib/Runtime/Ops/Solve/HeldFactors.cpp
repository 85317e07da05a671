// A value of the type `!sparse.factors` is a matrix whose tensor of values carries the factors. So
// loops, calls, tapes and files need not know of them, and what loses them still has the matrix.
#include "Direct.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"

namespace sparse_mlir::runtime {
namespace {

Factorization *factorsOf(const Pattern &pattern, const Tensor &values) {
  auto *factors = static_cast<Factorization *>(values.factors().get());
  return factors && factors->patternId == pattern.id() ? factors : nullptr;
}

} // namespace

void restoreFactors(Context &context, const Object &initial, const Object &restored) {
  if (initial.kind() != Object::Kind::Sparse || &initial == &restored)
    return;
  const auto &before = static_cast<const Sparse &>(initial);
  const Factorization *model = factorsOf(*before.pattern, *before.values);
  const Pattern &pattern = *static_cast<const Sparse &>(restored).pattern;
  Tensor &values = *static_cast<const Sparse &>(restored).values;
  if (!model || model->dtype != values.dtype())
    return;
  for (bool mustBeDefinite : {model->plan->mustBeDefinite, false}) {
    try {
      values.setFactors(factor(context, *planElimination(context, pattern, mustBeDefinite), pattern,
                               values, model->precision));
      return;
    } catch (const Error &) {
      // The loop has used another method, or a later `solve` will say what is wrong.
      if (!mustBeDefinite)
        return;
    }
  }
}

void execute(const AttachFactorsCall &call) {
  // The values may be the caller's, who can change them.
  const Tensor &values = call.values();
  Ref<Tensor> copy = call.context().allocate(values.dtype(), values.shape());
  call.context().stream().copy(copy->data(), values.data(), values.bytes());
  copy->setFactors(&call.factors());
  call.setResult(std::move(copy));
}

void execute(const RecallFactorsCall &call) {
  Ref<Factorization> factors = factorsOf(call.pattern(), call.carrier());
  if (!factors)
    factors = factor(call.context(), *planElimination(call.context(), call.pattern(), false),
                     call.pattern(), call.values(), call.precision());
  call.setFactors(std::move(factors));
}

} // namespace sparse_mlir::runtime
