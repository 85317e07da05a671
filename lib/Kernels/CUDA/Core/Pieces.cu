#include "sparse-mlir/Kernels/Core/Pieces.h"

#include "Launch.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

__device__ Piece candidate(const ScheduleView &schedule, IndexArray rowOrder, int64_t index) {
  if (index < schedule.tileCount) {
    Tile tile = schedule.tile(index);
    if (!tile.startsWithChunk)
      return {};
    return Piece(Piece::Chunk, index, tile.firstEntry,
                 min(schedule.offset(tile.firstSegment + 1), tile.endEntry));
  }
  int64_t row = index - schedule.tileCount;
  row = rowOrder ? rowOrder[row] : row;
  int64_t first = schedule.offset(row);
  int64_t end = schedule.offset(row + 1);
  // A row is cut if two tiles begin within its steps.
  if (end - first >= schedule.tileSize &&
      roundUp(first + row, schedule.tileSize) + schedule.tileSize <= end + row)
    return {};
  return Piece(Piece::Row, row, first, end);
}

/// Lengths are binned by powers of two. Finer bins would separate the adjacent rows of a mesh,
/// which gather the same data.
__global__ void classifyCandidates(ScheduleView schedule, IndexArray columns, int64_t columnsPerKey,
                                   IndexArray rowOrder, int32_t *keys) {
  constexpr int kLongPiece = 32;
  constexpr int kUnused = PieceKernels::kClassCount - 1;
  int64_t index = threadIndex();
  if (index >= schedule.tileCount + schedule.segmentCount)
    return;
  Piece piece = candidate(schedule, rowOrder, index);
  int doublings = 32 - __clz(max(piece.length() - 1, 0) / 4);
  int pieceClass = max(kUnused - 1 - doublings, 1);
  if (piece.kind() == Piece::Unused)
    pieceClass = kUnused;
  else if (piece.kind() == Piece::Chunk && !schedule.continuesSegment(index))
    pieceClass = 0;
  bool keepsOrder = piece.length() <= kLongPiece || (rowOrder && piece.kind() == Piece::Row);
  int64_t place = keepsOrder ? 0 : columns[piece.firstEntry()] / columnsPerKey;
  keys[index] = pieceClass * PieceKernels::kKeysPerClass + place;
}

__global__ void listCandidates(ScheduleView schedule, IndexArray rowOrder, Array order,
                               int64_t count, Piece *pieces) {
  if (int64_t index = threadIndex(); index < count)
    pieces[index] = candidate(schedule, rowOrder, order.data ? IndexArray{order}[index] : index);
}

struct Kernels final : PieceKernels {
  void classify(Stream &stream, const ScheduleView &schedule, Array columns, int64_t columnCount,
                Array rowOrder, int32_t *keys) const override {
    launch(stream, classifyCandidates, threads(schedule.tileCount + schedule.segmentCount),
           schedule, {columns}, columnCount / kKeysPerClass + 1, {rowOrder}, keys);
  }

  void list(Stream &stream, const ScheduleView &schedule, Array rowOrder, Array order,
            int64_t count, Piece *pieces) const override {
    launch(stream, listCandidates, threads(count), schedule, {rowOrder}, order, count, pieces);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
