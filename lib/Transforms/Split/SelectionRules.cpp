#include "Splitter.h"

namespace sparse_mlir::compiler {

void addSelectionRules() {}

} // namespace sparse_mlir::compiler
