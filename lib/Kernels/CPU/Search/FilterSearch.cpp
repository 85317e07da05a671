// A band of rows is multiplied with its whole cloud in `f32`, and each row is then read for the
// pairs that its bounds do not rule out.
#include "Kernels/CPU/Core/EachTarget.h"
#include "Kernels/CPU/Matmul/RegisterTile.h"
#include "Kernels/Common/Search/Approximation.h"
#include "Nearest.h"
#include "RadiusRows.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr float kUnbounded = std::numeric_limits<float>::infinity();
constexpr int64_t kWidth = kPanelWidth<float>;
/// A band starts and ends at a multiple of this many places: whole panels and whole groups.
constexpr int64_t kBandStep = std::max<int64_t>(kWidth, kFanOut);
constexpr int32_t kBandRows = 4 * kStripRows;

/// The points in their clouds' scale, as panels for `RegisterTile`.
struct Approximation {
  Approximation(Stream &stream, const Clouds &clouds, const SearchQuery &query)
      : clouds(clouds), padded(roundUp(clouds.count, kBandStep)),
        panels(stream.scratch<float>(padded * clouds.dims)), lows(stream.scratch<float>(padded)),
        widths(stream.scratch<float>(padded)), scales(stream.scratch<double>(clouds.count)) {
    constexpr int64_t kGrain = 4 * kBandStep;
    int64_t lastStep = padded - kBandStep;
    std::fill_n(panels + lastStep * clouds.dims, kBandStep * clouds.dims, 0);
    std::fill_n(lows + lastStep, kBandStep, 0);
    std::fill_n(widths + lastStep, kBandStep, 0);
    PerThread<double> centres(stream, clouds.dims), values(stream, clouds.dims);
    parallelTasks(stream, ceilDiv(clouds.count, kGrain), [&](int64_t task, int thread) {
      int64_t end = std::min<int64_t>((task + 1) * kGrain, clouds.count);
      for (int64_t place = task * kGrain; place < end;) {
        PlaceRange cloud = clouds.cloudAt(place);
        CloudSample sample(clouds, cloud);
        for (int axis = 0; axis < clouds.dims; ++axis)
          centres[thread][axis] = sample.centreOn(clouds, axis);
        for (double scale = sample.scale(); place < std::min<int64_t>(end, cloud.end); ++place)
          approximate(place, centres[thread], scale, values[thread], query.badPoint);
      }
    });
  }

  /// The coordinates of a place, `kWidth` apart.
  float *at(int64_t place) const {
    return panels + place / kWidth * kWidth * clouds.dims + place % kWidth;
  }

  const Clouds clouds;
  const int64_t padded;
  /// `lows` are the points' shares in lower bounds. An upper bound has their `widths` too.
  float *const panels, *const lows, *const widths;
  double *const scales;

private:
  void approximate(int64_t place, const double *centre, double scale, double *values,
                   Check badPoint) const {
    const int dims = clouds.dims;
    const Precision precision = {0x1p40, (dims + 16) * 0x1p-23, dims * 0x1p-100};
    int32_t point = clouds.pointAt(place);
    for (int axis = 0; axis < dims; ++axis)
      values[axis] = coordinateOf(clouds, point, axis);
    double squaredNorm = 0;
    bool isClamped = false;
    float *to = at(place);
    for (int64_t axis = 0; axis < dims; ++axis) {
      double scaled = (values[axis] - centre[axis]) * scale;
      if (HWY_UNLIKELY(!(std::fabs(scaled) <= precision.largest))) {
        if (!std::isfinite(values[axis]))
          report(badPoint, int64_t{point} * dims + axis, bitCast<int64_t>(values[axis]));
        scaled = std::copysign(precision.largest, scaled);
        isClamped = true;
      }
      to[axis * kWidth] = static_cast<float>(scaled);
      squaredNorm += scaled * scaled;
    }
    Interval share = precision.shareOf(squaredNorm, isClamped);
    lows[place] = share.low;
    widths[place] = share.high - share.low;
    scales[place] = scale;
  }
};

/// Lower bounds of the measures from one place to its cloud, but for that place's own share.
struct BoundRow {
  int32_t place;
  PlaceRange cloud;
  /// The place of the first bound. They fill whole groups.
  int32_t first;
  const float *bounds;

  float at(int32_t other) const { return bounds[other - first]; }
};

class Filter {
public:
  Filter(Stream &stream, const Clouds &clouds, const SearchQuery &query, int64_t pairs)
      : points(stream, clouds, query), query_(query),
        // Rows that lie a multiple of 4 KB apart would crowd a few sets of the cache.
        stride_(roundUp(clouds.largest + 2 * kBandStep, 2 * kFanOut) + kFanOut / 2),
        bands_(stream, kBandRows * stride_), mostOpen_(pairs / kTreeAdvantage) {}

  /// Calls `read` with the `BoundRow` of each place.
  void forEachRow(PlaceRange places, int thread, FunctionRef<void(const BoundRow &)> read) const {
    float *band = bands_[thread];
    while (places.size() > 0) {
      PlaceRange cloud = points.clouds.cloudAt(places.begin);
      int32_t rows = std::min({kBandRows, places.size(), cloud.end - places.begin});
      auto first = static_cast<int32_t>(cloud.begin / kBandStep * kBandStep);
      for (int64_t panel = first; panel < roundUp(cloud.end, kBandStep); panel += kWidth)
        for (int row = 0; row < rows; row += kStripRows)
          multiply(places.begin + row, rows - row, panel, band + row * stride_ + panel - first);
      for (int row = 0; row < rows; ++row)
        read({places.begin++, cloud, first, band + row * stride_});
    }
  }

  /// Notes that so many pairs of a row are measured.
  void noteOpen(int64_t count) {
    if (count > openPairsAllowed(query_))
      open_ += count;
  }
  bool isStopped() const { return open_ > mostOpen_ || query_.badPoint.fault->check != 0; }

  const Approximation points;

private:
  /// A tree measures about so many pairs, with vectors, in the time of one open pair.
  static constexpr int64_t kTreeAdvantage = 32;

  void multiply(int32_t place, int rows, int64_t panel, float *to) const {
    hn::ScalableTag<float> d;
    const float *factors[kStripRows];
    for (int row = 0; row < kStripRows; ++row)
      factors[row] = points.at(place + std::min(row, rows - 1));
    RegisterTile<float, kStripRows, kPanelVectors> tile;
    const float *columns = points.at(panel);
    for (int64_t step = 0, end = points.clouds.dims * kWidth; step < end; step += kWidth)
      tile.add([&](int row) { return factors[row][step]; }, columns + step);
#pragma GCC unroll 24
    for (int cell = 0; cell < kStripRows * kPanelVectors; ++cell) {
      int64_t column = cell % kPanelVectors * kLanes<float>;
      hn::Store(
          hn::MulAdd(hn::Set(d, -2), tile.sums[cell], hn::Load(d, points.lows + panel + column)), d,
          to + cell / kPanelVectors * stride_ + column);
    }
  }

  const SearchQuery &query_;
  const int64_t stride_;
  const PerThread<float> bands_;
  const int64_t mostOpen_;
  std::atomic<int64_t> open_ = 0;
};

/// Lists the places whose bound is at most `limit`, and returns how many there are.
int listAtMost(const BoundRow &row, float limit, bool loops, int32_t *places) {
  int count = 0;
  for (PlaceRange leaves = nodesOf(row.cloud, 0); leaves.begin < leaves.end; ++leaves.begin) {
    int32_t first = leaves.begin * kFanOut;
    uint32_t lanes = lanesAtMost(row.bounds + (first - row.first), limit);
    lanes &= eligibleIn(leaves.begin, row.cloud, row.place, loops);
    // The first is stored unasked, as a branch for so few could not be predicted.
    places[count] = first + std::countr_zero(lanes);
    count += lanes != 0 ? 1 : 0;
    while ((lanes &= lanes - 1) != 0)
      places[count++] = first + std::countr_zero(lanes);
  }
  return count;
}

/// A number that `count` of the values, or a few more, do not exceed. It may reorder them.
float limitOfAtLeast(float *values, int size, int count, int slack) {
  if (size <= count)
    return kUnbounded;
  if (std::optional<float> limit =
          limitOfLeast(values, size, count, std::min(count + slack, size - 1)))
    return *limit;
  std::nth_element(values, values + count - 1, values + size);
  return values[count - 1];
}

/// Finds the nearest from the bounds of a row, on one thread.
struct NearestFinder {
  /// An upper bound for the `count` nearest, but for the row's own share. The places are dealt into
  /// a few times as many groups, of which only the nearest members compete.
  float limitByGroups(const BoundRow &row, int count) const {
    GroupTag<float> d;
    int64_t first = roundUp(row.cloud.begin, kFanOut), end = row.cloud.end / kFanOut * kFanOut;
    int64_t groups = std::min(roundUp(int64_t{3} * count, kFanOut), end - first);
    for (int64_t group = 0; group < groups; group += kGroupLanes<float>) {
      auto least = hn::Set(d, kUnbounded);
      for (int64_t place = first + group; place < end; place += groups)
        least = hn::Min(least, hn::Add(hn::Load(d, row.bounds + (place - row.first)),
                                       hn::Load(d, filter.points.widths + place)));
      hn::Store(least, d, highs + group);
    }
    return limitOfAtLeast(highs, static_cast<int>(groups), count, 1 + count / 8);
  }

  /// Turns an upper bound without the row's share into a limit for `BoundRow::bounds`.
  float widened(const BoundRow &row, float high) const {
    return high + std::fabs(high) * kLimitMargin + filter.points.widths[row.place];
  }

  /// The points of the row, with room as `writeRow` asks.
  int32_t *find(const BoundRow &row) const {
    const Clouds &clouds = filter.points.clouds;
    int32_t k = query.nearestIn(row.cloud.size());
    float limit = widened(row, limitByGroups(row, query.loops ? k : k + 1));
    int count = listAtMost(row, limit, query.loops != 0, places);
    for (int i = 0; i < count; ++i)
      highs[i] = row.at(places[i]) + filter.points.widths[places[i]];
    limit = widened(row, limitOfAtLeast(highs, count, k, 0));
    int kept = 0;
    for (int i = 0; i < count; ++i) {
      int32_t place = places[i];
      places[kept] = clouds.pointAt(place);
      kept += row.at(place) <= limit ? 1 : 0;
    }
    if (kept == k)
      return places;
    filter.noteOpen(kept);
    Nearest nearest(room, thread, k);
    for (int i = 0; i < kept; ++i)
      if (double found = measurePoints(clouds, clouds.pointAt(row.place), places[i]);
          found <= nearest.bound().measure)
        nearest.offer(&found, places + i, 1);
    return nearest.finish();
  }

  Filter &filter;
  const SearchQuery &query;
  const Nearest::Room &room;
  int thread;
  /// Each has room for a whole cloud.
  float *highs;
  int32_t *places;
};

struct FilterSearch final : FilterSearchKernels {
  static constexpr int32_t kGrain = 4 * kBandRows;

  int advantage(int32_t) const override { return 8; }
  int64_t smallCloud() const override { return 8192; }

  SearchOutcome findNearest(Stream &stream, const Clouds &clouds, const SearchQuery &query,
                            int64_t pairs, const PatternView &graph) const override {
    Filter filter(stream, clouds, query, pairs);
    Nearest::Room room(stream, query.k);
    PerThread<float> highs(stream, clouds.largest);
    PerThread<int32_t> places(stream, clouds.largest), spare(stream, query.k);
    parallelTasks(stream, ceilDiv(clouds.count, kGrain), [&](int64_t task, int thread) {
      if (filter.isStopped())
        return;
      NearestFinder finder{filter, query, room, thread, highs[thread], places[thread]};
      auto begin = static_cast<int32_t>(task * kGrain);
      auto read = [&](const BoundRow &row) {
        if (int32_t k = query.nearestIn(row.cloud.size()); k > 0)
          writeRow(graph, clouds.pointAt(row.place), finder.find(row), k, spare[thread]);
      };
      filter.forEachRow({begin, std::min(begin + kGrain, clouds.count)}, thread, read);
    });
    return filter.isStopped() ? SearchOutcome::Stopped : SearchOutcome::Done;
  }

  SearchOutcome findWithin(Stream &stream, const Clouds &clouds, const SearchQuery &query,
                           int64_t pairs, AllocateGraph allocate) const override {
    Filter filter(stream, clouds, query, pairs);
    std::optional<double> radius = filter.isStopped() ? std::nullopt : checkedRadius(query);
    if (!radius)
      return SearchOutcome::Stopped;
    double limit = measureOfRadius(*radius);
    PerThread<int32_t> places(stream, clouds.largest);
    const Approximation &points = filter.points;
    auto find = [&](PlaceRange range, int thread, RowBuffer &rows, RadiusRows::EndRow endRow) {
      filter.forEachRow(range, thread, [&](const BoundRow &row) {
        Interval scaled = scaledLimit(*radius, points.scales[row.place]);
        float share = points.lows[row.place],
              surely = scaled.low - share - points.widths[row.place];
        int count = listAtMost(row, scaled.high - share, query.loops != 0, places[thread]),
            open = 0;
        for (int32_t place : std::span(places[thread], count)) {
          int32_t point = clouds.pointAt(place);
          bool isSure = row.at(place) + points.widths[place] <= surely;
          open += isSure ? 0 : 1;
          if (isSure || measurePoints(clouds, clouds.pointAt(row.place), point) <= limit)
            rows.add(&point, 1);
        }
        filter.noteOpen(open);
        endRow(row.place);
      });
      return !filter.isStopped();
    };
    return RadiusRows(stream, clouds, kGrain, query.mostPairs, find).run(allocate);
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(FilterSearchKernels, FilterSearch)
