// Changes to folders that outlast a crash of the machine.
#pragma once

#include <string>

namespace sparse_mlir::io {

/// Waits until the names in `folder` are on the disk.
void syncFolder(const std::string &folder);

/// Makes `folder` and the missing ones above it, and waits until their names are on the disk.
void makeFolders(const std::string &folder);

} // namespace sparse_mlir::io
