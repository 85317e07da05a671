// The messages for an element that an op cannot take, in the form of `Context::FaultMessage`.
#pragma once

#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::runtime {

inline std::string describeBadIndex(int64_t position, int64_t index, int64_t size) {
  return concat("index ", index, " at position ", position,
                " is out of range for a dimension of size ", size);
}

inline std::string describeBadLabel(int64_t position, int64_t label, int64_t classes) {
  return concat("the label ", label, " at position ", position, " is outside [0, ", classes, ")");
}

inline std::string describeZeroDivisor(int64_t position, int64_t, int64_t) {
  return concat("integer division by zero: the divisor is 0 at position ", position);
}

} // namespace sparse_mlir::runtime
