#include "ProductNotes.cuh"

#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int64_t kCacheLineBytes = 128;
/// A step with terms of a single run is so much quicker that this many cost as much as a packed
/// step.
constexpr int64_t kLoneStepsPerPacked = 2;

struct Totals {
  int64_t bytes;
  unsigned long long jobs;
  int64_t hasLongSums;
};

/// A block fills the headers of a tile's jobs but for their starts, and their sizes in bytes.
__global__ void measureNotes(const __grid_constant__ TiledProduct<int32_t> product,
                             TileHeader *headers, int64_t *sizes, Totals *totals) {
  Job job = product.jobFor(blockIdx.x);
  int64_t place = warpNumber();
  if (threadIdx.x == 0)
    atomicAdd(&totals->jobs, job.isShared ? kTilesPerBlock : 1);
  for (int64_t row = threadIndex(); row < product.lhs.rowCount;
       row += int64_t{gridDim.x} * blockDim.x)
    if (product.lhs.lengthOf(row) > kMostPlainFactors)
      totals->hasLongSums = 1;
  if (!job.isShared && warpInBlock() > 0) {
    headers[place] = {};
    sizes[place] = 0;
    return;
  }
  auto total = [](int count) { return shuffleFrom(warpPrefixSum(count), kWarpSize - 1); };
  int64_t packedSteps = 0;
  int64_t loneSteps = 0;
  int64_t runs = 0;
  product.forEachShare(job, [&](const auto &share) {
    int length = share.terms.length();
    packedSteps += ceilDiv(total(length), kWarpSize);
    loneSteps += total(ceilDiv(length, kWarpSize));
    runs += countLanes(warpBallot(length > 0));
  });
  if (laneNumber() != 0)
    return;
  bool isLone = loneSteps <= kLoneStepsPerPacked * packedSteps;
  int64_t steps = roundUp(isLone ? loneSteps : packedSteps, kLineSteps);
  headers[place] = {0, static_cast<uint32_t>(steps), blockIdx.x, job.isShared, isLone};
  sizes[place] = roundUp(steps / kLineSteps * kWarpSize * sizeof(NoteLine) +
                             (isLone ? steps : runs) * sizeof(NotedRun),
                         kCacheLineBytes);
}

__global__ void writeNotes(const __grid_constant__ TiledProduct<int32_t> product,
                           const TileHeader *measured, const int32_t *order, const int64_t *starts,
                           int64_t jobs, int64_t headerBytes, TileHeader *headers) {
  int64_t place = warpNumber();
  if (place >= jobs)
    return;
  TileHeader header = measured[order[place]];
  header.start = headerBytes + starts[order[place]];
  if (laneNumber() == 0)
    headers[place] = header;
  TileNotes notes(headers, header);
  uint32_t step = 0;
  auto append = [&](const Term<int32_t> &term) {
    bool startsRun = header.isLone ? laneNumber() == 0 : term.startsRun;
    LaneMask starters = warpBallot(startsRun);
    if (startsRun)
      notes.runs[countLanes(starters & lanesUpToOwn()) - 1] = {
          static_cast<uint32_t>(term.lhsEntry), term.rhsEntry - (step * kWarpSize + laneNumber())};
    notes.runs += countLanes(starters);
    notes.lineOf(step).set(step % kLineSteps, Note::bitsOf(term));
    ++step;
  };
  product.forEachStep(header.job(), header.packing(), append);
  while (step < header.steps)
    append({});
}

/// Sorts the jobs by estimated time, longest first. Tiles of about equal time keep their order, in
/// which they share rows of `rhs`. Headers without a job come last.
const int32_t *slowestFirst(Stream &stream, const TileHeader *headers, int64_t count) {
  constexpr int kKeyBits = 8;
  auto *order = stream.scratch<int32_t>(count);
  auto keyOf = [=] __device__(int64_t place) -> uint32_t {
    constexpr uint32_t kLastKey = (1 << kKeyBits) - 1;
    TileHeader header = headers[place];
    if (header.isShared)
      return 0;
    if (place % kTilesPerBlock != 0)
      return kLastKey;
    // Packed steps take turns, and their warp waits for each.
    uint32_t stepsPerKey = header.isLone ? 64 : 16;
    return kLastKey - 1 - min(header.steps / stepsPerKey, kLastKey - 2);
  };
  Loops::sort<uint32_t>(stream, count, {0, kKeyBits}, keyOf, order,
                        [] __device__(int64_t, uint32_t) {});
  return order;
}

} // namespace

ProductNotes takeTileNotes(Stream &stream, const ProductPatterns &patterns,
                           SpgemmKernels::NotesRoom room) {
  TiledProduct<int32_t> product(patterns);
  int64_t places = product.tiling.count * kTilesPerBlock;
  auto *measured = stream.scratch<TileHeader>(places);
  // The scan leaves the total of the sizes just after them.
  auto *starts = stream.scratch<int64_t>(places + sizeof(Totals) / sizeof(int64_t));
  auto *totals = reinterpret_cast<Totals *>(starts + places);
  stream.setBytes(totals, 0, sizeof(Totals));
  launch(stream, measureNotes, warps(places), product, measured, starts, totals);
  Loops::scan(stream, starts, places + 1);
  const int32_t *order = slowestFirst(stream, measured, places);
  Totals found = stream.read(totals);
  auto jobs = static_cast<int64_t>(found.jobs);
  int64_t headerBytes = roundUp(jobs * sizeof(TileHeader), kCacheLineBytes);
  auto *headers = static_cast<TileHeader *>(room(headerBytes + found.bytes));
  if (headers)
    launch(stream, writeNotes, warps(jobs), product, measured, order, starts, jobs, headerBytes,
           headers);
  return {headers, jobs, found.hasLongSums != 0};
}

} // namespace sparse_mlir::kernels::cuda
