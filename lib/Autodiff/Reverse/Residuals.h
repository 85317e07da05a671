#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

namespace sparse_mlir::compiler {

/// Makes `backward` read from `tape` what it uses of `forward`, and gives the rest of the tape.
/// `pushed` becomes the tape with those values on it, at the end of `forward`.
Value recordResiduals(GraphBuilder &builder, Block &forward, Value &pushed, Block &backward,
                      Value tape);

} // namespace sparse_mlir::compiler
