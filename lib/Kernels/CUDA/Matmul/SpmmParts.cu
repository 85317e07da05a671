#include "SpmmKinds.h"

#include "SpmmPieces.cuh"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kMostThreads = 2 * kLineLanes * RowParts::kMostParts;

/// A block is lanes by parts, and the grid is blocks by slabs of columns.
template <int Width, int Packs>
__global__ void __launch_bounds__(kMostThreads, 2)
    multiply(const __grid_constant__ SpmmProblem problem, RowParts list, int width) {
  using Lane = pieces::Lane<float, Width, Packs>;
  extern __shared__ Pack<float> room[];
  auto ofParts = [&](int pack, int thread) -> Pack<float, Width> & {
    return reinterpret_cast<Pack<float, Width> *>(room)[pack * blockDim.x * blockDim.y + thread];
  };
  int index = blockIdx.x * blockDim.y + threadIdx.y;
  int position = Lane::positionOf(static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x));
  RowPart part = index < list.count && position < width ? list.parts[index] : RowPart{};
  int head = pieces::headOf(problem, position);
  Lane lane(RowReduction::Sum);
  const float *dense = static_cast<const float *>(problem.dense.data) + position;
  int rowBytes = width * int{sizeof(float)};
  if constexpr (Packs > 1)
    pieces::addPipelined(lane, problem, part.first, part.end, head, dense, rowBytes);
  else
    pieces::addEntries(lane, problem, part.first, part.end, head, dense, rowBytes);

  if (blockIdx.x * blockDim.y < list.cutCount) {
    int own = threadIdx.y * blockDim.x + threadIdx.x;
#pragma unroll
    for (int pack = 0; pack < Packs; ++pack)
      ofParts(pack, own) = lane.combined[pack];
    __syncthreads();
#pragma unroll 4
    for (int other = 1; other < part.count; ++other)
#pragma unroll
      for (int pack = 0; pack < Packs; ++pack) {
        Pack<float, Width> sums = ofParts(pack, own + other * blockDim.x);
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
  for (int pack = 0; pack < Packs; ++pack, position += kLineLanes * Width)
    storePack(result + position,
              pieces::finishPack<float>(problem, lane.combined[pack], length, position, head));
}

template <int Width, int Packs>
void launchParts(Stream &stream, const SpmmProblem &problem, const RowParts &parts) {
  constexpr int64_t kFewestThreads = 128;
  int64_t allLanes = problem.shape.width() / Width / Packs;
  // Wide slabs use L1 better, and small blocks spread more evenly.
  int64_t mostLanes =
      std::clamp<int64_t>(kBlockSize / parts.mostParts, 2 * kLineLanes / Packs, kWarpSize);
  int64_t slabs = ceilDiv(allLanes, mostLanes);
  int64_t lanes = roundUp(ceilDiv(allLanes, slabs), Packs > 1 ? kLineLanes : 1);
  int64_t abreast = roundUp(ceilDiv(kFewestThreads, lanes), parts.mostParts);
  int64_t sums = parts.cutCount > 0 ? lanes * abreast * Packs * Width : 0;
  launch(stream, multiply<Width, Packs>,
         {dim3(ceilDiv(parts.count, abreast), slabs), dim3(lanes, abreast),
          static_cast<unsigned>(sums * sizeof(float))},
         problem, parts, problem.shape.width());
}

/// How many elements of a row a lane takes. Two packs are less work, and one is more threads.
int elementsPerLane(const SpmmProblem &problem) {
  constexpr int64_t kManyProducts = 1 << 22;
  constexpr int kPack = kPackWidth<float>;
  if (problem.shape.features % (2 * kLineLanes * kPack) == 0 &&
      problem.pattern.nnz * problem.shape.width() >= kManyProducts &&
      GatherPipeline::reaches(problem.pattern.columnCount, problem.shape.width() * sizeof(float)))
    return 2 * kPack;
  return problem.shape.features % kPack == 0 ? kPack : 1;
}

} // namespace

int64_t partLengthFor(const SpmmProblem &problem) {
  constexpr int64_t kWidest = 1 << 16;
  constexpr int64_t kLongRow = 64;
  constexpr int64_t kEnoughThreads = 1 << 17;
  int64_t width = problem.shape.width();
  // Long rows have parts that are long too, and so repay them in a larger pattern.
  bool hasLongRows = problem.pattern.nnz / kLongRow >= problem.pattern.rowCount;
  int64_t mostSteps = width == 1 ? 1 << 18 : hasLongRows ? 1 << 22 : 1 << 20;
  if (problem.values.dtype != DType::F32 || !adds(problem.reduction) ||
      problem.pattern.indexType() != DType::I32 || problem.shape.copies > 1 ||
      problem.dense.rowsPerMember != 0 || width > kWidest ||
      problem.pattern.nnz + problem.pattern.rowCount > mostSteps)
    return 0;
  uint64_t entriesPerThread =
      problem.pattern.nnz * width / elementsPerLane(problem) / kEnoughThreads;
  return std::clamp<int64_t>(std::bit_ceil(entriesPerThread), 8, hasLongRows ? 128 : 32);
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
