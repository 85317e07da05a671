#include "sparse-mlir/Kernels/Random/Sampling.h"

#include "Random.h"
#include "Runtime/Plans/Picks.h"
#include "sparse-mlir/Kernels/Core/IndexArray.h"
#include "sparse-mlir/Runtime/Calls/Random.h"

#include <unordered_map>

namespace sparse_mlir::runtime {
namespace {

using kernels::SamplingProblem;

/// Kernels only count the good nodes. This finds the first bad one.
[[noreturn]] void failOnBadNode(Context &context, const Tensor &nodes, int64_t size) {
  std::vector<int64_t> onHost(nodes.elements());
  nodes.download(context, onHost.data());
  kernels::IndexArray elements({onHost.data(), nodes.dtype()});
  std::unordered_map<int64_t, int64_t> positions;
  for (int64_t position = 0; position < nodes.elements(); ++position) {
    int64_t node = elements[position];
    if (node < 0 || node >= size)
      fail("the node ", node, " at position ", position, " is out of range for a graph of ", size,
           " nodes");
    if (auto [first, isNew] = positions.emplace(node, position); !isNew)
      fail("the nodes must be distinct, but ", node, " is at the positions ", first->second,
           " and ", position);
  }
  fail("the nodes changed while they were read");
}

/// With offsets, unless the graph has far more nodes than entries.
kernels::PatternView viewOf(Context &context, const Pattern &graph) {
  return graph.hasOffsets() || affordsOffsets(graph.rowCount(), graph.nnz())
             ? graph.withOffsets(context)
             : graph.withRows(context);
}

/// Padding must not dwarf what the rows can hold.
bool affordsPadding(const Pattern &graph, int64_t nodeCount, int64_t k) {
  constexpr int64_t kFreeSlots = 1 << 20;
  return k <= kernels::kMostPaddedSlots && nodeCount * k <= kFreeSlots + 2 * graph.nnz();
}

struct Sample {
  PatternArrays block;
  Ref<Tensor> picks, sources;
};

Sample draw(const PlanSampleNeighborsCall &call, int64_t k) {
  Context &context = call.context();
  const Pattern &graph = call.pattern();
  const Tensor &nodes = call.nodes();
  int64_t count = nodes.elements();
  bool isPadded = affordsPadding(graph, count, k);
  // Repeats of a hub could otherwise ask for any amount of memory, and hide the true cause.
  if (!isPadded)
    draw(call, 0);
  int64_t mostItems = count + (isPadded ? count * k : graph.nnz());
  DType type = context.indexTypeFor(std::max({graph.rowCount(), graph.nnz(), 2 * mostItems}));
  kernels::RandomSource random = randomSourceOf(context, call.seed(), call.streamAttribute());
  SamplingProblem problem{viewOf(context, graph), nodes.array(), count, k, random, isPadded, type};

  Sample sample;
  call.kernels<kernels::SamplingKernels>().sample(
      call.stream(), problem, [&](const kernels::SampleSizes &sizes) {
        if (sizes.distinctNodes != count)
          failOnBadNode(context, nodes, graph.rowCount());
        Shape shape = {count, count + sizes.others};
        sample = {PatternArrays::allocate(context, shape, sizes.entries, type, true),
                  context.allocate(type, {sizes.entries}),
                  context.allocate(DType::I64, {shape[1]})};
        return kernels::SampledBlock{sample.block.offsets->array(), sample.block.columns->array(),
                                     sample.picks->array(), sample.sources->array().as<int64_t>()};
      });
  return sample;
}

} // namespace

void execute(const PlanSampleNeighborsCall &call) {
  Context &context = call.context();
  const Pattern &graph = call.pattern();
  if (graph.rowCount() != graph.columnCount())
    fail("needs a square matrix, but the shape is ", graph.shape());
  int64_t k = std::min(call.k(), graph.rowLengthBound());
  auto [block, picks, sources] = draw(call, k);
  // The block of a graph with 64-bit indices mostly needs none, and products are faster without.
  DType type = indexTypeFor(context, block.shape, picks->elements());
  for (Ref<Tensor> *array : {&block.offsets, &block.columns})
    *array = withIndexType(context, **array, type);
  sources->setNote({.isDistinct = true});
  call.setPlan(make<Picks>(graph.nnz(), Picks::List{picks, false}));
  call.setResult(block.finish()).setRowLengthBound(k);
  call.setSources(sources);
}

} // namespace sparse_mlir::runtime
