// The geometry of a convolution or a pooling, for verifiers and the runtime alike. Any size may be
// `kAnySize`, and is then not checked.
#pragma once

#include "sparse-mlir/Support/Shape.h"

namespace sparse_mlir {

constexpr int kMostWindowAxes = 3;

struct WindowAxis {
  int64_t size = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  /// The padding.
  int64_t before = 0;
  int64_t after = 0;
};

/// An op's attributes. Each list has a number for each axis, one for all, or none for the default;
/// `padding` may also have a pair for each axis.
struct Sliding {
  std::span<const int64_t> strides = {};
  std::span<const int64_t> padding = {};
  std::span<const int64_t> dilations = {};
  /// Pads so that the result has the input's shape.
  bool isCentred = false;
};

/// A convolution's kernel or a pooling's window. It slides over all dimensions of a grid but the
/// first. Its *taps* are its positions, in row-major order.
class Window {
public:
  /// `sizes` has a number for each axis, or one for all. Fails on anything out of range.
  Window(int rank, std::span<const int64_t> sizes, const Sliding &sliding);

  std::span<const WindowAxis> axes() const { return {axes_.data(), static_cast<size_t>(rank_)}; }
  Shape sizes() const;
  /// Its sizes, strides, dilations and padding, as a key that tells it from another window.
  Shape parameters() const;
  /// Whether site a reads site b through a tap exactly when b reads a through the opposite tap.
  bool isSymmetric() const;

  /// `grid` with the padding.
  Shape padded(const Shape &grid) const;
  /// The output grid: the positions that the window takes in `grid`. Fails if it has no room.
  Shape placesIn(const Shape &grid) const;
  /// Fails unless `places` is the output grid of `grid`.
  void requirePlaces(const Shape &grid, const Shape &places) const;
  /// Whether it has one position, and stops on every site of a grid and nowhere else.
  bool isPointwise() const;

private:
  int rank_;
  bool isCentred_;
  std::array<WindowAxis, kMostWindowAxes> axes_;
};

/// Fails unless `weights`, `[window..., inputs / groups, outputs]`, suit so many input channels.
void requireChannels(int64_t inputs, const Shape &weights, int64_t groups);
/// The output channels of a transposed convolution. Fails unless `weights`, `[window..., inputs,
/// outputs / groups]`, suit so many input channels.
int64_t transposedOutputs(int64_t inputs, const Shape &weights, int64_t groups);

} // namespace sparse_mlir
