// The interfaces by which passes find an op's rules, and how a file of rules attaches them.
#pragma once

#include "sparse-mlir/Dialect/Utils/Traits.h"

namespace sparse_mlir::compiler {

class Pullback;
class Splitter;
struct Parts;

namespace sparse {
class Sharder;
struct Placed;
} // namespace sparse

} // namespace sparse_mlir::compiler

#include "sparse-mlir/Dialect/Rules.h.inc"

namespace sparse_mlir::compiler {

using rules::DifferentiableOp;
using rules::ShardableOp;
using rules::SplittableOp;

/// Stands for the ops of MLIR's own dialects, which their file of rules lists.
using UpstreamOps = OpList<>;

/// Attaches `Model<Op, Rule>` to each of the ops for which it says `kApplies`. `Rule` calls a set
/// of overloads, so an op that lacks its overload fails the build.
template <template <class, class> class Model, class Ops, class Rule>
void attachModels(Ops ops, MLIRContext &context, Rule) {
  forEach(ops, [&]<class Op>(Op) {
    if constexpr (Model<Op, Rule>::kApplies)
      Op::template attachInterface<Model<Op, Rule>>(context);
  });
}

} // namespace sparse_mlir::compiler
