#include "Splitter.h"

namespace sparse_mlir::compiler {

void addSpgemmRules() {}

} // namespace sparse_mlir::compiler
