#pragma once

#include <chrono>

namespace sparse_mlir::driver {

class Stopwatch {
public:
  /// The time since it was made.
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

} // namespace sparse_mlir::driver
