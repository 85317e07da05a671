#include "Kernels/Common/Structure/Ranges.h"

#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {
namespace {

[[maybe_unused]] const bool registered = kernelTable().add<CommonRangeKernels<Loops>>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
