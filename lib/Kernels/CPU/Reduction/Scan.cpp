#include "Kernels/Common/Reduction/Scan.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/WideLoops.h"

namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

struct ScanLoops : WideLoops {
  static constexpr int64_t kStripColumns = 128;
  static constexpr int64_t kEnoughStrips = 16;
  static constexpr int64_t kShortestChunk = 4096;
};

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE

SPARSE_REGISTER_EACH_TARGET(ScanKernels, CommonScanKernels<ScanLoops>)
