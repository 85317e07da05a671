#include "sparse-mlir/Support/Resources.h"

#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Error.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sched.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace sparse_mlir {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

/// Adds the folders from `mount` down to that of `group`. A container may have only its own part of
/// the tree mounted, and then the first names of the path are missing.
void addFolders(const fs::path &mount, const fs::path &group, std::vector<fs::path> &folders) {
  for (auto first = group.begin(); first != group.end(); ++first) {
    std::vector<fs::path> chain = {mount};
    for (auto name = first; name != group.end(); ++name)
      chain.push_back(chain.back() / *name);
    if (std::error_code ignored; fs::is_directory(chain.back(), ignored)) {
      folders.insert(folders.end(), chain.begin(), chain.end());
      return;
    }
  }
  folders.push_back(mount);
}

/// The folder of each cgroup that can limit this process's use of `controller`.
std::vector<fs::path> cgroupFolders(const std::string &controller) {
  std::string_view root = environment("SPARSE_SYSTEM_ROOT");
  fs::path mounts = concat(root, "/sys/fs/cgroup");
  std::vector<fs::path> folders;
  // Each line is `number:controllers:path`, with no controllers in version 2.
  std::ifstream lines(concat(root, "/proc/self/cgroup"));
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    fs::path group = fs::path(path).relative_path();
    if (controllers.empty())
      addFolders(mounts, group, folders);
    else if (concat(",", controllers, ",").find("," + controller + ",") != std::string::npos)
      for (const std::string &name : {controller, controllers})
        addFolders(mounts / name, group, folders);
  }
  return folders;
}

/// A word such as `max` or `-1` in its place means that there is no limit.
int64_t readLimit(std::istream &&file) {
  int64_t limit = 0;
  return file >> limit && limit > 0 ? limit : kUnlimited;
}

int64_t coresOfQuota() {
  int64_t cores = kUnlimited;
  auto lower = [&](int64_t quota, int64_t period) {
    if (quota > 0 && period > 0 && std::max(quota, period) < kUnlimited)
      cores = std::min(cores, ceilDiv(quota, period));
  };
  for (const fs::path &folder : cgroupFolders("cpu")) {
    if (int64_t quota = 0, period = 0; std::ifstream(folder / "cpu.max") >> quota >> period)
      lower(quota, period);
    lower(readLimit(std::ifstream(folder / "cpu.cfs_quota_us")),
          readLimit(std::ifstream(folder / "cpu.cfs_period_us")));
  }
  return cores;
}

} // namespace

int availableCores() {
  static const int64_t quota = coresOfQuota();
  cpu_set_t allowed;
  int64_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : std::thread::hardware_concurrency();
  return static_cast<int>(std::clamp<int64_t>(cores, 1, quota));
}

int64_t availableMemoryBytes() {
  int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const fs::path &folder : cgroupFolders("memory"))
    for (const char *name : {"memory.max", "memory.limit_in_bytes"})
      bytes = std::min(bytes, readLimit(std::ifstream(folder / name)));
  return bytes;
}

} // namespace sparse_mlir
