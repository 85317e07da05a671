// Whether a pattern runs on dense tiles, and the plans that find them. The choice depends on the
// pattern and the rules alone, so a first call gives the bits of a later one. Finding tiles makes
// the host wait, so a capture takes only those that an earlier call has found.
#pragma once

#include "ViewPlan.h"
#include "sparse-mlir/Kernels/Tiles/TwoOfFour.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

#include <optional>

namespace sparse_mlir::runtime {

/// Which strips get tiles: those that gain by them, or all.
enum class Cover : uint8_t { Gainful, All };

/// Costs are times, as shares of that of the kernel for rows. Tiles must stay under this one, to
/// repay their plan.
constexpr double kHighestCost = 0.9;

class Tiling final : public Plan {
public:
  int64_t bytes() const override {
    return arrays.bytes() +
           (remainder.pattern ? remainder.pattern->bytes() + remainder.grouping->bytes() : 0);
  }

  /// Its `count` is 0 if the tiles would not pay.
  kernels::DenseTiles tiles{};
  /// The entries of the strips without tiles, if there are any, and which of the pattern's they
  /// are.
  GroupedPattern remainder;
  /// Of all tiles together.
  int64_t columns = 0;
  PlanArrays arrays;
};

/// Whether it is worth asking for `rules`. It costs next to nothing.
bool mayHaveTiles(const Pattern &pattern);

/// The tiles of the rule that a sample shows to be the best, or null unless they cost under
/// `limit`. Valid until the current op ends.
const Tiling *findTiles(Context &context, const Pattern &pattern, const kernels::TileRules &rules,
                        Cover cover, double limit = kHighestCost);

/// The same for a pattern of ranges or for its transpose, without listing its entries. The rule has
/// the height `kTileColumns`. A limit of infinity takes any tiles.
const Tiling *findTilesOfRanges(Context &context, const Pattern &pattern, bool transposed,
                                kernels::TileRule rule, double limit = kHighestCost);

/// The positions of the dense matrix that the pattern stores. Valid until the current op ends.
const kernels::SelectionWord *storedPositions(Context &context, const Pattern &pattern);

/// Nothing unless the product by two of four costs under `limit`. Valid until the current op ends.
std::optional<kernels::TwoOfFourPlan> findTwoOfFour(Context &context, const Pattern &pattern,
                                                    const kernels::ProductKind &kind, double limit);

} // namespace sparse_mlir::runtime
