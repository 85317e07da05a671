#include "sparse-mlir/IO/OutputFiles.h"

#include "Temporary.h"

#include <charconv>
#include <fcntl.h>
#include <filesystem>
#include <map>
#include <sys/stat.h>

namespace sparse_mlir::io {
namespace {

namespace fs = std::filesystem;
using Destination = OutputFiles::Destination;

/// Follows links, also to a file that does not exist yet.
Destination resolve(const std::string &name) {
  if (name == "-")
    return {name, name, true, STDOUT_FILENO};
  struct stat status{};
  bool exists = stat(name.c_str(), &status) == 0;
  if (!exists && errno != ENOENT)
    failWithErrno();
  if (exists && S_ISDIR(status.st_mode))
    fail("it is a directory");

  std::error_code error;
  for (fs::path path = fs::absolute(name, error);;) {
    fs::path folder = fs::canonical(path.parent_path(), error);
    if (error)
      fail("the directory ", printable(path.parent_path().string()), ": ", error.message());
    std::string leaf = path.filename();
    // Such as /dev/stdout: if it leads to a file, whoever opened that decides where bytes go.
    if (int descriptor = 0;
        folder == fs::canonical("/proc/self/fd", error) &&
        std::from_chars(leaf.data(), &leaf[leaf.size()], descriptor).ec == std::errc())
      return {name, name, true, descriptor};
    fs::path link = fs::read_symlink(folder / leaf, error);
    if (error)
      return {name, folder / leaf, exists && !S_ISREG(status.st_mode)};
    path = folder / link;
  }
}

void checkWritable(const Destination &destination) {
  if (destination.descriptor >= 0) {
    int flags = fcntl(destination.descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
      fail("it is closed");
    return;
  }
  if (access(destination.path.c_str(), W_OK) != 0 && errno != ENOENT)
    failWithErrno();
  if (!destination.isStream)
    Temporary::toReplace(destination.path);
}

void fill(Descriptor &file, const OutputFiles::Content &content) {
  content([&](std::string_view bytes) { file.write(bytes); });
}

void fillStream(const Destination &destination, const OutputFiles::Content &content) {
  if (destination.path == "/dev/null")
    return;
  Descriptor file(destination.descriptor >= 0
                      ? dup(destination.descriptor)
                      : open(destination.path.c_str(), O_WRONLY | O_CLOEXEC));
  fill(file, content);
  file.close();
}

/// Waits until the names in `folder` are on the disk.
void syncFolder(const std::string &folder) {
  whileWriting(folder, [&] {
    int number = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // A folder that may be written but not read cannot be synced.
    if (number >= 0 || errno != EACCES)
      Descriptor(number).sync();
  });
}

} // namespace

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

Destination OutputFiles::locate(const std::string &name) {
  return whileWriting(name, [&] { return resolve(name); });
}

Destination OutputFiles::reserve(const std::string &name) {
  return whileWriting(name, [&] {
    Destination destination = resolve(name);
    checkWritable(destination);
    if (!destination.isStream && !reserved_.insert(destination.path).second)
      fail("another output goes to the same file");
    return destination;
  });
}

void OutputFiles::add(Destination destination, Content content) {
  pending_.emplace_back(std::move(destination), std::move(content));
}

void OutputFiles::commit() {
  std::set<std::string> folders;
  // In the order of their paths, so that two processes never wait for each other.
  std::map<std::string, std::string> updatedNames;
  for (const auto &[destination, content] : pending_) {
    if (destination.isStream)
      continue;
    folders.insert(fs::path(destination.path).parent_path());
    if (destination.isUpdated)
      updatedNames[destination.path] = destination.name;
  }
  for (const std::string &folder : folders)
    removeLeftovers(folder);
  std::vector<std::unique_ptr<Temporary>> locks;
  for (const auto &updated : updatedNames)
    whileWriting(updated.second, [&] { locks.push_back(Temporary::toLock(updated.first)); });

  std::vector<std::pair<const Destination *, std::unique_ptr<Temporary>>> replacements;
  for (const auto &output : pending_) {
    if (output.first.isStream)
      continue;
    whileWriting(output.first.name, [&] {
      replacements.emplace_back(&output.first, Temporary::toReplace(output.first.path));
      Descriptor &file = replacements.back().second->file();
      fill(file, output.second);
      file.sync();
      file.close();
    });
  }
  for (const auto &output : pending_)
    if (output.first.isStream)
      whileWriting(output.first.name, [&] { fillStream(output.first, output.second); });

  {
    std::unique_lock deferred = deferSignals();
    for (const auto &replacement : replacements)
      whileWriting(replacement.first->name,
                   [&] { replacement.second->renameTo(replacement.first->path); });
  }
  for (const std::string &folder : folders)
    syncFolder(folder);
  pending_.clear();
}

} // namespace sparse_mlir::io
