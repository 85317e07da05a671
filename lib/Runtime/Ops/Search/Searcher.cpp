#include "Searcher.h"

#include "sparse-mlir/Runtime/Calls/Search.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>
#include <charconv>

namespace sparse_mlir::runtime {
namespace {

using kernels::FilterSearchKernels;
using kernels::kFanOut;
using kernels::SearchOutcome;
using kernels::SearchTree;
using kernels::TreeSearchKernels;

/// Places and axes are counted in 32 bits, with room for padding.
constexpr int64_t kMostPoints = 2'000'000'000;

int bitsFor(int32_t size) { return static_cast<int>(std::bit_width(size - 1U)); }

std::string describeReal(int64_t bits) {
  auto value = bitCast<double>(bits);
  if (!std::isfinite(value))
    return std::isnan(value) ? "NaN" : value > 0 ? "Inf" : "-Inf";
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 6).ptr};
}

std::string describeBadPoint(int64_t position, int64_t bits, int64_t dims) {
  return concat("point ", position / dims, " has the coordinate ", describeReal(bits), " on axis ",
                position % dims, ", but points must be finite");
}

std::string describeBadRadius(int64_t, int64_t bits, int64_t) {
  return concat("the radius must be 0 or more, but it is ", describeReal(bits));
}

std::string describeBadCloud(int64_t position, int64_t number, int64_t) {
  return concat("the batch puts point ", position, " in cloud ", number,
                ", but clouds are numbered from 0");
}

} // namespace

Searcher::Searcher(Context &context, const Tensor &points, const Tensor *batch, int64_t k,
                   bool loops)
    : context_(context), cloudKernels_(context.kernels<kernels::CloudKernels>()) {
  int64_t count = points.shape()[0], dims = points.shape()[1];
  if (std::max(count, dims) > kMostPoints)
    fail("takes at most ", kMostPoints, " points and axes, but has ", points.shape());
  if (batch && batch->elements() != count)
    fail("has ", count, " points, but a batch of ", batch->elements());
  auto size = static_cast<int32_t>(count);
  clouds_ = {points.array(), size, static_cast<int32_t>(dims), nullptr, nullptr, size};
  query_.k = static_cast<int32_t>(std::min(k, count));
  query_.loops = loops ? 1 : 0;
  census_.pairs = count * count;
  census_.nearestPairs = count * query_.nearestIn(size);
  if (batch && count > 0)
    groupClouds(*batch);
  query_.k = std::max(query_.nearestIn(clouds_.largest), 0);
  query_.badPoint = context.check(describeBadPoint, dims);
  int64_t limit = context.device().allocator().limit();
  // More pairs than 32 bits can count take wide indices.
  query_.mostPairs =
      std::clamp<int64_t>(INT32_MAX, limit / sizeOf(DType::I64), limit / sizeOf(DType::I32));
}

void Searcher::groupClouds(const Tensor &batch) {
  ranges_ = context_.allocate(DType::I32, {clouds_.count, 2});
  auto *ranges = ranges_->array().as<kernels::PlaceRange>();
  auto takeCensus = [&](const Tensor &numbers) {
    census_ = cloudKernels_.findClouds(context_.stream(), numbers.array(), clouds_.count, query_.k,
                                       query_.loops != 0, ranges, context_.check(describeBadCloud));
  };
  takeCensus(batch);
  if (census_.hasNegative)
    context_.raiseFaults();
  if (census_.isUnsorted) {
    order_ = context_.allocate(DType::I32, {clouds_.count});
    Ref<Tensor> sorted = context_.allocate(DType::I64, {clouds_.count});
    cloudKernels_.sortBatch(context_.stream(), batch.array(), clouds_.count, census_.numberBits,
                            order_->array().as<int32_t>(), sorted->array());
    takeCensus(*sorted);
    context_.releaseScratch();
  }
  clouds_.order = arrayOf(order_).as<int32_t>();
  clouds_.ranges = census_.largest < clouds_.count ? ranges : nullptr;
  clouds_.largest = census_.largest;
}

bool Searcher::prefersFilter() {
  // The bounds of the filter's errors are of no use beyond `kMostDims`.
  constexpr int32_t kLeastDims = 8, kMostDims = 1 << 16;
  int64_t typicalSize = census_.pairs / std::max(clouds_.count, 1);
  if (clouds_.dims < kLeastDims || clouds_.dims > kMostDims || typicalSize < 2 * kFanOut)
    return false;
  const auto &filter = context_.kernels<FilterSearchKernels>();
  if (typicalSize <= filter.smallCloud())
    return true;
  // Features may well lie on a surface of few dimensions, or in clusters.
  auto affordable = static_cast<int32_t>(typicalSize / kFanOut / filter.advantage(clouds_.dims));
  return context_.kernels<TreeSearchKernels>().estimateSteps(
             context_.stream(), clouds_, tree(), query_, 4 * affordable + 1) > affordable;
}

template <class T>
T *Searcher::allocateInTree(int64_t count) {
  return static_cast<T *>(
      treeArrays_.emplace_back(context_.allocate(kDTypeOf<T>, {count}))->data());
}

void Searcher::allocateTree(bool hasLevels) {
  int64_t members = roundUp(clouds_.count, kFanOut);
  SearchTree &tree = tree_.emplace();
  tree.coordinates = allocateInTree<double>(members * clouds_.dims);
  tree.points = allocateInTree<int32_t>(members);
  while (hasLevels && members > kFanOut) {
    members = roundUp(members / kFanOut, kFanOut);
    tree.boxes[tree.levelCount] = allocateInTree<double>(2 * members * clouds_.dims);
    tree.lowest[tree.levelCount++] = allocateInTree<int32_t>(members);
  }
}

void Searcher::fillTree() {
  kernels::Clouds ordered = clouds_;
  cloudKernels_.fillTree(context_.stream(), ordered, *tree_, query_.badPoint);
  // A device goes on, with zeros for bad points, so as not to wait.
  if (context_.isHost() && query_.badPoint.fault->check != 0)
    context_.raiseFaults();
  if (tree_->levelCount == 0 || clouds_.dims == 0)
    return;
  // Each round sorts runs of places, and so cuts each into quarters. The first takes whole clouds.
  Ref<Tensor> order = context_.allocate(DType::I32, {clouds_.count});
  ordered.order = order->array().as<int32_t>();
  for (int bits = bitsFor(clouds_.largest); bits > kernels::kFanOutBits; bits -= 2) {
    cloudKernels_.sortRuns(context_.stream(), ordered, *tree_,
                           bits == bitsFor(clouds_.largest) ? bitsFor(clouds_.count) : bits,
                           order->array().as<int32_t>());
    cloudKernels_.fillTree(context_.stream(), ordered, *tree_, query_.badPoint);
    context_.releaseScratch();
  }
}

const SearchTree &Searcher::tree() {
  if (!tree_) {
    context_.releaseScratch();
    allocateTree(context_.kernels<TreeSearchKernels>().wantsLevels(clouds_, census_.pairs));
    fillTree();
  }
  return *tree_;
}

kernels::PatternView Searcher::allocateGraph(int64_t nnz) {
  Shape shape = {clouds_.count, clouds_.count};
  graph_ = prefixErrors(concat("the graph has ", nnz, " pairs"), [&] {
    return PatternArrays::allocate(context_, shape, nnz, indexTypeFor(context_, shape, nnz), true);
  });
  return graph_.view();
}

Ref<Pattern> Searcher::findNearest() {
  kernels::Stream &stream = context_.stream();
  kernels::PatternView graph = allocateGraph(census_.nearestPairs);
  cloudKernels_.countNearest(stream, clouds_, query_.k, query_.loops != 0, graph);
  if (graph.nnz == 0) {
    // The points are still checked.
    allocateTree(false);
    fillTree();
  } else if (!prefersFilter() ||
             context_.kernels<FilterSearchKernels>().findNearest(
                 stream, clouds_, query_, census_.pairs, graph) != SearchOutcome::Done) {
    context_.kernels<TreeSearchKernels>().findNearest(stream, clouds_, tree(), query_, graph);
  }
  Ref<Pattern> pattern = graph_.finish();
  pattern->setRowLengthBound(query_.k);
  return pattern;
}

Ref<Pattern> Searcher::findWithin(const Tensor &radius) {
  kernels::Stream &stream = context_.stream();
  query_.radius = radius.array();
  query_.badRadius = context_.check(describeBadRadius);
  auto allocate = [&](int64_t nnz) { return allocateGraph(nnz); };
  SearchOutcome outcome = SearchOutcome::Stopped;
  if (prefersFilter()) {
    outcome = context_.kernels<FilterSearchKernels>().findWithin(stream, clouds_, query_,
                                                                 census_.pairs, allocate);
  }
  if (outcome == SearchOutcome::Stopped)
    outcome =
        context_.kernels<TreeSearchKernels>().findWithin(stream, clouds_, tree(), query_, allocate);
  if (outcome == SearchOutcome::Done)
    return graph_.finish();
  context_.raiseFaults();
  int64_t limit = context_.device().allocator().limit();
  fail("the graph has over ", query_.mostPairs, " pairs: out of memory on ",
       context_.device().kind(), ", with a limit of ", formatBytes(static_cast<double>(limit)),
       "; choose a smaller radius, or sparse.knn_graph");
}

void execute(const PlanRadiusGraphCall &call) {
  call.setResult(Searcher(call.context(), call.points(), call.batch(), 0, call.loops())
                     .findWithin(call.radius()));
}

void execute(const PlanKnnGraphCall &call) {
  call.setResult(
      Searcher(call.context(), call.points(), call.batch(), call.k(), call.loops()).findNearest());
}

} // namespace sparse_mlir::runtime
