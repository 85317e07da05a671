#include "Kernels/Common/Solve/Preconditioner.h"

#include "Kernels/CPU/Core/Family.h"
#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {
namespace {

struct RaisingLoops : Loops {
  static void raise(int32_t &word, int32_t value) {
    std::atomic_ref shared(word);
    for (int32_t seen = shared.load(std::memory_order_relaxed); seen < value;)
      if (shared.compare_exchange_weak(seen, value, std::memory_order_relaxed))
        return;
  }
};

[[maybe_unused]] const bool registered = kernelTable().add(
    PreconditionerKernels::kName, instanceOf<CommonPreconditionerKernels<RaisingLoops>>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
