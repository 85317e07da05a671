// The steps that the map driver reduces tiles with, and the reductions of whole tensors.
#include "Kernels/CPU/Elementwise/Map.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Elementwise/Block.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class Combine, class V>
HWY_INLINE V combineVectors(V a, V b) {
  if constexpr (std::is_same_v<Combine, Sum>)
    return hn::Add(a, b);
  else
    return hn::IfThenElse(
        hn::Or(std::is_same_v<Combine, Max> ? hn::Lt(a, b) : hn::Lt(b, a), hn::IsNaN(b)), b, a);
}

template <class Combine, class D>
HWY_INLINE hn::TFromD<D> combineLanes(D d, hn::Vec<D> values) {
  if constexpr (std::is_same_v<Combine, Sum>)
    return hn::GetLane(hn::SumOfLanes(d, values));
  else if (!hn::AllFalse(d, hn::IsNaN(values)))
    return std::numeric_limits<hn::TFromD<D>>::quiet_NaN();
  else if (hn::AllTrue(d, hn::Eq(values, hn::Set(d, hn::GetLane(values)))))
    return hn::GetLane(values); // Highway's emulation makes the extreme of equal infinities finite.
  else if constexpr (std::is_same_v<Combine, Max>)
    return hn::GetLane(hn::MaxOfLanes(d, values));
  else
    return hn::GetLane(hn::MinOfLanes(d, values));
}

template <class T, class Combine>
HWY_INLINE void combineArrays(T *to, const T *a, const T *b, int64_t count) {
  int64_t i = 0;
  if constexpr (std::is_floating_point_v<T>) {
    WideTag<T> d;
    for (int64_t lanes = hn::Lanes(d); i + lanes <= count; i += lanes)
      hn::StoreU(combineVectors<Combine>(hn::LoadU(d, a + i), hn::LoadU(d, b + i)), d, to + i);
    if (i < count)
      storeNarrowFirst(combineVectors<Combine>(loadWideFirst(d, a + i, count - i),
                                               loadWideFirst(d, b + i, count - i)),
                       d, to + i, count - i);
  } else {
    for (; i < count; ++i)
      to[i] = Combine()(a[i], b[i]);
  }
}

template <class T, class Combine>
void foldPairs(void *to, const void *a, const void *b, int64_t count) {
  combineArrays<T, Combine>(static_cast<T *>(to), static_cast<const T *>(a),
                            static_cast<const T *>(b), count);
}

template <class T, class Combine>
void foldRows(T *to, const T *from, int64_t rows, int64_t size) {
  for (int64_t row = 0; row < rows; ++row, from += size) {
    T result = Combine::template identity<T>();
    for (int64_t i = 0; i < size; ++i)
      result = Combine()(result, from[i]);
    to[row] = result;
  }
}

template <std::floating_point T, class Combine>
void foldRows(T *to, const T *from, int64_t rows, int64_t size) {
  WideTag<T> d;
  int64_t lanes = hn::Lanes(d);
  auto identity = hn::Set(d, Combine::template identity<T>());
  // The last vector of a row holds 1 to `lanes` elements.
  int64_t last = (size - 1) / lanes * lanes;
  auto inRow = hn::FirstN(d, size - last);
  for (int64_t row = 0; row < rows; ++row, from += size) {
    auto result = hn::IfThenElse(inRow, loadWideFirst(d, from + last, size - last), identity);
    int64_t i = 0;
    for (; i + 4 * lanes <= last; i += 4 * lanes) {
      auto low = combineVectors<Combine>(hn::LoadU(d, from + i), hn::LoadU(d, from + i + lanes));
      auto high = combineVectors<Combine>(hn::LoadU(d, from + i + 2 * lanes),
                                          hn::LoadU(d, from + i + 3 * lanes));
      result = combineVectors<Combine>(result, combineVectors<Combine>(low, high));
    }
    for (; i < last; i += lanes)
      result = combineVectors<Combine>(result, hn::LoadU(d, from + i));
    to[row] = combineLanes<Combine>(d, result);
  }
}

/// Folding the later half of the rows onto the earlier one fills vectors however short rows are.
template <class T, class Combine>
void foldColumns(T *to, const T *from, int64_t rows, int64_t columns) {
  for (; rows > 1; rows -= rows / 2, from = to) {
    int64_t half = rows / 2 * columns;
    combineArrays<T, Combine>(to, from, from + rows * columns - half, half);
    if (rows % 2 != 0 && to != from)
      std::memmove(to + half, from + half, columns * sizeof(T));
  }
}

template <class T, class Combine>
void foldAxis(void *target, const void *source, AxisShape shape) {
  auto *to = static_cast<T *>(target);
  const auto *from = static_cast<const T *>(source);
  if (shape.inner == 1) {
    foldRows<T, Combine>(to, from, shape.outer, shape.size);
    return;
  }
  for (int64_t outer = 0; outer < shape.outer; ++outer)
    foldColumns<T, Combine>(to + outer * shape.inner, from + outer * shape.size * shape.inner,
                            shape.size, shape.inner);
}

/// Handles `count` neighbouring columns, so that it reads along rows.
template <class T>
void argmaxOfColumns(const T *from, AxisShape shape, int64_t count, int64_t *positions) {
  std::fill_n(positions, count, 0);
  for (int64_t row = 1; row < shape.size; ++row)
    for (int64_t column = 0; column < count; ++column)
      if (beats(widen(from[row * shape.inner + column]),
                widen(from[positions[column] * shape.inner + column])))
        positions[column] = row;
}

template <class T>
int64_t argmaxOfRow(const T *row, int64_t size) {
  Accumulator<T> best;
  if constexpr (kIsHalf<T>) {
    best = widen(row[0]);
    for (int64_t i = 1; i < size; ++i)
      best = Max()(best, widen(row[i]));
  } else {
    foldRows<T, Max>(&best, row, 1, size);
  }
  int64_t position = 0;
  while (beats(best, widen(row[position])))
    ++position;
  return position;
}

template <class T>
void argmaxOf(const T *input, AxisShape shape, int64_t begin, int64_t end, int64_t *positions) {
  while (begin < end) {
    if (shape.inner == 1) {
      positions[begin] = argmaxOfRow(input + begin * shape.size, shape.size);
      ++begin;
      continue;
    }
    int64_t column = begin % shape.inner;
    int64_t count = std::min(end - begin, shape.inner - column);
    argmaxOfColumns(input + (begin - column) * shape.size + column, shape, count,
                    positions + begin);
    begin += count;
  }
}

struct Kernels final : ReduceKernels {
  void reduce(Stream &stream, Reduction reduction, const TensorView &input,
              const TensorView &output) const override {
    BlockFunction block = wideningBlock(input.array.dtype);
    runMap(stream, {block, 1, reduction}, {input.shape, {&input, 1}, {&output, 1}});
  }

  void argmax(Stream &stream, Array input, AxisShape shape, int64_t *positions) const override {
    constexpr int64_t kColumnsInTask = 64;
    int64_t grain = std::max(ceilDiv(kTaskWork, shape.size), std::min(shape.inner, kColumnsInTask));
    dispatch<OrderedTypes>(input.dtype, [&]<class T>() {
      parallelFor(stream, shape.outer * shape.inner, grain, [&](int64_t begin, int64_t end) {
        argmaxOf(input.as<T>(), shape, begin, end, positions);
      });
    });
  }
};

} // namespace

Fold foldOf(Reduction reduction, DType accumulator) {
  return dispatchReduction(reduction, accumulator, []<class T, class Combine>() {
    return Fold{foldPairs<Accumulator<T>, Combine>, foldAxis<Accumulator<T>, Combine>};
  });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(ReduceKernels, Kernels)
SPARSE_CALL_BEST_TARGET(Fold, foldOf, (Reduction reduction, DType accumulator),
                        (reduction, accumulator))
