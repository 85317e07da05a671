// The kernels in this folder are written once for all devices, over a class `Loops` with these
// static functions. Their bodies and predicates are `[=] SPARSE_DEVICE` lambdas.
//
//   forEach(stream, count, body)              body(i) for each i below count, in any order
//   forEachRun(stream, count, body)           the same in runs: body(begin, end)
//   forEachSelected(stream, selection, body)  body(rank, position) for each selected position
//   any(stream, count, predicate)             whether it holds for some i; waits for the device
//   select(stream, count, words, predicate)   the selection of the i for which it holds
//   scan(stream, values, count)               exclusive prefix sums, in place
//   sort<Key>(stream, count, bits, keyOf, order, take)
//                                             a stable sort of all keyOf(i), which are 0 above the
//                                             range of bits; then take(place, key) for each
//   report(check, position, value)            in a body: bad data
//   setBits(word, bits)                       in a body: an atomic OR
//   raise(word, value)                        in a body: an atomic maximum
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"

#include <bit>

#ifdef __CUDACC__
#define SPARSE_DEVICE __device__
#else
#define SPARSE_DEVICE
#endif

namespace sparse_mlir::kernels {

/// The bits of a key that a radix sort looks at.
struct BitRange {
  int begin;
  int end;
};

/// How many bits the indices into a dimension use.
constexpr int bitsFor(int64_t size) {
  return size > 1 ? static_cast<int>(std::bit_width(static_cast<uint64_t>(size - 1))) : 0;
}

/// The row that holds `entry`, which is known to be in `[firstRow, lastRow]`.
template <class Index>
SPARSE_INLINE Index rowOf(const Index *offsets, Index entry, Index firstRow, Index lastRow) {
  return partitionPoint(firstRow, lastRow, [=](Index row) { return offsets[row + 1] <= entry; });
}

/// The entry at a position, or -1.
template <class Index>
SPARSE_INLINE Index findEntry(const Index *offsets, const Index *columns, Index row, Index column) {
  Index end = offsets[row + 1];
  Index entry =
      partitionPoint<Index>(offsets[row], end, [=](Index i) { return columns[i] < column; });
  return entry < end && columns[entry] == column ? entry : -1;
}

} // namespace sparse_mlir::kernels
