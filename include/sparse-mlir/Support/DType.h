#pragma once

#include <cstdint>
#include <string>

namespace sparse_mlir {

enum class DType : uint8_t { F16, BF16, F32, F64, I1, I8, UI8, I16, I32, I64, C32, C64 };

constexpr bool isFloat(DType dtype) { return dtype <= DType::F64; }
constexpr bool isHalf(DType dtype) { return dtype <= DType::BF16; }
/// `C32` is `complex<f32>`.
constexpr bool isComplex(DType dtype) { return dtype >= DType::C32; }
/// True for `i1` too.
constexpr bool isInteger(DType dtype) { return !isFloat(dtype) && !isComplex(dtype); }
constexpr DType accumulatorOf(DType dtype) { return isHalf(dtype) ? DType::F32 : dtype; }

constexpr int64_t sizeOf(DType dtype) {
  constexpr int64_t kSizes[] = {2, 2, 4, 8, 1, 1, 1, 2, 4, 8, 8, 16};
  return kSizes[static_cast<int>(dtype)];
}

/// The type as a graph spells it.
inline std::string toString(DType dtype) {
  constexpr const char *kNames[] = {"f16", "bf16", "f32", "f64", "i1",           "i8",
                                    "ui8", "i16",  "i32", "i64", "complex<f32>", "complex<f64>"};
  return kNames[static_cast<int>(dtype)];
}

} // namespace sparse_mlir
