#include "sparse-mlir/Kernels/Elementwise/Elementwise.h"

#include "Map.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Block.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class T>
using LanesOf =
    std::conditional_t<kIsComplex<T> || std::is_same_v<T, Bool>, Scalars<T>, Vectors<T>>;

template <class Lanes>
void addStep(const Cursor<2, 1> &at) {
  Lanes::store(at, 0, Lanes::load(at, 0) + Lanes::load(at, 1));
}

template <class Lanes>
void divideStep(const Cursor<2, 1> &at) {
  auto x = Lanes::load(at, 0);
  auto y = Lanes::load(at, 1);
  if constexpr (Lanes::kIsVector)
    Lanes::store(at, 0, hn::Div(x, y));
  else
    Lanes::store(at, 0, quotient(x, y));
}

/// Reads `y`, `dout` and, if `dy` is wanted, `out`. Both gradients are in the accumulator type.
template <class T, bool kWantsDx, bool kWantsDy>
void divideGradStep(const Cursor<2 + kWantsDy, kWantsDx + kWantsDy> &at) {
  using Results = LanesOf<Accumulator<T>>;
  auto y = LanesOf<T>::load(at, 0);
  auto dout = LanesOf<T>::load(at, 1);
  if constexpr (kWantsDy) {
    auto ratio = LanesOf<T>::load(at, 2) / y;
    if constexpr (kIsComplex<T>)
      Results::store(at, kWantsDx, -dout * conjugate(ratio));
    else
      Results::store(at, kWantsDx, hn::Neg(dout) * ratio);
  }
  if constexpr (kWantsDx && kIsComplex<T>)
    Results::store(at, 0, dout / conjugate(y));
  else if constexpr (kWantsDx)
    Results::store(at, 0, dout / y);
}

template <class T, bool kWantsDx, bool kWantsDy>
constexpr MapKernel kDivideGrad = {blockOf<LanesOf<T>, divideGradStep<T, kWantsDx, kWantsDy>>,
                                   0b11};

struct Kernels final : ElementwiseKernels {
  void add(Stream &stream, const TensorView &x, const TensorView &y,
           const TensorView &result) const override {
    BlockFunction block = dispatch(result.array.dtype, []<class T>() -> BlockFunction {
      return blockOf<LanesOf<T>, addStep<LanesOf<T>>>;
    });
    runMap(stream, {block}, result.shape, {x, y}, {result});
  }

  void divide(Stream &stream, const TensorView &x, const TensorView &y,
              const TensorView &result) const override {
    BlockFunction block = dispatch(result.array.dtype, []<class T>() -> BlockFunction {
      using Lanes = std::conditional_t<kIsFloat<T>, Vectors<T>, Scalars<T>>;
      return blockOf<Lanes, divideStep<Lanes>>;
    });
    runMap(stream, {block}, result.shape, {x, y}, {result});
  }

  void checkDivisors(Stream &stream, Array divisors, int64_t count, Check check) const override {
    dispatch<IntegerTypes>(divisors.dtype, [&]<class T>() {
      parallelFor(stream, count, 4 * kTaskWork, [&](int64_t begin, int64_t end) {
        const T *values = divisors.as<T>();
        if (const T *zero = std::find(values + begin, values + end, T{}); zero < values + end)
          report(check, zero - values, 0);
      });
    });
  }

  void divideGrad(Stream &stream, const DivideGradProblem &problem) const override {
    const Shape &shape = problem.out.shape;
    dispatch<InexactTypes>(problem.y.array.dtype, [&]<class T>() {
      const auto &[y, out, dout, dx, dy] = problem;
      if (!dy.array)
        runMap(stream, kDivideGrad<T, true, false>, shape, {y, dout}, {dx});
      else if (!dx.array)
        runMap(stream, kDivideGrad<T, false, true>, shape, {y, dout, out}, {dy});
      else
        runMap(stream, kDivideGrad<T, true, true>, shape, {y, dout, out}, {dx, dy});
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(ElementwiseKernels, Kernels)
