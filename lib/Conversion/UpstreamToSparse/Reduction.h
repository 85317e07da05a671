// What a nest of loops accumulates in its output.
#pragma once

#include "Body.h"

namespace sparse_mlir::compiler::upstream {

struct Accumulation {
  Block *block = nullptr;
  /// The body's argument for the output, and what it yields for it.
  Value before, after;
  /// The output before the first iteration.
  Field initial;
  /// The loops that run along the output, and the others.
  Loops kept, reduced;
  bool isSparse = false;
};

/// The output after the last iteration. Nothing if the iterations must run one by one, because the
/// body does not join the output with terms that are free of it.
std::optional<Field> accumulate(Body &body, const Accumulation &output);

/// An argument of a block, and the values of that block that are computed from it.
DenseSet<Value> dependentsOf(Value argument);

} // namespace sparse_mlir::compiler::upstream
