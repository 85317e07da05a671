#include "sparse-mlir/Support/Installation.h"

#include <dlfcn.h>

namespace sparse_mlir {

std::filesystem::path ownFile() {
  Dl_info symbol{};
  dladdr(reinterpret_cast<void *>(&ownFile), &symbol);
  std::error_code ignored;
  return std::filesystem::canonical(symbol.dli_fname, ignored);
}

std::filesystem::path installedFolder() {
  std::filesystem::path folder = ownFile().parent_path();
  std::error_code ignored;
  return std::filesystem::is_directory(folder / "lib", ignored) ? folder : folder.parent_path();
}

} // namespace sparse_mlir
