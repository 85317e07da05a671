// Moving values between a pattern's entries and a dense tensor.
#pragma once

#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// The ops `densify` and `read_at`.
Ref<Tensor> densify(Context &context, const Pattern &pattern, const Tensor &values);
Ref<Tensor> readAt(Context &context, const Pattern &pattern, const Tensor &dense);

/// For each entry, its row-major position in `shape`, which broadcasts to the pattern's and has
/// more than one element. Cached.
Ref<Tensor> placesIn(Context &context, const Pattern &pattern, const Shape &shape);
/// Whether those positions are the pattern's rows.
bool hasPlaceForEachRow(const Pattern &pattern, const Shape &shape);

} // namespace sparse_mlir::runtime
