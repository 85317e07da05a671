#include "Kernels/Common/Indexing/Gather.h"

#include "Kernels/CUDA/Core/Loads.cuh"
#include "Kernels/CUDA/Core/Loops.cuh"
#include "sparse-mlir/Kernels/Core/Combine.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

/// The rows that a thread has in flight.
constexpr int kBatch = 4;

/// Each row is moved by `1 << laneShift` threads, and by `gridDim.y` blocks. `map.width` counts
/// units.
template <class Unit>
__global__ void __launch_bounds__(kBlockSize)
    gatherRows(RowMap map, int laneShift, const Unit *table, Unit *list, Check check) {
  int rowsAbreast = kBlockSize >> laneShift;
  int64_t firstRow = int64_t{blockIdx.x} * kBatch * rowsAbreast + (threadIdx.x >> laneShift);
  int64_t firstUnit = (blockIdx.y << laneShift) + (threadIdx.x & ((1 << laneShift) - 1));
  int64_t rowCount = map.outer * map.count;
  int64_t positions[kBatch], outers[kBatch], sources[kBatch];
#pragma unroll
  for (int k = 0; k < kBatch; ++k) {
    int64_t row = std::min(firstRow + k * rowsAbreast, rowCount - 1);
    outers[k] = map.outer == 1 ? 0 : row / map.count;
    positions[k] = row - outers[k] * map.count;
    sources[k] = map.index ? positions[k] : 0;
  }
  lookUp(map.index, sources);
#pragma unroll
  for (int k = 0; k < kBatch; ++k) {
    int64_t row = sources[k] < 0 && check.fault ? sources[k] + map.size : sources[k];
    bool isInside = row >= 0 && row < map.size;
    if (!isInside && check.fault && firstUnit == 0)
      report(check, positions[k], sources[k]);
    sources[k] = isInside ? (outers[k] * map.size + row) * map.width : -1;
  }
  for (int64_t unit = firstUnit; unit < map.width; unit += gridDim.y << laneShift) {
    Pack<Unit, 1> units[kBatch] = {};
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      if (sources[k] >= 0)
        units[k] = loadPack<1>(table + sources[k] + unit);
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      if (int64_t row = firstRow + k * rowsAbreast; row < rowCount)
        streamPack(list + row * map.width + unit, units[k]);
  }
}

/// `map.width` counts packs.
template <class T, int kWidth, bool kAdds>
__global__ void scatterRows(RowMap map, const T *list, T *table) {
  int64_t element = threadIndex();
  if (element >= map.outer * map.count * map.width)
    return;
  int64_t listRow = element / map.width;
  int64_t outer = listRow / map.count;
  int64_t row = map[listRow - outer * map.count];
  if (row < 0)
    return;
  T *target = table + ((outer * map.size + row - listRow) * map.width + element) * kWidth;
  Pack<T, kWidth> pack = loadPack<kWidth>(list + element * kWidth);
  if constexpr (kAdds) {
    Pack<T, kWidth> known = loadPack<kWidth>(target);
#pragma unroll
    for (int k = 0; k < kWidth; ++k)
      pack[k] = narrow<T>(Sum()(widen(known[k]), widen(pack[k])));
  }
  storePack(target, pack);
}

struct Kernels final : CommonGatherKernels<Loops> {
  void gather(Stream &stream, const RowMap &map, Array table, Array list,
              Check check) const override {
    constexpr int64_t kMaxGridHeight = 65535;
    RowMap units = map.inUnits(table.dtype);
    auto lanes = std::bit_ceil<unsigned>(std::clamp<int64_t>(units.width, 1, kBlockSize));
    LaunchShape shape = blocks(ceilDiv(map.outer * map.count, kBatch * kBlockSize / lanes));
    shape.grid.y = std::clamp<int64_t>(ceilDiv(units.width, lanes), 1, kMaxGridHeight);
    dispatchSize(map.unitBytes(table.dtype), [&]<class Unit>() {
      launch(stream, gatherRows<Unit>, shape, units, std::countr_zero(lanes), table.as<Unit>(),
             list.as<Unit>(), check);
    });
  }

  void scatter(Stream &stream, const RowMap &map, Array list, Array table) const override {
    RowMap units = map.inUnits(table.dtype);
    dispatchSize(map.unitBytes(table.dtype), [&]<class Unit>() {
      launch(stream, scatterRows<Unit, 1, false>, threads(map.outer * map.count * units.width),
             units, list.as<Unit>(), table.as<Unit>());
    });
  }

  void scatterAdd(Stream &stream, const RowMap &map, Array list, Array table) const override {
    dispatch<OrderedTypes>(table.dtype, [&]<class T>() {
      bool isPacked = map.unitBytes(table.dtype) == sizeof(Pack<T>);
      RowMap packs = isPacked ? map.inUnits(table.dtype) : map;
      launch(stream, isPacked ? scatterRows<T, kPackWidth<T>, true> : scatterRows<T, 1, true>,
             threads(map.outer * map.count * packs.width), packs, list.as<T>(), table.as<T>());
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
