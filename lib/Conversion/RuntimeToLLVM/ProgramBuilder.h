// Collects the `sparse.program` attribute.
#pragma once

#include "sparse-mlir/Conversion/Passes.h"

namespace sparse_mlir::compiler {

class ProgramBuilder : Builder {
public:
  ProgramBuilder(MLIRContext *context, StringRef device) : Builder(context), device_(device) {}

  /// For an op of the sparse dialect that becomes a call of `calleeOf(op)`.
  int32_t addSite(Operation *op);
  /// For any other call that the runtime may have to put an error down to.
  int32_t addSite(Location location, StringRef callee, TypeRange results = {},
                  ArrayRef<NamedAttribute> attributes = {});
  void addEntry(func::FuncOp function, StringRef symbol);
  /// Compiles the kernels as far as the device needs. Null after an error.
  DictionaryAttr finish();

  /// The name of the runtime op, without `sparse_rt_`.
  static std::string calleeOf(Operation *op);

private:
  struct Kernel {
    std::string code;
    int64_t summedOutputs;
    int rank;
    Location location;
  };

  NamedAttrList describeSite(Location location, StringRef callee, TypeRange results,
                             ArrayRef<NamedAttribute> attributes);
  NamedAttrList attributesOf(Operation *op);
  NamedAttrList addKernel(Operation *fused);

  std::string device_;
  SmallVector<Attribute> sites_;
  SmallVector<Attribute> entries_;
  std::vector<Kernel> kernels_;
};

} // namespace sparse_mlir::compiler
