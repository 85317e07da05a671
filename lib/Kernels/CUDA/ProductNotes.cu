#include "ProductNotes.cuh"

#include "Loops.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int64_t kCacheLineBytes = 128;
/// A step with a single run takes so much less time that this many are worth one packed step.
constexpr int64_t kLoneStepsPerPacked = 2;

/// Fills each tile's head but for its start, and its size in bytes.
__global__ void measureNotes(const __grid_constant__ TiledProduct<int32_t> product, TileHead *heads,
                             int64_t *sizes) {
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
  heads[tile] = {0, static_cast<uint32_t>(steps), isLone ? Packing::Lone : Packing::Tight};
  sizes[tile] = roundUp(steps / kLineSteps * kWarpSize * sizeof(NoteLine) +
                            (isLone ? steps : runs) * sizeof(NotedRun),
                        kCacheLineBytes);
}

__global__ void writeNotes(const __grid_constant__ TiledProduct<int32_t> product,
                           const TileHead *measured, const int64_t *starts, int64_t headBytes,
                           TileHead *heads) {
  int64_t tile = warpNumber();
  if (tile >= product.tiling.count)
    return;
  TileHead head = measured[tile];
  head.start = headBytes + starts[tile];
  if (laneNumber() == 0)
    heads[tile] = head;
  TileNotes notes(heads, head);
  uint32_t step = 0;
  auto append = [&](const Term<int32_t> &term) {
    bool startsRun = head.packing == Packing::Lone ? laneNumber() == 0 : term.startsRun;
    unsigned starters = __ballot_sync(kFullWarp, startsRun);
    if (startsRun)
      notes.runs[__popc(starters & lanesSoFar()) - 1] = {
          static_cast<uint32_t>(term.lhsEntry), term.rhsEntry - (step * kWarpSize + laneNumber())};
    notes.runs += __popc(starters);
    notes.lineOf(step).set(step % kLineSteps, Note::bitsOf(term));
    ++step;
  };
  product.forEachStep(tile, head.packing, append);
  while (step < head.steps)
    append({});
}

} // namespace

void takeTileNotes(Stream &stream, const ProductPatterns &patterns, SpgemmKernels::NotesRoom room) {
  TiledProduct<int32_t> product(patterns);
  int64_t tiles = product.tiling.count;
  auto *measured = stream.scratch<TileHead>(tiles);
  auto *starts = stream.scratch<int64_t>(tiles + 1);
  stream.setBytes(starts + tiles, 0, sizeof(int64_t));
  launch(stream, measureNotes, product.tiling.warps(1), product, measured, starts);
  Loops::scan(stream, starts, tiles + 1);
  int64_t headBytes = roundUp(tiles * sizeof(TileHead), kCacheLineBytes);
  if (auto *heads = static_cast<TileHead *>(room(headBytes + stream.read(starts + tiles))))
    launch(stream, writeNotes, product.tiling.warps(1), product, measured, starts, headBytes,
           heads);
}

} // namespace sparse_mlir::kernels::cuda
