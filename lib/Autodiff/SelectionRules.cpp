#include "Pullback.h"

namespace sparse_mlir::compiler {

void attachSelectionRules(MLIRContext &) {}

} // namespace sparse_mlir::compiler
