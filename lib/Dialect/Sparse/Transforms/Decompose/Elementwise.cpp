#include "Composer.h"

namespace sparse_mlir::compiler::sparse {

SmallVector<Value> SiluOp::decompose(Composer &composer) {
  Value x = composer.widen(getInputs()[0]);
  return {composer.apply<MultiplyOp>({x, composer.apply<SigmoidOp>(x)})};
}

} // namespace sparse_mlir::compiler::sparse
