#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>

namespace sparse_mlir::kernels::cuda {

/// Fails with CUDA's message.
void require(cudaError_t status);

/// `ask(device)` for the current GPU. The driver is slow to answer, so each caller's lambda is
/// asked again only when the thread has changed its GPU.
template <class Ask>
bool holdsForDevice(Ask ask) {
  static thread_local int askedOf = -1;
  static thread_local bool answer = false;
  int device = 0;
  require(cudaGetDevice(&device));
  if (device != askedOf) {
    answer = ask(device);
    askedOf = device;
  }
  return answer;
}

KernelTable &kernelTable() noexcept;

struct LaunchShape {
  dim3 grid;
  dim3 block;
  unsigned sharedBytes = 0;
};

/// The bytes of one kernel parameter.
using Parameter = std::span<const std::byte>;

/// Kernels go through `enqueue`, which may hold them back to replay a repeated run of them as one
/// graph. Whatever else needs the CUDA stream gets it from `direct`.
class CudaStream : public Stream {
public:
  using Stream::Stream;

  virtual void enqueue(const void *kernel, const LaunchShape &shape,
                       std::span<const Parameter> parameters) = 0;
  /// Library work that only launches on the stream it is given, and does the same again whenever
  /// `arguments` are the same bytes. Like a kernel, it may be held back and replayed.
  using LibraryCall = void (*)(const void *arguments, cudaStream_t stream);
  virtual void enqueue(LibraryCall call, Parameter arguments) = 0;
  /// The stream itself, with all earlier work on it.
  virtual cudaStream_t direct() = 0;
  virtual int multiprocessors() const = 0;
};

inline CudaStream &of(Stream &stream) { return static_cast<CudaStream &>(stream); }

} // namespace sparse_mlir::kernels::cuda
