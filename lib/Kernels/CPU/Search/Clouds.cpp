#include "Kernels/Common/Search/Clouds.h"

#include "Kernels/CPU/Structure/RadixSort.h"

namespace sparse_mlir::kernels::cpu {
namespace {

struct AddingLoops : Loops {
  static void add(int64_t &word, int64_t amount) {
    std::atomic_ref(word).fetch_add(amount, std::memory_order_relaxed);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<CommonCloudKernels<AddingLoops>>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
