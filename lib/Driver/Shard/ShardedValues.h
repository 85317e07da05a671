// Moves values that are sharded by rows between files and ranks. All functions are collective.
#pragma once

#include "sparse-mlir/IO/File.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"
#include "sparse-mlir/Runtime/Distributed/Ranks.h"

namespace sparse_mlir::driver {

/// What one rank has read of a file.
class InputShard {
public:
  InputShard(runtime::Context &host, const io::File &file, const ValueType &type);

  int64_t wholeRows() const { return value_.shape[0]; }
  /// Divides the rows, which all `parts` have in common, so that ranks get about as many entries.
  static runtime::Counts balance(std::span<const InputShard *const> parts);
  /// Sends each entry to the rank that has its row, and makes this rank's value.
  runtime::Ref<runtime::Object> place(runtime::Context &context) &&;

private:
  void sendEntries(const runtime::Counts &starts);

  runtime::Context *host_;
  ValueType type_;
  runtime::HostValue value_;
};

/// Gives rank 0 the whole value, in the layout of `type`. The others get nothing.
std::optional<runtime::HostValue> collect(runtime::Context &context, runtime::Context &host,
                                          runtime::Object &object, const ValueType &type,
                                          bool isSplit);

} // namespace sparse_mlir::driver
