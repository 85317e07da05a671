// Sparse times one dense column. A block takes a tile of the schedule: it reads the entries in
// order whatever rows they are in, and then sums the products of each row from shared memory.
#include "SpmmKinds.h"

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Loads.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kLeastResidentBlocks = 12;
constexpr int kEntriesPerThread = 8;
constexpr int kTileSize = kThreads * kEntriesPerThread;
constexpr int kLanesPerRow = 2;
/// A whole warp sums a row that is longer than this.
constexpr int kLongRow = 24 * kLanesPerRow;

/// A row's entries, counted from the start of the tile.
struct Span {
  int first;
  int end;
};

/// Reads the entries of a block's tile, and the vector at their columns.
template <class T, Coding kCoding>
struct Reader {
  using Code = std::conditional_t<kCoding == Coding::Near, uint16_t, int32_t>;

  const Code *codes;
  const T *values, *vector, *hot;

  template <class Element>
  __device__ __forceinline__ static Element stream(const Element *from) {
    if constexpr (kCoding == Coding::Hot)
      return loadPastL1(from);
    else
      return loadPackOnce<1>(from)[0];
  }
  __device__ __forceinline__ T gather(int32_t code) const {
    if constexpr (kCoding == Coding::Hot)
      return code < 0 ? loadPackReadOnly<1>(hot + ~code)[0] : loadPastL1(vector + code);
    else
      return vector[code];
  }
};

template <class T, Coding kCoding>
__device__ __forceinline__ void multiplyEntries(Reader<T, kCoding> reader, int count,
                                                Accumulator<T> *products) {
#pragma unroll 1
  for (int base = 0; base < count; base += kTileSize) {
    int first = base + threadIdx.x;
    int32_t column[kEntriesPerThread];
    T value[kEntriesPerThread];
    T gathered[kEntriesPerThread];
#pragma unroll
    for (int step = 0; step < kEntriesPerThread; ++step) {
      int entry = min(first + step * kThreads, count - 1);
      column[step] = reader.stream(reader.codes + entry);
      value[step] = reader.stream(reader.values + entry);
    }
    // Without these the compiler saves registers by waiting for each load before it starts more.
    warpSync();
#pragma unroll
    for (int step = 0; step < kEntriesPerThread; ++step)
      gathered[step] = reader.gather(column[step]);
    warpSync();
#pragma unroll
    for (int step = 0; step < kEntriesPerThread; ++step)
      products[first + step * kThreads] = widen(value[step]) * widen(gathered[step]);
  }
}

template <int Lanes, class A>
__device__ __forceinline__ A sumAcross(const A *products, Span span) {
  A sum = 0;
#pragma unroll 4
  for (int entry = span.first + threadIdx.x % Lanes; entry < span.end; entry += Lanes)
    sum += products[entry];
  return warpReduce(sum, Sum(), Lanes);
}

/// The sum of each lane's span. The whole warp calls it.
template <class A>
__device__ __forceinline__ A sumRows(const A *products, Span span) {
  bool isLong = span.end - span.first > kLongRow;
  A sum = sumAcross<kLanesPerRow>(products, isLong ? Span{} : span);
  LaneMask waiting = warpBallot(isLong && threadIdx.x % kLanesPerRow == 0);
  for (; waiting != 0; waiting &= waiting - 1) {
    int owner = firstLane(waiting);
    A longSum = sumAcross<kWarpSize>(
        products, {shuffleFrom(span.first, owner), shuffleFrom(span.end, owner)});
    if (threadIdx.x % kWarpSize == owner)
      sum = longSum;
  }
  return sum;
}

template <class T, Coding kCoding>
__global__ void __launch_bounds__(kThreads, kLeastResidentBlocks)
    multiplyTiles(const __grid_constant__ SpmmProblem problem,
                  const __grid_constant__ ScheduleView schedule, ColumnCodes codes, const T *hot,
                  Accumulator<T> *chunkResults) {
  constexpr int kRowsPerPass = kThreads / kLanesPerRow;
  __shared__ Accumulator<T> products[2 * kTileSize];
  Tile tile = schedule.tile(blockIdx.x);
  int firstEntry = static_cast<int>(tile.firstEntry);
  int entryCount = static_cast<int>(tile.endEntry - tile.firstEntry);
  int rowCount = static_cast<int>(tile.endSegment - tile.firstSegment);
  const int32_t *offsets = static_cast<const int32_t *>(schedule.offsets.data) + tile.firstSegment;
  auto spanOf = [&](int row) {
    return row < rowCount ? Span{max(offsets[row] - firstEntry, 0),
                                 min(offsets[row + 1] - firstEntry, entryCount)}
                          : Span{};
  };

  int row = threadIdx.x / kLanesPerRow;
  Span span = spanOf(row);
  using Code = typename Reader<T, kCoding>::Code;
  int lowestColumn = kCoding == Coding::Near ? codes.table[blockIdx.x] : 0;
  multiplyEntries<T, kCoding>({static_cast<const Code *>(codes.codes) + firstEntry,
                               static_cast<const T *>(problem.values.data) + firstEntry,
                               static_cast<const T *>(problem.dense.data) + lowestColumn, hot},
                              entryCount, products);
  __syncthreads();
  for (; warpAny(row < rowCount); row += kRowsPerPass) {
    Span next = spanOf(row + kRowsPerPass);
    Accumulator<T> sum = sumRows(products, span);
    if (row < rowCount && threadIdx.x % kLanesPerRow == 0) {
      if (row == 0 && tile.startsWithChunk)
        chunkResults[blockIdx.x] = sum;
      else
        static_cast<T *>(problem.result)[tile.firstSegment + row] =
            problem.finish<T>(sum, span.end - span.first, 0);
    }
    span = next;
  }
}

template <class T>
__global__ void gatherHot(const T *vector, ColumnCodes codes, T *hot) {
  if (int64_t k = threadIndex(); k < codes.tableSize)
    hot[k] = vector[codes.table[k]];
}

template <class T>
void launchTiles(Stream &stream, const SpmmProblem &problem, const SpmmWork &work,
                 Accumulator<T> *chunkResults) {
  ColumnCodes codes = work.codes;
  auto kernel = multiplyTiles<T, Coding::Plain>;
  T *hot = nullptr;
  if (codes.coding == Coding::Plain) {
    codes.codes = problem.pattern.columns.data;
  } else if (codes.coding == Coding::Near) {
    kernel = multiplyTiles<T, Coding::Near>;
  } else if constexpr (sizeof(T) <= 4) {
    kernel = multiplyTiles<T, Coding::Hot>;
    hot = stream.scratch<T>(codes.tableSize);
    launch(stream, gatherHot<T>, threads(codes.tableSize),
           static_cast<const T *>(problem.dense.data), codes, hot);
    // Shared memory and L1 are one store. With more blocks the hot elements would not stay in it.
    constexpr int kSharedPercent = 28;
    require(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                 kSharedPercent));
  }
  launch(stream, kernel, blocks(work.schedule.tileCount, kThreads), problem, work.schedule, codes,
         hot, chunkResults);
}

} // namespace

SpmmNeeds needsOfVectorProduct(const SpmmProblem &problem) {
  // A smaller pattern stays in L2, and waits for launches rather than for memory.
  constexpr int64_t kFewestCodedEntries = 1 << 22;
  constexpr int64_t kHotBytes = 96 << 10;
  SpmmNeeds needs{kTileSize, false};
  needs.codes = problem.pattern.nnz >= kFewestCodedEntries;
  // The products of `f64` leave too little of L1.
  if (problem.values.dtype != DType::F64)
    needs.hotColumns = kHotBytes / sizeOf(problem.values.dtype);
  return needs;
}

void multiplyVector(Stream &stream, const SpmmProblem &problem, const SpmmWork &work,
                    void *chunkResults) {
  dispatch<FloatTypes>(problem.values.dtype, [&]<class T>() {
    launchTiles<T>(stream, problem, work, static_cast<Accumulator<T> *>(chunkResults));
  });
}

} // namespace sparse_mlir::kernels::cuda
