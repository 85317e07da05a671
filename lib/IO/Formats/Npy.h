// NumPy's array format, for .npy files and the members of .npz files.
#pragma once

#include "Format.h"
#include "IO/Values/RawArray.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::io {

/// Given an array's number of rows, returns those to read. A column-major array is read whole.
using RowChoice = std::function<Shard::Range(int64_t)>;

/// `take(destination, count)` supplies the next bytes, of which there are `size` in all. Without a
/// destination it passes over them.
RawArray readNpyArray(runtime::Context &host, int64_t size, FunctionRef<void(void *, int64_t)> take,
                      const RowChoice &rows = {});

RawArray readNpyArray(runtime::Context &host, std::string_view bytes, const Shard *shard = nullptr,
                      const RowChoice &rows = {});

/// A dense value from `read(rows)`, which for a shard is asked for only its rows.
runtime::HostValue readDense(const Reading &reading, FunctionRef<RawArray(const RowChoice &)> read);

/// The .npy header of a little-endian, row-major array.
std::string npyHeader(RawType type, const Shape &shape);

/// The tensor in a type that NumPy has: `bf16` becomes `f32`.
runtime::Ref<runtime::Tensor> forNumPy(runtime::Context &host,
                                       runtime::Ref<runtime::Tensor> tensor);

} // namespace sparse_mlir::io
