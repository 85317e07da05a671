// Changes of form between what a file holds and what a type asks for.
#pragma once

#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::io {

using runtime::Context;
using runtime::HostValue;
using runtime::Ref;
using runtime::Tensor;

HostValue denseValue(Ref<Tensor> values);
HostValue cooValue(const Shape &shape, Ref<Tensor> coords, Ref<Tensor> values);

Ref<Tensor> ones(Context &host, DType dtype, const Shape &shape);
/// The transpose that reverses the order of all axes. It may share the memory of `tensor`.
Ref<Tensor> reverseAxes(Context &host, const Tensor &tensor);

/// Values of `f16` or `bf16` become `f32`.
HostValue widened(Context &host, HostValue value);
/// The canonical value in `layout`. A dense one gives its non-zeros, and a pattern gets `true`s.
HostValue inLayout(Context &host, HostValue value, Layout layout);

/// For formats that hold only matrices: drops or appends dimensions of size 1 to reach `rank`, if
/// that is possible. `value` is dense, or COO without dense dimensions.
HostValue withRank(Context &host, HostValue value, int rank);
/// A sparse value with another number of dense dimensions. Its entries may repeat.
HostValue withDenseDims(Context &host, const HostValue &value, int denseDims);

enum class Symmetry : uint8_t { General, Symmetric, Skew, Hermitian };
/// Adds the mirror image of each entry off the diagonal of a square COO matrix.
HostValue mirrored(Context &host, const HostValue &matrix, Symmetry symmetry);

} // namespace sparse_mlir::io
