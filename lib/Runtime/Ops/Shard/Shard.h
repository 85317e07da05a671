// What the ops on values that are split over ranks share.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"
#include "sparse-mlir/Runtime/Distributed/Ranks.h"

namespace sparse_mlir::runtime {

/// This rank's part of a partition of rows: `[first, last)` among `total`.
struct Division {
  /// From an operand, which holds what `sizes` gives.
  static Division of(const Shape &sizes);

  int64_t length() const { return last - first; }
  bool owns(int64_t row) const { return row >= first && row < last; }
  Shape sizes() const { return {total, first, last}; }

  int64_t total, first, last;
};

/// How many rows go to each rank and come from each.
class Exchange final : public Plan {
public:
  Exchange(Counts sent, Counts received) : sent(std::move(sent)), received(std::move(received)) {}
  int64_t bytes() const override { return 0; }

  const Counts sent, received;
};

struct PlannedExchange {
  Ref<Exchange> plan;
  /// The rows that this rank sends, rank by rank.
  Ref<Tensor> sent;
};

/// Collective: how this rank, which has `ownRows`, gets the rows `needed`, which ascend.
PlannedExchange planExchange(Context &context, std::span<const int64_t> needed, int64_t ownRows);

/// Lets the host read a tensor, which it copies only from another device.
class HostCopy {
public:
  HostCopy(Context &context, const Tensor &tensor)
      : array(tensor.array()), size(tensor.elements()) {
    if (context.isHost())
      return;
    copy_.resize(tensor.bytes());
    tensor.download(context, array.data = copy_.data());
  }

  /// For `i32` and `i64`.
  int64_t operator[](int64_t at) const { return kernels::IndexArray(array)[at]; }

  kernels::Array array;
  const int64_t size;

private:
  std::vector<char> copy_;
};

} // namespace sparse_mlir::runtime
