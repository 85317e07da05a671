#pragma once

#include <numbers>

namespace sparse_mlir::compiler {

/// The approximate `gelu` is `x * sigmoid(kGeluLinear * x + kGeluCubic * x^3)`. That is its form
/// with `tanh`, but loses no digits where `x` is negative.
constexpr double kGeluLinear = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
constexpr double kGeluCubic = 0.044715 * kGeluLinear;

} // namespace sparse_mlir::compiler
