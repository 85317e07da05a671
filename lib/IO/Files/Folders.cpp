#include "sparse-mlir/IO/Folders.h"

#include "Descriptor.h"
#include "WriteError.h"

#include <fcntl.h>
#include <filesystem>

namespace sparse_mlir::io {

namespace fs = std::filesystem;

void syncFolder(const std::string &folder) {
  whileWriting(folder, [&] {
    int number = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // A folder that may be written but not read cannot be synced.
    if (number >= 0 || errno != EACCES)
      Descriptor(number).sync();
  });
}

void makeFolders(const std::string &folder) {
  std::error_code error;
  fs::path path;
  for (const fs::path &name : fs::absolute(folder, error)) {
    fs::path parent = path;
    path /= name;
    if (fs::create_directory(path, error))
      syncFolder(parent);
    if (error)
      break;
  }
  if (error)
    fail("cannot make the folder ", printable(folder), ": ", error.message());
}

} // namespace sparse_mlir::io
