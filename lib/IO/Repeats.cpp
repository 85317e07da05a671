#include "Repeats.h"

#include "Numbers.h"
#include "Tasks.h"
#include "Text.h"
#include "sparse-mlir/Runtime/Construct.h"
#include "sparse-mlir/Runtime/Entries.h"
#include "sparse-mlir/Runtime/Format.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <cstring>

namespace sparse_mlir::io {
namespace {

using namespace runtime;

/// False if no `count` of the values can add up to more than their type holds.
bool mayOverflow(const Tensor &values, int64_t count) {
  DType dtype = componentOf(values.dtype());
  if (dtype == DType::I1 || count < 2)
    return false;
  return dispatch<OrderedTypes>(dtype, [&]<class T>() {
    if constexpr (std::is_same_v<T, Bool>) {
      return false;
    } else {
      // Half of the range leaves room for rounding.
      auto bound = static_cast<Accumulator<T>>(largestOf(dtype) / 2 / count);
      const T *numbers = values.array().as<T>();
      int isBeyond = 0;
      for (int64_t at = 0, end = values.bytes() / sizeOf(dtype); at < end; ++at)
        isBeyond |= widen(numbers[at]) > bound || widen(numbers[at]) < -bound;
      return isBeyond != 0;
    }
  });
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

/// With each entry above the diagonal at the place of its mirror image.
Ref<Tensor> foldedDown(Context &host, const Tensor &coords) {
  Ref<Tensor> folded = host.allocate(coords.dtype(), coords.shape());
  dispatch<IndexTypes>(coords.dtype(), [&]<class Index>() {
    int64_t count = coords.shape()[1];
    const Index *from = coords.array().as<Index>();
    Index *to = folded->array().as<Index>();
    forEachRange(host, count, [&](int64_t entry, int64_t end) {
      for (; entry < end; ++entry) {
        to[entry] = std::max(from[entry], from[count + entry]);
        to[count + entry] = std::min(from[entry], from[count + entry]);
      }
    });
  });
  return folded;
}

bool isSame(Exact a, Exact b) {
  auto agree = [](long double x, long double y) {
    return x == y || (std::isnan(x) && std::isnan(y));
  };
  return agree(a.re, b.re) && agree(a.im, b.im);
}

/// Makes one entry of all that lie at one place or, with a symmetry, at a place and its image.
class Merger {
public:
  Merger(Context &host, const HostValue &value, Symmetry symmetry,
         const std::function<int64_t(int64_t)> &lineOf)
      : host_(host), value_(value), symmetry_(symmetry), lineOf_(lineOf),
        count_(Entries(value).count()), block_(Entries(value).blockShape()),
        blockSize_(block_.elements()), dtype_(value.values->dtype()), load_(loaderOf(dtype_)) {}

  HostValue merge() {
    Shape shape = value_.shape.slice(0, value_.shape.rank() - value_.denseDims());
    bool isCsr = value_.layout == Layout::Csr;
    auto [grouping, pattern] =
        isCsr ? fromCsr(host_, *value_.offsets, *value_.columns, shape)
              : fromCoo(host_,
                        symmetry_ == Symmetry::General ? *value_.coords
                                                       : *foldedDown(host_, *value_.coords),
                        shape);
    host_.endOp();
    grouping_ = grouping;
    int64_t groups = grouping->groupCount;
    if (groups == count_ && !grouping->order)
      return value_;

    // The entries come out in order, which saves `upload` its own sorting.
    HostValue merged =
        cooValue(value_.shape,
                 isCsr ? indices(host_, *pattern)
                       : host_.allocate(value_.coords->dtype(), {shape.rank(), groups}),
                 host_.allocate(dtype_, Shape{groups} + block_));
    dispatchSize(sizeOf(dtype_), [&]<class Word>() {
      dispatch<IndexTypes>(merged.coords->dtype(), [&]<class Index>() {
        forEachRange(host_, groups, [&](int64_t begin, int64_t end) {
          mergeGroups<Word, Index>(merged, begin, end);
        });
      });
    });
    return merged;
  }

private:
  /// The entries of a group on one side of the diagonal.
  struct Side {
    int64_t count = 0, first = 0, last = 0;
  };

  int64_t startOf(int64_t group) const {
    return grouping_->offsets ? indexAt(*grouping_->offsets, group) : group;
  }
  int64_t entryAt(int64_t member) const {
    return grouping_->order ? indexAt(*grouping_->order, member) : member;
  }
  bool isAbove(int64_t entry) const {
    return symmetry_ != Symmetry::General &&
           indexAt(*value_.coords, entry) < indexAt(*value_.coords, count_ + entry);
  }

  template <class Word, class Index>
  void mergeGroups(const HostValue &merged, int64_t begin, int64_t end) const {
    const Word *from = value_.values->array().as<Word>();
    Word *to = merged.values->array().as<Word>();
    int64_t rank = value_.coords ? value_.coords->shape()[0] : 0;
    int64_t groups = grouping_->groupCount;
    for (int64_t group = begin; group < end; ++group) {
      int64_t start = startOf(group);
      int64_t size = startOf(group + 1) - start;
      int64_t first = entryAt(start);
      for (int64_t axis = 0; axis < rank; ++axis)
        merged.coords->array().as<Index>()[axis * groups + group] =
            value_.coords->array().as<Index>()[axis * count_ + first];
      for (int64_t element = 0; element < blockSize_; ++element)
        to[group * blockSize_ + element] = from[first * blockSize_ + element];
      if (size == 1)
        continue;
      // The quick way for an edge that is listed once in each direction.
      int64_t second = entryAt(start + 1);
      if (size > 2 || symmetry_ != Symmetry::Symmetric || isAbove(first) == isAbove(second) ||
          std::memcmp(from + first * blockSize_, from + second * blockSize_,
                      blockSize_ * sizeof(Word)) != 0)
        mergeRepeats(merged, group);
    }
  }

  /// The side of the group's first entry gives the value, and the other must agree.
  void mergeRepeats(const HostValue &merged, int64_t group) const {
    bool isKeptAbove = isAbove(entryAt(startOf(group)));
    ElementStore store({.dtype = dtype_, .shape = {}}, merged.values->data());
    for (int64_t element = 0; element < blockSize_; ++element) {
      int64_t slot = group * blockSize_ + element;
      auto addUp = [&](bool above) {
        Side side;
        // Adding to -0 keeps the sign of any zero.
        Exact sum{-0.0L, -0.0L};
        for (int64_t member = startOf(group); member < startOf(group + 1); ++member) {
          if (int64_t entry = entryAt(member); isAbove(entry) == above) {
            sum = sum + load_(value_.values->data(), entry * blockSize_ + element);
            side = {side.count + 1, side.count == 0 ? entry : side.first, entry};
          }
        }
        try {
          store.store(dtype_ == DType::I1 ? Exact{std::min(sum.re, 1.0L), 0} : sum, slot);
        } catch (const Error &error) {
          failOnSum(side, error);
        }
        return std::pair(side, load_(merged.values->data(), slot));
      };
      auto [other, otherSum] = addUp(!isKeptAbove);
      auto [kept, keptSum] = addUp(isKeptAbove);
      Exact image = symmetry_ == Symmetry::Skew        ? -keptSum
                    : symmetry_ == Symmetry::Hermitian ? conjugate(keptSum)
                                                       : keptSum;
      if (other.count > 0 && !isSame(image, otherSum))
        throw LineError(lineOf_(other.first),
                        concat("the value ", describe(other, otherSum), " here does not match the ",
                               describe(kept, keptSum), " of its mirror image on line ",
                               lineOf_(kept.first), ", as the symmetry requires"));
    }
  }

  std::string describe(const Side &side, Exact sum) const {
    Bytes16 element{};
    ElementStore({.dtype = dtype_, .shape = {}}, &element).store(sum, 0);
    std::string text;
    appendElement(text, {&element, dtype_}, 0);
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
  Shape block_;
  int64_t blockSize_;
  DType dtype_;
  Load load_;
  Ref<Grouping> grouping_;
};

/// The same for a place and for its mirror image.
int partOf(const Tensor &coords, int64_t entry, int parts) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  uint64_t hash = 0;
  for (int64_t axis = 0, count = coords.shape()[1]; axis < coords.shape()[0]; ++axis)
    hash += static_cast<uint64_t>(indexAt(coords, axis * count + entry)) * kGoldenRatio >> 40;
  return static_cast<int>(hash % parts);
}

/// Repeats may lie in any parts of a file. This reads each part in turn and keeps the entries at a
/// share of the places. `numbers` gets their numbers in the whole file.
HostValue readByPlace(Context &host, const Share &share, const Listing &listing,
                      std::vector<int64_t> &numbers) {
  std::vector<int64_t> positions;
  std::string elements;
  HostValue part;
  Shape shape;
  Share other = share;
  int64_t before = 0;
  for (other.part = 0; other.part < share.parts; ++other.part) {
    part = {};
    part = listing.read(&other);
    if (other.part == 0)
      shape = part.shape;
    for (int axis = 0; axis < shape.rank(); ++axis)
      shape[axis] = std::max(shape[axis], part.shape[axis]);
    int64_t count = part.coords->shape()[1];
    int64_t blockBytes = part.values->bytes() / std::max<int64_t>(count, 1);
    for (int64_t entry = 0; entry < count; ++entry) {
      if (partOf(*part.coords, entry, share.parts) != share.part)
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

HostValue readListing(Context &host, const ValueType &type, Share *share, const Listing &listing) {
  HostValue value = listing.read(share);
  if (type.isPattern || value.layout == Layout::Dense)
    return mirrored(host, value, listing.symmetry);
  auto total = [&](int64_t own) { return share ? share->sumOverParts(own) : own; };
  bool hasBothSides = false;
  if (listing.symmetry != Symmetry::General) {
    auto [below, above] = findSides(*value.coords);
    hasBothSides = total(below) > 0 && total(above) > 0;
  }
  if (hasBothSides || total(mayOverflow(*value.values, total(Entries(value).count()))) > 0) {
    std::vector<int64_t> numbers;
    std::function<int64_t(int64_t)> lineOf = listing.lineOf;
    if (share && share->parts > 1) {
      value = {};
      value = readByPlace(host, *share, listing, numbers);
      if (lineOf)
        lineOf = [&](int64_t entry) { return listing.lineOf(numbers[entry]); };
    }
    value = Merger(host, value, listing.symmetry, lineOf).merge();
  }
  return mirrored(host, value, listing.symmetry);
}

HostValue checkRepeats(Context &host, const ValueType &type, const HostValue &value) {
  return readListing(host, type, nullptr, {.read = [&](Share *) { return value; }});
}

} // namespace sparse_mlir::io
