#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sparse_mlir {

/// Such as `0.2.0`.
std::string_view versionText();
/// The first two numbers. Only they change what the product reads and writes.
std::array<uint64_t, 2> majorAndMinorVersion();

} // namespace sparse_mlir
