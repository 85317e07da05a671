// Tables that spread packed elements over the chosen lanes of a vector, and pack them again.
#pragma once

#include <cstdint>

namespace sparse_mlir::kernels::cpu {

/// Of 32 bits each.
constexpr int kShuffleLanes = 8;

/// For each set of the elements in a vector, where its lanes come from; -1 for nowhere.
template <int kLanesEach>
struct Shuffles {
  static constexpr int kElements = kShuffleLanes / kLanesEach;
  static constexpr unsigned kSets = 1 << kElements;
  alignas(32) int32_t spread[kSets][kShuffleLanes] = {};
  alignas(32) int32_t pack[kSets][kShuffleLanes] = {};

  constexpr Shuffles() {
    for (unsigned set = 0; set < kSets; ++set)
      for (int lane = 0, packed = 0; lane < kShuffleLanes; ++lane) {
        bool isSelected = (set >> (lane / kLanesEach) & 1) != 0;
        spread[set][lane] = isSelected ? packed : -1;
        if (isSelected)
          pack[set][packed++] = lane;
      }
  }
};

template <int kLanesEach>
constexpr Shuffles<kLanesEach> kShuffleTable;

} // namespace sparse_mlir::kernels::cpu
