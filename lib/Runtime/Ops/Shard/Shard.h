// What the ops of a rank share; see `ShardOps.td`.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"
#include "sparse-mlir/Runtime/Distributed/Ranks.h"

namespace sparse_mlir::runtime {

struct Division {
  /// From an operand.
  static Division of(const Call &call, int index);

  int64_t length() const { return last - first; }
  bool owns(int64_t row) const { return row >= first && row < last; }
  Ref<Tensor> tensor() const { return Tensor::ofIntegers({total, first, last}, 1); }

  int64_t total, first, last;
};

/// How many rows go to each rank and come from each.
class Exchange final : public Plan {
public:
  Exchange(Counts sent, Counts received) : sent(std::move(sent)), received(std::move(received)) {}
  int64_t bytes() const override { return 0; }

  const Counts sent, received;
};

} // namespace sparse_mlir::runtime
