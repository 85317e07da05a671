#include "Splitter.h"

namespace sparse_mlir::compiler {

void addAttentionRules() {}

} // namespace sparse_mlir::compiler
