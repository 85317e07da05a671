// Turns the groups of `grouped_gemm` into GEMMs. A large group is one by itself. Small ones of
// about one size are padded to it and multiplied as a batch, so that thousands take only a few
// calls.
#pragma once

#include "sparse-mlir/Runtime/Plans/Grouping.h"

#include <vector>

namespace sparse_mlir::runtime {

/// Some rows of a tensor: `count` from `first` on, or with a `list`, those that this range of it
/// names. There -1 stands for a row of zeros.
struct RowRange {
  kernels::Array list;
  int64_t first;
  int64_t count;
};

/// Groups, and equally many items of each, one group after the other.
struct Batch {
  RowRange groups;
  RowRange items;

  int64_t itemsOfEach() const { return items.count / groups.count; }
};

class Batches final : public Plan {
public:
  int64_t bytes() const override;

  /// An empty group is in none.
  std::vector<Batch> all;
  /// How many rows to work on at a time. Only a batch of one group has more.
  int64_t tileRows = 0;
  /// What the ranges point into.
  std::vector<Ref<Tensor>> lists;
};

/// For matrices of `[height, width]`, or their transposes. Neither size is 0, and there are items.
/// The first call for a grouping waits for the device.
Ref<Batches> batchesOf(Context &context, const Grouping &grouping, DType dtype, int64_t height,
                       int64_t width);

} // namespace sparse_mlir::runtime
