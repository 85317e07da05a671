#pragma once

#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Words.h"

namespace sparse_mlir::io {

/// Runs `body`, and puts a failure down to the output `name`.
template <class Body>
auto whileWriting(const std::string &name, const Body &body) {
  try {
    return body();
  } catch (const Error &error) {
    fail("cannot write ", name == "-" ? "the standard output" : printable(name), ": ",
         error.what());
  }
}

} // namespace sparse_mlir::io
