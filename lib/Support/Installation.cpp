#include "sparse-mlir/Support/Installation.h"

#include <dlfcn.h>
#include <link.h>

namespace sparse_mlir {

std::filesystem::path ownFile() {
  Dl_info symbol;
  link_map *file = nullptr;
  dladdr1(reinterpret_cast<void *>(&ownFile), &symbol, reinterpret_cast<void **>(&file),
          RTLD_DL_LINKMAP);
  // The loader has no name for the program itself.
  bool isLibrary = file && file->l_name[0] != '\0';
  std::error_code ignored;
  return std::filesystem::canonical(isLibrary ? file->l_name : "/proc/self/exe", ignored);
}

std::filesystem::path installedFolder() {
  std::filesystem::path folder = ownFile().parent_path();
  std::error_code ignored;
  return std::filesystem::is_directory(folder / "lib", ignored) ? folder : folder.parent_path();
}

} // namespace sparse_mlir
