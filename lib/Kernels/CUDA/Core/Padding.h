#pragma once

#include <type_traits>

namespace sparse_mlir::kernels::cuda {

/// Launches are compared byte by byte for replay, so garbage in padding would make equal ones
/// differ.
template <class T>
void clearPadding([[maybe_unused]] T &value) {
#if !defined(__CUDA_ARCH__) && __has_builtin(__builtin_clear_padding)
  // Outside a union, GCC 12 clears the wrong bytes after a long array of structs.
  if constexpr (std::is_trivially_copyable_v<T>) {
    union __attribute__((may_alias)) Whole {
      T value;
    };
    __builtin_clear_padding(reinterpret_cast<Whole *>(&value));
  }
#endif
}

} // namespace sparse_mlir::kernels::cuda
