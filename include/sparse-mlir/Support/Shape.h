#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>

namespace sparse_mlir {

/// The highest rank of a type in a graph.
constexpr int kMaxRank = 12;
/// A size that a type leaves open, written `?`.
constexpr int64_t kAnySize = -1;

/// Sizes or strides, held inline.
class Shape {
public:
  /// Lowering adds a few dimensions of its own.
  static constexpr int kCapacity = kMaxRank + 4;

  Shape() = default;
  explicit Shape(std::span<const int64_t> sizes) { append(sizes); }
  Shape(std::initializer_list<int64_t> sizes) { append({sizes.begin(), sizes.size()}); }
  static Shape filled(int rank, int64_t size);

  int rank() const { return rank_; }
  int64_t &operator[](int axis) { return sizes_[axis]; }
  int64_t operator[](int axis) const { return sizes_[axis]; }
  int64_t back() const { return sizes_[rank_ - 1]; }
  const int64_t *begin() const { return sizes_.data(); }
  const int64_t *end() const { return sizes_.data() + rank_; }
  operator std::span<const int64_t>() const { return {begin(), end()}; }

  void append(int64_t size) { append({&size, 1}); }
  void append(std::span<const int64_t> sizes);
  /// The dimensions in [first, last).
  Shape slice(int first, int last) const { return Shape({begin() + first, begin() + last}); }
  Shape from(int first) const { return slice(first, rank_); }
  /// With 1s put in front, up to `rank`.
  Shape padded(int rank) const;
  /// The product of the sizes. Fails if it does not fit 63 bits.
  int64_t elements() const;

  friend bool operator==(const Shape &a, const Shape &b) { return std::ranges::equal(a, b); }
  friend Shape operator+(Shape a, const Shape &b) {
    a.append(b);
    return a;
  }

private:
  std::array<int64_t, kCapacity> sizes_{};
  int rank_ = 0;
};

/// Such as "2x?x3", or "a scalar".
std::string toString(const Shape &shape);

/// NumPy's rule, or nothing if the shapes do not fit.
std::optional<Shape> tryBroadcast(const Shape &a, const Shape &b);
/// NumPy's rule; fails with both shapes.
Shape broadcast(const Shape &a, const Shape &b);
/// Row-major strides in elements that read `shape` as `target`: 0 where it is stretched.
Shape broadcastStrides(const Shape &shape, const Shape &target);
/// Whether `shape` is one that `declared`, which may hold `kAnySize`, allows.
bool conforms(const Shape &shape, const Shape &declared);

} // namespace sparse_mlir
