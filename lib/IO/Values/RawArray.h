// What all binary formats share: an array in a file's own element type.
#pragma once

#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::io {

struct RawType {
  /// NumPy's letter (`b`, `i`, `u`, `f`, `c`, or `S` and `U` for text), or `kBrainFloat`.
  char kind;
  int64_t size;

  static constexpr char kBrainFloat = 'E';
  static RawType of(DType dtype);
  bool operator==(const RawType &) const = default;
};

struct RawArray {
  RawType type;
  Shape shape;
  bool isBigEndian = false;
  bool isColumnMajor = false;
  /// Any tensor whose memory holds the elements.
  runtime::Ref<runtime::Tensor> storage = {};
  /// If only some rows were read: how many come before them, and how many there are in all.
  int64_t firstRow = 0;
  std::optional<int64_t> wholeRows = {};

  /// Fails on overflow.
  int64_t bytes() const;
};

/// Converts by the rules of `ElementStore`, without a copy where nothing changes. A failure names
/// the element.
runtime::Ref<runtime::Tensor> toElements(runtime::Context &host, const RawArray &array,
                                         const ValueType &type);

inline std::string_view bytesOf(const runtime::Tensor &tensor) {
  return {static_cast<const char *>(tensor.data()), static_cast<size_t>(tensor.bytes())};
}

} // namespace sparse_mlir::io
