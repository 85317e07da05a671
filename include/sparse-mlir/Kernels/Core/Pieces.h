// The work list of a GPU's row-parallel kernels, which give each row a few lanes. The lanes of a
// warp wait for its longest row, so rows are binned by length, and long ones are cut.
#pragma once

#include "sparse-mlir/Kernels/Core/Schedule.h"

namespace sparse_mlir::kernels {

/// A whole row, or one of the chunks that a schedule cuts a long row into.
class alignas(16) Piece {
public:
  enum Kind : uint8_t { Unused, Row, Chunk };

  Piece() = default;
  SPARSE_INLINE Piece(Kind kind, int64_t owner, int64_t firstEntry, int64_t endEntry)
      : ownerAndKind_(owner << kKindBits | kind),
        entryAndLength_(firstEntry << kLengthBits | (endEntry - firstEntry)) {}

  SPARSE_INLINE int kind() const {
    return static_cast<int>(ownerAndKind_) & ((1 << kKindBits) - 1);
  }
  /// The number of the row, or of the chunk's tile.
  SPARSE_INLINE int64_t owner() const { return ownerAndKind_ >> kKindBits; }
  SPARSE_INLINE int64_t firstEntry() const { return entryAndLength_ >> kLengthBits; }
  SPARSE_INLINE int length() const {
    return static_cast<int>(entryAndLength_) & ((1 << kLengthBits) - 1);
  }

private:
  static constexpr int kKindBits = 2;
  static constexpr int kLengthBits = 16;

  int64_t ownerAndKind_ = 0;
  int64_t entryAndLength_ = 0;
};

/// The schedule's tile size, which bounds a piece's length. The longest piece must not outlast all
/// the other work, but each chunk needs a row of scratch memory for its partial result.
inline int64_t tileSizeForPieces(int64_t nnz) {
  constexpr int64_t kLargestTile = 256;
  int64_t tileSize = 16;
  while (tileSize < kLargestTile && tileSize * tileSize * 256 < nnz)
    tileSize *= 2;
  return tileSize;
}

struct PieceList {
  const Piece *pieces;
  int64_t count;
  /// The first chunks of all long rows are among this many leading pieces.
  int64_t leadingCount;
};

/// The list is made by sorting `tileCount + segmentCount` candidates: one for each tile, used if
/// that starts with a chunk, and then one for each row, used unless that is cut. The rows come in
/// `rowOrder`, unless that is null.
struct PieceKernels : KernelFamily {
  static constexpr const char *kName = "pieces";
  /// The bins. The first holds the first chunks of long rows, and the last the unused candidates.
  /// Those between hold ever shorter pieces.
  static constexpr int kClassCount = 16;
  /// Within a bin, long pieces are ordered by their first column, so that pieces which run at the
  /// same time gather the same data.
  static constexpr int kKeysPerClass = 1024;

  /// Gives each candidate its key to sort by.
  virtual void classify(Stream &stream, const ScheduleView &schedule, Array columns,
                        int64_t columnCount, Array rowOrder, int32_t *keys) const = 0;
  /// Writes the first `count` candidates of `order`, which is null for 0, 1, 2, ...
  virtual void list(Stream &stream, const ScheduleView &schedule, Array rowOrder, Array order,
                    int64_t count, Piece *pieces) const = 0;
};

} // namespace sparse_mlir::kernels
