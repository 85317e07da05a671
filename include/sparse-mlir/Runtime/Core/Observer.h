#pragma once

#include "sparse-mlir/Runtime/Core/Site.h"

namespace sparse_mlir::runtime {

/// A hook around every runtime op, for profiling. The device is idle at both calls.
class Observer {
public:
  virtual ~Observer() = default;
  virtual void before(const Site &site) = 0;
  virtual void after(const Site &site) = 0;
};

} // namespace sparse_mlir::runtime
