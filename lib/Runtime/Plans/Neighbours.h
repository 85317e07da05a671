// The plans of convolution and pooling. All are cached, and none costs anything for the empty part
// of a grid. A *tap* is a position in the window, and a *site* a stored entry of the grid.
#pragma once

#include "sparse-mlir/Kernels/Convolution/Neighbours.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// The kernel map, or rulebook, of a sparse convolution; see `kernels::NeighbourTable`.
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
/// The kernel map from the sites of `from` to `to`, which holds places of the window.
Ref<Neighbours> findNeighbours(Context &context, const Pattern &from, const Pattern &to,
                               const Window &window);
/// The map from the targets back to the sources, through the same taps.
Ref<Neighbours> reversed(Context &context, const Neighbours &neighbours);
/// The same map, in an order that brings together targets with neighbours at the same taps.
Ref<Neighbours> sortedByTaps(Context &context, const Neighbours &neighbours);

} // namespace sparse_mlir::runtime
