#include "Mailbox.h"

#include <atomic>
#include <chrono>

namespace sparse_mlir::kernels::cuda {

Mailbox::Mailbox() {
  void *function = nullptr;
  constexpr unsigned kDriverVersion = 12000;
  require(cudaGetDriverEntryPointByVersion("cuStreamWriteValue32", &function, kDriverVersion,
                                           cudaEnableDefault));
  writeValue_ = reinterpret_cast<decltype(writeValue_)>(function);
  void *memory = nullptr;
  require(cudaHostAlloc(&memory, sizeof(Shared), cudaHostAllocMapped));
  shared_ = new (memory) Shared{};
}

Mailbox::~Mailbox() { cudaFreeHost(shared_); }

void Mailbox::wait(cudaStream_t stream) {
  using Clock = std::chrono::steady_clock;
  // After this the driver takes over, which also knows of a kernel that has failed.
  constexpr std::chrono::microseconds kLongestWatch{500};
  auto address = reinterpret_cast<CUdeviceptr>(&shared_->waitsReached);
  if (writeValue_ &&
      writeValue_(stream, address, ++waits_, CU_STREAM_WRITE_VALUE_DEFAULT) == CUDA_SUCCESS)
    for (auto end = Clock::now() + kLongestWatch; Clock::now() < end;)
      if (std::atomic_ref(shared_->waitsReached).load(std::memory_order_acquire) == waits_)
        return;
  require(cudaStreamSynchronize(stream));
}

} // namespace sparse_mlir::kernels::cuda
