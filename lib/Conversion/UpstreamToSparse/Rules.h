// How the ops of each dialect are imported.
#pragma once

#include "Emitter.h"

namespace sparse_mlir::compiler::upstream {

/// The values that replace an op's results. `conform` then gives them their types.
using Results = SmallVector<Value, 1>;

/// Each fails on an op of its dialect that it cannot import.
Results importLinalg(Emitter &emit, Operation *op);
Results importTensor(Emitter &emit, Operation *op);
Results importSparseTensor(Emitter &emit, Operation *op);

/// Replaces a `sparse_tensor.foreach` by an `scf.for` around its body, which is still to import.
Operation *loopOverEntries(Emitter &emit, Operation *op);

/// Whether it is a tensor with a `#sparse_tensor.encoding`.
bool isEncoded(Type type);
/// Any type but an encoded one stays as it is.
Type importedType(Type type);
/// `value` in the type that stands for `type`, with all the entries that its encoding stores.
Value conform(Emitter &emit, Value value, Type type);

/// Pads or joins along an axis. The result is sparse if `sparse`, whatever the parts are.
Value concatenate(Emitter &emit, ArrayRef<Value> parts, int64_t axis, bool sparse);

} // namespace sparse_mlir::compiler::upstream
