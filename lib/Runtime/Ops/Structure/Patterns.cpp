// The ops that make patterns, and that take sparse values apart and put them together.
#include "Runtime/Core/PatternResults.h"
#include "sparse-mlir/Runtime/Calls/Structure.h"
#include "sparse-mlir/Runtime/Plans/Assembly.h"

namespace sparse_mlir::runtime {

void execute(const PlanFromCooCall &call) {
  setPlanAndResult(
      call, assembleCoo(call.context(), call.coords(), resultShapeOf(call), &call.resultType()));
}

void execute(const PlanFromCsrCall &call) {
  setPlanAndResult(call, assembleCsr(call.context(), call.offsets(), call.columns(),
                                     resultShapeOf(call), &call.resultType()));
}

void execute(const PlanFromRangesCall &call) {
  call.setResult(assembleRanges(call.context(), call.starts(), call.ends(), resultShapeOf(call),
                                &call.resultType()));
}

void execute(const PlanNonzerosCall &call) {
  call.setResult(nonzeros(call.context(), call.dense(), call.resultType().shape.rank()));
}

void execute(const PlanTransposeCall &call) {
  setPlanAndResult(call, transpose(call.context(), call.pattern(), Shape(call.permutation())));
}

void execute(const PlanRepeatCall &call) {
  call.setResult(repeat(call.context(), call.pattern(), call.batch()));
}

void execute(const IndicesCall &call) { call.setResult(indices(call.context(), call.pattern())); }

void execute(const NnzCall &call) {
  const Object &input = call.input();
  bool isSparse = input.kind() == Object::Kind::Sparse;
  call.setResult(isSparse ? static_cast<const Sparse &>(input).pattern->nnz()
                          : static_cast<const Pattern &>(input).nnz());
}

void execute(const PatternCall &call) { call.setResult(call.input().pattern); }

void execute(const ValuesCall &call) { call.setResult(call.input().values); }

void execute(const WithValuesCall &call) {
  call.setResult(make<Sparse>(&call.pattern(), &call.values()));
  // A result leaves with the arrays of its layout.
  if (call.resultType().layout == Layout::Csr)
    call.pattern().offsets(call.context());
  else
    call.pattern().rows(call.context());
}

} // namespace sparse_mlir::runtime
