// A merge-path merge: the merged order of two patterns is cut into tiles of equal length, however
// long their rows are. A device merges each tile on its own, and the tiles' bits are then joined.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Structure/Merge.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

template <class Index>
struct alignas(2 * sizeof(Index)) Position {
  using Key = std::conditional_t<sizeof(Index) == 4, uint64_t, unsigned __int128>;

  Index column;
  Index row;

  /// Both indices as one integer, which sorts in row-major order.
  SPARSE_INLINE Key key() const { return bitCast<Key>(*this); }
  SPARSE_INLINE static Position beyondAll() { return {-1, -1}; }
};

/// How many entries of each side lie before a place in their merged order.
template <class Index>
struct MergeSplit {
  Index a;
  Index b;
};

/// The split after `steps` entries, or after one more if that keeps two equal keys together.
template <class Index, class KeyOfA, class KeyOfB>
SPARSE_INLINE MergeSplit<Index> splitMerge(Index steps, Index countA, Index countB,
                                           const KeyOfA &keyOfA, const KeyOfB &keyOfB) {
  Index a =
      partitionPoint<Index>(steps > countB ? steps - countB : 0, steps < countA ? steps : countA,
                            [&](Index i) { return keyOfA(i) <= keyOfB(steps - 1 - i); });
  Index b = steps - a;
  bool splitsMatch = a > 0 && b < countB && keyOfA(a - 1) == keyOfB(b);
  return {a, b + (splitsMatch ? 1 : 0)};
}

/// Where a tile begins. If the patterns have offsets, its entries lie in the rows from `row` to the
/// next cut's.
template <class Index>
struct MergeCut {
  MergeSplit<Index> split;
  Index row;
};

/// One is to spare, as joining the tiles reads a word ahead.
constexpr int64_t wordsOfMergeTile(int64_t steps) { return ceilDiv(steps, kWordBits) + 1; }

template <class Index>
struct MergeSide {
  const Index *offsets;
  const Index *rows;
  const Index *columns;
  int64_t nnz;
  /// For each tile, which of its merged entries this side has. Every tile has `kTileWords` words,
  /// and ranks count from the start of the first tile.
  SelectionWord *tileWords;
};

template <class Index>
struct MergeTiles {
  MergeSide<Index> a;
  MergeSide<Index> b;
  int64_t columnCount;
  int64_t count;
  /// `[count + 1]`.
  MergeCut<Index> *cuts;
  /// `[count + 1]`: the number of distinct entries in each tile.
  Index *sizes;
};

template <class Index>
SPARSE_INLINE MergeCut<Index> findMergeCut(const MergeSide<Index> &a, const MergeSide<Index> &b,
                                           Index rowCount, Index steps) {
  if (!a.offsets) {
    auto keyOfA = [&](Index i) { return Position<Index>{a.columns[i], a.rows[i]}.key(); };
    auto keyOfB = [&](Index i) { return Position<Index>{b.columns[i], b.rows[i]}.key(); };
    return {splitMerge<Index>(steps, a.nnz, b.nnz, keyOfA, keyOfB), 0};
  }
  Index row = partitionPoint<Index>(
      0, rowCount - 1, [&](Index r) { return a.offsets[r + 1] + b.offsets[r + 1] <= steps; });
  Index firstA = a.offsets[row];
  Index firstB = b.offsets[row];
  MergeSplit<Index> inRow = splitMerge<Index>(
      steps - firstA - firstB, a.offsets[row + 1] - firstA, b.offsets[row + 1] - firstB,
      [&](Index i) { return a.columns[firstA + i]; },
      [&](Index i) { return b.columns[firstB + i]; });
  return {{firstA + inRow.a, firstB + inRow.b}, row};
}

/// Beside its loops, `Device` has:
///
///   kTileSize                    how many entries of both sides a tile has, give or take one
///   mergeTiles(stream, tiles)    fills `sizes` and the `tileWords`
///   extractBits(bits, mask)      the bits under the mask, packed low
template <class Device>
struct CommonMergeKernels final : MergeKernels {
  static constexpr int64_t kTileWords = wordsOfMergeTile(Device::kTileSize);
  static constexpr int64_t kSearchWork = 64;

  int64_t merge(Stream &stream, const PatternView &a, const PatternView &b, SelectionWord *inA,
                SelectionWord *inB) const override {
    return dispatch<IndexTypes>(
        a.indexType(), [&]<class Index>() { return mergeAs<Index>(stream, a, b, inA, inB); });
  }

  template <class Index>
  static int64_t mergeAs(Stream &stream, const PatternView &a, const PatternView &b,
                         SelectionWord *inA, SelectionWord *inB) {
    int64_t steps = a.nnz + b.nnz;
    int64_t count = ceilDiv(steps, Device::kTileSize);
    auto sideOf = [&](const PatternView &pattern) -> MergeSide<Index> {
      return {pattern.offsets.as<Index>(), pattern.rows.as<Index>(), pattern.columns.as<Index>(),
              pattern.nnz, stream.scratch<SelectionWord>(count * kTileWords)};
    };
    MergeTiles<Index> tiles{sideOf(a),
                            sideOf(b),
                            std::max(a.columnCount, b.columnCount),
                            count,
                            stream.scratch<MergeCut<Index>>(count + 1),
                            stream.scratch<Index>(count + 1)};
    int64_t rowCount = a.rowCount;
    auto cut = [=] SPARSE_DEVICE(int64_t tile) {
      tiles.cuts[tile] = findMergeCut<Index>(tiles.a, tiles.b, rowCount,
                                             std::min(tile * Device::kTileSize, steps));
      tiles.sizes[tile] = 0;
    };
    Device::forEach(stream, count + 1, cut, 4 * kSearchWork);
    Device::mergeTiles(stream, tiles);
    Device::scan(stream, tiles.sizes, count + 1);

    int64_t size = stream.read(tiles.sizes + count);
    auto join = [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      const Index *starts = tiles.sizes;
      int64_t tile = rowOf<Index>(starts, begin * kWordBits, 0, count - 1);
      for (int64_t word = begin; word < end; ++word) {
        int64_t first = word * kWordBits;
        int64_t left = tile + 1 < count ? starts[tile + 1] - first : kWordBits + 1;
        inA[word] = wordOfTile(tiles.a.tileWords + tile * kTileWords, first - starts[tile], left);
        inB[word] = wordOfTile(tiles.b.tileWords + tile * kTileWords, first - starts[tile], left);
        tile += left <= kWordBits ? 1 : 0;
      }
    };
    Device::forEachRun(stream, selectionWords(size), join, kSearchWork / 4);
    return size;
  }

  /// The 64 bits from `position` of a tile on. After `left` bits they continue in the next tile.
  SPARSE_INLINE static SelectionWord wordOfTile(const SelectionWord *words, uint64_t position,
                                                int64_t left) {
    SelectionWord word = wordFrom(words, position);
    if (left < kWordBits)
      word.bits |= words[kTileWords].bits << left;
    return word;
  }

  void selectShared(Stream &stream, const SelectionView &inOwn, const SelectionView &inOther,
                    SelectionWord *shared) const override {
    stream.setBytes(shared, 0, selectionWords(inOwn.count) * sizeof(SelectionWord));
    const SelectionWord *ownWords = inOwn.words;
    const SelectionWord *otherWords = inOther.words;
    auto deposit = [=] SPARSE_DEVICE(int64_t word) {
      SelectionWord own = ownWords[word];
      SelectionWord other = otherWords[word];
      uint64_t bits = Device::extractBits(other.bits, own.bits);
      SelectionWord *target = shared + own.rank / kWordBits;
      int shift = static_cast<int>(own.rank % kWordBits);
      Device::setBits(target[0].bits, bits << shift);
      if (shift + countBits(own.bits) < kWordBits)
        return;
      // By inclusion and exclusion: a shared entry counts in both ranks, and any other in one.
      target[1].rank = own.rank + other.rank - word * kWordBits + countBits(bits << shift);
      if (shift > 0)
        Device::setBits(target[1].bits, bits >> (kWordBits - shift));
    };
    Device::forEach(stream, selectionWords(inOwn.size), deposit, kSearchWork / 2);
  }

  void mergeOffsets(Stream &stream, Array a, Array b, const SelectionView &sharedOfA,
                    int64_t rowCount, Array result) const override {
    IndexArray offsetsA(a), offsetsB(b), target(result);
    auto offset = [=] SPARSE_DEVICE(int64_t row) {
      int64_t shared = sharedOfA.rank(offsetsA[row]);
      target.set(row, offsetsB ? offsetsA[row] + offsetsB[row] - shared : shared);
    };
    Device::forEach(stream, rowCount + 1, offset, 4);
  }
};

} // namespace sparse_mlir::kernels
