// Software prefetching of gathered rows.
#pragma once

#include <algorithm>
#include <cstdint>

namespace sparse_mlir::kernels::cpu {

constexpr int64_t kCacheLine = 64;
/// The hardware finds the rest of a longer row by itself.
constexpr int64_t kPrefetchedBytes = 512;

/// How many rows ahead to prefetch, so as to keep the memory system busy.
constexpr int64_t prefetchDistance(int64_t rowBytes) {
  constexpr int64_t kBytesInFlight = 4096;
  return kBytesInFlight / std::clamp(rowBytes, kCacheLine, kPrefetchedBytes);
}

/// `row` may be any number: a prefetch never faults.
[[gnu::always_inline]] inline void prefetchRow(const void *table, int64_t row, int64_t rowBytes) {
  uintptr_t first = reinterpret_cast<uintptr_t>(table) + static_cast<uintptr_t>(row * rowBytes);
  for (int64_t byte = 0; byte < std::min(rowBytes, kPrefetchedBytes); byte += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const void *>(first + byte));
  // Such a row may reach into one more line.
  if (rowBytes % kCacheLine != 0 && (rowBytes & (rowBytes - 1)) != 0 && rowBytes < kPrefetchedBytes)
    __builtin_prefetch(reinterpret_cast<const void *>(first + rowBytes - 1));
}

} // namespace sparse_mlir::kernels::cpu
