// A source file that includes this header is compiled by Highway in several passes, one for each
// instruction set (*target*). Its code goes in `cpu::HWY_NAMESPACE`, and it ends with one of the
// macros below. Headers of vector code, such as `Vector.h`, come after this one. Like it they are
// read again in each pass, and so have no `#pragma once`.
#include "Parallel.h"

#include <hwy/foreach_target.h>

#undef SPARSE_IN_LAST_PASS
#if HWY_ONCE
#define SPARSE_IN_LAST_PASS(...)                                                                   \
  namespace sparse_mlir::kernels::cpu {                                                            \
  __VA_ARGS__                                                                                      \
  }
#else
#define SPARSE_IN_LAST_PASS(...)
#endif

/// Defines `cpu::name`, which calls the function of that name for this processor's best target.
#define SPARSE_CALL_BEST_TARGET(Result, name, parameters, arguments)                               \
  SPARSE_IN_LAST_PASS(HWY_EXPORT(name);                                                            \
                      Result name parameters { return HWY_DYNAMIC_DISPATCH(name) arguments; })

/// Adds the interface `Family` to the kernel table, with the class that implements it in each
/// target.
#define SPARSE_REGISTER_EACH_TARGET(Family, ...)                                                   \
  namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {                                             \
  static const KernelFamily *family() { return instanceOf<__VA_ARGS__>(); }                        \
  }                                                                                                \
  SPARSE_IN_LAST_PASS(HWY_EXPORT(family);                                                          \
                      [[maybe_unused]] const bool registered = kernelTable().add<Family>(          \
                          [] { return HWY_DYNAMIC_DISPATCH(family)(); });)
