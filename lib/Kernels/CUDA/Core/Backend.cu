#include "Hazards.h"
#include "Launch.cuh"
#include "LaunchQueue.h"
#include "Mailbox.h"
#include "sparse-mlir/Kernels/Core/Overlap.h"
#include "sparse-mlir/Kernels/Core/Sharing.h"

#include <cstring>
#include <cuda.h>
#include <dlfcn.h>

namespace sparse_mlir::kernels::cuda {
namespace {

/// A few bytes travel as a kernel's parameter, which is quicker than a copy and can be replayed.
struct SmallBytes {
  static constexpr int kCapacity = 128;
  unsigned char bytes[kCapacity];
};

__global__ void storeSmall(unsigned char *to, const __grid_constant__ SmallBytes from) {
  to[threadIdx.x] = from.bytes[threadIdx.x];
}

__global__ void copySmall(unsigned char *to, const unsigned char *from) {
  to[threadIdx.x] = from[threadIdx.x];
}

/// The arguments of a copy, or with no `from` of a fill, in words so that they have no padding.
struct Transfer {
  void *to;
  const void *from;
  int64_t byte, bytes;

  static void run(const void *arguments, cudaStream_t stream) {
    const auto &[to, from, byte, bytes] = *static_cast<const Transfer *>(arguments);
    require(from ? cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream)
                 : cudaMemsetAsync(to, static_cast<int>(byte), bytes, stream));
  }
};

class QueuedStream final : public CudaStream {
public:
  QueuedStream(Workspace &workspace, int multiprocessors, bool replays)
      : CudaStream(workspace), queue_(replays), multiprocessors_(multiprocessors) {}

  void upload(void *device, const void *host, int64_t bytes) override {
    if (bytes > SmallBytes::kCapacity) {
      refuseCapture("copies an array from the host");
      require(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, direct()));
    } else if (bytes > 0) {
      SmallBytes small{};
      std::memcpy(small.bytes, host, bytes);
      launch(*this, storeSmall, blocks(1, static_cast<int>(bytes)),
             static_cast<unsigned char *>(device), small);
    }
  }
  void download(void *host, const void *device, int64_t bytes) override {
    refuseCapture("reads a value or a size from the GPU");
    if (bytes == 0 || bytes > Mailbox::kCapacity) {
      require(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, direct()));
      return require(cudaStreamSynchronize(direct()));
    }
    launch(*this, copySmall, blocks(1, static_cast<int>(bytes)), mailbox_.bytes(),
           static_cast<const unsigned char *>(device));
    synchronize();
    std::memcpy(host, mailbox_.bytes(), bytes);
  }
  void copy(void *to, const void *from, int64_t bytes) override { transfer({to, from, 0, bytes}); }
  void setBytes(void *device, uint8_t byte, int64_t bytes) override {
    transfer({device, nullptr, byte, bytes});
  }
  void synchronize() override {
    refuseCapture("waits for the GPU");
    mailbox_.wait(direct());
  }
  void endRepeatable() override { queue_.flush(); }

  void enqueue(const void *kernel, const LaunchShape &shape,
               std::span<const Parameter> parameters) override {
    queue_.add(kernel, shape, parameters);
  }
  void enqueue(LibraryCall call, Parameter arguments) override { queue_.add(call, arguments); }
  cudaStream_t direct() override {
    queue_.flush();
    return queue_.stream();
  }
  int multiprocessors() const override { return multiprocessors_; }
  LaunchQueue &queue() { return queue_; }

private:
  void refuseCapture(const char *reason) const {
    if (queue_.isCaptured())
      fail("this cannot be captured in a CUDA graph, as it ", reason);
  }

  void transfer(const Transfer &work) {
    if (work.bytes > 0)
      queue_.add(Transfer::run, std::as_bytes(std::span(&work, 1)));
  }

  Mailbox mailbox_;
  LaunchQueue queue_;
  int multiprocessors_;
};

struct Hints final : OverlapHints {
  void beginOp(Stream &stream) const override {
    static_cast<QueuedStream &>(stream).queue().beginOp();
  }
  void endOp(Stream &stream, std::span<const void *const> readOnly) const override {
    static_cast<QueuedStream &>(stream).queue().endOp(readOnly);
  }
};

/// The driver's API restores a thread to having no device. The runtime's API would start device 0.
struct DriverContexts {
  static const DriverContexts &get() {
    static const DriverContexts functions;
    return functions;
  }

  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  decltype(&cuCtxGetCurrent) getCurrent =
      reinterpret_cast<decltype(getCurrent)>(dlsym(driver, "cuCtxGetCurrent"));
  decltype(&cuCtxSetCurrent) setCurrent =
      reinterpret_cast<decltype(setCurrent)>(dlsym(driver, "cuCtxSetCurrent"));
};

struct Sharing final : DeviceSharing {
  void *select(int ordinal) const override {
    CUcontext previous = nullptr;
    DriverContexts::get().getCurrent(&previous);
    require(cudaSetDevice(ordinal));
    return previous;
  }
  void restore(void *previous) const noexcept override {
    DriverContexts::get().setCurrent(static_cast<CUcontext>(previous));
  }
  void beginWriting(void *data, int64_t bytes) const override { addBlock(data, bytes); }
  void endWriting(void *data) const override { removeBlock(data); }
  bool redirect(Stream &stream, void *foreign) const override {
    return static_cast<QueuedStream &>(stream).queue().redirect(static_cast<cudaStream_t>(foreign));
  }
  void endCapture(Stream &stream) const override {
    static_cast<QueuedStream &>(stream).queue().endCapture();
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Hints>() && kernelTable().add<Sharing>();

cudaDeviceProp propertiesOf(int ordinal) {
  cudaDeviceProp properties;
  require(cudaGetDeviceProperties(&properties, ordinal));
  return properties;
}

std::string describeDevice(const cudaDeviceProp &properties) {
  return concat(properties.name, ", ", formatBytes(static_cast<double>(properties.totalGlobalMem)));
}

class CudaBackend final : public Backend {
public:
  explicit CudaBackend(int ordinal) : ordinal_(ordinal), properties_(propertiesOf(ordinal)) {
    if (properties_.major < 8)
      fail(properties_.name, " has compute capability ", properties_.major, ".", properties_.minor,
           ", and 8.0 is the least supported");
  }

  bool isHost() const override { return false; }
  std::string description() const override { return describeDevice(properties_); }
  int64_t memoryBytes() const override { return static_cast<int64_t>(properties_.totalGlobalMem); }

  void *allocate(int64_t bytes) override {
    void *data = nullptr;
    if (cudaMalloc(&data, bytes) == cudaSuccess) {
      addBlock(data, bytes);
      return data;
    }
    cudaGetLastError();
    return nullptr;
  }
  void deallocate(void *data, int64_t) override {
    LaunchQueue::forgetAll();
    removeBlock(data);
    cudaFree(data);
  }

  std::unique_ptr<Stream> createStream(Workspace &workspace, StreamOptions options) override {
    require(cudaSetDevice(ordinal_));
    return std::make_unique<QueuedStream>(workspace, properties_.multiProcessorCount,
                                          options.replay);
  }
  const KernelTable &kernelTable() const override { return cuda::kernelTable(); }

private:
  int ordinal_;
  cudaDeviceProp properties_;
};

class CudaPlugin final : public Plugin {
public:
  int deviceCount() const override {
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInitializationError)
      fail("CUDA cannot start, as happens in a fork of a process that has used it; spawn workers "
           "instead");
    if (status != cudaSuccess)
      fail("no NVIDIA GPU with a working driver was found (", cudaGetErrorString(status), ")");
    return count;
  }
  std::string describe(int ordinal) const override { return describeDevice(propertiesOf(ordinal)); }
  std::unique_ptr<Backend> open(int ordinal) const override {
    return std::make_unique<CudaBackend>(ordinal);
  }
};

} // namespace

void require(cudaError_t status) {
  if (status != cudaSuccess)
    fail("CUDA failed: ", cudaGetErrorString(status));
}

KernelTable &kernelTable() noexcept {
  static KernelTable table;
  return table;
}

extern "C" [[gnu::visibility("default")]] const Plugin *sparse_plugin() {
  static const CudaPlugin plugin;
  return &plugin;
}

} // namespace sparse_mlir::kernels::cuda
