#include "Duplicates.h"

#include "IO/Tasks.h"
#include "IO/Text/Lines.h"
#include "Numbers.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>
#include <cstring>

namespace sparse_mlir::io {
namespace {

using namespace runtime;

/// The multiplier of Fibonacci hashing, which mixes every bit of a number into the high bits.
constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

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

/// False only if the duplicates at each position of a sparse value, over all ranks' shards, add up
/// within the element type. This bound takes far less time than finding the duplicates.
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

/// Whether a COO matrix has entries below the diagonal, and whether above.
std::pair<bool, bool> findSides(const Tensor &coords) {
  return dispatch<IndexTypes>(coords.dtype(), [&]<class Index>() {
    int64_t count = coords.shape()[1];
    const Index *rows = coords.array().as<Index>();
    const Index *columns = rows + count;
    Index below = 0, above = 0;
    for (int64_t entry = 0; entry < count; ++entry) {
      below |= rows[entry] > columns[entry];
      above |= rows[entry] < columns[entry];
    }
    return std::pair(below != 0, above != 0);
  });
}

bool isSame(Exact a, Exact b) {
  auto agree = [](long double x, long double y) {
    return x == y || (std::isnan(x) && std::isnan(y));
  };
  return agree(a.re, b.re) && agree(a.im, b.im);
}

/// Adds up duplicates: the entries at one position or, with a symmetry, at it and its mirror image.
class Coalescer {
public:
  /// Overwrites the values.
  Coalescer(Context &host, const HostValue &value, Symmetry symmetry,
            const std::function<int64_t(int64_t)> &lineOf)
      : host_(host), value_(value), symmetry_(symmetry), lineOf_(lineOf),
        count_(Entries(value).count()), blockSize_(Entries(value).blockShape().elements()),
        dtype_(value.values->dtype()), blockBytes_(blockSize_ * sizeOf(dtype_)),
        load_(loaderOf(dtype_)), isAbove_(count_), isMerged_(count_) {}

  HostValue merge() {
    Shape shape = value_.shape.slice(0, value_.shape.rank() - value_.denseDims());
    if (value_.layout == Layout::Csr)
      grouping_ = fromCsr(host_, *value_.offsets, *value_.columns, shape).grouping;
    else if (symmetry_ == Symmetry::General)
      grouping_ = fromCoo(host_, *value_.coords, shape).grouping;
    else
      grouping_ = fromCoo(host_, *foldDown(), shape).grouping;
    host_.endOp();
    if (grouping_->groupCount == count_)
      return value_;
    forEachRange(host_, grouping_->groupCount, [&](int64_t group, int64_t end) {
      for (; group < end; ++group)
        mergeGroup(group);
    });
    return value_.layout == Layout::Csr ? value_ : withoutMerged();
  }

private:
  /// The entries of a group on one side of the diagonal.
  struct Side {
    int64_t count = 0, first = 0, last = 0;
    Exact sum = {};
    /// The sum in the element type.
    Bytes16 element = {};
  };

  int64_t startOf(int64_t group) const { return indexAt(*grouping_->offsets, group); }
  int64_t entryAt(int64_t member) const {
    return grouping_->order ? indexAt(*grouping_->order, member) : member;
  }
  char *blockOf(int64_t entry) const {
    return value_.values->array().as<char>() + entry * blockBytes_;
  }

  /// The coordinates, with each entry above the diagonal at the place of its mirror image.
  Ref<Tensor> foldDown() {
    Ref<Tensor> folded = host_.allocate(host_.indexTypeFor(value_.shape[0]), {2, count_});
    dispatch<IndexTypes>(folded->dtype(), [&]<class Index>() {
      Index *to = folded->array().as<Index>();
      forEachRange(host_, count_, [&](int64_t entry, int64_t end) {
        for (; entry < end; ++entry) {
          int64_t row = indexAt(*value_.coords, entry);
          int64_t column = indexAt(*value_.coords, count_ + entry);
          isAbove_[entry] = row < column;
          to[entry] = static_cast<Index>(std::max(row, column));
          to[count_ + entry] = static_cast<Index>(std::min(row, column));
        }
      });
    });
    return folded;
  }

  /// The group's first entry gets the value, and the others become 0.
  void mergeGroup(int64_t group) {
    int64_t start = startOf(group);
    int64_t end = startOf(group + 1);
    if (end - start == 1)
      return;
    int64_t first = entryAt(start);
    int64_t second = entryAt(start + 1);
    bool isMutualPair = end - start == 2 && symmetry_ == Symmetry::Symmetric &&
                        isAbove_[first] != isAbove_[second] &&
                        std::memcmp(blockOf(first), blockOf(second), blockBytes_) == 0;
    for (int64_t element = 0; !isMutualPair && element < blockSize_; ++element)
      mergeElement(group, element);
    for (int64_t member = start + 1; member < end; ++member) {
      isMerged_[entryAt(member)] = 1;
      std::memset(blockOf(entryAt(member)), 0, blockBytes_);
    }
  }

  HostValue withoutMerged() const {
    int64_t rank = value_.coords->shape()[0];
    int64_t kept = grouping_->groupCount;
    auto keep = [&](const char *from, char *to, int64_t bytes) {
      for (int64_t entry = 0, end = 0; entry < count_; entry = end + 1) {
        end = std::find(isMerged_.begin() + entry, isMerged_.end(), 1) - isMerged_.begin();
        to = std::copy(from + entry * bytes, from + end * bytes, to);
      }
    };
    HostValue merged =
        cooValue(value_.shape, host_.allocate(value_.coords->dtype(), {rank, kept}),
                 host_.allocate(dtype_, Shape{kept} + value_.values->shape().from(1)));
    int64_t indexBytes = sizeOf(value_.coords->dtype());
    forEachTask(host_, rank + 1, [&](int64_t axis) {
      if (axis == rank)
        keep(blockOf(0), merged.values->array().as<char>(), blockBytes_);
      else
        keep(value_.coords->array().as<char>() + axis * count_ * indexBytes,
             merged.coords->array().as<char>() + axis * kept * indexBytes, indexBytes);
    });
    return merged;
  }

  /// The side of the group's first entry gives the value, and the other must agree.
  void mergeElement(int64_t group, int64_t element) const {
    auto addUp = [&](bool isAbove) {
      Side side;
      // Adding to -0 keeps the sign of any zero.
      side.sum = {-0.0L, -0.0L};
      for (int64_t member = startOf(group); member < startOf(group + 1); ++member) {
        int64_t entry = entryAt(member);
        if (static_cast<bool>(isAbove_[entry]) != isAbove)
          continue;
        side.sum = side.sum + load_(blockOf(entry), element);
        side.first = side.count++ == 0 ? entry : side.first;
        side.last = entry;
      }
      if (dtype_ == DType::I1)
        side.sum.re = std::min(side.sum.re, 1.0L);
      try {
        ElementStore({.dtype = dtype_}, &side.element).store(side.sum, 0);
      } catch (const Error &error) {
        failOnSum(side, error);
      }
      side.sum = load_(&side.element, 0);
      return side;
    };
    int64_t first = entryAt(startOf(group));
    Side kept = addUp(isAbove_[first]);
    Side other = addUp(!isAbove_[first]);
    Exact image = symmetry_ == Symmetry::Skew        ? -kept.sum
                  : symmetry_ == Symmetry::Hermitian ? conjugate(kept.sum)
                                                     : kept.sum;
    if (other.count > 0 && !isSame(image, other.sum))
      throw LineError(lineOf_(other.first),
                      concat("the value ", describe(other), " here does not match the ",
                             describe(kept), " of its mirror image on line ", lineOf_(kept.first),
                             ", as the symmetry requires"));
    std::memcpy(blockOf(first) + element * sizeOf(dtype_), &kept.element, sizeOf(dtype_));
  }

  std::string describe(Side side) const {
    std::string text;
    appendElement(text, {&side.element, dtype_}, 0);
    return side.count == 1 ? text : concat(text, " (the sum of ", side.count, " repeats)");
  }

  [[noreturn]] void failOnSum(const Side &side, const Error &error) const {
    if (!lineOf_)
      fail("the entry at ", formatPosition(Entries(value_).position(side.first)),
           " is repeated, and the sum ", error.what());
    throw LineError(lineOf_(side.last),
                    concat("this entry repeats that of line ", lineOf_(side.first),
                           ", and the sum ", error.what()));
  }

  Context &host_;
  const HostValue &value_;
  Symmetry symmetry_;
  const std::function<int64_t(int64_t)> &lineOf_;
  int64_t count_;
  int64_t blockSize_;
  DType dtype_;
  int64_t blockBytes_;
  Load load_;
  std::vector<uint8_t> isAbove_, isMerged_;
  Ref<Grouping> grouping_;
};

/// The part that owns an entry, by a hash that is the same for a position and its mirror image.
int partOf(const Tensor &coords, int64_t entry, int parts) {
  uint64_t hash = 0;
  for (int64_t axis = 0, count = coords.shape()[1]; axis < coords.shape()[0]; ++axis)
    hash += static_cast<uint64_t>(indexAt(coords, axis * count + entry)) * kGoldenRatio >> 40;
  return static_cast<int>(hash % parts);
}

/// Duplicates may lie in different parts of a file. So this reads every part in turn, and keeps the
/// entries whose positions hash to its own shard. `numbers` gets their numbers in the whole file.
HostValue readByPlace(Context &host, const Shard &shard, const EntrySource &source,
                      std::vector<int64_t> &numbers) {
  std::vector<int64_t> positions;
  std::string elements;
  HostValue part;
  Shape shape;
  Shard other = shard;
  int64_t before = 0;
  for (other.part = 0; other.part < shard.parts; ++other.part) {
    part = {};
    part = source.read(&other);
    if (other.part == 0)
      shape = part.shape;
    for (int axis = 0; axis < shape.rank(); ++axis)
      shape[axis] = std::max(shape[axis], part.shape[axis]);
    int64_t count = part.coords->shape()[1];
    int64_t blockBytes = part.values->bytes() / std::max<int64_t>(count, 1);
    for (int64_t entry = 0; entry < count; ++entry) {
      if (partOf(*part.coords, entry, shard.parts) != shard.part)
        continue;
      numbers.push_back(before + entry);
      for (int64_t axis = 0; axis < part.coords->shape()[0]; ++axis)
        positions.push_back(indexAt(*part.coords, axis * count + entry));
      elements.append(part.values->array().as<char>() + entry * blockBytes, blockBytes);
    }
    before += count;
  }
  Shape count{std::ssize(numbers)};
  Ref<Tensor> byEntry =
      Tensor::upload(host, DType::I64, count + part.coords->shape().slice(0, 1), positions.data());
  return cooValue(shape, reverseAxes(host, *byEntry),
                  Tensor::upload(host, part.values->dtype(), count + part.values->shape().from(1),
                                 elements.data()));
}

} // namespace

HostValue readCheckedEntries(Context &host, const ValueType &type, Shard *shard,
                             const EntrySource &source) {
  HostValue value = source.read(shard);
  if (type.isPattern || value.layout == Layout::Dense)
    return mirrored(host, value, source.symmetry);
  auto total = [&](int64_t own) { return shard ? shard->sumOverParts(own) : own; };
  bool hasBothSides = false;
  if (source.symmetry != Symmetry::General) {
    auto [below, above] = findSides(*value.coords);
    hasBothSides = total(below) > 0 && total(above) > 0;
  }
  if (hasBothSides || mayOverflow(value, shard)) {
    std::vector<int64_t> numbers;
    std::function<int64_t(int64_t)> lineOf = source.lineOf;
    if (shard && shard->parts > 1) {
      value = {};
      value = readByPlace(host, *shard, source, numbers);
      if (lineOf)
        lineOf = [&](int64_t entry) { return source.lineOf(numbers[entry]); };
    }
    value = Coalescer(host, value, source.symmetry, lineOf).merge();
  }
  return mirrored(host, value, source.symmetry);
}

HostValue checkDuplicates(Context &host, const ValueType &type, const HostValue &value) {
  return readCheckedEntries(host, type, nullptr, {.read = [&](Shard *) { return value; }});
}

} // namespace sparse_mlir::io
