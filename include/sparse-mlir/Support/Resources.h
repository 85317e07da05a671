// What this process may use of its machine. Of the limits of its cgroup and of those above it, in
// either version of cgroups, the tightest counts.
#pragma once

#include <cstdint>

namespace sparse_mlir {

/// The cores that its CPU affinity and its quota allow; at least 1.
int availableCores();
int64_t availableMemoryBytes();

} // namespace sparse_mlir
