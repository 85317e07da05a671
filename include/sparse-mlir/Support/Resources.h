// What this process may use of its machine. Of the limits of its cgroup and of those above it, in
// either version of cgroups, the tightest counts.
#pragma once

#include <cstdint>

namespace sparse_mlir {

/// By its affinity and its quota; at least 1.
int availableCores();
int64_t availableMemoryBytes();

} // namespace sparse_mlir
