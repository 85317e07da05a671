#include "Pullback.h"

namespace sparse_mlir::compiler {

void attachSolveRules(MLIRContext &) {}

} // namespace sparse_mlir::compiler
