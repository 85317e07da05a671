// The one definition of how far apart two points are. Each step of it is monotonic, so the nearest
// place in a box is never measured as farther than a point inside, and a tree needs no margin.
#pragma once

#include "sparse-mlir/Kernels/Search/Search.h"

#include <limits>

// A GPU's compiler would unroll loops further, which in the many copies of these only costs room.
#ifdef __CUDA_ARCH__
#define SPARSE_PRAGMA(text) _Pragma(#text)
#define SPARSE_UNROLL(times) SPARSE_PRAGMA(unroll times)
#else
#define SPARSE_UNROLL(times)
#endif

namespace sparse_mlir::kernels {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int32_t kNoPoint = std::numeric_limits<int32_t>::max();

SPARSE_INLINE double readReal(Array array, int64_t position) {
  switch (array.dtype) {
  case DType::F32:
    return static_cast<const float *>(array.data)[position];
  case DType::F64:
    return static_cast<const double *>(array.data)[position];
  case DType::F16:
    return widen(static_cast<const Half *>(array.data)[position]);
  default:
    return widen(static_cast<const BFloat16 *>(array.data)[position]);
  }
}

SPARSE_INLINE double coordinateOf(const Clouds &clouds, int32_t point, int axis) {
  return readReal(clouds.coordinates, int64_t{point} * clouds.dims + axis);
}

/// Never fused with an addition.
SPARSE_INLINE double roundedProduct(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  return a * b;
#endif
}

SPARSE_INLINE double addSquare(double sum, double gap) { return sum + roundedProduct(gap, gap); }

SPARSE_INLINE double clampTo(double value, double low, double high) {
  value = value < low ? low : value;
  return value > high ? high : value;
}

/// The coordinates of two points along one axis.
struct Ends {
  double from, to;
};

/// Sums of squares between these have neither overflowed nor lost a bit to underflow. Only points
/// of `f64` give others, but for 0.
constexpr double kLeastPlain = 0x1p-800, kMostPlain = 0x1p800;

/// Takes the sum again at another scale, and packs it into the doubles beyond the plain ones. That
/// keeps the order of all distances between finite points, at the price of three bits.
template <class EndsOf>
SPARSE_INLINE double measureExtreme(bool isHuge, int dims, const EndsOf &endsOf) {
  constexpr int kPackingBits = 3;
  double sum = 0;
  SPARSE_UNROLL(1)
  for (int axis = 0; axis < dims; ++axis) {
    auto [from, to] = endsOf(axis);
    sum = addSquare(sum, isHuge ? roundedProduct(from, 0x1p-600) - roundedProduct(to, 0x1p-600)
                                : roundedProduct(from - to, 0x1p600));
  }
  auto bitsOf = [](double value) { return bitCast<int64_t>(value); };
  int64_t beyond = isHuge ? bitsOf(sum) - bitsOf(0x1p-400) : bitsOf(0x1p400) - bitsOf(sum);
  int64_t steps = 1 + (beyond < 0 ? 0 : beyond >> kPackingBits);
  if (isHuge)
    return bitCast<double>(bitsOf(kMostPlain) + steps);
  return sum == 0 ? 0 : bitCast<double>(bitsOf(kLeastPlain) - steps);
}

SPARSE_INLINE bool isPlain(double sum) { return sum >= kLeastPlain && sum <= kMostPlain; }

/// The *measure* of two points of `dtype`, by which a search compares them: their squared distance,
/// added up in `f64` in the order of the axes. It is finite.
template <class EndsOf>
SPARSE_INLINE double measure(DType dtype, int dims, const EndsOf &endsOf) {
  double sum = 0;
  SPARSE_UNROLL(2)
  for (int axis = 0; axis < dims; ++axis) {
    auto [from, to] = endsOf(axis);
    sum = addSquare(sum, from - to);
  }
  return dtype != DType::F64 || isPlain(sum) ? sum : measureExtreme(sum > 1, dims, endsOf);
}

SPARSE_INLINE double measurePoints(const Clouds &clouds, int32_t a, int32_t b) {
  return measure(clouds.coordinates.dtype, clouds.dims, [&](int axis) {
    return Ends{coordinateOf(clouds, a, axis), coordinateOf(clouds, b, axis)};
  });
}

/// The largest measure whose rounded root is at most `radius`. So a pair is within a radius that
/// was computed as its distance.
SPARSE_INLINE double measureOfRadius(double radius) {
  if (radius == kInfinity)
    return kInfinity;
  double limit = measure(DType::F64, 1, [=](int) { return Ends{radius, 0}; });
  while (isPlain(limit)) {
    auto next = bitCast<double>(bitCast<int64_t>(limit) + 1);
    if (std::sqrt(next) > radius)
      break;
    limit = next;
  }
  return limit;
}

struct Neighbour {
  double measure;
  int32_t point;

  /// The lower point wins a tie.
  SPARSE_INLINE friend bool operator<(Neighbour a, Neighbour b) {
    return a.measure < b.measure || (a.measure == b.measure && a.point < b.point);
  }
};

/// A bit for each of the `kFanOut` numbers from `first` on that lies in `[begin, end)`.
SPARSE_INLINE uint32_t lanesIn(int32_t first, int32_t begin, int32_t end) {
  auto below = [](int32_t count) {
    return count <= 0 ? 0U : count >= kFanOut ? ~0U : (1U << count) - 1;
  };
  return below(end - first) & ~below(begin - first);
}

/// Those places of a leaf that may be neighbours of the one at `place`.
SPARSE_INLINE uint32_t eligibleIn(int32_t leaf, PlaceRange cloud, int32_t place, bool loops) {
  uint32_t own = !loops && place >> kFanOutBits == leaf ? 1U << (place & (kFanOut - 1)) : 0;
  return lanesIn(leaf * kFanOut, cloud.begin, cloud.end) & ~own;
}

/// The nodes of a level that hold some of a cloud.
SPARSE_INLINE PlaceRange nodesOf(PlaceRange cloud, int level) {
  int bits = SearchTree::spanBits(level);
  return {cloud.begin >> bits, ((cloud.end - 1) >> bits) + 1};
}

} // namespace sparse_mlir::kernels
