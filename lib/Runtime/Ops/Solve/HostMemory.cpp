#include "HostMemory.h"

#include "sparse-mlir/Runtime/Core/Device.h"
#include "sparse-mlir/Runtime/Core/LoopCache.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::runtime {
namespace {

/// Each block starts with the address of its `Buffer`.
class BufferResource final : public kernels::HostMemory {
  static constexpr int64_t kHeaderBytes = kernels::Backend::kAlignment;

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

} // namespace

Ref<Buffer> allocateOnHost(int64_t bytes) {
  static Device &host = Device::open("cpu");
  Allocator &allocator = host.allocator();
  if (Ref<Buffer> buffer = allocator.tryAllocate(bytes))
    return buffer;
  LoopCaches::clearOnThisThread();
  host.plans().clear();
  if (Ref<Buffer> buffer = allocator.tryAllocate(bytes))
    return buffer;
  auto text = [](int64_t count) { return formatBytes(static_cast<double>(count)); };
  fail("out of memory on cpu: the factors need ", text(bytes), " more, with ",
       text(allocator.statistics().liveBytes), " in use and a limit of ", text(allocator.limit()),
       "; cg and bicgstab need none");
}

kernels::HostMemory *hostMemory() {
  // Never destroyed, like the devices whose plans point to it.
  static auto *memory = new BufferResource;
  return memory;
}

} // namespace sparse_mlir::runtime
