#include "Pullback.h"

namespace sparse_mlir::compiler {

void attachSpgemmRules(MLIRContext &) {}

} // namespace sparse_mlir::compiler
