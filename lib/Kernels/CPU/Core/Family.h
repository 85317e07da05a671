// A CPU kernel file is compiled once for each instruction set by Highway, and ends in:
//
//   struct Kernels final : MergeKernels { ... };
//   const KernelFamily *mergeKernels() { return instanceOf<Kernels>(); }
//   } // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
//   HWY_AFTER_NAMESPACE();
//
//   #if HWY_ONCE
//   SPARSE_REGISTER_CPU_KERNELS(MergeKernels, mergeKernels)
//   #endif
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

namespace sparse_mlir::kernels::cpu {

KernelTable &kernelTable() noexcept;

template <class Kernels>
const KernelFamily *instanceOf() {
  static const Kernels kernels;
  return &kernels;
}

} // namespace sparse_mlir::kernels::cpu

#define SPARSE_REGISTER_CPU_KERNELS(Family, factory)                                               \
  namespace sparse_mlir::kernels::cpu {                                                            \
  HWY_EXPORT(factory);                                                                             \
  [[maybe_unused]] static const bool registered_##factory =                                        \
      kernelTable().add(Family::kName, [] { return HWY_DYNAMIC_DISPATCH(factory)(); });            \
  }
