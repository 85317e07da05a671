#include "Kernels/Common/Tiles/Tiling.h"

#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {
namespace {

struct OneThread {
  static constexpr int kSize = 1;

  static int lane() { return 0; }
  static int32_t least(int32_t value) { return value; }
  static uint64_t either(uint64_t bits) { return bits; }
};

[[maybe_unused]] const bool registered = kernelTable().add<CommonTilingKernels<Loops, OneThread>>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
