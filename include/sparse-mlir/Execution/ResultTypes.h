// The ops' own inference, for a program that writes graphs. Nothing of MLIR shows in this header.
#pragma once

#include "sparse-mlir/Support/ValueType.h"

namespace sparse_mlir {

/// Verifies one use of `op`, such as `sparse.add`, and gives the types of its results.
/// `attributes` is a dictionary as a graph spells it. `declared` is empty, or chooses the results
/// as a graph's types do; they come back with every size that is known. Fails with the verifier's
/// message, which has no place.
std::vector<ValueType> inferResultTypes(const std::string &op,
                                        const std::vector<ValueType> &operands,
                                        const std::string &attributes,
                                        const std::vector<ValueType> &declared);

} // namespace sparse_mlir
