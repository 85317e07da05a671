#pragma once

#include "sparse-mlir/Support/ValueType.h"

#include <span>

namespace sparse_mlir::driver {

/// Makes a C identifier, with `_` for each character that one cannot hold.
std::string toIdentifier(std::string_view name);

/// Declares `PREFIX_module`, and for each function a typed `PREFIX_NAME` that calls it.
std::string makeCHeader(const std::string &prefix, std::span<const Signature> functions);

} // namespace sparse_mlir::driver
