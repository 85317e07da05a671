#include "sparse-mlir/Runtime/Core/Device.h"

#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Installation.h"

#include <charconv>
#include <filesystem>
#include <pthread.h>

namespace sparse_mlir::runtime {
namespace {

constexpr std::string_view kPluginKinds[] = {"cuda"};

/// Cached plans may take up a third of the memory.
int64_t planCapacity(int64_t memoryLimit) { return memoryLimit / 3; }

const kernels::Plugin &loadPlugin(std::string_view kind) {
  std::filesystem::path path = pluginPath(kind);
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored))
    fail("this build has no ", kind, " plugin; build again with its compiler on the PATH");
  void *entry = pluginEntry(path, kind, "sparse_plugin");
  return *reinterpret_cast<const kernels::Plugin *(*)()>(entry)();
}

std::unique_ptr<kernels::Backend> openBackend(std::string_view kind, int ordinal) {
  if (kind == "cpu")
    return kernels::createCpuBackend();
  const kernels::Plugin &plugin = loadPlugin(kind);
  if (int count = plugin.deviceCount(); ordinal >= count)
    fail("the devices are numbered from 0, and there are ", count);
  return plugin.open(ordinal);
}

} // namespace

Device::Device(std::string kind, std::unique_ptr<kernels::Backend> backend)
    : kind_(std::move(kind)), backend_(std::move(backend)), allocator_(*backend_),
      plans_(planCapacity(allocator_.limit())) {
  if (backend_->isHost())
    holdLocksAcrossFork();
}

void Device::holdLocksAcrossFork() {
  // There is one CPU device, and it is never destroyed.
  static Device *const host = this;
  auto unlock = [] {
    host->allocator_.mutex_.unlock();
    host->plans_.mutex_.unlock();
  };
  pthread_atfork([] { std::lock(host->plans_.mutex_, host->allocator_.mutex_); }, unlock, unlock);
}

Device &Device::open(std::string_view name) {
  std::string kind(name.substr(0, name.find(':')));
  bool isKnown = name == "cpu" || std::ranges::count(kPluginKinds, kind) > 0;
  int ordinal = 0;
  if (isKnown && kind != name) {
    const char *end = name.data() + name.size();
    auto [stop, status] = std::from_chars(name.data() + kind.size() + 1, end, ordinal);
    isKnown = status == std::errc() && stop == end && ordinal >= 0;
  }
  if (!isKnown)
    fail("unknown device '", name, "'; expected cpu, cuda or cuda:N");

  // Never destroyed: a GPU driver may be gone by the time static objects are.
  static auto &devices = *new std::map<std::pair<std::string, int>, std::unique_ptr<Device>>();
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  std::unique_ptr<Device> &device = devices[{kind, ordinal}];
  if (device)
    return *device;
  checkEnvironment();
  try {
    device = std::make_unique<Device>(kind, openBackend(kind, ordinal));
  } catch (const Error &error) {
    fail("cannot use the device '", name, "': ", error.what());
  }
  return *device;
}

std::vector<Device::Listing> Device::list() {
  std::vector<Listing> listings = {{"cpu", open("cpu").backend().description()}};
  for (std::string_view kind : kPluginKinds) {
    try {
      const kernels::Plugin &plugin = loadPlugin(kind);
      for (int ordinal = 0; ordinal < plugin.deviceCount(); ++ordinal)
        listings.push_back({concat(kind, ":", ordinal), plugin.describe(ordinal)});
    } catch (const Error &) {
      continue; // Only a device that is asked for by name has to be there.
    }
  }
  return listings;
}

void Device::setMemoryLimit(int64_t bytes) {
  allocator_.setLimit(bytes);
  plans_.setCapacity(planCapacity(bytes));
}

} // namespace sparse_mlir::runtime
