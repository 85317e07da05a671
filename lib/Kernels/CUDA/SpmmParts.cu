#include "SpmmParts.h"

#include "SpmmPieces.cuh"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kMostLanes = 16;
constexpr int kMostThreads = kMostLanes * RowParts::kMostParts;

/// A block is lanes by parts, and the grid is blocks by slabs of columns.
template <int Width, int Packs>
__global__ void __launch_bounds__(kMostThreads, 2)
    multiply(const __grid_constant__ SpmmProblem problem, RowParts list, int width) {
  using Lane = pieces::Lane<float, Width, Packs>;
  __shared__ Pack<float, Width> ofParts[Packs][kMostThreads];
  int index = blockIdx.x * blockDim.y + threadIdx.y;
  int position = Lane::positionOf(static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x));
  RowPart part = index < list.count && position < width ? list.parts[index] : RowPart{};
  int head = pieces::headOf(problem, position);
  Lane lane(RowReduction::Sum);
  pieces::addEntries(lane, problem, part.first, part.end, head,
                     static_cast<const float *>(problem.dense.data) + position,
                     width * int{sizeof(float)});

  if (blockIdx.x * blockDim.y < list.cutCount) {
    int own = threadIdx.y * blockDim.x + threadIdx.x;
#pragma unroll
    for (int pack = 0; pack < Packs; ++pack)
      ofParts[pack][own] = lane.combined[pack];
    __syncthreads();
#pragma unroll 4
    for (int other = 1; other < part.count; ++other)
#pragma unroll
      for (int pack = 0; pack < Packs; ++pack) {
        Pack<float, Width> sums = ofParts[pack][own + other * blockDim.x];
#pragma unroll
        for (int k = 0; k < Width; ++k)
          lane.combined[pack][k] += sums[k];
      }
  }
  if (part.count == 0)
    return;
  const int32_t *offsets = static_cast<const int32_t *>(problem.pattern.offsets.data) + part.row;
  int length = problem.reduction == RowReduction::Mean ? offsets[1] - offsets[0] : 1;
  float *result = problem.resultRow<float>(0, part.row);
#pragma unroll
  for (int pack = 0; pack < Packs; ++pack, position += pieces::kLineLanes * Width)
    storePack(result + position,
              pieces::finishPack<float>(problem, lane.combined[pack], length, position, head));
}

template <int Width, int Packs>
void launchParts(Stream &stream, const SpmmProblem &problem, const RowParts &parts) {
  constexpr int64_t kFewestThreads = 128;
  int64_t allLanes = problem.shape.width() / Width / Packs;
  int64_t slabs = ceilDiv(allLanes, Packs > 1 ? pieces::kLineLanes : kMostLanes);
  int64_t lanes = ceilDiv(allLanes, slabs);
  int64_t abreast = roundUp(ceilDiv(kFewestThreads, lanes), RowParts::kMostParts);
  launch(stream, multiply<Width, Packs>,
         {dim3(ceilDiv(parts.count, abreast), slabs), dim3(lanes, abreast)}, problem, parts,
         problem.shape.width());
}

/// How many elements of a row a lane takes. Two packs are less work, and one is more threads.
int elementsPerLane(const SpmmProblem &problem) {
  constexpr int64_t kManyProducts = 1 << 22;
  constexpr int kPack = kPackWidth<float>;
  if (problem.shape.features % (2 * pieces::kLineLanes * kPack) == 0 &&
      problem.pattern.nnz * problem.shape.width() >= kManyProducts)
    return 2 * kPack;
  return problem.shape.features % kPack == 0 ? kPack : 1;
}

} // namespace

int64_t partLengthFor(const SpmmProblem &problem) {
  constexpr int64_t kWidest = 1 << 16;
  constexpr int64_t kEnoughThreads = 1 << 17;
  int64_t width = problem.shape.width();
  int64_t mostSteps = width == 1 ? 1 << 18 : 1 << 20;
  if (problem.values.dtype != DType::F32 || !adds(problem.reduction) ||
      problem.pattern.indexType() != DType::I32 || problem.shape.copies > 1 ||
      problem.dense.rowsPerMember != 0 || width > kWidest ||
      problem.pattern.nnz + problem.pattern.rowCount > mostSteps)
    return 0;
  uint64_t entriesPerThread =
      problem.pattern.nnz * width / elementsPerLane(problem) / kEnoughThreads;
  return std::clamp<int64_t>(std::bit_ceil(entriesPerThread), 8, 32);
}

void multiplyParts(Stream &stream, const SpmmProblem &problem, const RowParts &parts) {
  constexpr int kPack = kPackWidth<float>;
  int elements = elementsPerLane(problem);
  auto launcher = elements == 1       ? launchParts<1, 1>
                  : elements == kPack ? launchParts<kPack, 1>
                                      : launchParts<kPack, 2>;
  launcher(stream, problem, parts);
}

} // namespace sparse_mlir::kernels::cuda
