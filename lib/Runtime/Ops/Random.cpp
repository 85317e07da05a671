#include "sparse-mlir/Kernels/Random.h"

#include "sparse-mlir/Runtime/Call.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <limits>
#include <numbers>
#include <sstream>

namespace sparse_mlir::runtime {
namespace {

using kernels::RandomKernels;

kernels::RandomSource sourceOf(const Call &call, int seed) {
  return {call.tensor(seed).array().as<int64_t>(), static_cast<uint64_t>(call.integer("stream"))};
}

struct Reals {
  kernels::Array array;
  int64_t count;
};

/// A complex number counts as its two parts.
Reals realsOf(const Tensor &tensor) {
  if (!isComplex(tensor.dtype()))
    return {tensor.array(), tensor.elements()};
  DType part = tensor.dtype() == DType::C32 ? DType::F32 : DType::F64;
  return {{tensor.data(), part}, 2 * tensor.elements()};
}

[[noreturn]] void failRange(double low, double high, std::string_view fault, DType dtype) {
  std::ostringstream range;
  range << "the range [" << low << ", " << high << ") ";
  fail(range.str(), fault, " ", dtype);
}

/// The next `T` towards +Inf.
template <class T>
T nextUp(T value) {
  if constexpr (kIsHalf<T>)
    return bitCast<T>(
        static_cast<uint16_t>(widen(value) == 0 ? 1 : value.bits + (widen(value) > 0 ? 1 : -1)));
  else
    return std::nextafter(value, std::numeric_limits<T>::infinity());
}

template <class T>
kernels::FloatRange<double> floatRange(double low, double high) {
  auto nearest = [](double value) { return narrow<T>(static_cast<Accumulator<T>>(value)); };
  if (!std::isfinite(widen(nearest(low))) || !std::isfinite(widen(nearest(high))))
    failRange(low, high, "does not fit", kDTypeOf<T>);
  T least = nearest(low);
  if (widen(least) < low)
    least = nextUp(least);
  T negatedGreatest = nearest(-high);
  if (widen(negatedGreatest) <= -high)
    negatedGreatest = nextUp(negatedGreatest);
  kernels::FloatRange<double> range = {low, high, widen(least), -widen(negatedGreatest)};
  if (range.least > range.greatest)
    failRange(low, high, "holds no", kDTypeOf<T>);
  return range;
}

kernels::IntegerRange integerRange(double low, double high, DType dtype) {
  bool isSigned = dtype != DType::I1 && dtype != DType::UI8;
  int bits = dtype == DType::I1 ? 1 : 8 * static_cast<int>(sizeOf(dtype)) - isSigned;
  double limit = std::ldexp(1, bits);
  double first = std::ceil(low);
  double end = std::ceil(high);
  if (!(first < end))
    failRange(low, high, "holds no", dtype);
  if (first < (isSigned ? -limit : 0) || end > limit)
    failRange(low, high, "does not fit", dtype);
  auto least = static_cast<int64_t>(first);
  int64_t greatest =
      end == 0x1p63 ? std::numeric_limits<int64_t>::max() : static_cast<int64_t>(end) - 1;
  return {least, static_cast<uint64_t>(greatest - least)};
}

} // namespace

SPARSE_RUNTIME_OP(random_uniform) {
  double low = call.number("low", 0);
  double high = call.number("high", 1);
  Ref<Tensor> result = call.context().allocate(call.resultType(0).dtype, call.sizes(1));
  auto [array, count] = realsOf(*result);
  const auto &random = call.kernels<RandomKernels>();
  if (isInteger(array.dtype)) {
    kernels::IntegerRange range = integerRange(low, high, array.dtype);
    random.uniformIntegers(call.stream(), sourceOf(call, 0), range, array, count);
  } else {
    auto range =
        dispatch<FloatTypes>(array.dtype, [&]<class T>() { return floatRange<T>(low, high); });
    random.uniformFloats(call.stream(), sourceOf(call, 0), range, array, count);
  }
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(random_normal) {
  Ref<Tensor> result = call.context().allocate(call.resultType(0).dtype, call.sizes(1));
  auto [array, count] = realsOf(*result);
  // The parts of a complex number share its variance of 1.
  double deviation = isComplex(result->dtype()) ? 1 / std::numbers::sqrt2 : 1;
  call.kernels<RandomKernels>().normal(call.stream(), sourceOf(call, 0), deviation, array, count);
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(fold_seed) {
  Ref<Tensor> result = call.context().allocate(DType::I64, {});
  call.kernels<RandomKernels>().foldSeed(call.stream(), call.tensor(0).array().as<int64_t>(),
                                         call.tensor(1).array().as<int64_t>(),
                                         result->array().as<int64_t>());
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(dropout) {
  const Tensor &x = call.tensor(0);
  const Bool *enabled = call.operandCount() > 2 ? call.tensor(2).array().as<Bool>() : nullptr;
  Ref<Tensor> result = call.reuseOrAllocate(x.dtype(), x.shape(), {0});
  call.kernels<RandomKernels>().dropout(call.stream(), sourceOf(call, 1),
                                        kernels::DropoutRule::ofRate(call.number("rate")), enabled,
                                        x.array(), result->array(), x.elements());
  call.setResult(0, result);
}

} // namespace sparse_mlir::runtime
