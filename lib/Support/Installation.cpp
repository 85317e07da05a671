#include "sparse-mlir/Support/Installation.h"

#include "sparse-mlir/Support/Error.h"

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

std::filesystem::path pluginPath(std::string_view name) {
  return installedFolder() / "lib" / concat("libsparse-", name, ".so");
}

void *pluginEntry(const std::filesystem::path &path, std::string_view title, const char *symbol,
                  bool sharesSymbols) {
  void *library = dlopen(path.c_str(), RTLD_NOW | (sharesSymbols ? RTLD_GLOBAL : RTLD_LOCAL));
  void *entry = library ? dlsym(library, symbol) : nullptr;
  if (!entry)
    fail("cannot load the ", title, " plugin: ", dlerror());
  return entry;
}

} // namespace sparse_mlir
