// The ops that make patterns.
#include "Runtime/Core/PatternResults.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {

SPARSE_RUNTIME_OP(plan_from_coo) {
  setResults(call, fromCoo(call.context(), call.tensor(0), resultShape(call, 1)));
}

SPARSE_RUNTIME_OP(plan_from_csr) {
  setResults(call, fromCsr(call.context(), call.tensor(0), call.tensor(1), resultShape(call, 2)));
}

SPARSE_RUNTIME_OP(plan_nonzeros) {
  call.setResult(0, nonzeros(call.context(), call.tensor(0), call.resultType(0).shape.rank()));
}

SPARSE_RUNTIME_OP(plan_transpose) {
  setResults(call, transpose(call.context(), call.pattern(0), Shape(call.integers("permutation"))));
}

SPARSE_RUNTIME_OP(plan_repeat) {
  call.setResult(0, repeat(call.context(), call.pattern(0), call.sizes(1)));
}

SPARSE_RUNTIME_OP(indices) { call.setResult(0, indices(call.context(), call.pattern(0))); }

} // namespace sparse_mlir::runtime
