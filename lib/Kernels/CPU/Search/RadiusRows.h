// Makes a graph of rows whose lengths are not known beforehand. Include it after `Nearest.h`.
#include "Kernels/CPU/Core/Loops.h"

#include <random>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

/// The points of one or more rows. What does not fit is only counted.
struct RowBuffer {
  /// Has room for `kFanOut` beyond the capacity.
  int32_t *points;
  int64_t capacity;
  int64_t size = 0;

  /// Adds the members of a group that have a bit in `lanes`.
  HWY_INLINE void add(const int32_t *group, uint32_t lanes) {
    int64_t first = std::exchange(size, size + std::popcount(lanes));
    if (first <= capacity)
      for (int32_t *to = points + first; lanes != 0; lanes &= lanes - 1)
        *to++ = group[std::countr_zero(lanes)];
  }
};

/// Empty if it is reported as bad.
inline std::optional<double> checkedRadius(const SearchQuery &query) {
  double radius = readReal(query.radius, 0);
  if (radius >= 0)
    return radius;
  report(query.badRadius, 0, bitCast<int64_t>(radius));
  return std::nullopt;
}

/// Searches each row once, and keeps what it finds until the offsets are known. A sample of the
/// tasks tells how much room that takes. A task whose rows find no room is searched again.
class RadiusRows {
public:
  /// Called after each row, with its place.
  using EndRow = FunctionRef<void(int32_t)>;
  /// Adds the rows of some places to a buffer. False stops the search, if it is still counting.
  using FindRows = FunctionRef<bool(PlaceRange, int thread, RowBuffer &, EndRow)>;

  /// A task has `grain` places.
  RadiusRows(Stream &stream, const Clouds &clouds, int32_t grain, int64_t mostPairs, FindRows find)
      : stream_(stream), clouds_(clouds), grain_(grain), tasks_(ceilDiv(clouds.count, grain)),
        mostPairs_(mostPairs), find_(find), starts_(stream.scratch<int64_t>(clouds.count + 1)),
        kept_(stream.scratch<int32_t *>(tasks_)),
        capacity_(grain * std::min<int64_t>(clouds.largest, kLongestKept)),
        buffers_(stream, capacity_) {}

  SearchOutcome run(AllocateGraph allocate) {
    constexpr int64_t kGuessedRow = 64;
    if (isFarTooLarge())
      return SearchOutcome::TooManyPairs;
    int64_t guess = grain_ * std::min<int64_t>(clouds_.largest, kGuessedRow);
    count(true, tasks_ / kSampleStep * guess);
    int64_t unsampled = tasks_ - tasks_ / kSampleStep;
    int64_t perTask = tasks_ < kSampleStep ? guess : pairs_ / (tasks_ / kSampleStep);
    count(false, unsampled * std::min(perTask + perTask / 8, capacity_));
    if (isStopped_)
      return pairs_ > mostPairs_ ? SearchOutcome::TooManyPairs : SearchOutcome::Stopped;
    int64_t longest = 0;
    for (int32_t point = 0; point < clouds_.count; ++point)
      longest = std::max(longest, starts_[point]);
    starts_[clouds_.count] = 0;
    Loops::scan(stream_, starts_, clouds_.count + 1);
    fill(allocate(pairs_), longest);
    return SearchOutcome::Done;
  }

private:
  static constexpr int64_t kSampleStep = 16, kLongestKept = 512;

  PlaceRange placesOf(int64_t task) const {
    return {static_cast<int32_t>(task * grain_),
            static_cast<int32_t>(std::min<int64_t>((task + 1) * grain_, clouds_.count))};
  }

  /// To count as many pairs as memory holds takes seconds, so random rows are counted first. A
  /// graph that fits gives such a sample with a chance below e^-70, by Chernoff's bound.
  bool isFarTooLarge() {
    constexpr double kCertainty = 70;
    if (int64_t{clouds_.count} * clouds_.largest <= mostPairs_)
      return false;
    std::mt19937 random(0); // NOLINT(bugprone-random-generator-seed): runs must repeat
    std::uniform_int_distribution<int32_t> anyPlace(0, clouds_.count - 1);
    for (int64_t rows = 32; rows <= clouds_.count / kSampleStep; rows *= 4) {
      auto *places = stream_.scratch<int32_t>(rows);
      std::generate_n(places, rows, [&] { return anyPlace(random); });
      std::atomic<int64_t> pairs = 0;
      parallelTasks(stream_, rows, [&](int64_t row, int thread) {
        RowBuffer uncollected{nullptr, -1};
        if (!isStopped_ &&
            !find_({places[row], places[row] + 1}, thread, uncollected, [](int32_t) {}))
          isStopped_ = true;
        pairs += uncollected.size;
      });
      // In units of the longest row that there can be.
      double found = static_cast<double>(pairs) / clouds_.largest;
      double fitting = static_cast<double>(mostPairs_) / clouds_.count * static_cast<double>(rows) /
                       clouds_.largest;
      if (found <= fitting)
        return false;
      if (found * std::log(found / fitting) - found + fitting > kCertainty)
        return true;
    }
    return false;
  }

  void count(bool isSample, int64_t room) {
    // Keeping rows must not be what exhausts the memory.
    room = room > mostPairs_ / 8 || isStopped_ ? 0 : room;
    auto *pool = stream_.scratch<int32_t>(room + kFanOut);
    std::atomic<int64_t> used = 0;
    int64_t samples = tasks_ / kSampleStep;
    parallelTasks(stream_, isSample ? samples : tasks_, [&](int64_t number, int thread) {
      int64_t task = isSample ? (number + 1) * kSampleStep - 1 : number;
      if (isStopped_ || (!isSample && (task + 1) % kSampleStep == 0))
        return;
      RowBuffer rows{buffers_[thread], used < room ? capacity_ : 0};
      int64_t counted = 0;
      auto endRow = [&](int32_t place) {
        starts_[clouds_.pointAt(place)] = rows.size - std::exchange(counted, rows.size);
      };
      bool goesOn = find_(placesOf(task), thread, rows, endRow);
      pairs_ += rows.size;
      if (!goesOn || pairs_ > mostPairs_)
        isStopped_ = true;
      int64_t first = rows.size > rows.capacity ? room + 1 : used.fetch_add(rows.size);
      kept_[task] = first + rows.size <= room ? pool + first : nullptr;
      if (kept_[task])
        std::copy_n(rows.points, rows.size, kept_[task]);
    });
  }

  void fill(const PatternView &graph, int64_t longest) {
    Loops::forEach(stream_, clouds_.count + 1,
                   [offsets = IndexArray(graph.offsets), starts = starts_](int64_t i) {
                     offsets.set(i, starts[i]);
                   });
    PerThread<int32_t> rows(stream_, longest), spare(stream_, longest);
    parallelTasks(stream_, tasks_, [&](int64_t task, int thread) {
      RowBuffer row{rows[thread], longest};
      auto endRow = [&](int32_t place) {
        writeRow(graph, clouds_.pointAt(place), row.points, static_cast<int>(row.size),
                 spare[thread]);
        row.size = 0;
      };
      PlaceRange places = placesOf(task);
      if (!kept_[task]) {
        find_(places, thread, row, endRow);
        return;
      }
      const int32_t *kept = kept_[task];
      for (int32_t place = places.begin; place < places.end; ++place) {
        int32_t point = clouds_.pointAt(place);
        prefetchRows(graph, clouds_, place);
        row.size = IndexArray(graph.offsets)[point + 1] - IndexArray(graph.offsets)[point];
        std::copy_n(std::exchange(kept, kept + row.size), row.size, row.points);
        endRow(place);
      }
    });
  }

  Stream &stream_;
  const Clouds clouds_;
  const int64_t grain_, tasks_, mostPairs_;
  const FindRows find_;
  /// Each point's count, and then its offset.
  int64_t *const starts_;
  /// Each task's rows, or null.
  int32_t **const kept_;
  const int64_t capacity_;
  const PerThread<int32_t> buffers_;
  std::atomic<int64_t> pairs_ = 0;
  std::atomic<bool> isStopped_ = false;
};

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
