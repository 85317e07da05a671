#pragma once

#include "sparse-mlir/IO/Bytes.h"
#include "sparse-mlir/IO/OutputFiles.h"

namespace sparse_mlir::io {

inline bool isGzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

Bytes gunzip(std::string_view compressed, int64_t memoryLimit);

/// Compresses into `sink` what `content` writes.
void gzip(Sink sink, FunctionRef<void(Sink)> content);

} // namespace sparse_mlir::io
