// What the C interface's pointers point to.
#pragma once

#include "sparse-mlir/Runtime/Core/HostValue.h"
#include "sparse-mlir/Runtime/Core/Image.h"
#include "sparse_mlir.h"

#include <map>

// NOLINTBEGIN(readability-identifier-naming)
struct sparse_module : sparse_mlir::runtime::CompiledModule {};

struct sparse_context {
  sparse_context(const char *device, sparse_mlir::kernels::StreamOptions options)
      : context(sparse_mlir::runtime::Device::open(device), options),
        host(sparse_mlir::runtime::Device::open("cpu"), {.threads = 1}) {}

  sparse_mlir::runtime::Context context;
  sparse_mlir::runtime::Context host;
  /// The number of the GPU.
  int ordinal = 0;
  std::map<const sparse_module *, sparse_mlir::runtime::Image> loaded;
};

struct sparse_value {
  sparse_mlir::runtime::Ref<sparse_mlir::runtime::Object> object;
  /// Every size in it is known.
  sparse_mlir::ValueType type;
  sparse_mlir::runtime::Device *device;
  /// Whether it was made from entries in another order than its own, or with repeats.
  bool wasRearranged = false;
  /// What `sparse_value_view` has shown.
  std::optional<sparse_mlir::runtime::HostValue> shown = {};
};
// NOLINTEND(readability-identifier-naming)

namespace sparse_mlir::capi {

/// Runs `work` unless a pointer that it needs is null. Gives whether all went well, and else leaves
/// a message.
bool attempt(std::initializer_list<const void *> needed, FunctionRef<void()> work) noexcept;

/// The same, for work on the device of `context`, which is needed too.
bool attempt(sparse_context *context, std::initializer_list<const void *> needed,
             FunctionRef<void()> work) noexcept;

void requireDevice(const sparse_value &value, const sparse_context &context);

} // namespace sparse_mlir::capi
