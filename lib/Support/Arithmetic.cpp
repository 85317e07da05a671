#include "sparse-mlir/Support/Arithmetic.h"

#include <array>
#include <cstdio>

namespace sparse_mlir {

std::string formatBytes(double bytes) {
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit)
    bytes /= 1024;
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%.*f %s", unit == 0 ? 0 : 1, bytes, kUnits[unit]);
  return text.data();
}

} // namespace sparse_mlir
