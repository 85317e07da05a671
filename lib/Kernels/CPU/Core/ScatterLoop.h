#pragma once

#include <cstdint>

namespace sparse_mlir::kernels::cpu {

constexpr int kGroupLength = 4;

/// Calls `body(i, places[i])` in order, for a body that writes at that place. Places are read a
/// group ahead, because where loads may not pass stores, as in many virtual machines, each would
/// wait until the one before it is known.
template <class Index, class Body>
[[gnu::always_inline]] inline void scatterLoop(const Index *places, int64_t count,
                                               const Body &body) {
  int64_t i = 0;
#pragma GCC unroll 1
  for (; i + kGroupLength <= count; i += kGroupLength) {
    int64_t group[kGroupLength];
    for (int k = 0; k < kGroupLength; ++k)
      group[k] = places[i + k];
    // Or else the compiler may move the loads down again.
    asm("" ::: "memory");
    for (int k = 0; k < kGroupLength; ++k)
      body(i + k, group[k]);
  }
#pragma GCC unroll 1
  for (; i < count; ++i)
    body(i, places[i]);
}

} // namespace sparse_mlir::kernels::cpu
