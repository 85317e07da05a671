#pragma once

#include <cstdint>
#include <string>

namespace sparse_mlir {

constexpr int64_t ceilDiv(int64_t count, int64_t step) { return (count + step - 1) / step; }
constexpr int64_t roundUp(int64_t count, int64_t step) { return ceilDiv(count, step) * step; }

/// Such as "1.5 GiB".
std::string formatBytes(double bytes);

} // namespace sparse_mlir
