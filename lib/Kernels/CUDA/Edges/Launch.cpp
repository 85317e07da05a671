// Launches a generated kernel on edges, and finishes the sums that it leaves in parts.
#include "Launch.h"

#include "Kernels/CUDA/Core/Stream.h"
#include "Kernels/CUDA/Reduction/Partials.h"
#include "sparse-mlir/Kernels/Edges/Teams.h"
#include "sparse-mlir/Support/Arithmetic.h"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

int64_t teamSizeOf(const EdgeProblem &problem) {
  auto threads = static_cast<uint64_t>(ceilDiv(problem.features, kThreadFeatures));
  return std::min(kLargestTeam, static_cast<int64_t>(std::bit_ceil(threads)));
}

int64_t slabsOf(const EdgeProblem &problem) {
  return ceilDiv(problem.features, kThreadFeatures * teamSizeOf(problem));
}

int64_t threadsOfTile(const EdgeProblem &problem) {
  return problem.heads * slabsOf(problem) * teamSizeOf(problem);
}

int64_t wordOf(const void *address) { return reinterpret_cast<int64_t>(address); }

class EdgeLaunch {
public:
  EdgeLaunch(Stream &stream, const EdgeProblem &problem) : stream_(stream), problem_(problem) {
    int64_t tileSize = edgeTileSize(problem);
    grid_ = {problem.schedule ? problem.schedule->tileCount : ceilDiv(problem.edges, tileSize),
             tileSize,
             problem.edges,
             problem.heads,
             problem.features,
             slabsOf(problem),
             std::countr_zero(static_cast<uint64_t>(teamSizeOf(problem))),
             problem.features % kThreadFeatures == 0 ? 1 : 0,
             problem.schedule ? wordOf(problem.schedule->cuts) : 0};
    for (const EdgePort &port : problem.ports)
      ports_.push_back(layOut(port));
  }

  void run(const GeneratedKernel &kernel) const {
    std::vector<Parameter> parameters;
    for (Parameter words :
         {Parameter(std::as_bytes(std::span(&grid_, 1))), std::as_bytes(std::span(ports_))})
      for (; !words.empty(); words = words.subspan(sizeof(int64_t)))
        parameters.push_back(words.first(sizeof(int64_t)));
    int64_t blocks = ceilDiv(grid_.tiles * threadsOfTile(problem_), kTeamBlockSize);
    of(stream_).enqueue(kernel.loaded.get(),
                        {dim3(static_cast<unsigned>(blocks)), dim3(kTeamBlockSize)}, parameters);
    for (const auto &[parts, result] : sums_)
      reduce(stream_, Reduction::Sum, parts, result);
    if (problem_.edges >= grid_.tileSize)
      for (const Chunks &chunks : chunks_)
        joinChunks(stream_, *problem_.schedule, chunks.reduction, chunks.rows, chunks.result,
                   problem_.heads * problem_.features);
  }

private:
  struct Chunks {
    Reduction reduction;
    const void *rows;
    Array result;
  };

  Array scratchLike(Array array, const Shape &shape) const {
    return {stream_.scratch<std::byte>(shape.elements() * sizeOf(array.dtype)), array.dtype};
  }

  TeamPort layOut(const EdgePort &port) {
    TensorView view{port.array,
                    {port.varies ? problem_.edges : 1, port.hasHeads ? problem_.heads : 1,
                     port.hasFeatures ? problem_.features : 1}};
    TeamPort words{};
    if (port.isBySegment) {
      Array rows = scratchLike(port.array, {grid_.tiles, problem_.heads, problem_.features});
      chunks_.push_back({reductionOf(port.role), rows.data, port.array});
      words.base = wordOf(port.base);
      words.chunks = wordOf(rows.data);
    } else if (port.role >= EdgeRole::Sum) {
      TeamSum how = port.hasFeatures ? TeamSum::None : TeamSum::OverSlab;
      how = port.varies && problem_.edges > 1 ? how : TeamSum::OverTile;
      words.sum = static_cast<int64_t>(how);
      view = partsOf(view, how);
    } else if (port.role == EdgeRole::Read && !port.hasFeatures) {
      grid_.isPacked = 0;
    }

    int64_t elementBytes = sizeOf(port.array.dtype);
    int64_t headBytes = view.shape[2] * elementBytes;
    bool isInput = isRead(port.role);
    words.data = wordOf(view.array.data);
    words.rowBytes = isInput && !port.varies ? 0 : view.shape[1] * headBytes;
    words.headBytes = isInput && !port.hasHeads ? 0 : headBytes;
    words.featureBytes = isInput && !port.hasFeatures ? 0 : elementBytes;
    words.rows = wordOf(port.rows.data);
    words.indexBytes = port.rows.data ? sizeOf(port.rows.dtype) : 0;
    return words;
  }

  /// Where the kernel leaves the parts of a sum: in the result itself, if each is whole.
  TensorView partsOf(const TensorView &result, TeamSum how) {
    Shape shape = {how == TeamSum::OverTile ? grid_.tiles : problem_.edges, problem_.heads,
                   how == TeamSum::OverSlab ? grid_.slabs : problem_.features};
    if (shape == result.shape)
      return result;
    return sums_.emplace_back(TensorView{scratchLike(result.array, shape), shape}, result).first;
  }

  Stream &stream_;
  const EdgeProblem &problem_;
  TeamGrid grid_;
  std::vector<TeamPort> ports_;
  /// The parts, and what they add up to.
  std::vector<std::pair<TensorView, TensorView>> sums_;
  std::vector<Chunks> chunks_;
};

} // namespace

int64_t edgeTileSize(const EdgeProblem &problem) {
  // A thread walks its tile alone, so a small problem needs small tiles to fill a large GPU. But
  // each tile has a row of scratch for each sum, so only a tiny problem gets very short ones.
  constexpr int64_t kEnoughThreads = 1 << 19, kTinySteps = 1 << 17;
  int64_t steps = problem.edges * threadsOfTile(problem);
  if (steps <= kTinySteps)
    return 4;
  auto size = static_cast<uint64_t>(steps / kEnoughThreads);
  return static_cast<int64_t>(std::clamp<uint64_t>(std::bit_floor(size), 32, 256));
}

void launchOnEdges(Stream &stream, const GeneratedKernel &kernel, const EdgeProblem &problem) {
  EdgeLaunch(stream, problem).run(kernel);
}

} // namespace sparse_mlir::kernels::cuda
