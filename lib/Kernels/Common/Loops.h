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

#include "sparse-mlir/Kernels/IndexArray.h"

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

/// The row that holds `entry`, which is known to be in `[firstRow, lastRow]`.
template <class Index>
SPARSE_INLINE Index rowOf(const Index *offsets, Index entry, Index firstRow, Index lastRow) {
  return partitionPoint(firstRow, lastRow, [=](Index row) { return offsets[row + 1] <= entry; });
}

} // namespace sparse_mlir::kernels
