// How a map is cut up. Every cut follows from shapes and element types alone, and so does the order
// of every sum.
#pragma once

#include "Map.h"
#include "sparse-mlir/Kernels/Elementwise/Coalesce.h"

namespace sparse_mlir::kernels::cpu {

using Coordinates = std::array<int64_t, Shape::kCapacity>;

/// How an operand's part of a tile meets the block function.
enum class Access : uint8_t {
  /// In place.
  Direct,
  /// Through the operand's slot of scratch memory: an input's one value in a group of lanes,
  Splat,
  /// an input's values broadcast to the tile,
  Expanded,
  /// an output that is written with non-temporal stores,
  Streamed,
  /// an output of a half type that was computed in `f32`,
  Narrowed,
  /// or the terms of a reduced output.
  Reduced,
};

struct MapOperand {
  std::byte *data;
  DType dtype;
  Access access;
  /// The size of an element as the block function sees it.
  int64_t elementBytes;
  int64_t elements;
  /// Where its slot starts in a task's scratch memory.
  int64_t slot;
  Coordinates strides;
  /// The boxes along its reduced dimensions each leave a partial result: `[parts, elements]`.
  int64_t parts;
  Fold fold;
};

/// A *tile* is one call of the block function, small enough for the first cache: `step` indices of
/// dimension `split`, with all the dimensions after it. A *box* of tiles is one task.
struct MapPlan {
  static constexpr int kMaxOperands = 128;
  /// Filling a slot may run this far past its end.
  static constexpr int64_t kSlotSlack = 64;
  /// The slots of any problem fit.
  static constexpr int64_t kScratchBytes = 96 << 10;

  MapPlan(const MapKernel &kernel, const MapProblem &problem);

  std::span<MapOperand> outputs() { return {operands.data() + inputCount, outputCount}; }

  BlockFunction block;
  CoalescedShape shape;
  size_t inputCount;
  size_t outputCount;
  /// The inputs, then the outputs.
  std::array<MapOperand, kMaxOperands> operands;
  int split;
  int64_t step;
  /// The elements in the dimensions after `split`.
  int64_t inner;
  /// A box's size in each dimension.
  Coordinates box;
  int64_t boxCount = 1;
  /// Whether the block function gets a tile in short strips. It changes no result.
  bool runsInStrips = false;

private:
  void chooseTile();
  void chooseBox();
  void growBox(int64_t wanted, const MapOperand *reduced);
  Access inputAccess(const MapOperand &input) const;
  Access outputAccess(const MapOperand &output) const;
};

} // namespace sparse_mlir::kernels::cpu
