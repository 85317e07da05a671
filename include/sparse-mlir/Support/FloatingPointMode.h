#pragma once

#include <cfenv>

namespace sparse_mlir {

/// While it lives, its thread rounds to the nearest, keeps subnormal numbers and traps nothing. The
/// program around us may have chosen otherwise, and for some threads only.
class DefaultFloatingPointMode {
public:
  DefaultFloatingPointMode() {
    fegetmode(&callers_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultFloatingPointMode(const DefaultFloatingPointMode &) = delete;
  ~DefaultFloatingPointMode() { fesetmode(&callers_); }

private:
  femode_t callers_{};
};

} // namespace sparse_mlir
