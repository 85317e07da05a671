#pragma once

#include "sparse-mlir/Dialect/Runtime/IR/Ops.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace sparse_mlir::compiler {

/// The kernels that a module's fused regions become. Equal regions share one.
class KernelTable : Builder {
public:
  KernelTable(MLIRContext *context, bool isForCuda) : Builder(context), isForCuda_(isForCuda) {}

  /// Gives the parameters of the call that runs the region.
  NamedAttrList add(FusedOp fused);
  NamedAttrList add(EdgeMapOp map);
  /// Compiles the kernels as far as the device needs, and appends them to `module`.
  LogicalResult finish(ModuleOp module);

private:
  struct Kernel {
    std::string code;
    int64_t summedOutputs;
    int rank;
    Location location;
  };

  IntegerAttr numberOf(Kernel kernel);

  bool isForCuda_;
  std::vector<Kernel> kernels_;
};

} // namespace sparse_mlir::compiler
