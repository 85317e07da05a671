#pragma once

#include "Cumsum.h"
#include "Products.h"

namespace sparse_mlir::kernels {

/// `Strips.h` says what `Device` is.
template <class Device>
struct CommonScanKernels final : ScanKernels {
  void cumsum(Stream &stream, Array input, AxisShape shape, bool reverse,
              Array result) const override {
    dispatch(input.dtype, [&]<class T>() {
      Cumsum<Device, T>::run(stream, input.as<T>(), shape, reverse, result.as<T>());
    });
  }

  void multiply(Stream &stream, Array input, const Lines &lines, Array result) const override {
    using Factors = TypeList<float, double, Complex<float>, Complex<double>, Bool, int8_t, uint8_t,
                             int16_t, int32_t, int64_t>;
    dispatch<Factors>(result.dtype, [&]<class T>() {
      Products<Device, T>::multiply(stream, input.as<T>(), lines, result.as<T>());
    });
  }

  void cofactors(Stream &stream, Array input, int64_t count, const Lines &lines,
                 std::span<const Array> directions, Array result) const override {
    using Factors = TypeList<float, double, Complex<float>, Complex<double>>;
    dispatch<Factors>(result.dtype, [&]<class T>() {
      using Kernel = Products<Device, T>;
      if (directions.empty())
        return Kernel::cofactors(stream, input.as<T>(), lines, result.as<T>());
      typename Kernel::Jets jets{input.as<T>(), {}, 0};
      for (Array direction : directions)
        jets.directions[jets.order++] = direction.as<T>();
      Kernel::differentiateCofactors(stream, jets, count, lines, result.as<T>());
    });
  }
};

} // namespace sparse_mlir::kernels
