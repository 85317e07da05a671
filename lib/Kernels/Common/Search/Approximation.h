// Rigorous bounds on a measure from a dot product in low precision, as |x|^2 + |y|^2 - 2 x.y.
//
// The error of that grows with the norms, and so each cloud is first moved to the origin, and
// scaled by a power of two. Both follow from three of its points, by medians, so that an outlier
// spoils only its own bounds. A poor choice costs time, and never changes a result.
#pragma once

#include "Distance.h"

namespace sparse_mlir::kernels {

SPARSE_INLINE double medianOf(double a, double b, double c) {
  return a < b ? clampTo(c, a, b) : clampTo(c, b, a);
}

/// Three points of a cloud, and how far each is from the centre on any axis seen so far.
struct CloudSample {
  SPARSE_INLINE CloudSample(const Clouds &clouds, PlaceRange cloud)
      : points{clouds.pointAt(cloud.begin), clouds.pointAt(cloud.begin + cloud.size() / 2),
               clouds.pointAt(cloud.end - 1)} {}

  SPARSE_INLINE double centreOn(const Clouds &clouds, int axis) {
    double at[3];
    for (int i = 0; i < 3; ++i)
      at[i] = coordinateOf(clouds, points[i], axis);
    double centre = medianOf(at[0], at[1], at[2]);
    for (int i = 0; i < 3; ++i)
      spreads[i] = std::fmax(spreads[i], std::fabs(at[i] - centre));
    return centre;
  }

  /// Brings the spread to about 4. It is moderate enough that a difference which overflows would
  /// have been clamped anyway.
  SPARSE_INLINE double scale() const {
    constexpr int64_t kBias = 1023, kMostShift = 900;
    constexpr int kFractionBits = 52;
    double spread = medianOf(spreads[0], spreads[1], spreads[2]);
    spread = spread > 0 ? spread : spreads[0] + spreads[1] + spreads[2];
    int64_t shift = spread > 0 ? 2 + kBias - (bitCast<int64_t>(spread) >> kFractionBits) : 0;
    shift = shift < -kMostShift ? -kMostShift : shift > kMostShift ? kMostShift : shift;
    return bitCast<double>((kBias + shift) << kFractionBits);
  }

  int32_t points[3];
  double spreads[3] = {};
};

/// Two floats between which a number lies.
struct alignas(8) Interval {
  float low, high;
};

/// How one device rounds and multiplies.
struct Precision {
  /// Larger coordinates are clamped. That brings points closer, and so lower bounds still hold.
  double largest;
  /// Twice the error of `x.y` is at most the sum of `relative * |x|^2 + absolute` for both points,
  /// with room to spare for the few roundings of floats that follow.
  double relative, absolute;

  /// A point's share in the bounds of its measures. Add those of two points, and take off `2 x.y`.
  SPARSE_INLINE Interval shareOf(double squaredNorm, bool isClamped) const {
    double slack = relative * squaredNorm + absolute;
    return {static_cast<float>(squaredNorm - slack),
            static_cast<float>(isClamped ? kInfinity : squaredNorm + slack)};
  }
};

/// Rounding a limit, and taking a share from it, moves it by less than this part.
constexpr float kLimitMargin = 0x1p-20F;

/// Bounds on the square of a radius in a cloud's scale. The lower is finite, so that no pair with a
/// clamped point is taken unmeasured.
SPARSE_INLINE Interval scaledLimit(double radius, double scale) {
  double square = radius * scale * (radius * scale);
  return {static_cast<float>(std::fmin(square, 0x1p100) * (1 - kLimitMargin)),
          static_cast<float>(square > 0x1p100 ? kInfinity : square * (1 + kLimitMargin))};
}

/// So many pairs of a row may be measured without counting against the filter.
SPARSE_INLINE int64_t openPairsAllowed(const SearchQuery &query) {
  return 2 * int64_t{query.k} + kFanOut;
}

} // namespace sparse_mlir::kernels
