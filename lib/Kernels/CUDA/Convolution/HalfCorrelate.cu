// The gradient of the weights for wide layers of half types, with the products of a warpgroup.
#include "Kernels/CUDA/Core/GroupProduct.cuh"
#include "Squares.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kStages = 2, kStepPairs = 64;

template <class T, int kSide>
struct Shared {
  SwizzledTile<T, kStepPairs, kSide> atSources[kStages], atTargets[kStages];
  PairList list;
};

template <class T, int kSide>
__global__ void __launch_bounds__(kGroupThreads)
    correlateSquare(const __grid_constant__ CorrelateProblem problem, SquareTiling tiling,
                    PartialWeights<T> partials) {
  constexpr int kDown = kSide / kGroupRows;
  auto &shared = sharedMemory<Shared<T, kSide>>();
  const Square<T> square(problem, tiling, kSide);
  Fragments<kSide> sums[kDown] = {};
  for (int64_t first = square.first; first < square.end; first += PairList::kCapacity)
    square.template stream<kStages, kStepPairs>(first, shared, [&](int stage) {
#pragma unroll
      for (int down = 0; down < kDown; ++down)
        startProduct(operand<Depth::DownColumns>(shared.atSources[stage], down * kGroupRows),
                     operand<Depth::DownColumns>(shared.atTargets[stage]), sums[down]);
      finishProducts(sums[0], sums[kDown - 1]);
    });

#pragma unroll
  for (int down = 0; down < kDown; ++down)
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      int in = square.firstIn + down * kGroupRows + firstRowOfWarp() + rowOfCell(2 * own);
      float *row = partials.at(square.part, square.tap, in, square.group) + square.firstOut;
      storeRow(sums[down], own, in < partials.in ? row : nullptr,
               static_cast<int>(partials.pitch - square.firstOut), true);
    }
}

template <class T, int kSide>
void launchSquares(Stream &stream, const CorrelateProblem &problem) {
  // A part is one run of additions.
  SquareTiling tiling(problem, kSide, 2 * kRunDepth<T>);
  PartialWeights<T> partials(stream, problem, tiling.parts,
                             roundUp(problem.channels.out, kPackWidth<float>));
  launchTiles<Shared<T, kSide>>(stream, correlateSquare<T, kSide>, tiling.blocks, problem, tiling,
                                partials);
  addParts<Loops>(stream, problem, partials);
}

} // namespace

void correlateHalves(Stream &stream, DType dtype, const CorrelateProblem &problem) {
  dispatch<HalfTypes>(dtype, [&]<class T>() {
    bool isNarrow = std::min(problem.channels.in, problem.channels.out) <= 64;
    (isNarrow ? launchSquares<T, 64> : launchSquares<T, 128>)(stream, problem);
  });
}

} // namespace sparse_mlir::kernels::cuda
