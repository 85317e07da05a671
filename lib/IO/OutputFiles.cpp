#include "sparse-mlir/IO/OutputFiles.h"

#include "Descriptor.h"
#include "WriteError.h"
#include "sparse-mlir/Support/Words.h"

#include <charconv>
#include <csignal>
#include <deque>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <sys/stat.h>
#include <thread>

namespace sparse_mlir::io {
namespace {

namespace fs = std::filesystem;
using Destination = OutputFiles::Destination;

/// The temporary files on disk. Whoever holds the mutex is not interrupted by a signal.
struct Registry {
  std::mutex mutex;
  std::set<std::string> paths;
  int64_t made = 0;
};

/// Never destroyed: a signal may come while the process ends.
Registry &registry() {
  static auto &registry = *new Registry();
  return registry;
}

/// A new file beside `target`, which is removed unless it has replaced that.
class Temporary {
public:
  explicit Temporary(const std::string &target) : file(create(target)) {
    constexpr mode_t kPermissions = 0777;
    if (struct stat old{}; stat(target.c_str(), &old) == 0) {
      // Not every user and file system may keep these.
      std::ignore = fchown(file.number(), old.st_uid, old.st_gid);
      fchmod(file.number(), old.st_mode & kPermissions);
    }
  }

  ~Temporary() {
    std::scoped_lock lock(registry().mutex);
    if (registry().paths.erase(path) > 0)
      unlink(path.c_str());
  }

  std::string path;
  Descriptor file;

private:
  int create(const std::string &target) {
    std::scoped_lock lock(registry().mutex);
    while (true) {
      path = fs::path(target).replace_filename(
          concat(".sparse-", getpid(), "-", registry().made++, ".tmp"));
      int number = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (number >= 0) {
        registry().paths.insert(path);
        return number;
      }
      if (errno != EEXIST)
        failWithErrno();
    }
  }
};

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
    Temporary probe(destination.path);
}

void fill(Descriptor &file, const OutputFiles::Content &content) {
  content([&](std::string_view bytes) { file.write(bytes); });
  file.close();
}

void fillStream(const Destination &destination, const OutputFiles::Content &content) {
  if (destination.path == "/dev/null")
    return;
  Descriptor file(destination.descriptor >= 0
                      ? dup(destination.descriptor)
                      : open(destination.path.c_str(), O_WRONLY | O_CLOEXEC));
  fill(file, content);
}

void endOnSignal(sigset_t signals) {
  int received = 0;
  sigwait(&signals, &received);
  std::scoped_lock lock(registry().mutex);
  for (const std::string &path : registry().paths)
    unlink(path.c_str());
  std::signal(received, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(received);
}

} // namespace

struct ScratchFile::State : Temporary {
  using Temporary::Temporary;
};

ScratchFile::ScratchFile(std::string_view contents) {
  fs::path folder = fs::temp_directory_path();
  whileWriting(folder, [&] {
    state_ = std::make_unique<State>(folder / "sparse-scratch");
    fill(state_->file, [&](Sink sink) { sink(contents); });
  });
}

ScratchFile::~ScratchFile() = default;

const std::string &ScratchFile::path() const { return state_->path; }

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
  std::deque<Temporary> temporaries;
  std::vector<const Destination *> replaced;
  for (const auto &output : pending_) {
    if (output.first.isStream)
      continue;
    whileWriting(output.first.name,
                 [&] { fill(temporaries.emplace_back(output.first.path).file, output.second); });
    replaced.push_back(&output.first);
  }
  for (const auto &output : pending_)
    if (output.first.isStream)
      whileWriting(output.first.name, [&] { fillStream(output.first, output.second); });

  std::scoped_lock lock(registry().mutex);
  for (size_t index = 0; index < replaced.size(); ++index) {
    whileWriting(replaced[index]->name, [&] {
      if (rename(temporaries[index].path.c_str(), replaced[index]->path.c_str()) != 0)
        failWithErrno();
    });
    registry().paths.erase(temporaries[index].path);
  }
  pending_.clear();
}

void OutputFiles::cleanUpOnSignals() {
  // A closed pipe and a limit on file size are then failures of `write`.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    if (struct sigaction action{};
        sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(endOnSignal, signals).detach();
}

} // namespace sparse_mlir::io
