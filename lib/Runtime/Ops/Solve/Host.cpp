#include "Host.h"

#include "sparse-mlir/Support/Arithmetic.h"

#include <thread>

namespace sparse_mlir::runtime {
namespace {

Device &host() {
  static Device &device = Device::open("cpu");
  return device;
}

class NoRoom final : public Error {
public:
  using Error::Error;

  std::thread::id thread = std::this_thread::get_id();
};

/// Serves containers from `allocateOnHost`. Each block starts with the address of its `Buffer`.
class BufferResource final : public kernels::HostMemory {
  static constexpr int64_t kHeaderBytes = kernels::kHostMemoryOverhead;

  void *do_allocate(size_t bytes, size_t) override {
    Buffer *buffer = allocateOnHost(static_cast<int64_t>(bytes) + kHeaderBytes).detach();
    *static_cast<Buffer **>(buffer->data()) = buffer;
    return static_cast<std::byte *>(buffer->data()) + kHeaderBytes;
  }

  void do_deallocate(void *data, size_t, size_t) override {
    (*reinterpret_cast<Buffer **>(static_cast<std::byte *>(data) - kHeaderBytes))->release();
  }

  bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }
};

kernels::Stream &hostStream(Context &context) {
  if (context.isHost())
    return context.stream();
  thread_local Context onHost(host());
  return onHost.stream();
}

} // namespace

Allocator &hostAllocator() { return host().allocator(); }

kernels::HostMemory *hostMemory() {
  // Never destroyed, like the devices whose plans point to it.
  static auto *memory = new BufferResource;
  return memory;
}

Ref<Buffer> allocateOnHost(int64_t bytes) {
  Allocator &allocator = hostAllocator();
  if (Ref<Buffer> buffer = allocator.tryAllocate(bytes))
    return buffer;
  LoopCaches::clearOnThisThread();
  host().plans().clear();
  if (Ref<Buffer> buffer = allocator.tryAllocate(bytes))
    return buffer;
  auto text = [](int64_t count) { return formatBytes(static_cast<double>(count)); };
  throw NoRoom(concat("out of memory on cpu: the factors need ", text(bytes), " more, with ",
                      text(allocator.statistics().liveBytes), " in use and a limit of ",
                      text(allocator.limit()), "; solve with cg or bicgstab needs none"));
}

void runOnHost(Context &context, FunctionRef<void(kernels::Stream &)> work) {
  try {
    return work(hostStream(context));
  } catch (const NoRoom &error) {
    if (error.thread == std::this_thread::get_id())
      throw;
  }
  LoopCaches::clearOnThisThread();
  work(hostStream(context));
}

} // namespace sparse_mlir::runtime
