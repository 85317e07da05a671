#include "sparse-mlir/Kernels/Random/Random.h"

#include "sparse-mlir/Support/Dispatch.h"

#include <array>
#include <numbers>

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// The elements whose bits are drawn at a time.
constexpr int64_t kBatch = 512;

/// The compiler vectorises this loop.
HWY_NOINLINE void drawBlocks(RandomSource source, uint64_t first, int64_t count,
                             PhiloxBlock *blocks) {
  uint64_t seed = *source.seed;
  for (int64_t i = 0; i < count; ++i)
    blocks[i] = philox(seed, source.stream, first + i);
}

/// The same for blocks of any `numbers`.
HWY_NOINLINE void drawBlocks(RandomSource source, const uint64_t *__restrict numbers, int64_t count,
                             PhiloxBlock *__restrict blocks) {
  uint64_t seed = *source.seed;
  for (int64_t i = 0; i < count; ++i)
    blocks[i] = philox(seed, source.stream, numbers[i]);
}

/// Calls `visit(at, position, length)` for each stretch of the `count` elements from `first` on
/// that lies in one row, where `at` counts from `first` and `position` in the stream.
template <class Visit>
void forEachStretch(RandomSource source, int64_t first, int64_t count, const Visit &visit) {
  int64_t column = first % source.rowLength;
  for (int64_t at = 0, row = first / source.rowLength; at < count; ++row, column = 0) {
    int64_t length = std::min(source.rowLength - column, count - at);
    visit(at, source.startOf(row) + column, length);
    at += length;
  }
}

/// The bits of up to `kBatch` elements from `first` on, and of a few more to fill a vector.
template <class Bits>
class Batch {
public:
  Batch(RandomSource source, int64_t first, int64_t count) {
    if (source.rows)
      drawRows(source, first, count);
    else
      drawBlocks(source, (source.first + first) / kPerBlock, roundUp(count, 32) / kPerBlock,
                 blocks_.data());
  }

  HWY_INLINE Bits operator[](int64_t i) const {
    Bits bits;
    std::memcpy(&bits, reinterpret_cast<const char *>(blocks_.data()) + i * sizeof(Bits),
                sizeof(Bits));
    return bits;
  }

private:
  static constexpr int64_t kPerBlock = sizeof(PhiloxBlock) / sizeof(Bits);

  /// Draws every block that a row reaches into, and copies the row's bits out of those.
  HWY_NOINLINE void drawRows(RandomSource source, int64_t first, int64_t count) {
    auto blocksOf = [](uint64_t position, int64_t length) {
      return ceilDiv(static_cast<int64_t>(position % kPerBlock) + length, kPerBlock);
    };
    std::array<uint64_t, kBatch> numbers;
    int64_t listed = 0;
    forEachStretch(source, first, count, [&](int64_t, uint64_t position, int64_t length) {
      for (int64_t block = 0, end = blocksOf(position, length); block < end; ++block)
        numbers[listed++] = position / kPerBlock + block;
    });
    std::array<PhiloxBlock, kBatch> drawn;
    drawBlocks(source, numbers.data(), listed, drawn.data());
    const PhiloxBlock *next = drawn.data();
    forEachStretch(source, first, count, [&](int64_t at, uint64_t position, int64_t length) {
      std::memcpy(reinterpret_cast<char *>(blocks_.data()) + at * sizeof(Bits),
                  reinterpret_cast<const char *>(next) + position % kPerBlock * sizeof(Bits),
                  length * sizeof(Bits));
      next += blocksOf(position, length);
    });
  }

  alignas(64) std::array<PhiloxBlock, kBatch / kPerBlock> blocks_;
};

void forEachBatch(Stream &stream, int64_t count, FunctionRef<void(int64_t, int64_t)> body) {
  parallelFor(stream, count, kTaskWork, [&](int64_t begin, int64_t end) {
    for (; begin < end; begin += kBatch)
      body(begin, std::min(kBatch, end - begin));
  });
}

template <class T, class Range>
void drawUniform(RandomSource source, Range range, int64_t first, int64_t count, T *result) {
  Batch<RandomBits<T>> batch(source, first, count);
  for (int64_t i = 0; i < count; ++i)
    result[first + i] = static_cast<T>(range(batch[i]));
}

/// Box and Muller's method, in place: from `1 - u` and `2 pi v` to the two normal numbers. The
/// arrays must have room for a whole last vector.
template <class Real>
HWY_NOINLINE void makeNormal(Real *even, Real *odd, int64_t pairs, Real deviation) {
  hn::CappedTag<Real, 16> d;
  int64_t end = roundUp(pairs, hn::Lanes(d));
  std::fill(even + pairs, even + end, 1);
  std::fill(odd + pairs, odd + end, 0);
  for (int64_t pair = 0; pair < end; pair += hn::Lanes(d)) {
    auto square = hn::Mul(hn::Set(d, -2), hn::Log(d, hn::LoadU(d, even + pair)));
    auto radius = hn::Mul(hn::Set(d, deviation), hn::Sqrt(square));
    auto angle = hn::LoadU(d, odd + pair);
    hn::StoreU(hn::Mul(radius, hn::Cos(d, angle)), d, even + pair);
    hn::StoreU(hn::Mul(radius, hn::Sin(d, angle)), d, odd + pair);
  }
}

template <class T>
void drawNormal(RandomSource source, Accumulator<T> deviation, int64_t first, int64_t count,
                T *result) {
  using Real = Accumulator<T>;
  using Bits = RandomBits<T>;
  std::array<Real, kBatch> even;
  std::array<Real, kBatch> odd;
  auto setPair = [&](int64_t pair, Bits u, Bits v) {
    even[pair] = 1 - unitInterval(u);
    odd[pair] = 2 * std::numbers::pi_v<Real> * unitInterval(v);
  };
  result += first;
  if (source.rows) {
    // A row may start within a pair, so each element makes its own.
    for (int64_t at = 0; at < count; ++at) {
      auto [u, v] = source.pairAt<Bits>(source.positionOf(first + at));
      setPair(at, u, v);
    }
    makeNormal(even.data(), odd.data(), count, deviation);
    for (int64_t at = 0; at < count; ++at)
      result[at] = narrow<T>((source.positionOf(first + at) % 2 == 0 ? even : odd)[at]);
    return;
  }
  Batch<Bits> batch(source, first, count);
  int64_t pairs = ceilDiv(count, 2);
  for (int64_t pair = 0; pair < pairs; ++pair)
    setPair(pair, batch[2 * pair], batch[2 * pair + 1]);
  makeNormal(even.data(), odd.data(), pairs, deviation);
  for (int64_t pair = 0; pair < count / 2; ++pair) {
    result[2 * pair] = narrow<T>(even[pair]);
    result[2 * pair + 1] = narrow<T>(odd[pair]);
  }
  if (count % 2 != 0)
    result[count - 1] = narrow<T>(even[count / 2]);
}

template <class T>
void drop(RandomSource source, DropoutRule rule, int64_t first, int64_t count, const T *x,
          T *result) {
  Batch<uint32_t> batch(source, first, count);
  // The buffer is needed because the compiler will not vectorise a loop that may work in place.
  std::array<T, kBatch> kept;
  for (int64_t i = 0; i < count; ++i)
    kept[i] = narrow<T>(rule(widen(x[first + i]), batch[i]));
  std::copy_n(kept.begin(), count, result + first);
}

struct Kernels final : RandomKernels {
  void uniformFloats(Stream &stream, RandomSource source, const FloatRange<double> &range,
                     Array result, int64_t count) const override {
    dispatch<FloatTypes>(result.dtype, [&]<class T>() {
      forEachBatch(stream, count, [&](int64_t first, int64_t size) {
        drawUniform(source, rangeFor<T>(range), first, size, result.as<T>());
      });
    });
  }

  void uniformIntegers(Stream &stream, RandomSource source, IntegerRange range, Array result,
                       int64_t count) const override {
    dispatch<IntegerTypes>(result.dtype, [&]<class T>() {
      forEachBatch(stream, count, [&](int64_t first, int64_t size) {
        drawUniform(source, range, first, size, result.as<T>());
      });
    });
  }

  void normal(Stream &stream, RandomSource source, double deviation, Array result,
              int64_t count) const override {
    dispatch<FloatTypes>(result.dtype, [&]<class T>() {
      forEachBatch(stream, count, [&](int64_t first, int64_t size) {
        drawNormal(source, static_cast<Accumulator<T>>(deviation), first, size, result.as<T>());
      });
    });
  }

  void foldSeed(Stream &, const int64_t *seed, const int64_t *integer,
                int64_t *result) const override {
    *result = foldedSeed(*seed, *integer);
  }

  void dropout(Stream &stream, RandomSource source, DropoutRule rule, const Bool *enabled, Array x,
               Array result, int64_t count) const override {
    if (enabled && !*enabled) {
      if (result.data != x.data)
        stream.copy(result.data, x.data, count * sizeOf(x.dtype));
      return;
    }
    dispatch<InexactTypes>(x.dtype, [&]<class T>() {
      forEachBatch(stream, count, [&](int64_t first, int64_t size) {
        drop(source, rule, first, size, x.as<T>(), result.as<T>());
      });
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(RandomKernels, Kernels)
