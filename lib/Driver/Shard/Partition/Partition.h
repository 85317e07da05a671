// Settles which rank gets which rows of the split inputs. Both functions are collective.
#pragma once

#include "Driver/Options.h"
#include "Relations.h"

namespace sparse_mlir::driver {

/// Gives the ranks ranges of rows that hold about as many entries of the sparse `inputs`.
void divideByEntries(runtime::Context &host, Inputs inputs);

/// Goes on from those ranges: gives the ranks nodes with few edges between them, and the edges of
/// their nodes.
void partition(runtime::Context &host, Inputs inputs, Options::Partition method);

} // namespace sparse_mlir::driver
