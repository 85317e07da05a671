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
  const ValueType &type() const { return type_; }
  /// Some entries, in the user's numbers, or else the rows from `firstRow` on.
  const runtime::HostValue &value() const { return value_; }
  int64_t entryCount() const { return value_.coords ? value_.coords->shape()[1] : 0; }
  int64_t firstRow() const { return firstRow_; }
  /// Sends each entry or row to the rank that has its place, and makes this rank's value.
  runtime::Ref<runtime::Object> place(runtime::Context &context) &&;

private:
  void sendEntries(const runtime::Counts &starts);

  runtime::Context *host_;
  ValueType type_;
  runtime::HostValue value_;
  int64_t firstRow_ = 0;
};

/// Gives rank 0 the whole value, in the user's numbering and the layout of `type`. The others get
/// nothing.
std::optional<runtime::HostValue> collect(runtime::Context &context, runtime::Context &host,
                                          runtime::Object &object, const ValueType &type,
                                          bool isSplit);

} // namespace sparse_mlir::driver
