#pragma once

#include <cstdint>

namespace sparse_mlir::kernels::cpu {

constexpr int kGroupLength = 4;

/// Calls `body(i, places[i])` in order, for a body that writes at that index. Indices are loaded a
/// group ahead: many virtual machines disable speculative store bypass, and each load would then
/// wait for the address of the previous store.
template <class Index, class Body>
[[gnu::always_inline]] inline void scatterLoop(const Index *places, int64_t count,
                                               const Body &body) {
  int64_t i = 0;
#pragma GCC unroll 1
  for (; i + kGroupLength <= count; i += kGroupLength) {
    int64_t group[kGroupLength];
    for (int k = 0; k < kGroupLength; ++k)
      group[k] = places[i + k];
    // Keeps the compiler from moving the loads down again.
    asm("" ::: "memory");
    for (int k = 0; k < kGroupLength; ++k)
      body(i + k, group[k]);
  }
#pragma GCC unroll 1
  for (; i < count; ++i)
    body(i, places[i]);
}

} // namespace sparse_mlir::kernels::cpu
