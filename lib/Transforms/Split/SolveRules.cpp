#include "Splitter.h"

namespace sparse_mlir::compiler {

void addSolveRules() {}

} // namespace sparse_mlir::compiler
