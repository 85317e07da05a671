// The `f32` functions that layers use most, as inline code. A call of a library would make the
// kernel around it save and reload all its vector registers.
#pragma once

#include "Lanes.h"

#include <optional>

namespace sparse_mlir::compiler {

/// The function that `Target::callMath` calls `name`, within 4 ulp whether or not the processor has
/// fused multiply-adds. Nothing if it has no polynomial here.
std::optional<Real> byPolynomial(llvm::StringRef name, Real x);

} // namespace sparse_mlir::compiler
