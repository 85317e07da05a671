// Bounds on the measures between two leaves of places, from a product in `f16` on the tensor cores.
// The product is never stored: a kernel keeps only minima of it, or a bit for each pair.
#pragma once

#include "Kernels/Common/Search/Approximation.h"
#include "Rows.cuh"

namespace sparse_mlir::kernels::cuda {

constexpr float kUnbounded = std::numeric_limits<float>::infinity();

/// For the places of a leaf: which may be neighbours of a row, and which surely are.
struct alignas(8) Marks {
  LaneMask possible, sure;
};

struct Filter {
  /// A tile's axes come in chunks of this many, for eight places at a time.
  static constexpr int kChunk = 32, kPlaces = 8;

  Clouds clouds;
  SearchQuery query;
  Counts counts;
  int32_t chunks;
  /// The points in their clouds' scale: `[places / kPlaces, chunks, kPlaces, kChunk]`.
  Half *halves;
  Interval *shares;
  /// For each place, what a measure must surely be within, and what it may be.
  Interval *limits;
  /// The places that the kernels take now, from the start of a leaf. `marks` and `minima` are for
  /// these alone.
  PlaceRange rows;
  /// `[rows, rowLeaves]`, from the first leaf of each row's cloud.
  Marks *marks;
  int32_t rowLeaves;
  /// So many warps share a leaf of rows, and take the leaves of its cloud in turn.
  int32_t teams;
  /// `[rows, teams, kFanOut]`: the least upper bound that each team finds in each lane.
  float *minima;
  int64_t mostOpen;

  __device__ Marks *marksOf(int32_t place) const {
    return marks + int64_t{place - rows.begin} * rowLeaves;
  }
};

/// A cloud's centre and scale, as one warp has them, with the axes across its lanes.
class Frame {
public:
  __device__ Frame(const Clouds &clouds, PlaceRange cloud, double *heldCentres)
      : cloud(cloud), sample_(clouds, cloud), heldCentres_(heldCentres) {
    for (int axis = laneNumber(); axis < clouds.dims; axis += kWarpSize)
      if (double centre = sample_.centreOn(clouds, axis); axis / kWarpSize < kHeld)
        heldCentres[axis / kWarpSize] = centre;
    // Only their exponents count.
    for (double &spread : sample_.spreads)
      spread =
          bitCast<double>(int64_t{warpMax(static_cast<int>(bitCast<int64_t>(spread) >> 32))} << 32);
    scale = sample_.scale();
  }

  /// For an axis of this lane.
  __device__ double centreOn(const Clouds &clouds, int axis) {
    return axis / kWarpSize < kHeld ? heldCentres_[axis / kWarpSize]
                                    : sample_.centreOn(clouds, axis);
  }

  /// A lane keeps so many coordinates of the centre, and finds the others again.
  static constexpr int kHeld = 8;
  PlaceRange cloud;
  double scale;

private:
  CloudSample sample_;
  double *heldCentres_;
};

/// A warp for `kPlaces` places, padding included.
__global__ void __launch_bounds__(kRowThreads) approximate(const __grid_constant__ Filter filter) {
  const Clouds &clouds = filter.clouds;
  // Rounding to `f16`; a sum that truncates; the subnormal numbers of `f16`.
  const Precision precision = {0x1p15, 0x1.2p-10 + clouds.dims * 0x1p-21, clouds.dims * 0x1p-35};
  auto first = static_cast<int32_t>(warpIndex()) * Filter::kPlaces;
  if (first / kFanOut > (clouds.count - 1) / kFanOut)
    return;
  double radius = filter.counts.progress->radius, centres[Frame::kHeld];
  Frame frame(clouds, clouds.cloudAt(min(first, clouds.count - 1)), centres);
  Half *to = filter.halves + int64_t{first} * filter.chunks * Filter::kChunk + laneNumber();
#pragma unroll 1
  for (int32_t place = first; place < first + Filter::kPlaces; ++place, to += Filter::kChunk) {
    int32_t copied = min(place, clouds.count - 1), point = clouds.pointAt(copied);
    if (copied >= frame.cloud.end)
      frame = Frame(clouds, clouds.cloudAt(copied), centres);
    double squaredNorm = 0;
    bool isClamped = false;
    for (int chunk = 0; chunk < filter.chunks; ++chunk) {
      double scaled = 0;
      if (int axis = chunk * Filter::kChunk + laneNumber(); axis < clouds.dims) {
        double value = coordinateOf(clouds, point, axis);
        scaled = (value - frame.centreOn(clouds, axis)) * frame.scale;
        // The tree, which takes over, reports it.
        if (!(fabs(value) < kInfinity))
          filter.counts.progress->outcome = SearchOutcome::Stopped;
      }
      if (!(fabs(scaled) <= precision.largest)) {
        scaled = copysign(precision.largest, scaled);
        isClamped = true;
      }
      to[int64_t{chunk} * Filter::kPlaces * Filter::kChunk] = Half(static_cast<float>(scaled));
      squaredNorm += scaled * scaled;
    }
    squaredNorm = warpReduce(squaredNorm, [](double a, double b) { return a + b; });
    isClamped = warpAny(isClamped);
    if (laneNumber() == 0) {
      filter.shares[place] = precision.shareOf(squaredNorm, isClamped);
      filter.limits[place] = scaledLimit(radius, frame.scale);
    }
  }
}

/// One warp's leaf of rows, against one leaf after another. As the tensor cores have it, a thread
/// has four rows and eight columns of such a tile.
class Tiles {
public:
  static constexpr int kRows = 4, kColumns = 8;

  __device__ explicit Tiles(const Filter &filter)
      : filter_(filter), first_(filter.rows.begin + static_cast<int32_t>(warpIndex()) * kFanOut) {}

  __device__ bool hasRows() const { return first_ < filter_.rows.end; }
  __device__ int32_t placeOf(int row) const { return first_ + row * 8 + laneNumber() / 4; }
  /// Where in a leaf this thread's columns start, and how far from there each lies.
  __device__ static int firstColumn() { return laneNumber() % 4 * 2; }
  __device__ static int offsetOf(int column) { return column / 2 * 8 + column % 2; }
  __device__ PlaceRange cloudOf(int32_t place) const {
    return filter_.clouds.cloudAt(min(place, filter_.clouds.count - 1));
  }

  /// Calls `read(leaf, products, shares)` for each leaf that is this team's.
  template <class Read>
  __device__ __forceinline__ void forEachLeaf(const Read &read) const {
    PlaceRange leaves = nodesOf({cloudOf(first_).begin, cloudOf(first_ + kFanOut - 1).end}, 0);
    for (int32_t leaf = leaves.begin + blockIdx.y; leaf < leaves.end; leaf += filter_.teams) {
      Interval shares[kColumns];
#pragma unroll
      for (int column = 0; column < kColumns; ++column)
        shares[column] = filter_.shares[leaf * kFanOut + firstColumn() + offsetOf(column)];
      float sums[2][4][4] = {};
      multiply(leaf, sums);
      read(
          leaf,
          [&](int row, int column) { return sums[row / 2][column / 2][row % 2 * 2 + column % 2]; },
          shares);
    }
  }

private:
  /// A thread takes eight consecutive axes of a place. That is not the order in which the tensor
  /// cores number them, but it is the same for both factors.
  __device__ __forceinline__ void multiply(int32_t leaf, float (&sums)[2][4][4]) const {
    int64_t stride = int64_t{filter_.chunks} * kWarpSize;
    const uint4 *words = reinterpret_cast<const uint4 *>(filter_.halves) + laneNumber();
    const uint4 *rows = words + first_ / Filter::kPlaces * stride,
                *columns = words + 4 * stride * leaf;
#pragma unroll 2
    for (int64_t step = 0; step < stride; step += kWarpSize) {
      uint4 a[4], b[4];
#pragma unroll
      for (int part = 0; part < 4; ++part) {
        a[part] = __ldg(rows + part * stride + step);
        b[part] = __ldg(columns + part * stride + step);
      }
#pragma unroll
      for (int half = 0; half < 2; ++half)
#pragma unroll
        for (int part = 0; part < 4; ++part) {
          uint4 upper = a[2 * half], lower = a[2 * half + 1];
          multiplyFragments<Half>({upper.x, lower.x, upper.y, lower.y}, b[part].x, b[part].y,
                                  sums[half][part]);
          multiplyFragments<Half>({upper.z, lower.z, upper.w, lower.w}, b[part].z, b[part].w,
                                  sums[half][part]);
        }
    }
  }

  const Filter &filter_;
  const int32_t first_;
};

__global__ void __launch_bounds__(kRowThreads) findMinima(const __grid_constant__ Filter filter) {
  Tiles tiles(filter);
  if (!tiles.hasRows() || filter.counts.progress->isStopped())
    return;
  float minima[Tiles::kRows][Tiles::kColumns];
  PlaceRange clouds[Tiles::kRows];
#pragma unroll
  for (int row = 0; row < Tiles::kRows; ++row) {
    clouds[row] = tiles.cloudOf(tiles.placeOf(row));
#pragma unroll
    for (float &least : minima[row])
      least = kUnbounded;
  }
  tiles.forEachLeaf([&](int32_t leaf, const auto &productAt, const Interval *shares) {
#pragma unroll
    for (int row = 0; row < Tiles::kRows; ++row) {
      LaneMask lanes =
          lanesIn(leaf * kFanOut, clouds[row].begin, clouds[row].end) >> Tiles::firstColumn();
#pragma unroll
      for (int column = 0; column < Tiles::kColumns; ++column)
        if (lanes >> Tiles::offsetOf(column) & 1)
          minima[row][column] =
              fminf(minima[row][column], fmaf(-2, productAt(row, column), shares[column].high));
    }
  });
#pragma unroll
  for (int row = 0; row < Tiles::kRows; ++row) {
    int32_t place = tiles.placeOf(row);
    float share = filter.shares[place].high;
    float *to =
        filter.minima + (int64_t{place - filter.rows.begin} * filter.teams + blockIdx.y) * kFanOut;
    // Their order is of no account.
#pragma unroll
    for (int part = 0; part < 2; ++part) {
      const float *own = minima[row] + 4 * part;
      reinterpret_cast<float4 *>(to)[4 * part + laneNumber() % 4] = {
          own[0] + share, own[1] + share, own[2] + share, own[3] + share};
    }
  }
}

/// A warp for each row. Each minimum stands for another point, so the `k` least bound the nearest.
__global__ void __launch_bounds__(kRowThreads)
    limitByMinima(const __grid_constant__ Filter filter) {
  // Upper bounds are positive, and so their bits ascend with them. The last of those do not matter.
  constexpr int kFirstBit = 30, kLastBit = 12, kHeld = 4;
  if (warpIndex() >= filter.rows.size() || filter.counts.progress->isStopped())
    return;
  const int *minima = reinterpret_cast<const int *>(filter.minima) +
                      warpIndex() * filter.teams * kFanOut + laneNumber();
  int held[kHeld];
#pragma unroll
  for (int team = 0; team < kHeld; ++team)
    held[team] = team < filter.teams ? minima[team * kFanOut] : INT_MAX;
  // The row's own point is among them.
  int wanted = filter.query.loops ? filter.query.k : filter.query.k + 1, tooFew = 0;
  for (int bit = kFirstBit; bit >= kLastBit; --bit) {
    int limit = tooFew | 1 << bit, below = 0;
#pragma unroll
    for (int value : held)
      below += value < limit ? 1 : 0;
    for (int team = kHeld; team < filter.teams; ++team)
      below += minima[team * kFanOut] < limit ? 1 : 0;
    tooFew = warpSum(below) < wanted ? limit : tooFew;
  }
  int bits = min(tooFew, bitCast<int>(kUnbounded) - (1 << kLastBit)) + (1 << kLastBit);
  if (laneNumber() == 0)
    filter.limits[filter.rows.begin + warpIndex()] = {-kUnbounded,
                                                      bitCast<float>(bits) * (1 + kLimitMargin)};
}

/// Marks also the places of other clouds, and the row's own.
__global__ void __launch_bounds__(kRowThreads, 4) markPairs(const __grid_constant__ Filter filter) {
  Tiles tiles(filter);
  if (!tiles.hasRows() || filter.counts.progress->isStopped())
    return;
  Interval limits[Tiles::kRows];
#pragma unroll
  for (int row = 0; row < Tiles::kRows; ++row) {
    Interval limit = filter.limits[tiles.placeOf(row)], share = filter.shares[tiles.placeOf(row)];
    limits[row] = {limit.low - share.high, limit.high - share.low};
  }
  // Four threads share four rows, and each writes one.
  int32_t written = tiles.placeOf(laneNumber() % 4);
  PlaceRange leaves = nodesOf(tiles.cloudOf(written), 0);
  tiles.forEachLeaf([&](int32_t leaf, const auto &productAt, const Interval *shares) {
    Marks own = {};
#pragma unroll
    for (int row = 0; row < Tiles::kRows; ++row) {
      Marks marks = {};
#pragma unroll
      for (int column = 0; column < Tiles::kColumns; ++column) {
        LaneMask bit = LaneMask{1} << Tiles::offsetOf(column);
        float product = productAt(row, column);
        marks.possible |= fmaf(-2, product, shares[column].low) <= limits[row].high ? bit : 0;
        marks.sure |= fmaf(-2, product, shares[column].high) <= limits[row].low ? bit : 0;
      }
      marks = {marks.possible << Tiles::firstColumn(), marks.sure << Tiles::firstColumn()};
      marks = warpReduce(
          marks, [](Marks a, Marks b) { return Marks{a.possible | b.possible, a.sure | b.sure}; },
          4);
      own = row == laneNumber() % 4 ? marks : own;
    }
    if (leaf >= leaves.begin && leaf < leaves.end)
      filter.marksOf(written)[leaf - leaves.begin] = own;
  });
}

} // namespace sparse_mlir::kernels::cuda
