// NumPy's array format, for .npy files and the members of .npz files.
#pragma once

#include "RawArray.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::io {

/// `take(destination, count)` supplies the next bytes, of which there are `size` in all.
RawArray readNpyArray(runtime::Context &host, int64_t size,
                      FunctionRef<void(void *, int64_t)> take);

RawArray readNpyArray(runtime::Context &host, std::string_view bytes);

/// All that comes before the elements of a little-endian, row-major array.
std::string npyHeader(RawType type, const Shape &shape);

/// The tensor in a type that NumPy has: `bf16` becomes `f32`.
runtime::Ref<runtime::Tensor> forNumPy(runtime::Context &host,
                                       runtime::Ref<runtime::Tensor> tensor);

} // namespace sparse_mlir::io
