// The kernels in this folder are written once for all devices, over a class `Loops` with these
// static functions. Their bodies and predicates are `[=] SPARSE_DEVICE` lambdas.
//
//   forEach(stream, count, body)        body(i) for each i below count, in any order
//   forEachRun(stream, count, body)     the same in runs, body(begin, end)
//   forEachSelected(stream, selection, body)   body(rank, position) for each selected position
//   any(stream, count, predicate)       whether predicate(i) holds for some i; waits for the device
//   select(stream, count, words, predicate)   the selection of the i for which it holds
//   scan(stream, values, count)         exclusive prefix sums, in place
//   sort(stream, keys, count, bits, sortedKeys, order)   stable, by a range of bits
//   report(check, position, value), setBits(word, bits)  for use in a body
#pragma once

#include "sparse-mlir/Kernels/Backend.h"
#include "sparse-mlir/Support/Scalar.h"

#include <bit>

#ifdef __CUDACC__
#define SPARSE_DEVICE __device__
#else
#define SPARSE_DEVICE
#endif

namespace sparse_mlir::kernels {

struct BitRange {
  int begin;
  int end;
};

/// How many bits the indices into a dimension use.
constexpr int bitsFor(int64_t size) {
  return size > 1 ? static_cast<int>(std::bit_width(static_cast<uint64_t>(size - 1))) : 0;
}

/// An array of either index type, for loops that gain little from an instance for each.
class IndexArray {
public:
  explicit IndexArray(Array array) : data_(array.data), elementBytes_(sizeOf(array.dtype)) {}

  SPARSE_INLINE explicit operator bool() const { return data_ != nullptr; }
  SPARSE_INLINE int64_t operator[](int64_t i) const {
    return elementBytes_ == 4 ? static_cast<int32_t *>(data_)[i] : static_cast<int64_t *>(data_)[i];
  }
  SPARSE_INLINE void set(int64_t i, int64_t value) const {
    if (elementBytes_ == 4)
      static_cast<int32_t *>(data_)[i] = static_cast<int32_t>(value);
    else
      static_cast<int64_t *>(data_)[i] = value;
  }

private:
  void *data_;
  int64_t elementBytes_;
};

/// The first place in `[begin, end)` where `isBefore` is false, or `end`. It must stay false.
template <class Index, class Predicate>
SPARSE_INLINE Index partitionPoint(Index begin, Index end, const Predicate &isBefore) {
  while (begin < end) {
    Index middle = begin + (end - begin) / 2;
    if (isBefore(middle))
      begin = middle + 1;
    else
      end = middle;
  }
  return begin;
}

/// The row that holds `entry`, which is known to be in `[firstRow, lastRow]`.
template <class Index>
SPARSE_INLINE Index rowOf(const Index *offsets, Index entry, Index firstRow, Index lastRow) {
  while (firstRow < lastRow) {
    Index middle = lastRow - (lastRow - firstRow) / 2;
    if (offsets[middle] <= entry)
      firstRow = middle;
    else
      lastRow = middle - 1;
  }
  return firstRow;
}

} // namespace sparse_mlir::kernels
