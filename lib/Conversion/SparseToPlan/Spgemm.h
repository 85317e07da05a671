// Products of two sparse values, for the rules of the ops that come to one.
#pragma once

#include "Splitter.h"

#include <map>

namespace sparse_mlir::compiler {

/// At most one of the two is a vector. Positions that `mask` lacks, if there is one, may be left
/// out.
Parts sparseProduct(Splitter &splitter, const Parts &lhs, const Parts &rhs, Value mask = {});

/// The values of the product at `mask`.
Value sparseProductAt(Splitter &splitter, const Parts &lhs, const Parts &rhs, Value mask);

/// Knows the products of a function that only masks see, and splits the ops that mask them.
class MaskedProducts {
public:
  explicit MaskedProducts(Operation *function);

  /// Splits any op. If it masks such a product, the way from there is built again within the mask.
  Splitter::Results split(Splitter &splitter, Operation *op);

private:
  struct Mask {
    Value pattern;
    /// Brings the pattern's dimensions into the order of the value's; empty if they are.
    SmallVector<int64_t> permutation = {};
  };

  static Value productAt(Splitter &splitter, Operation *product, Value mask);
  /// `original`, right at the positions of `mask` and perhaps nowhere else.
  Parts within(Splitter &splitter, Value original, const Mask &mask);

  /// The values on the way from a product to its masks, with the number of ops so far.
  DenseMap<Value, int> ways_;
  std::map<std::pair<void *, SmallVector<int64_t>>, Parts> built_;
};

} // namespace sparse_mlir::compiler
