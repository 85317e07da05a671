// Values as literals, which `sparse-run --input` reads back:
//
//   0.5    1+2j    [[1, 2], [3, 4]]    0x3[]           scalars and dense values
//   2x3{(0, 1): 5, (1, 2): 7}    2x2{(1): [5, 7]}      sparse values
//   2x3{(0, 1), (1, 2)}                                a pattern
#pragma once

#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::runtime {

/// One line. Elements after the first `maxElements` are shown as `...`.
std::string format(const HostValue &value, int64_t maxElements);

/// Appends the shortest text that reads back as element `index` of `array`, which is on the host.
void appendElement(std::string &text, kernels::Array array, int64_t index);

/// Such as "(0, 2)".
std::string formatPosition(const Shape &position);

} // namespace sparse_mlir::runtime
