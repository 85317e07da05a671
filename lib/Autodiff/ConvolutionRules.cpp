#include "Pullback.h"

namespace sparse_mlir::compiler {

void attachConvolutionRules(MLIRContext &) {}

} // namespace sparse_mlir::compiler
