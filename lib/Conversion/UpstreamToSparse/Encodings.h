// The encodings of `sparse_tensor`.
//
// A value of ours always has its dimensions in their own order, whatever the order of the levels.
// All that is left of an encoding is which zeros it stores: those of the dense levels at its end.
#pragma once

#include "Emitter.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

namespace sparse_mlir::compiler::upstream {

using sparse_tensor::getSparseTensorEncoding;
using sparse_tensor::LevelType;
using Encoding = sparse_tensor::SparseTensorEncodingAttr;

/// How the dimensions of a tensor are cut into levels.
class Levels {
public:
  explicit Levels(Encoding encoding);

  /// With one dimension for each level, but not yet in their order.
  Value cut(Emitter &emit, Value value) const;
  Value toLevels(Emitter &emit, Value value) const {
    return emit.transpose(cut(emit, value), axes);
  }
  Value fromLevels(Emitter &emit, Value value) const;

  /// For each level, its dimension in what `cut` gives.
  SmallVector<int64_t> axes;

private:
  /// For each dimension, the size of its blocks, or 0.
  SmallVector<int64_t> blocks_;
};

} // namespace sparse_mlir::compiler::upstream
