// `SortKernels::findMirrors`. In a symmetric pattern, the position that a transpose gives an entry
// is that of its mirror. So a counting sort's cursors yield the mirrors in order, with no scatter.
#pragma once

#include "CountingSort.h"
#include "Rows.h"
#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels::cpu {

template <class Index>
class MirrorSearch {
public:
  MirrorSearch(const PatternView &pattern, Index *images)
      : offsets_(pattern.offsets.as<Index>()), columns_(pattern.columns.as<Index>()),
        images_(images), size_(pattern.rowCount), nnz_(pattern.nnz) {}

  /// A few searches rule out most patterns that are not symmetric.
  bool looksSymmetric() const {
    constexpr int64_t kSamples = 32;
    for (int64_t entry = 0; entry < nnz_; entry += ceilDiv(nnz_, kSamples))
      if (findEntry(offsets_, columns_, columns_[entry], rowAt(entry)) < 0)
        return false;
    return true;
  }

  bool place(Stream &stream) const {
    auto *starts = stream.scratch<Index>(size_ + 1);
    auto columnOf = [columns = columns_](int64_t entry) { return columns[entry]; };
    CountingSort sort(stream, nnz_, size_, columnOf, starts);
    if (!std::equal(starts, starts + size_, offsets_))
      return false;
    bool areFar =
        nnz_ * sizeof(Index) > kStreamingBytes / 16 && areScattered(columns_, nnz_, size_);
    std::atomic<bool> isMissing = false;
    sort.finish([&](int64_t begin, int64_t end, Index *cursors) {
      if (begin < end &&
          !(areFar ? placeRun<true>(begin, end, cursors) : placeRun<false>(begin, end, cursors)))
        isMissing = true;
    });
    return !isMissing;
  }

private:
  Index rowAt(int64_t entry) const { return rowOf<Index>(offsets_, entry, 0, size_ - 1); }

  /// Whether each entry's position in the transpose holds its mirror. Far ones are prefetched
  /// first.
  template <bool kAreFar>
  bool placeRun(int64_t begin, int64_t end, Index *cursors) const {
    constexpr int64_t kBatch = 512;
    const Index *columns = columns_;
    Index rows[kBatch];
    Index row = rowAt(begin);
    Index differences = 0;
    for (int64_t first = begin; first < end; first += kBatch) {
      int64_t size = std::min(kBatch, end - first);
      Index *images = images_ + first;
      fillRows<Index>(offsets_, row, first, first + size, rows);
      row = rows[size - 1];
      for (int64_t i = 0; i < size; ++i) {
        Index image = cursors[columns[first + i]]++;
        // Load before the store. Large arrays agree in their low address bits, so on the diagonal
        // the other order would cause 4K aliasing, which costs some processors hundreds of cycles.
        if constexpr (kAreFar)
          __builtin_prefetch(columns + image);
        else
          differences |= columns[image] ^ rows[i];
        images[i] = image;
      }
      if constexpr (kAreFar)
        for (int64_t i = 0; i < size; ++i)
          differences |= columns[images[i]] ^ rows[i];
    }
    return differences == 0;
  }

  const Index *offsets_, *columns_;
  Index *images_;
  int64_t size_, nnz_;
};

} // namespace sparse_mlir::kernels::cpu
