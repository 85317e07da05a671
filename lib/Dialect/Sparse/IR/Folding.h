#pragma once

#include "mlir/Interfaces/FoldInterfaces.h"

namespace sparse_mlir::compiler::sparse {

/// Folds the ops that do nothing. No fold changes a bit of a result or of a gradient, or loses a
/// check of a declared size.
class Folding final : public mlir::DialectFoldInterface {
public:
  explicit Folding(mlir::Dialect *dialect) : DialectFoldInterface(dialect) {}

  mlir::LogicalResult fold(mlir::Operation *op, llvm::ArrayRef<mlir::Attribute> constants,
                           llvm::SmallVectorImpl<mlir::OpFoldResult> &results) const override;
};

} // namespace sparse_mlir::compiler::sparse
