// A small SpMM straight from the row offsets, with no plan and no wait for the host. It sums in the
// same parts as `SpmmParts.cu`. A *team* of lanes takes a short row by itself, and a block's teams
// share a long one. A huge row is first cut at the borders of fixed *windows* of entries; a block
// sums the fragments in a window, and a second launch adds them up.
#include "Kernels/Common/Core/Loops.h"
#include "PartedRow.cuh"
#include "SpmmKinds.h"
#include "SpmmPieces.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kMostLanes = 8;
constexpr int kMostThreads = kMostLanes * RowParts::kMostParts;
/// The teams share a row of more parts than this.
constexpr int kMostOwnParts = 4;

struct Layout {
  int partLength, width, slabs;
  int rowsPerBlock;
  bool mayShareRows;
  /// 0 if no row can be huge. A window is as long as the longest other row.
  int windowCount;
  /// `[windowCount, 2, width]`, for the rows of a window's first and last entries.
  float *fragments;
  /// The huge row that starts in each window, or -1.
  int *startingRows;
};

template <int Width>
class Team {
public:
  using Sums = Pack<float, Width>;

  __device__ Team(const SpmmProblem &problem, const Layout &layout)
      : problem_(problem), layout_(layout),
        offsets_(static_cast<const int32_t *>(problem.pattern.offsets.data)),
        position_(static_cast<int>(blockIdx.x % layout.slabs * blockDim.x + threadIdx.x) * Width) {}

  __device__ void multiplyRows(int firstRow) const {
    int endRow = min(firstRow + layout_.rowsPerBlock, static_cast<int>(problem_.pattern.rowCount));
    bool isOwnShared = false;
    if (int row = firstRow + threadIdx.y; row < endRow) {
      PartedRow own = partsOf(row);
      isOwnShared = isShared(own);
      if (own.partCount() <= kMostOwnParts && hasFeatures())
        finish(row, own, sumAlone(own));
    }
    if (!layout_.mayShareRows || !__syncthreads_or(isOwnShared))
      return;
    for (int row = firstRow; row < endRow; ++row)
      if (PartedRow shared = partsOf(row); isShared(shared))
        if (Sums sums = sumTogether(shared); isFirst())
          finish(row, shared, sums);
  }

  __device__ void multiplyFragments(int window) const {
    int first = window * windowLength();
    int end = min(first + windowLength(), static_cast<int>(problem_.pattern.nnz));
    int lastRow = static_cast<int>(problem_.pattern.rowCount) - 1;
    int opening = rowOf<int>(offsets_, first, 0, lastRow);
    int closing = rowOf<int>(offsets_, end - 1, opening, lastRow);
    if (threadIdx.y == 0 && position_ == 0)
      layout_.startingRows[window] =
          isHuge(partsOf(closing)) && offsets_[closing] >= first ? closing : -1;
#pragma unroll 1
    for (int side = 0; side < (opening == closing ? 1 : 2); ++side)
      if (PartedRow row = partsOf(side == 0 ? opening : closing); isHuge(row))
        if (Sums sums = sumTogether({max(row.first, first), min(row.end, end), layout_.partLength});
            isFirst())
          storePack(layout_.fragments + (2 * window + side) * int64_t{layout_.width} + position_,
                    sums);
  }

private:
  __device__ bool hasFeatures() const { return position_ < layout_.width; }
  __device__ bool isFirst() const { return threadIdx.y == 0 && hasFeatures(); }
  __device__ int windowLength() const { return RowParts::longestRow(layout_.partLength); }
  __device__ PartedRow partsOf(int row) const {
    return {offsets_[row], offsets_[row + 1], layout_.partLength};
  }
  __device__ bool isHuge(const PartedRow &row) const {
    return row.end - row.first > windowLength();
  }
  __device__ bool isShared(const PartedRow &row) const {
    return row.partCount() > kMostOwnParts && !isHuge(row);
  }

  __device__ static void add(Sums &total, const Sums &more) {
#pragma unroll
    for (int k = 0; k < Width; ++k)
      total[k] += more[k];
  }

  __device__ Sums sumPart(const PartedRow &row, int part) const {
    pieces::Lane<float, Width, 1> lane(RowReduction::Sum);
    pieces::addEntries(lane, problem_, row.startOf(part), row.startOf(part + 1),
                       pieces::headOf(problem_, position_),
                       static_cast<const float *>(problem_.dense.data) + position_,
                       layout_.width * int{sizeof(float)});
    return lane.combined[0];
  }

  __device__ Sums sumAlone(const PartedRow &row) const {
    Sums total = {};
#pragma unroll 1
    for (int part = 0; part < row.partCount(); ++part)
      if (Sums sums = sumPart(row, part); part == 0)
        total = sums;
      else
        add(total, sums);
    return total;
  }

  /// The whole block calls it, and the first team gets the result.
  __device__ Sums sumTogether(const PartedRow &row) const {
    extern __shared__ Pack<float> room[];
    Sums *ofTeams = reinterpret_cast<Sums *>(room) + threadIdx.x;
    Sums total = {};
    if (static_cast<int>(threadIdx.y) < row.partCount() && hasFeatures())
      ofTeams[threadIdx.y * blockDim.x] = total = sumPart(row, threadIdx.y);
    __syncthreads();
    if (isFirst())
      for (int part = 1; part < row.partCount(); ++part)
        add(total, ofTeams[part * blockDim.x]);
    __syncthreads();
    return total;
  }

  __device__ void finish(int row, const PartedRow &parts, const Sums &sums) const {
    int length = problem_.reduction == RowReduction::Mean ? parts.end - parts.first : 1;
    storePack(problem_.resultRow<float>(0, row) + position_,
              pieces::finishPack<float>(problem_, sums, length, position_,
                                        pieces::headOf(problem_, position_)));
  }

  const SpmmProblem &problem_;
  const Layout &layout_;
  const int32_t *offsets_;
  int position_;
};

/// A block is lanes by teams. Adjacent blocks have the slabs of the same rows, and windows go
/// first, as they take longest.
template <int Width>
__global__ void __launch_bounds__(kMostThreads, 4)
    multiplyUnlistedRows(const __grid_constant__ SpmmProblem problem,
                         const __grid_constant__ Layout layout) {
  Team<Width> team(problem, layout);
  if (int index = blockIdx.x / layout.slabs; index < layout.windowCount)
    team.multiplyFragments(index);
  else
    team.multiplyRows((index - layout.windowCount) * layout.rowsPerBlock);
}

/// A thread for each window and column.
__global__ void addFragments(const __grid_constant__ SpmmProblem problem, Layout layout) {
  int64_t window = threadIndex();
  int64_t position = takeDigit(window, layout.width);
  int row = window < layout.windowCount ? layout.startingRows[window] : -1;
  if (row < 0)
    return;
  const int32_t *offsets = static_cast<const int32_t *>(problem.pattern.offsets.data) + row;
  int first = offsets[0], end = offsets[1], windowLength = RowParts::longestRow(layout.partLength);
  const float *fragments = layout.fragments + position;
  float sum = fragments[(2 * window + (first > window * windowLength ? 1 : 0)) * layout.width];
#pragma unroll 8
  for (int64_t next = window + 1; next * windowLength < end; ++next)
    sum += fragments[2 * next * layout.width];
  problem.resultRow<float>(0, row)[position] =
      problem.finish<float>(sum, end - first, position % problem.shape.features);
}

} // namespace

void multiplyUnlisted(Stream &stream, const SpmmProblem &problem, const SpmmWork &work) {
  constexpr int64_t kFewestThreads = 128;
  const PatternView &pattern = problem.pattern;
  bool isListed = work.parts.parts != nullptr;
  Layout layout{static_cast<int>(partLengthFor(problem)), static_cast<int>(problem.shape.width())};
  int windowLength = RowParts::longestRow(layout.partLength);
  if (isListed ? work.parts.hasHugeRows : work.rowLengthBound > windowLength) {
    layout.windowCount = ceilDiv(pattern.nnz, windowLength);
    layout.fragments = stream.scratch<float>(int64_t{2} * layout.windowCount * layout.width);
    layout.startingRows = stream.scratch<int>(layout.windowCount);
  }

  int packWidth = problem.shape.features % kPackWidth<float> == 0 ? kPackWidth<float> : 1;
  layout.slabs = ceilDiv(layout.width / packWidth, kMostLanes);
  int64_t lanes = ceilDiv(layout.width / packWidth, layout.slabs);
  int64_t teams = roundUp(ceilDiv(kFewestThreads, lanes), RowParts::kMostParts);
  // Shared rows go one after the other, so a block takes few rows if they are long.
  int64_t meanLength = pattern.nnz / pattern.rowCount + 1;
  layout.rowsPerBlock = std::clamp<int64_t>(2 * teams * layout.partLength / meanLength, 1, teams);
  layout.mayShareRows = work.rowLengthBound > kMostOwnParts * layout.partLength;
  int64_t rowBlocks = isListed ? 0 : ceilDiv(pattern.rowCount, layout.rowsPerBlock);
  LaunchShape shape = blocks((layout.windowCount + rowBlocks) * layout.slabs);
  shape.block = dim3(lanes, teams);
  shape.sharedBytes = lanes * RowParts::kMostParts * packWidth * sizeof(float);
  launch(stream, packWidth == 1 ? multiplyUnlistedRows<1> : multiplyUnlistedRows<kPackWidth<float>>,
         shape, problem, layout);
  launch(stream, addFragments, threads(int64_t{layout.windowCount} * layout.width), problem,
         layout);
}

} // namespace sparse_mlir::kernels::cuda
