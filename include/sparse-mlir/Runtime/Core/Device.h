#pragma once

#include "sparse-mlir/Runtime/Core/Allocator.h"
#include "sparse-mlir/Runtime/Core/PlanCache.h"

namespace sparse_mlir::runtime {

/// A back end with its memory and its plans. Devices live as long as the process.
class Device {
public:
  /// `name` is `cpu`, `cuda` or `cuda:N`. Fails with the reason if there is no such device.
  static Device &open(std::string_view name);

  struct Listing {
    std::string name;
    std::string description;
  };
  /// The devices that `open` would accept.
  static std::vector<Listing> list();

  Device(std::string kind, std::unique_ptr<kernels::Backend> backend);

  /// `cpu` or `cuda`.
  const std::string &kind() const { return kind_; }
  kernels::Backend &backend() const { return *backend_; }
  Allocator &allocator() { return allocator_; }
  PlanCache &plans() { return plans_; }
  void setMemoryLimit(int64_t bytes);

private:
  /// A child of `fork` must not inherit a lock that another thread holds.
  void holdLocksAcrossFork();

  std::string kind_;
  std::unique_ptr<kernels::Backend> backend_;
  Allocator allocator_;
  PlanCache plans_;
};

} // namespace sparse_mlir::runtime
