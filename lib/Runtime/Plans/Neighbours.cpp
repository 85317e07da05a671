#include "Neighbours.h"

#include "PatternArrays.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::KeyMap;
using kernels::NeighbourKernels;

/// Fails unless every key of the grid, and one more, fits 63 bits.
int64_t volumeOf(const Shape &grid) {
  int64_t volume = grid.elements();
  if (volume == INT64_MAX)
    fail("the shape ", grid, " has too many elements to number");
  return volume;
}

/// Numbers the positions of `box` as the same positions of `grid`.
KeyMap keysIn(const Shape &grid, const Shape &box) {
  KeyMap map{};
  map.rank = box.rank();
  for (int axis = 0; axis < box.rank(); ++axis) {
    map.sizes[axis] = box[axis];
    map.steps[axis] = grid.from(axis + 1).elements();
  }
  return map;
}

Ref<Tensor> keysOf(Context &context, const Pattern &pattern, const KeyMap &map, int64_t last) {
  Ref<Tensor> keys = context.allocate(DType::I64, {pattern.nnz() + 1});
  context.kernels<NeighbourKernels>().makeKeys(context.stream(), pattern.withRows(context), map,
                                               last, keys->array().as<int64_t>());
  return keys;
}

/// The positions in `grid` that the slides reach from `sites`. It waits for the device once.
Ref<Pattern> reached(Context &context, const Pattern &sites, const kernels::Slides &slides,
                     const Shape &grid) {
  const auto &tables = context.kernels<NeighbourKernels>();
  const auto &sorts = context.kernels<kernels::SortKernels>();
  kernels::Stream &stream = context.stream();
  int64_t count = Shape{sites.nnz(), slides.reach()}.elements() + 1;
  PatternArrays places =
      PatternArrays::allocate(context, {volumeOf(grid) / grid.back() + 1, grid.back()}, count);
  tables.slide(stream, sites.withRows(context), slides, places.view());
  Ref<Tensor> order = context.allocate(places.columns->dtype(), {count});
  sorts.sort(stream, places.view(), true, order->array());
  Selection firsts = Selection::allocate(context, count);
  sorts.selectFirsts(stream, places.view(), firsts.view().words);
  firsts.readCount(context);
  // The last stands for no site.
  PatternArrays distinct = PatternArrays::allocate(context, grid, firsts.count - 1);
  tables.keep(stream, places.view(), firsts.view(), distinct.view());
  return distinct.finish();
}

/// A window is slid along as many axes at once as keeps the list of places short. Merging repeats
/// in between costs a GPU a wait, and so there the list may grow longer.
Ref<Pattern> slideAlongEachAxis(Context &context, const Pattern &pattern, const Window &window,
                                const Shape &places) {
  const int64_t longestReach = context.isHost() ? 2 : 8;
  Shape grid = pattern.shape();
  volumeOf(grid);
  Ref<Pattern> sites;
  kernels::Slides slides{};
  for (int axis = 1; axis < grid.rank(); ++axis) {
    kernels::AxisSlide slide{window.axes()[axis - 1], grid.slice(0, axis).elements(), grid[axis],
                             places[axis], grid.from(axis + 1).elements()};
    if (slides.reach() > 1 && slide.reach() > 1 && slides.reach() * slide.reach() > longestReach)
      sites = reached(context, sites ? *sites : pattern, std::exchange(slides, {}), grid);
    slides.axes[slides.count++] = slide;
    grid[axis] = places[axis];
    volumeOf(grid);
  }
  return reached(context, sites ? *sites : pattern, slides, grid);
}

/// Works in the padded grid, where each tap is at one distance from any window's corner.
void search(Context &context, const Pattern &from, const Pattern &to, const Window &window,
            const Neighbours &neighbours) {
  Shape grid = window.padded(from.shape());
  int64_t volume = volumeOf(grid);
  KeyMap sites = keysIn(grid, from.shape());
  KeyMap corners = keysIn(grid, to.shape());
  KeyMap taps = keysIn(grid, Shape{1} + window.sizes());
  for (int axis = 1; axis < grid.rank(); ++axis) {
    const WindowAxis &along = window.axes()[axis - 1];
    sites.origin += along.before * sites.steps[axis];
    corners.steps[axis] *= along.stride;
    taps.steps[axis] *= along.dilation;
  }
  Ref<Tensor> siteKeys = keysOf(context, from, sites, volume);
  Ref<Tensor> cornerKeys = keysOf(context, to, corners, volume);
  context.kernels<NeighbourKernels>().search(context.stream(), siteKeys->array().as<int64_t>(),
                                             cornerKeys->array().as<int64_t>(), taps,
                                             neighbours.view());
}

} // namespace

Neighbours::Neighbours(Context &context, const Shape &window, int64_t sourceCount,
                       int64_t targetCount, bool isSymmetric, Ref<Tensor> order)
    : window(window), sourceCount(sourceCount), targetCount(targetCount), isSymmetric(isSymmetric),
      order_(std::move(order)) {
  if (int64_t sites = std::max(sourceCount, targetCount); sites > INT32_MAX)
    fail("takes at most ", INT32_MAX, " stored sites, but has ", sites);
  sources_ = context.allocate(DType::I32, {window.elements(), targetCount});
}

kernels::NeighbourTable Neighbours::view() const {
  return {window.elements(), sourceCount, targetCount, sources_->array().as<int32_t>(),
          arrayOf(order_).as<int32_t>()};
}

Ref<Pattern> occupiedWindows(Context &context, const Pattern &pattern, const Window &window) {
  return context.plans().get<Pattern>({"windows", &pattern, nullptr, window.parameters()}, [&] {
    Shape places = window.placesIn(pattern.shape());
    return pattern.nnz() > 0 ? slideAlongEachAxis(context, pattern, window, places)
                             : PatternArrays::allocate(context, places, 0).finish();
  });
}

Ref<Neighbours> findNeighbours(Context &context, const Pattern &from, const Pattern &to,
                               const Window &window) {
  return context.plans().get<Neighbours>({"neighbours", &from, &to, window.parameters()}, [&] {
    window.requirePlaces(from.shape(), to.shape());
    auto neighbours = make<Neighbours>(context, window.sizes(), from.nnz(), to.nnz(),
                                       &from == &to && window.isSymmetric());
    if (to.nnz() > 0)
      search(context, from, to, window, *neighbours);
    return neighbours;
  });
}

Ref<Neighbours> reversed(Context &context, const Neighbours &neighbours) {
  return context.plans().get<Neighbours>({"reversed", &neighbours}, [&] {
    auto result = make<Neighbours>(context, neighbours.window, neighbours.targetCount,
                                   neighbours.sourceCount, neighbours.isSymmetric);
    context.kernels<NeighbourKernels>().reverse(context.stream(), neighbours.view(),
                                                result->view());
    return result;
  });
}

Ref<Neighbours> sortedByTaps(Context &context, const Neighbours &neighbours) {
  return context.plans().get<Neighbours>({"sorted by taps", &neighbours}, [&] {
    const auto &tables = context.kernels<NeighbourKernels>();
    kernels::Stream &stream = context.stream();
    Ref<Tensor> order = context.allocate(DType::I32, {neighbours.targetCount});
    context.kernels<kernels::SortKernels>().sort(stream, tables.classify(stream, neighbours.view()),
                                                 true, order->array());
    auto sorted = make<Neighbours>(context, neighbours.window, neighbours.sourceCount,
                                   neighbours.targetCount, false, order);
    tables.reorder(stream, neighbours.view(), sorted->view());
    return sorted;
  });
}

} // namespace sparse_mlir::runtime
