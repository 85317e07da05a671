// Between the user's numbers of rows and their places on the ranks; see `Numbering`.
#pragma once

#include "Runtime/Distributed/Numbering.h"
#include "Shard.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {

/// In `dtype`, which is `i32` or `i64`.
Ref<Tensor> toTensor(Context &context, std::span<const int64_t> list, DType dtype = DType::I64);

/// The user's number of this rank's `row`.
inline int64_t numberOf(const Division &own, int64_t row) {
  const Numbering *numbering = Numbering::of(own.total);
  // The nodes of a rank's own sample are as many as some split rows only by chance.
  bool applies = numbering && std::ssize(numbering->numbers) == own.length();
  return applies ? numbering->numbers[row] : own.first + row;
}

/// Collective. The user's numbers of this rank's entries of a pattern, whose rows have this
/// `numbering`.
IndexList numbersOfEntries(Context &context, const Pattern &pattern, const Numbering &numbering);

/// An exchange, and the permutations before and after it.
struct Route {
  /// Collective. Each of this rank's rows goes to its place in the division `starts`.
  static Route to(Context &context, std::span<const int64_t> places, const Counts &starts);
  /// Collective.
  Ref<Tensor> move(Context &context, Ref<Tensor> rows) const;

  Ref<Grouping> pack;
  Ref<Exchange> exchange;
  Ref<Grouping> unpack;
};

/// Fails unless each element of this rank's share of an index is in `[-size, size)`. Collective.
void checkIndex(Context &context, const Tensor &index, int64_t size);

} // namespace sparse_mlir::runtime
