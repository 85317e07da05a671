#pragma once

#include "Driver/Options.h"

namespace sparse_mlir::driver {

/// Times are in milliseconds.
struct BenchmarkReport {
  std::string function, device;
  int64_t calls = 0;
  double compile = 0, load = 0;
  /// Each in rising order.
  std::vector<double> cold, warm;
  /// Of the device's blocks in use and of the whole process, on the rank that has most.
  int64_t peakBytes = 0, residentBytes = 0;
  /// During the warm calls.
  int64_t systemAllocations = 0;
  /// From rank to rank in one warm call, by all ranks.
  int64_t sentBytes = 0;

  std::string json() const;
  std::string summary() const;
};

/// Fills in all of the report but the times to compile and to load. `results` are the last call's.
BenchmarkReport benchmark(Executable &executable, runtime::Context &context,
                          const Executable::Values &arguments, const Options &options,
                          Executable::Values &results);

} // namespace sparse_mlir::driver
