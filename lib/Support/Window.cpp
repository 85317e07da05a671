#include "sparse-mlir/Support/Window.h"

#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Words.h"

namespace sparse_mlir {
namespace {

/// Every site keeps a neighbour for each tap.
constexpr int64_t kMostTaps = 1 << 15;
/// With this, no product of two of a window's numbers overflows.
constexpr int64_t kLargestStep = INT32_MAX;

/// `count` numbers, each from `least` up.
Shape expand(std::span<const int64_t> given, int count, int64_t least, const char *what) {
  for (int64_t number : given)
    if (number < least || number > kLargestStep)
      fail("needs ", what, " from ", least, " to ", kLargestStep, ", but has ", number);
  if (given.size() <= 1)
    return Shape::filled(count, given.empty() ? least : given[0]);
  if (std::ssize(given) != count)
    fail("needs ", what, " for ", count, " spatial dimensions, or one number for all, but has ",
         counted(std::ssize(given), "number"));
  return Shape(given);
}

void requireTaps(const Shape &sizes) {
  int64_t taps = 1;
  for (int64_t size : sizes) {
    if (size < 1 && size != kAnySize)
      fail("needs a window of at least 1 along each axis, but has ", sizes);
    taps *= std::clamp<int64_t>(size, 1, kMostTaps + 1);
  }
  if (taps > kMostTaps)
    fail("needs a window of at most ", kMostTaps, " positions, but has ", sizes);
}

void requireGroups(std::initializer_list<int64_t> sides, int64_t groups) {
  if (groups < 1)
    fail("needs at least 1 group, but has ", groups);
  for (int64_t channels : sides)
    if (channels != kAnySize && channels % groups != 0)
      fail("cannot divide ", counted(channels, "channel"), " into ", groups, " groups");
}

} // namespace

Window::Window(int rank, std::span<const int64_t> sizes, const Sliding &sliding)
    : rank_(rank), isCentred_(sliding.isCentred) {
  if (rank < 1 || rank > kMostWindowAxes)
    fail("needs 1 to ", kMostWindowAxes, " spatial dimensions, but has ", rank);
  if (sizes.size() != 1 && std::ssize(sizes) != rank)
    fail("needs a window of ", rank, " dimensions, but has one of ", sizes.size());
  Shape window = sizes.size() == 1 ? Shape::filled(rank, sizes[0]) : Shape(sizes);
  requireTaps(window);
  int sides = std::ssize(sliding.padding) == 2 * rank ? 2 : 1;
  Shape padding = expand(sliding.padding, sides * rank, 0, "padding");
  Shape strides = expand(sliding.strides, rank, 1, "strides");
  Shape dilations = expand(sliding.dilations, rank, 1, "dilations");
  for (int index = 0; index < rank; ++index) {
    WindowAxis &axis = axes_[index];
    axis = {window[index], strides[index], dilations[index], padding[sides * index],
            padding[sides * index + sides - 1]};
    if (!isCentred_)
      continue;
    if (axis.stride != 1)
      fail("needs strides of 1 to keep the pattern as submanifold asks, but has ", axis.stride);
    int64_t size = std::max<int64_t>(axis.size, 1);
    axis.before = size / 2 * axis.dilation;
    axis.after = (size - 1) / 2 * axis.dilation;
  }
}

Shape Window::sizes() const {
  Shape sizes;
  for (const WindowAxis &axis : axes())
    sizes.append(axis.size);
  return sizes;
}

Shape Window::parameters() const {
  Shape numbers;
  for (const WindowAxis &axis : axes())
    numbers.append(Shape{axis.size, axis.stride, axis.dilation, axis.before, axis.after});
  return numbers;
}

bool Window::isSymmetric() const {
  return std::ranges::all_of(axes(), [](const WindowAxis &axis) {
    return axis.stride == 1 && axis.before == axis.after &&
           2 * axis.before == (axis.size - 1) * axis.dilation;
  });
}

Shape Window::padded(const Shape &grid) const {
  Shape result = grid;
  for (int index = 0; index < rank_; ++index)
    if (int64_t &size = result[1 + index];
        size != kAnySize &&
        __builtin_add_overflow(size, axes_[index].before + axes_[index].after, &size))
      fail("needs sizes below 2^63 with the padding, but has ", grid);
  return result;
}

Shape Window::placesIn(const Shape &grid) const {
  if (isCentred_)
    return grid;
  Shape places = padded(grid);
  for (int index = 0; index < rank_; ++index) {
    const WindowAxis &axis = axes_[index];
    int64_t &size = places[1 + index];
    int64_t span = (axis.size - 1) * axis.dilation + 1;
    if (size == kAnySize || axis.size == kAnySize)
      size = kAnySize;
    else if (size >= span)
      size = (size - span) / axis.stride + 1;
    else if (grid[1 + index] == 0)
      size = 0;
    else
      fail("needs room for a window that spans ", span, " along dimension ", 1 + index,
           ", but has ", size, " with the padding");
  }
  return places;
}

void Window::requirePlaces(const Shape &grid, const Shape &places) const {
  Shape taken = placesIn(grid);
  for (int axis = 0; axis < taken.rank(); ++axis)
    if (taken[axis] != places[axis] && taken[axis] != kAnySize && places[axis] != kAnySize)
      fail("needs a coarse grid of ", taken, ", where the window stops in the fine grid of ", grid,
           ", but has one of ", places);
}

bool Window::isPointwise() const {
  return std::ranges::all_of(axes(), [](const WindowAxis &axis) {
    return axis.size == 1 && axis.stride == 1 && axis.before == 0 && axis.after == 0;
  });
}

int64_t transposedOutputs(int64_t inputs, const Shape &weights, int64_t groups) {
  int64_t taken = weights[weights.rank() - 2];
  requireGroups({inputs, taken}, groups);
  if (inputs != kAnySize && taken != kAnySize && inputs != taken)
    fail("needs weights for ", counted(inputs, "input channel"), ", but has weights for ", taken);
  return weights.back() == kAnySize ? kAnySize : Shape{groups, weights.back()}.elements();
}

void requireChannels(int64_t inputs, const Shape &weights, int64_t groups) {
  requireGroups({inputs, weights.back()}, groups);
  int64_t taken = weights[weights.rank() - 2];
  if (inputs != kAnySize && taken != kAnySize && inputs / groups != taken)
    fail("needs weights for ", counted(inputs / groups, "input channel"),
         groups > 1 ? " in each group" : "", ", but has weights ", weights, " for ", taken);
}

} // namespace sparse_mlir
