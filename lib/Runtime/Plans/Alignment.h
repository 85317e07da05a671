#pragma once

#include "PatternArrays.h"
#include "sparse-mlir/Kernels/Structure/Realign.h"

namespace sparse_mlir::runtime {

/// Which entries of two patterns are the same: the k-th selected in one is the k-th in the other.
class Alignment final : public Plan {
public:
  Alignment(const Selection &from, const Selection &to)
      : from(from.simplified()), to(to.simplified()) {}

  int64_t bytes() const override {
    return (from.words ? from.words->bytes() : 0) + (to.words ? to.words->bytes() : 0);
  }

  const Selection from;
  const Selection to;
};

/// These do what the `plan` ops `union`, `intersect` and `align` do.
Ref<Pattern> unite(Context &context, Pattern &a, Pattern &b);
Ref<Pattern> intersect(Context &context, Pattern &a, Pattern &b);
Ref<Alignment> align(Context &context, const Pattern &from, const Pattern &to);

/// Stream compaction: the selected blocks of `values`, whose memory it may share.
Ref<Tensor> pack(Context &context, const Selection &selection, const Tensor &values);
/// The inverse: blocks for all positions, 0 where none is selected. May share memory likewise.
Ref<Tensor> spread(Context &context, const Selection &selection, const Tensor &values);
/// Moves the blocks at the positions `from` to the positions `to`.
inline Ref<Tensor> realign(Context &context, const Selection &from, const Selection &to,
                           const Tensor &values) {
  return spread(context, to, *pack(context, from, values));
}

inline int64_t blockBytes(const Tensor &values) {
  return values.shape().from(1).elements() * sizeOf(values.dtype());
}

/// The shape of `count` blocks like those of `values`.
inline Shape blocksLike(const Tensor &values, int64_t count) {
  return Shape{count} + values.shape().from(1);
}

} // namespace sparse_mlir::runtime
