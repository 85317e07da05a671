#include "sparse-mlir/Support/Version.h"

namespace sparse_mlir {

std::string_view versionText() { return SPARSE_VERSION; }

std::array<uint64_t, 2> majorAndMinorVersion() {
  return {SPARSE_VERSION_MAJOR, SPARSE_VERSION_MINOR};
}

} // namespace sparse_mlir
