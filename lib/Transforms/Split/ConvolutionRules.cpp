#include "Splitter.h"

namespace sparse_mlir::compiler {

void addConvolutionRules() {}

} // namespace sparse_mlir::compiler
