// How the site of a `fused` op tells which operands decide which shapes.
#pragma once

#include <cstdint>

namespace sparse_mlir::runtime {

/// A set of operands is a bit mask, with two bits for each: whether it is read as data, and whether
/// it holds sizes to broadcast to.
constexpr int kMostFusedOperands = 31;
constexpr int64_t asData(unsigned operand) { return int64_t{1} << operand; }
constexpr int64_t asSizes(unsigned operand) { return asData(operand + kMostFusedOperands); }

} // namespace sparse_mlir::runtime
