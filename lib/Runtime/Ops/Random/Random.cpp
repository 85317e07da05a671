#include "Random.h"

#include "sparse-mlir/Runtime/Calls/Random.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <limits>
#include <numbers>
#include <sstream>

namespace sparse_mlir::runtime {
namespace {

using kernels::RandomKernels;

/// Fills `result` by `draw(source, input, result)`. Kernels must start at a whole Philox block, so
/// for a start inside one they fill a longer tensor, whose end is then copied.
template <class Draw>
void drawInto(Context &context, kernels::RandomSource source, const Tensor &result,
              const Tensor *input, const Draw &draw) {
  constexpr int64_t kMostInABlock = 4;
  int64_t lead = source.rows ? 0 : source.first % kMostInABlock;
  source.first -= lead;
  if (lead == 0 || result.elements() == 0)
    return draw(source, input ? *input : result, result);
  Ref<Tensor> longer = context.zeros(result.dtype(), {lead + result.elements()});
  char *wanted = longer->array().as<char>() + lead * sizeOf(result.dtype());
  if (input)
    context.stream().copy(wanted, input->data(), input->bytes());
  draw(source, *longer, *longer);
  context.stream().copy(result.data(), wanted, result.bytes());
}

/// `draw(source, array, count)` gives the numbers, of which a complex element takes two.
void makeRandom(const auto &call, const auto &draw) {
  Context &context = call.context();
  const Tensor &result = call.setResult(context.allocate(call.resultType().dtype, call.shape()));
  int64_t parts = isComplex(result.dtype()) ? 2 : 1;
  kernels::RandomSource source =
      randomSourceOf(context, call.seed(), call.streamAttribute(), result.shape());
  source.first *= parts;
  source.rowLength *= parts;
  Tensor reals(componentOf(result.dtype()), {parts * result.elements()}, result.buffer());
  drawInto(context, source, reals, nullptr, [&](auto start, const Tensor &, const Tensor &to) {
    draw(start, to.array(), to.elements());
  });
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

kernels::RandomSource randomSourceOf(Context &context, const Tensor &seed, int64_t stream,
                                     const Shape &shape) {
  constexpr int64_t kBeforeRows = 2;
  kernels::RandomSource source{seed.array().as<int64_t>(), static_cast<uint64_t>(stream)};
  if (seed.rank() == 0)
    return source;
  if (seed.elements() == kBeforeRows) {
    source.first = seed.integers(context)[1];
  } else if (shape.rank() > 0 && seed.elements() == kBeforeRows + shape[0]) {
    context.download(&source.first, source.seed + 1, sizeof(source.first));
    source.rows = source.seed + kBeforeRows;
    source.rowLength = shape.from(1).elements();
  } else {
    fail("expected a seed, or a seed and the number of the first element, or those and a number "
         "for each row, found ",
         seed.shape());
  }
  if (source.first < 0 || source.first > std::numeric_limits<int64_t>::max() / 4)
    fail("the number of the first element, ", source.first, ", is out of range");
  return source;
}

void execute(const RandomUniformCall &call) {
  double low = call.low(), high = call.high();
  const auto &random = call.kernels<RandomKernels>();
  makeRandom(call, [&](kernels::RandomSource source, kernels::Array array, int64_t count) {
    if (isInteger(array.dtype))
      return random.uniformIntegers(call.stream(), source, integerRange(low, high, array.dtype),
                                    array, count);
    auto range =
        dispatch<FloatTypes>(array.dtype, [&]<class T>() { return floatRange<T>(low, high); });
    random.uniformFloats(call.stream(), source, range, array, count);
  });
}

void execute(const RandomNormalCall &call) {
  // The parts of a complex number share its variance of 1.
  double deviation = isComplex(call.resultType().dtype) ? 1 / std::numbers::sqrt2 : 1;
  makeRandom(call, [&](kernels::RandomSource source, kernels::Array array, int64_t count) {
    call.kernels<RandomKernels>().normal(call.stream(), source, deviation, array, count);
  });
}

void execute(const FoldSeedCall &call) {
  const Tensor &result = call.setResult(call.context().allocate(DType::I64, {}));
  call.kernels<RandomKernels>().foldSeed(call.stream(), call.seed().array().as<int64_t>(),
                                         call.value().array().as<int64_t>(),
                                         result.array().as<int64_t>());
}

void execute(const DropoutCall &call) {
  Context &context = call.context();
  const Tensor &x = call.input();
  const Bool *enabled = call.enabled() ? call.enabled()->array().as<Bool>() : nullptr;
  const Tensor &result = call.setResult(call.reuseOrAllocate(x.dtype(), x.shape(), {&x}));
  auto rule = kernels::DropoutRule::ofRate(call.rate());
  drawInto(context, randomSourceOf(context, call.seed(), call.streamAttribute(), x.shape()), result,
           &x, [&](kernels::RandomSource source, const Tensor &from, const Tensor &to) {
             call.kernels<RandomKernels>().dropout(call.stream(), source, rule, enabled,
                                                   from.array(), to.array(), to.elements());
           });
}

} // namespace sparse_mlir::runtime
