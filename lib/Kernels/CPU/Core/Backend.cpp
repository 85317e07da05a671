#include "Parallel.h"
#include "ThreadPool.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Resources.h"

#include <hwy/targets.h>

#include <cstring>
#include <mutex>
#include <sys/mman.h>

namespace sparse_mlir::kernels::cpu {
namespace {

class CpuStream final : public Stream {
public:
  CpuStream(Workspace &workspace, int threads) : Stream(workspace), pool(threads) {}

  void upload(void *device, const void *host, int64_t bytes) override { copy(device, host, bytes); }
  void download(void *host, const void *device, int64_t bytes) override {
    copy(host, device, bytes);
  }
  void copy(void *to, const void *from, int64_t bytes) override {
    parallelFor(*this, bytes, kChunkBytes, [&](int64_t begin, int64_t end) {
      std::memcpy(static_cast<char *>(to) + begin, static_cast<const char *>(from) + begin,
                  end - begin);
    });
  }
  void setBytes(void *device, uint8_t byte, int64_t bytes) override {
    parallelFor(*this, bytes, kChunkBytes, [&](int64_t begin, int64_t end) {
      std::memset(static_cast<char *>(device) + begin, byte, end - begin);
    });
  }
  void synchronize() override {}

  ThreadPool pool;

private:
  static constexpr int64_t kChunkBytes = 1 << 19;
};

constexpr int64_t kHugePage = 2 << 20;

class CpuBackend final : public Backend {
public:
  CpuBackend() {
    // Better targets have lower bits.
    std::string_view limit = environment("SPARSE_CPU_ISA");
    if (limit == "avx2")
      hwy::DisableTargets(HWY_AVX2 - 1);
    else if (limit == "portable")
      hwy::DisableTargets(2 * HWY_AVX2 - 1);
  }

  bool isHost() const override { return true; }

  std::string description() const override {
    int64_t targets = hwy::SupportedTargets();
    const char *isa = "portable";
    if ((targets & HWY_AVX3) != 0)
      isa = "AVX-512";
    else if ((targets & HWY_AVX2) != 0)
      isa = "AVX2";
    return concat(availableCores(), " cores, ", isa);
  }

  int64_t memoryBytes() const override { return availableMemoryBytes(); }

  void *allocate(int64_t bytes) override {
    // Huge pages spare gathers most of their TLB misses.
    void *data = nullptr;
    if (posix_memalign(&data, bytes >= kHugePage ? kHugePage : kAlignment, bytes) != 0)
      return nullptr;
    if (bytes >= kHugePage)
      madvise(data, bytes, MADV_HUGEPAGE);
    return data;
  }

  void deallocate(void *data, int64_t bytes) override {
    // `free` keeps the pages of a block that lies amid its heap.
    if (bytes >= kHugePage)
      madvise(data, bytes - bytes % kHugePage, MADV_DONTNEED);
    std::free(data);
  }

  std::unique_ptr<Stream> createStream(Workspace &workspace, StreamOptions options) override {
    int threads = options.threads > 0 ? options.threads : availableCores();
    return std::make_unique<CpuStream>(workspace, threads);
  }

  const KernelTable &kernelTable() const override { return cpu::kernelTable(); }
};

} // namespace

KernelTable &kernelTable() noexcept {
  static KernelTable table;
  return table;
}

int threadCount(Stream &stream) { return static_cast<CpuStream &>(stream).pool.threads(); }

void parallelTasks(Stream &stream, int64_t tasks, FunctionRef<void(int64_t, int)> body) {
  static_cast<CpuStream &>(stream).pool.run(tasks, body);
}

void report(Check check, int64_t position, int64_t value) {
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  Fault &fault = *check.fault;
  if (fault.check == 0 || (fault.check == check.id && position < fault.position))
    fault = {0, check.id, position, value};
}

} // namespace sparse_mlir::kernels::cpu

std::unique_ptr<sparse_mlir::kernels::Backend> sparse_mlir::kernels::createCpuBackend() {
  return std::make_unique<cpu::CpuBackend>();
}
