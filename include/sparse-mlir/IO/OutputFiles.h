#pragma once

#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/FunctionRef.h"
#include "sparse-mlir/Support/Words.h"

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sparse_mlir::io {

/// Takes the next bytes of a file.
using Sink = FunctionRef<void(std::string_view)>;

/// Runs `body`. If that fails, the message says that the output `name` cannot be written.
template <class Body>
auto whileWriting(const std::string &name, const Body &body) {
  return prefixErrors("cannot write " + (name == "-" ? "the standard output" : printable(name)),
                      body);
}

/// Makes `folder` and the missing ones above it, and waits until their names are on the disk.
void makeFolders(const std::string &folder);

/// Output files that are replaced together or not at all. Pipes, devices and `-`, the standard
/// output, are streams: they are written in place, once the other files are complete.
class OutputFiles {
public:
  using Content = std::function<void(Sink)>;

  struct Destination {
    /// As the user gave it.
    std::string name;
    /// With links followed.
    std::string path;
    bool isStream = false;
    /// For a stream that the process has open already, such as the standard output.
    int descriptor = -1;
    /// The new content is made from the old, so processes that write it must take turns.
    bool isUpdated = false;
  };

  /// Follows the links of `name`, and finds out whether it is a stream.
  static Destination locate(const std::string &name);
  /// Fails unless `name` can be written and no other output goes there. Changes nothing on disk.
  Destination reserve(const std::string &name);
  void add(Destination destination, Content content);
  /// Syncs each file, renames it and syncs its folder: a crash of the machine leaves the old file
  /// or the new one. Removes what dead processes have left in those folders.
  void commit();

  /// From now on, a signal that ends the process first removes temporary files. To be called
  /// before any thread is started.
  static void cleanUpOnSignals();

private:
  std::set<std::string> reserved_;
  std::vector<std::pair<Destination, Content>> pending_;
};

} // namespace sparse_mlir::io
