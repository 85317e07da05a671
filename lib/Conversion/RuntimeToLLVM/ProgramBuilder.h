// Collects the `sparse.program` attribute.
#pragma once

#include "sparse-mlir/Conversion/RuntimeToLLVM.h"
#include "sparse-mlir/Dialect/Runtime/IR/Ops.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler {

class ProgramBuilder : Builder {
public:
  using Builder::Builder;

  int32_t addSite(rt::CallOp call);
  /// For any other call that the runtime may have to put an error down to.
  int32_t addSite(Location location, StringRef callee, TypeRange results = {},
                  ArrayRef<NamedAttribute> attributes = {});
  void addEntry(func::FuncOp function, StringRef symbol);
  void addKernel(rt::KernelOp kernel) { kernels_.push_back(kernel->getAttrDictionary()); }
  DictionaryAttr finish(Attribute device);

private:
  NamedAttrList describeSite(Location location, StringRef callee, TypeRange results,
                             ArrayRef<NamedAttribute> attributes);

  SmallVector<Attribute> sites_, entries_, kernels_;
};

} // namespace sparse_mlir::compiler
