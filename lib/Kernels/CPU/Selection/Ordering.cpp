#include "Kernels/Common/Selection/Ordering.h"

#include "Kernels/CPU/Structure/RadixSort.h"

namespace sparse_mlir::kernels::cpu {
namespace {

[[maybe_unused]] const bool registered = kernelTable().add<CommonOrderingKernels<Loops>>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
