#pragma once

#include "Driver/Options.h"

namespace sparse_mlir::driver {

/// Times are in milliseconds.
struct BenchmarkReport {
  std::string function, device;
  int64_t calls = 0;
  /// The time to load leaves out that to partition.
  double compile = 0, load = 0, partition = 0;
  /// The times of the calls with and without cleared plans, each sorted.
  std::vector<double> cold, warm;
  /// The peak memory of the device's allocator and of the whole process, on the rank that has most.
  int64_t peakBytes = 0, residentBytes = 0;
  /// Requests for memory from the system during the warm calls.
  int64_t systemAllocations = 0;
  /// What all ranks send to each other in one warm call.
  int64_t sentBytes = 0;

  std::string json() const;
  std::string summary() const;
};

/// Fills in all of the report but the times before the calls. `results` are the last call's.
BenchmarkReport benchmark(Executable &executable, runtime::Context &context,
                          const Executable::Values &arguments, const Options &options,
                          Executable::Values &results);

} // namespace sparse_mlir::driver
