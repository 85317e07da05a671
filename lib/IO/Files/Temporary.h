// Temporary files. A process holds a lock on each of its own, so one without a lock was left behind
// by a process that died.
#pragma once

#include "Descriptor.h"

#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace sparse_mlir::io {

/// A file that is removed with this object, or on a signal, unless it has been renamed.
class Temporary {
public:
  /// A new file beside `target`, with its owner and permissions.
  static std::unique_ptr<Temporary> toReplace(const std::string &target);
  /// A file in the system's temporary folder, for another program to read or replace.
  static std::unique_ptr<Temporary> withContents(std::string_view contents);
  /// A lock file for `target`. Waits until no other process holds it.
  static std::unique_ptr<Temporary> toLock(const std::string &target);

  Temporary(const Temporary &) = delete;
  ~Temporary();

  const std::string &path() const { return path_; }
  Descriptor &file() { return *file_; }
  /// The caller holds `deferSignals()`.
  void renameTo(const std::string &target);

private:
  Temporary() = default;

  static std::unique_ptr<Temporary> create(const std::string &folder, std::string_view suffix);
  /// Waits for the file's lock. False if the file was removed meanwhile.
  bool lock();

  std::string path_;
  std::optional<Descriptor> file_;
  /// Keeps the lock after the file is closed: a process may have few descriptors.
  std::shared_ptr<void> mapping_;
};

/// Removes the temporary files of dead processes, the first time that it is asked for a folder.
void removeLeftovers(const std::string &folder);

/// While the result lives, a signal does not end the process.
std::unique_lock<std::mutex> deferSignals();

} // namespace sparse_mlir::io
