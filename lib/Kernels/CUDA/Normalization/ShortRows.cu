// A *team* of lanes, at most a warp, holds a row. Each lane has `Packs` packs, a team apart.
#include "ShortRows.h"

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Pack.cuh"
#include "Kernels/Common/Normalization/Moments.h"
#include "sparse-mlir/Kernels/Core/Combine.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWidth = 4;
constexpr int kMostPacks = 4;
using ShortTypes = TypeList<Half, BFloat16, float>;

/// One lane's elements of a row.
template <int Packs>
using Share = Pack<float, Packs * kWidth>;

template <class T, int Packs>
struct Team {
  __device__ __forceinline__ int columnOf(int pack) const {
    return (pack * lanes + (threadIdx.x & (lanes - 1))) * kWidth;
  }

  /// Zeros past the end of the row.
  __device__ __forceinline__ Share<Packs> load(const T *row) const {
    Share<Packs> share = {};
#pragma unroll
    for (int pack = 0; pack < Packs; ++pack)
      if (columnOf(pack) < width) {
        auto loaded = loadPack<kWidth>(row + columnOf(pack));
#pragma unroll
        for (int k = 0; k < kWidth; ++k)
          share[pack * kWidth + k] = widen(loaded[k]);
      }
    return share;
  }

  template <class ElementAt>
  __device__ __forceinline__ void store(T *row, const ElementAt &elementAt) const {
#pragma unroll
    for (int pack = 0; pack < Packs; ++pack)
      if (columnOf(pack) < width) {
        Pack<T, kWidth> stored;
#pragma unroll
        for (int k = 0; k < kWidth; ++k)
          stored[k] = narrow<T>(elementAt(pack * kWidth + k));
        storePack(row + columnOf(pack), stored);
      }
  }

  /// The whole warp must call it.
  template <class TermAt>
  __device__ __forceinline__ float mean(const TermAt &termAt) const {
    float sum = 0;
#pragma unroll
    for (int k = 0; k < Packs * kWidth; ++k)
      if (columnOf(k / kWidth) < width)
        sum += termAt(k);
    return warpReduce(sum, Sum(), lanes) / static_cast<float>(width);
  }

  __device__ __forceinline__ Moments<float> measure(const Share<Packs> &x) const {
    float center = mean([&](int k) { return x[k]; });
    float residual = mean([&](int k) { return x[k] - center; });
    float square = mean([&](int k) { return (x[k] - center) * (x[k] - center); });
    return Moments<float>::of(center, residual, square, epsilon);
  }

  const T *input, *scale;
  int64_t rows;
  int width, lanes;
  float epsilon;
};

template <class T, int Packs>
__global__ void __launch_bounds__(kBlockSize)
    normalize(Team<T, Packs> team, const T *bias, T *result) {
  int64_t row = threadIndex() >> firstLane(team.lanes);
  // A team past the last row only keeps the warp whole. It must not read what another overwrites.
  bool exists = row < team.rows;
  Share<Packs> x = team.load(exists ? team.input + row * team.width : team.scale);
  Share<Packs> scale = team.load(team.scale), shift = team.load(bias);
  Moments<float> moments = team.measure(x);
  if (exists)
    team.store(result + row * team.width,
               [&](int k) { return moments.normalized(x[k]) * scale[k] + shift[k]; });
}

/// Adds the shares of a block's teams, in their order.
template <class T, int Packs>
__device__ void addOverTeams(const Team<T, Packs> &team, const Share<Packs> &share, float *sums) {
  __shared__ float ofTeams[kBlockSize * Packs * kWidth];
  int pitch = team.lanes * Packs * kWidth;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < Packs * kWidth; ++k)
    ofTeams[threadIdx.x / team.lanes * pitch + team.columnOf(k / kWidth) + k % kWidth] = share[k];
  __syncthreads();
  for (int column = threadIdx.x; column < team.width; column += kBlockSize) {
    float sum = 0;
    for (int other = 0; other < kBlockSize / team.lanes; ++other)
      sum += ofTeams[other * pitch + column];
    sums[int64_t{blockIdx.x} * team.width + column] = sum;
  }
}

/// A block for each batch.
template <class T, int Packs>
__global__ void __launch_bounds__(kBlockSize)
    differentiate(Team<T, Packs> team, const T *dout, LayerNormGradients gradients) {
  int64_t first = blockIdx.x * gradients.batchRows;
  int64_t end = min(first + gradients.batchRows, team.rows);
  Share<Packs> scale = team.load(team.scale), scaleSums = {}, biasSums = {};
  for (; first < end; first += kBlockSize / team.lanes) {
    int64_t row = first + threadIdx.x / team.lanes;
    bool exists = row < end;
    Share<Packs> y = team.load(exists ? team.input + row * team.width : team.scale);
    Share<Packs> incoming = team.load(exists ? dout + row * team.width : team.scale);
    Moments<float> moments = team.measure(y);
#pragma unroll
    for (int k = 0; k < Packs * kWidth; ++k) {
      y[k] = moments.normalized(y[k]);
      scaleSums[k] += exists ? incoming[k] * y[k] : 0;
      biasSums[k] += exists ? incoming[k] : 0;
      incoming[k] *= scale[k];
    }
    float plain = team.mean([&](int k) { return incoming[k]; });
    float along = team.mean([&](int k) { return incoming[k] * y[k]; });
    if (exists && gradients.dinput.data)
      team.store(static_cast<T *>(gradients.dinput.data) + row * team.width,
                 [&](int k) { return (incoming[k] - plain - y[k] * along) * moments.factor; });
  }
  if (gradients.scaleSums.data) {
    addOverTeams(team, scaleSums, static_cast<float *>(gradients.scaleSums.data));
    addOverTeams(team, biasSums, static_cast<float *>(gradients.biasSums.data));
  }
}

/// Calls `use` with the problem's team.
template <class Use>
void withTeam(const LayerNormProblem &problem, const Use &use) {
  auto packs = static_cast<uint64_t>(problem.width / kWidth);
  dispatch<ShortTypes>(problem.input.dtype, [&]<class T>() {
    auto withPacks = [&]<int Packs>() {
      use(Team<T, Packs>{problem.input.as<T>(), problem.scale.as<T>(), problem.rows,
                         static_cast<int>(problem.width),
                         static_cast<int>(std::bit_ceil((packs + Packs - 1) / Packs)),
                         static_cast<float>(problem.epsilon)});
    };
    if (packs <= 2 * kWarpSize)
      withPacks.template operator()<2>();
    else
      withPacks.template operator()<kMostPacks>();
  });
}

} // namespace

bool hasShortRows(const LayerNormProblem &problem) {
  return problem.input.dtype != DType::F64 && problem.width % kWidth == 0 &&
         problem.width <= kMostPacks * kWarpSize * kWidth;
}

void normalizeShortRows(Stream &stream, const LayerNormProblem &problem, Array bias, Array result) {
  withTeam(problem, [&]<class T, int Packs>(Team<T, Packs> team) {
    launch(stream, normalize<T, Packs>, threads(problem.rows * team.lanes), team, bias.as<T>(),
           result.as<T>());
  });
}

void differentiateShortRows(Stream &stream, const LayerNormProblem &problem, Array dout,
                            const LayerNormGradients &gradients) {
  withTeam(problem, [&]<class T, int Packs>(Team<T, Packs> team) {
    launch(stream, differentiate<T, Packs>, blocks(ceilDiv(problem.rows, gradients.batchRows)),
           team, dout.as<T>(), gradients);
  });
}

} // namespace sparse_mlir::kernels::cuda
