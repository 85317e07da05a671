#include "Kernels/CUDA/Reduction/Reduce.cuh"
#include "Map.cuh"
#include "sparse-mlir/Kernels/Elementwise/Elementwise.h"

namespace sparse_mlir::kernels::cuda {
namespace {

struct Quotient {
  template <class T>
  __device__ T operator()(T x, T y) const {
    return quotient(x, y);
  }
};

template <class T, int Width, class Operation>
void mapBinary(Stream &stream, const TensorView &x, const TensorView &y, const TensorView &result) {
  BroadcastReader<T> left(x, result.shape);
  BroadcastReader<T> right(y, result.shape);
  T *to = result.array.as<T>();
  forEachPack<Width>(stream, result.shape.elements(), [=] __device__(int64_t first, int valid) {
    Pack<T, Width> a = left.template read<Width>(first, valid);
    Pack<T, Width> b = right.template read<Width>(first, valid);
#pragma unroll
    for (int lane = 0; lane < Width; ++lane)
      a[lane] = narrow<T>(Operation()(widen(a[lane]), widen(b[lane])));
    storePackFirst(to + first, a, valid);
  });
}

template <class T>
__global__ void findZero(const T *values, int64_t count, Check check) {
  if (int64_t i = threadIndex(); i < count && values[i] == 0)
    report(check, i, 0);
}

enum class Gradient : int64_t { None, Dx, Dy };

/// Stores the gradients whose pointers are set, and gives the terms of the one that is `summed`.
template <class T>
struct DivideGrad {
  using Value = Accumulator<T>;
  static constexpr int kUnroll = 1;

  BroadcastReader<T> y;
  const T *out;
  const T *dout;
  T *dx;
  T *dy;
  Gradient summed;

  template <int Width>
  __device__ __forceinline__ Pack<Value, Width> compute(int64_t first, int valid) const {
    bool needsDy = dy || summed == Gradient::Dy;
    Pack<Value, Width> ofX = widenPack(loadPackFirst<Width>(dout + first, valid));
    Pack<Value, Width> ofY = {};
    if (needsDy)
      ofY = widenPack(loadPackFirst<Width>(out + first, valid));
    Pack<Value, Width> divisors = widenPack(y.template read<Width>(first, valid));
    if (needsDy)
#pragma unroll
      for (int lane = 0; lane < Width; ++lane)
        ofY[lane] = -ofX[lane] * conjugate(ofY[lane] / divisors[lane]);
    if (dx || summed == Gradient::Dx)
#pragma unroll
      for (int lane = 0; lane < Width; ++lane)
        ofX[lane] = ofX[lane] / conjugate(divisors[lane]);
    if (dx)
      storePackFirst(dx + first, narrowPack<T>(ofX), valid);
    if (dy)
      storePackFirst(dy + first, narrowPack<T>(ofY), valid);
    return summed == Gradient::Dx ? ofX : ofY;
  }

  __device__ __forceinline__ void operator()(int64_t first, int valid) const {
    compute<kTermWidth<T>>(first, valid);
  }

  template <int Width>
  __device__ __forceinline__ Pack<Value, Width> at(int64_t first, int64_t) const {
    return compute<Width>(first, Width);
  }
};

/// One pass, unless both gradients are summed.
template <class T>
void runDivideGrad(Stream &stream, const DivideGradProblem &problem) {
  const Shape &shape = problem.out.shape;
  auto isSummed = [&](const TensorView &gradient) {
    return gradient.array && gradient.shape.elements() < shape.elements();
  };
  DivideGrad<T> terms = {{problem.y, shape},
                         problem.out.array.as<T>(),
                         problem.dout.array.as<T>(),
                         isSummed(problem.dx) ? nullptr : problem.dx.array.as<T>(),
                         isSummed(problem.dy) ? nullptr : problem.dy.array.as<T>(),
                         Gradient::None};
  for (Gradient which : {Gradient::Dx, Gradient::Dy}) {
    const TensorView &gradient = which == Gradient::Dx ? problem.dx : problem.dy;
    if (!isSummed(gradient))
      continue;
    terms.summed = which;
    FirstPass pass(stream, shape, gradient);
    reduceAxis<kTermWidth<T>, Sum>(stream, terms, pass.shape, NarrowingSink{pass.result.array});
    pass.finish(stream, Reduction::Sum);
  }
  if (terms.summed == Gradient::None)
    forEachPack<kTermWidth<T>>(stream, shape.elements(), terms);
}

struct Kernels final : ElementwiseKernels {
  void add(Stream &stream, const TensorView &x, const TensorView &y,
           const TensorView &result) const override {
    dispatch(result.array.dtype, [&]<class T>() {
      mapBinary<T, std::min(kPackWidth<T>, 8), Sum>(stream, x, y, result);
    });
  }

  void divide(Stream &stream, const TensorView &x, const TensorView &y,
              const TensorView &result) const override {
    dispatch(result.array.dtype,
             [&]<class T>() { mapBinary<T, kTermWidth<T>, Quotient>(stream, x, y, result); });
  }

  void checkDivisors(Stream &stream, Array divisors, int64_t count, Check check) const override {
    dispatchSize(sizeOf(divisors.dtype), [&]<class T>() {
      if constexpr (std::is_integral_v<T>)
        launch(stream, findZero<T>, threads(count), divisors.as<T>(), count, check);
    });
  }

  void divideGrad(Stream &stream, const DivideGradProblem &problem) const override {
    dispatch<InexactTypes>(problem.y.array.dtype,
                           [&]<class T>() { runDivideGrad<T>(stream, problem); });
  }
};

} // namespace

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace sparse_mlir::kernels::cuda
