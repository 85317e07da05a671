// Values in the host's memory: what files are read into and written from.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/ValueType.h"

namespace sparse_mlir::runtime {

/// Every tensor in it is on the CPU device, so its `data()` can be read and written directly.
struct HostValue {
  Layout layout = Layout::Dense;
  /// Dense dimensions included.
  Shape shape;
  /// Dense: of `shape`. Sparse: `[nnz, dense dimensions...]`. Null for a pattern.
  Ref<Tensor> values;
  /// COO: `[sparse rank, nnz]`, `i32` or `i64`.
  Ref<Tensor> coords;
  /// CSR: `[rows + 1]`, running through all rows of a batch, and `[nnz]`; `i32` or `i64`.
  Ref<Tensor> offsets, columns;

  int denseDims() const { return layout == Layout::Dense || !values ? 0 : values->rank() - 1; }
};

/// Makes an argument of `type` on the device of `context`. `value` must have the type's element
/// type and a shape that conforms to it, and if both are sparse, its dense dimensions. Entries may
/// be in any order and repeat. A dense value gives a sparse type its non-zeros, and a sparse value
/// is filled in for a dense type. Fails on an index out of range.
Ref<Object> upload(Context &context, const HostValue &value, const ValueType &type);

/// Brings a value of `type` to the CPU device of `host`, in the type's layout and in canonical
/// form. The result may share memory with `object`.
HostValue download(Context &context, Context &host, Object &object, const ValueType &type);

} // namespace sparse_mlir::runtime
