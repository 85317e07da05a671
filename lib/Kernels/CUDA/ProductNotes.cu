#include "ProductNotes.cuh"

#include "Loops.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int64_t kCacheLineBytes = 128;
/// A step with a single run takes so much less time that this many are worth one packed step.
constexpr int64_t kLoneStepsPerPacked = 2;

/// Fills each tile's header but for its start, and its size in bytes.
__global__ void measureNotes(const __grid_constant__ TiledProduct<int32_t> product,
                             TileHeader *headers, int64_t *sizes) {
  int64_t tile = warpNumber();
  if (tile >= product.tiling.count)
    return;
  auto total = [](int count) { return __shfl_sync(kFullWarp, sumSoFar(count), kWarpSize - 1); };
  int64_t packedSteps = 0;
  int64_t loneSteps = 0;
  int64_t runs = 0;
  product.forEachShare(tile, [&](const auto &share) {
    int length = share.terms.length();
    packedSteps += ceilDiv(total(length), kWarpSize);
    loneSteps += total(ceilDiv(length, kWarpSize));
    runs += __popc(__ballot_sync(kFullWarp, length > 0));
  });
  if (laneNumber() != 0)
    return;
  bool isLone = loneSteps <= kLoneStepsPerPacked * packedSteps;
  int64_t steps = roundUp(isLone ? loneSteps : packedSteps, kLineSteps);
  headers[tile] = {0, static_cast<uint32_t>(steps), static_cast<uint32_t>(tile), isLone};
  sizes[tile] = roundUp(steps / kLineSteps * kWarpSize * sizeof(NoteLine) +
                            (isLone ? steps : runs) * sizeof(NotedRun),
                        kCacheLineBytes);
}

__global__ void writeNotes(const __grid_constant__ TiledProduct<int32_t> product,
                           const TileHeader *measured, const int32_t *order, const int64_t *starts,
                           int64_t headerBytes, TileHeader *headers) {
  int64_t place = warpNumber();
  if (place >= product.tiling.count)
    return;
  int64_t tile = order[place];
  TileHeader header = measured[tile];
  header.start = headerBytes + starts[tile];
  if (laneNumber() == 0)
    headers[place] = header;
  TileNotes notes(headers, header);
  uint32_t step = 0;
  auto append = [&](const Term<int32_t> &term) {
    bool startsRun = header.isLone ? laneNumber() == 0 : term.startsRun;
    unsigned starters = __ballot_sync(kFullWarp, startsRun);
    if (startsRun)
      notes.runs[__popc(starters & lanesSoFar()) - 1] = {
          static_cast<uint32_t>(term.lhsEntry), term.rhsEntry - (step * kWarpSize + laneNumber())};
    notes.runs += __popc(starters);
    notes.lineOf(step).set(step % kLineSteps, Note::bitsOf(term));
    ++step;
  };
  product.forEachStep(tile, header.packing(), append);
  while (step < header.steps)
    append({});
}

/// Tiles of about the same time stay in their order, in which they share rows of `rhs`.
const int32_t *slowestFirst(Stream &stream, const TileHeader *headers, int64_t tiles) {
  constexpr int kKeyBits = 8;
  auto *order = stream.scratch<int32_t>(tiles);
  auto keyOf = [=] __device__(int64_t tile) {
    constexpr uint32_t kLastKey = (1 << kKeyBits) - 1;
    // Packed steps take turns, and their warp waits for each.
    uint32_t stepsPerKey = headers[tile].isLone ? 64 : 16;
    return kLastKey - min(headers[tile].steps / stepsPerKey, kLastKey);
  };
  Loops::sort<uint32_t>(stream, tiles, {0, kKeyBits}, keyOf, order,
                        [] __device__(int64_t, uint32_t) {});
  return order;
}

} // namespace

void takeTileNotes(Stream &stream, const ProductPatterns &patterns, SpgemmKernels::NotesRoom room) {
  TiledProduct<int32_t> product(patterns);
  int64_t tiles = product.tiling.count;
  auto *measured = stream.scratch<TileHeader>(tiles);
  auto *starts = stream.scratch<int64_t>(tiles + 1);
  stream.setBytes(starts + tiles, 0, sizeof(int64_t));
  launch(stream, measureNotes, product.tiling.warps(1), product, measured, starts);
  Loops::scan(stream, starts, tiles + 1);
  const int32_t *order = slowestFirst(stream, measured, tiles);
  int64_t headerBytes = roundUp(tiles * sizeof(TileHeader), kCacheLineBytes);
  if (auto *headers = static_cast<TileHeader *>(room(headerBytes + stream.read(starts + tiles))))
    launch(stream, writeNotes, product.tiling.warps(1), product, measured, order, starts,
           headerBytes, headers);
}

} // namespace sparse_mlir::kernels::cuda
