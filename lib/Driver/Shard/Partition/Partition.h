// Settles which rank gets which rows of the split inputs. All functions are collective.
#pragma once

#include "Driver/Options.h"
#include "Relations.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::driver {

/// Gives the ranks ranges of rows that hold about as many entries of the sparse `inputs`.
void divideByEntries(runtime::Context &host, Inputs inputs);

/// Goes on from those ranges: gives the ranks nodes with few edges between them, and the edges of
/// their nodes.
void partition(runtime::Context &host, Inputs inputs, Options::Partition method);

/// This rank's share of a sparse input of so many `rows`.
struct PlacedEntries {
  int64_t rows;
  const runtime::Pattern *pattern;
};

/// Puts the rows of a tensor that has one for each entry of a renumbered input, such as its
/// weights, where those entries are.
void followEntries(runtime::Context &context, std::span<const PlacedEntries> inputs);

} // namespace sparse_mlir::driver
