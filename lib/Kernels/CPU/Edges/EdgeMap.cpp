// Runs a generated kernel over tiles of edges. This file finds each edge's rows, and the kernel
// does the arithmetic. A tile owns the rows that it adds to, or else adds to a partial row of its
// own.
#include "sparse-mlir/Kernels/Edges/EdgeMap.h"

#include "Kernels/CPU/Core/Parallel.h"
#include "Kernels/CPU/Core/Prefetch.h"
#include "Kernels/CPU/Elementwise/Map.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <atomic>
#include <cstring>
#include <numeric>

#include "Kernels/CPU/Core/EachTarget.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kMostAhead = 32;
constexpr int64_t kMostBatch = kEdgeRowList - kMostAhead;
/// Rows that are prepared for a batch should still be in the first cache when it runs.
constexpr int64_t kBatchElements = 8192;
constexpr int64_t kElementsAhead = 1024;

constexpr auto kInOrder = [] {
  std::array<int32_t, kEdgeRowList> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

/// A port, and the memory that the tiles need for it.
struct Port : EdgePort {
  bool combines() const { return !isRead(role) && role != EdgeRole::Write; }
  /// The kernel takes whole rows, where a size that it did not know turns out to be 1. It then gets
  /// a buffer.
  bool isStaged() const { return !hasFeatures && !isScalar(role); }
  std::byte *row(int64_t index) const { return array.as<std::byte>() + index * rowBytes; }
  std::byte *partial(int64_t tile) const { return partials + tile * rowBytes; }

  int64_t elementBytes;
  int64_t rowBytes;
  /// A row for each tile.
  std::byte *partials = nullptr;
  /// For each thread, a batch of whole rows.
  std::byte *buffers = nullptr;
};

template <class A, class B>
bool haveDifference(const A *a, const B *b, int64_t count) {
  int64_t bits = 0;
  for (int64_t index = 0; index < count; ++index)
    bits |= int64_t{a[index]} ^ int64_t { b[index] };
  return bits != 0;
}

/// Also prefetches the indices of a later batch.
template <class Index>
void listIndexed(std::byte *start, int64_t rowBytes, const Index *__restrict indices, int64_t count,
                 void **__restrict rows) {
  prefetchRow(indices, 2, kMostBatch * sizeof(Index));
  for (int64_t edge = 0; edge < count; ++edge)
    rows[edge] = start + indices[edge] * rowBytes;
}

class EdgeRunner {
public:
  EdgeRunner(Stream &stream, const EdgeProblem &problem, EdgeFunction function, int64_t tileSize)
      : stream_(stream), problem_(problem), function_(function), tileSize_(tileSize),
        tileCount_(problem.schedule ? problem.schedule->tileCount
                                    : ceilDiv(problem.edges, tileSize)),
        width_(problem.heads * problem.features),
        batch_(std::clamp<int64_t>(kBatchElements / width_, 1, kMostBatch)),
        ahead_(std::clamp<int64_t>(kElementsAhead / width_, 1, kMostAhead)) {
    for (const EdgePort &given : problem.ports) {
      int64_t elementBytes = sizeOf(given.array.dtype);
      int64_t headBytes = (given.hasFeatures ? problem.features : 1) * elementBytes;
      Port port{given, elementBytes, (given.hasHeads ? problem.heads : 1) * headBytes};
      if (port.combines() && (port.isBySegment || !port.varies))
        port.partials = stream.scratch<std::byte>(tileCount_ * port.rowBytes);
      if (port.isStaged()) {
        headBytes *= problem.features;
        port.buffers =
            stream.scratch<std::byte>(threadCount(stream) * batch_ * width_ * elementBytes);
      }
      headBytes_.push_back(port.hasHeads ? headBytes : 0);
      ports_.push_back(port);
    }
  }

  void run() const {
    parallelTasks(stream_, tileCount_, [&](int64_t tile, int thread) { runTile(tile, thread); });
    for (const Port &port : ports_) {
      if (port.isBySegment)
        joinChunks(port);
      else if (port.partials)
        addUpPartials(port);
    }
  }

private:
  Tile tileAt(int64_t index) const {
    if (problem_.schedule)
      return problem_.schedule->tile(index);
    return {index * tileSize_, std::min(problem_.edges, (index + 1) * tileSize_), 0, 0, false};
  }

  void runTile(int64_t index, int thread) const {
    Tile tile = tileAt(index);
    for (const Port &port : ports_)
      if (port.partials && !port.isBySegment)
        std::memset(port.partial(index), 0, port.rowBytes);
    std::array<void *, kMostEdgePorts * kEdgeRowList> rows;
    int64_t segment = tile.firstSegment;
    for (int64_t first = tile.firstEntry; first < tile.endEntry; first += batch_) {
      int64_t count = std::min(batch_, tile.endEntry - first);
      for (; segment < tile.endSegment && problem_.schedule->offset(segment) < first + count;
           ++segment)
        startSegment(tile, index, segment);
      for (size_t k = 0; k < ports_.size(); ++k) {
        listRows(ports_[k], tile, index, first, count, &rows[k * kEdgeRowList]);
        if (ports_[k].isStaged())
          stage(ports_[k], thread, count, &rows[k * kEdgeRowList]);
      }
      function_(rows.data(), headBytes_.data(), count, problem_.heads, problem_.features, ahead_);
      for (const Port &port : ports_)
        if (port.isStaged() && port.combines())
          unstage(port, thread, index, first, count);
    }
    for (; segment < tile.endSegment; ++segment)
      startSegment(tile, index, segment);
  }

  void startSegment(const Tile &tile, int64_t index, int64_t segment) const {
    const ScheduleView &schedule = *problem_.schedule;
    bool isChunk = tile.startsWithChunk && segment == tile.firstSegment;
    bool isFirst = !isChunk || !schedule.continuesSegment(index);
    for (const Port &port : ports_) {
      if (!port.isBySegment)
        continue;
      std::byte *row = isChunk ? port.partial(index) : port.row(segment);
      if (port.base && isFirst) {
        if (const auto *base = static_cast<const std::byte *>(port.base) + segment * port.rowBytes;
            base != row)
          std::memcpy(row, base, port.rowBytes);
      } else if (port.role == EdgeRole::Sum ||
                 schedule.offset(segment) == schedule.offset(segment + 1)) {
        std::memset(row, 0, port.rowBytes);
      } else {
        dispatch<TypeList<float, double>>(port.array.dtype, [&]<class T>() {
          constexpr T kInfinity = std::numeric_limits<T>::infinity();
          std::fill_n(reinterpret_cast<T *>(row), width_,
                      port.role == EdgeRole::Max ? -kInfinity : kInfinity);
        });
      }
    }
  }

  /// Also those of the edges ahead, whose rows are only prefetched.
  void listRows(const Port &port, const Tile &tile, int64_t index, int64_t first, int64_t count,
                void **rows) const {
    if (!port.varies) {
      std::fill_n(rows, count + ahead_, port.partials ? port.partial(index) : port.row(0));
      return;
    }
    int64_t listed = std::min(count + ahead_, problem_.edges - first);
    if (!port.rows.data)
      listIndexed(port.row(first), port.rowBytes, kInOrder.data(), listed, rows);
    else if (port.rows.dtype == DType::I32)
      listIndexed(port.row(0), port.rowBytes, port.rows.as<int32_t>() + first, listed, rows);
    else
      listIndexed(port.row(0), port.rowBytes, port.rows.as<int64_t>() + first, listed, rows);
    std::fill(rows + listed, rows + count + ahead_, rows[0]);

    if (port.isBySegment && tile.startsWithChunk)
      std::replace(rows, rows + count, static_cast<void *>(port.row(tile.firstSegment)),
                   static_cast<void *>(port.partial(index)));
    else if (port.combines() && !port.isBySegment)
      for (int64_t edge = 0; edge < count; ++edge)
        std::memset(rows[edge], 0, port.rowBytes);
  }

  std::byte *bufferOf(const Port &port, int thread, int64_t edge) const {
    return port.buffers + (thread * batch_ + edge) * width_ * port.elementBytes;
  }
  int64_t headsOf(const Port &port) const { return port.hasHeads ? problem_.heads : 1; }

  void stage(const Port &port, int thread, int64_t count, void **rows) const {
    dispatchSize(port.elementBytes, [&]<class T>() {
      for (int64_t edge = 0; edge < count; ++edge) {
        const auto *given = static_cast<const T *>(rows[edge]);
        rows[edge] = bufferOf(port, thread, edge);
        for (int64_t head = 0; head < headsOf(port); ++head)
          std::fill_n(static_cast<T *>(rows[edge]) + head * problem_.features, problem_.features,
                      port.combines() ? T() : given[head]);
      }
    });
  }

  void unstage(const Port &port, int thread, int64_t index, int64_t first, int64_t count) const {
    Fold fold = foldOf(Reduction::Sum, port.array.dtype);
    for (int64_t edge = 0; edge < count; ++edge) {
      std::byte *buffer = bufferOf(port, thread, edge);
      fold.axis(buffer, buffer, {headsOf(port), problem_.features, 1});
      int64_t position = first + edge;
      std::byte *row = port.varies
                           ? port.row(port.rows.data ? IndexArray(port.rows)[position] : position)
                           : port.partial(index);
      fold.pairs(row, row, buffer, headsOf(port));
    }
  }

  void joinChunks(const Port &port) const {
    Fold fold = foldOf(reductionOf(port.role), port.array.dtype);
    parallelForEach(stream_, tileCount_, kTaskWork / kCacheLine, [&](int64_t tile, int) {
      if (int64_t chunks = problem_.schedule->chunksFrom(tile); chunks > 0) {
        fold.axis(port.partial(tile), port.partial(tile), {1, chunks, width_});
        std::memcpy(port.row(problem_.schedule->cuts[tile].segment), port.partial(tile),
                    port.rowBytes);
      }
    });
  }

  void addUpPartials(const Port &port) const {
    Shape shape = {tileCount_, port.rowBytes / port.elementBytes};
    runMap(stream_, {nullptr, 1}, shape, {{{port.partials, port.array.dtype}, shape}},
           {{port.array, {shape[1]}}});
  }

  Stream &stream_;
  const EdgeProblem &problem_;
  EdgeFunction function_;
  int64_t tileSize_, tileCount_;
  /// The numbers of an edge.
  int64_t width_;
  int64_t batch_, ahead_;
  std::vector<Port> ports_;
  std::vector<int64_t> headBytes_;
};

struct Kernels final : EdgeKernels {
  bool areEqual(Stream &stream, Array a, Array b, int64_t count) const override {
    std::atomic<bool> differ = false;
    dispatch<IndexTypes>(a.dtype, [&]<class A>() {
      dispatch<IndexTypes>(b.dtype, [&]<class B>() {
        parallelFor(stream, count, kTaskWork, [&](int64_t begin, int64_t end) {
          if (haveDifference(a.as<A>() + begin, b.as<B>() + begin, end - begin))
            differ = true;
        });
      });
    });
    return !differ;
  }

  int64_t tileSize(const EdgeProblem &problem) const override {
    // A sum over edges and heads adds the terms of a tile one by one.
    constexpr int64_t kMostTerms = 2048;
    constexpr int64_t kFewestEdges = 16;
    return std::max(kFewestEdges,
                    std::min(4 * kTaskWork / problem.features, kMostTerms) / problem.heads);
  }

  void run(Stream &stream, const GeneratedKernel &kernel,
           const EdgeProblem &problem) const override {
    // The loader gives the code of every kernel the type of an elementwise one.
    auto function = reinterpret_cast<EdgeFunction>(reinterpret_cast<void (*)()>(kernel.block));
    EdgeRunner(stream, problem, function, tileSize(problem)).run();
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(EdgeKernels, Kernels)
