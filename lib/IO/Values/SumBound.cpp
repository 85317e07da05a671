#include "SumBound.h"

#include "Numbers.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

namespace sparse_mlir::io {
namespace {

using namespace runtime;

template <class T>
double magnitudeOf(T number) {
  double magnitude = std::fabs(static_cast<double>(widen(number)));
  // Beside Inf or NaN, nothing can overflow.
  return std::isfinite(magnitude) ? magnitude : 0;
}

/// Bounds every sum of duplicates: the largest sum of magnitudes among the buckets of a hash table.
template <class T, class Index>
double fullestBucket(const T *numbers, int64_t perEntry, const Tensor &coords) {
  constexpr uint64_t kEntriesPerBucket = 32;
  int64_t rank = coords.shape()[0];
  int64_t count = coords.shape()[1];
  int bits = std::bit_width(count / kEntriesPerBucket | 1);
  std::vector<double> buckets(size_t{1} << bits);
  const Index *indices = coords.array().as<Index>();
  for (int64_t entry = 0; entry < count; ++entry) {
    uint64_t hash = 0;
    for (int64_t axis = 0; axis < rank; ++axis)
      hash = (std::rotl(hash, 32) + indices[axis * count + entry]) * kGoldenRatio;
    for (int64_t element = 0; element < perEntry; ++element)
      buckets[hash >> (64 - bits)] += magnitudeOf(numbers[entry * perEntry + element]);
  }
  return std::ranges::max(buckets);
}

/// Whether a matrix's entries come row by row or column by column, and each place once.
template <class Index>
bool isInStrictOrder(const Tensor &coords) {
  int64_t count = coords.shape()[1];
  auto ascend = [&](const Index *major, const Index *minor) {
    for (int64_t entry = 1; entry < count; ++entry)
      if (std::pair(major[entry - 1], minor[entry - 1]) >= std::pair(major[entry], minor[entry]))
        return false;
    return true;
  };
  const Index *rows = coords.array().as<Index>();
  return coords.shape()[0] == 2 && (ascend(rows, rows + count) || ascend(rows + count, rows));
}

/// Whether no number is further from 0 than `bound`.
template <class T>
bool areWithin(std::span<const T> numbers, double bound) {
  constexpr size_t kBlock = 1 << 12;
  auto limit = static_cast<Accumulator<T>>(bound);
  int isBeyond = 0;
  for (size_t first = 0; first < numbers.size() && isBeyond == 0; first += kBlock)
    for (T number : numbers.subspan(first, std::min(kBlock, numbers.size() - first)))
      isBeyond |= widen(number) > limit || widen(number) < -limit;
  return isBeyond == 0;
}

/// Whether the sum at each place is sure to be within `room`. The cheapest proof comes first.
template <class T>
bool sumsAreWithin(const HostValue &value, double room, bool isWhole) {
  int64_t count = Entries(value).count();
  std::span<const T> numbers(value.values->array().as<T>(), value.values->bytes() / sizeof(T));
  if (count == 0 || areWithin(numbers, room / static_cast<double>(count)))
    return true;
  return value.coords && dispatch<IndexTypes>(value.coords->dtype(), [&]<class Index>() {
           return (isWhole && isInStrictOrder<Index>(*value.coords)) ||
                  fullestBucket<T, Index>(numbers.data(), std::ssize(numbers) / count,
                                          *value.coords) <= room;
         });
}

} // namespace

bool mayOverflow(const HostValue &value, const Shard *shard) {
  using Types = TypeList<Half, BFloat16, float, double, int8_t, uint8_t, int16_t, int32_t, int64_t>;
  // Leaves room for rounding.
  constexpr double kUsable = 0.9;
  DType dtype = componentOf(value.values->dtype());
  if (dtype == DType::I1)
    return false;
  int parts = shard ? shard->parts : 1;
  double room = static_cast<double>(largestOf(dtype)) * kUsable / parts;
  bool isSafe =
      dispatch<Types>(dtype, [&]<class T>() { return sumsAreWithin<T>(value, room, parts == 1); });
  return shard ? shard->sumOverParts(isSafe ? 0 : 1) > 0 : !isSafe;
}

} // namespace sparse_mlir::io
