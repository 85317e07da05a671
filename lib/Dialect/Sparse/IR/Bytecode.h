#pragma once

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace sparse_mlir::compiler {

/// Writes the product's version into bytecode, and refuses that of a later one. Bytecode without a
/// version is from 0.1.
class VersionedBytecode final : public mlir::BytecodeDialectInterface {
public:
  explicit VersionedBytecode(mlir::Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  void writeVersion(mlir::DialectBytecodeWriter &writer) const override;
  std::unique_ptr<mlir::DialectVersion>
  readVersion(mlir::DialectBytecodeReader &reader) const override;

  /// A type is written as its text, as MLIR would write it. But MLIR looks at the version only when
  /// it comes to something that the dialect wrote, and a later version's type may come first.
  mlir::LogicalResult writeType(mlir::Type type,
                                mlir::DialectBytecodeWriter &writer) const override;
  mlir::Type readType(mlir::DialectBytecodeReader &reader) const override;
};

} // namespace sparse_mlir::compiler
