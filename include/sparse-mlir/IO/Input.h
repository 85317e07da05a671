#pragma once

#include "sparse-mlir/IO/File.h"
#include "sparse-mlir/IO/Shard.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::io {

/// Reads a file or a literal into a value that `runtime::upload` takes for `type`. It is dense or
/// sparse as the file is. A failure names the file, and the line or the element.
runtime::HostValue read(runtime::Context &host, const File &file, const ValueType &type,
                        Shard *shard = nullptr);

/// Like `read`, for bytes that are in memory already. A failure does not name the file.
runtime::HostValue readContents(runtime::Context &host, std::string_view bytes, const File &file,
                                const ValueType &type, Shard *shard = nullptr);

/// A checksum of `text`, and of the files' contents and options. Fails on a pipe.
uint64_t fingerprintOf(std::string_view text, std::span<const File> files);

/// The name of `file` in messages.
std::string nameOf(const File &file);

} // namespace sparse_mlir::io
