#include "Pullback.h"

namespace sparse_mlir::compiler {

void attachAttentionRules(MLIRContext &) {}

} // namespace sparse_mlir::compiler
