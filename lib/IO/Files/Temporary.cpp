#include "Temporary.h"

#include "sparse-mlir/IO/OutputFiles.h"

#include <zlib.h>

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <set>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <thread>

namespace sparse_mlir::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = ".sparse-";
constexpr std::string_view kSuffix = ".tmp";
constexpr mode_t kNewPermissions = 0666;

/// The temporary files on disk. Whoever holds the mutex is not interrupted by a signal.
struct Registry {
  std::mutex mutex;
  std::set<std::string> paths;
  std::set<std::string> cleanedFolders;
  int64_t made = 0;
};

/// Never destroyed: a signal may come while the process ends.
Registry &registry() {
  static auto &registry = *new Registry();
  return registry;
}

bool isTemporaryName(std::string_view name) {
  return name.starts_with(kPrefix) && name.ends_with(kSuffix) &&
         name.find_first_not_of("0123456789-", kPrefix.size()) == name.size() - kSuffix.size();
}

bool isAt(int file, const std::string &path) {
  struct stat opened{}, named{};
  return fstat(file, &opened) == 0 && lstat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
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

bool Temporary::lock() {
  // Where the file system has no locks, nobody can show that a file is a leftover either.
  while (flock(file_->number(), LOCK_EX) != 0 && errno == EINTR) {
  }
  return isAt(file_->number(), path_);
}

std::unique_ptr<Temporary> Temporary::create(const std::string &folder, std::string_view suffix) {
  while (true) {
    std::unique_ptr<Temporary> made(new Temporary());
    std::unique_lock deferred = deferSignals();
    made->path_ = fs::path(folder) / concat(kPrefix, getpid(), "-", registry().made++, suffix);
    int number = open(made->path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, kNewPermissions);
    if (number < 0 && errno == EEXIST)
      continue;
    made->file_.emplace(number);
    if (!made->lock())
      continue;
    registry().paths.insert(made->path_);
    return made;
  }
}

std::unique_ptr<Temporary> Temporary::toReplace(const std::string &target) {
  constexpr mode_t kPermissions = 0777;
  std::unique_ptr<Temporary> made = create(fs::path(target).parent_path(), kSuffix);
  int number = made->file().number();
  if (void *page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, number, 0); page != MAP_FAILED)
    made->mapping_ = {page, [](void *start) { munmap(start, 1); }};
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    // Not every user and file system may keep these.
    std::ignore = fchown(number, old.st_uid, old.st_gid);
    fchmod(number, old.st_mode & kPermissions);
  }
  return made;
}

std::unique_ptr<Temporary> Temporary::withContents(std::string_view contents) {
  fs::path folder = fs::temp_directory_path();
  return whileWriting(folder, [&] {
    // With this suffix it is never taken for a leftover, so closing it may drop the lock.
    std::unique_ptr<Temporary> made = create(folder, ".scratch");
    made->file().write(contents);
    made->file().close();
    return made;
  });
}

std::unique_ptr<Temporary> Temporary::toLock(const std::string &target) {
  std::string name = fs::path(target).filename();
  uLong number = crc32_z(0, reinterpret_cast<const Bytef *>(name.data()), name.size());
  std::unique_ptr<Temporary> made(new Temporary());
  made->path_ = fs::path(target).replace_filename(concat(kPrefix, number, kSuffix));
  do {
    made->file_.emplace(
        open(made->path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, kNewPermissions));
  } while (!made->lock());
  std::unique_lock deferred = deferSignals();
  registry().paths.insert(made->path_);
  return made;
}

Temporary::~Temporary() {
  std::unique_lock deferred = deferSignals();
  if (registry().paths.erase(path_) > 0)
    unlink(path_.c_str());
}

void Temporary::renameTo(const std::string &target) {
  if (rename(path_.c_str(), target.c_str()) != 0)
    failWithErrno();
  registry().paths.erase(path_);
}

void removeLeftovers(const std::string &folder) {
  if (std::unique_lock deferred = deferSignals(); !registry().cleanedFolders.insert(folder).second)
    return;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const fs::path &path = entry->path();
    if (!isTemporaryName(path.filename().native()))
      continue;
    int number = open(path.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (number < 0)
      continue;
    if (Descriptor file(number); flock(number, LOCK_EX | LOCK_NB) == 0 && isAt(number, path))
      unlink(path.c_str());
  }
}

std::unique_lock<std::mutex> deferSignals() { return std::unique_lock(registry().mutex); }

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
