// The plans of convolution and pooling. All are cached, and none costs anything for the empty part
// of a grid.
#pragma once

#include "sparse-mlir/Kernels/Convolution/Neighbours.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// See `kernels::NeighbourTable`.
class Neighbours final : public Plan {
public:
  /// Uninitialised.
  Neighbours(Context &context, const Shape &window, int64_t sourceCount, int64_t targetCount,
             bool isSymmetric, Ref<Tensor> order = {});

  kernels::NeighbourTable view() const;
  int64_t bytes() const override { return sources_->bytes() + (order_ ? order_->bytes() : 0); }

  const Shape window;
  const int64_t sourceCount;
  const int64_t targetCount;
  /// Whether, with its taps read backwards, it is its own reverse.
  const bool isSymmetric;

private:
  Ref<Tensor> sources_, order_;
};

/// The places of `window` at which it holds an entry of `pattern`.
Ref<Pattern> occupiedWindows(Context &context, const Pattern &pattern, const Window &window);
/// `to` holds places of the window in `from`.
Ref<Neighbours> findNeighbours(Context &context, const Pattern &from, const Pattern &to,
                               const Window &window);
/// From the targets to the sources, through the same taps.
Ref<Neighbours> reversed(Context &context, const Neighbours &neighbours);
/// In an order that brings targets with neighbours at the same taps together.
Ref<Neighbours> sortedByTaps(Context &context, const Neighbours &neighbours);

} // namespace sparse_mlir::runtime
