#include "Profile.h"

#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Words.h"

#include <nlohmann/json.hpp>

#include <iomanip>
#include <sstream>

namespace sparse_mlir::driver {
namespace {

/// Trace viewers stall on more.
constexpr size_t kMostEvents = 1'000'000;

} // namespace

void Profile::Cost::add(const Cost &other) {
  milliseconds += other.milliseconds;
  calls += other.calls;
  bytes = std::max(bytes, other.bytes);
}

void Profile::before(const runtime::Site &) {
  allocator_.resetPeak();
  liveBytes_ = allocator_.statistics().liveBytes;
  start_ = stopwatch_.milliseconds();
}

void Profile::after(const runtime::Site &site) {
  double end = stopwatch_.milliseconds();
  runtime::Allocator::Statistics memory = allocator_.statistics();
  Cost cost{end - start_, 1, memory.peakBytes - liveBytes_};
  costs_[&site].add(cost);
  peakBytes_ = std::max(peakBytes_, memory.peakBytes);
  if (keepsTrace_ && events_.size() < kMostEvents)
    events_.push_back({&site, start_, cost, memory.liveBytes});
}

std::string Profile::table() const {
  struct Row {
    std::string source;
    Cost cost;
    std::set<std::string> callees;
  };
  std::map<std::string, Row> bySource;
  Cost total;
  for (const auto &[site, cost] : costs_) {
    std::string source = concat(site->location, "  ", site->sourceOp);
    Row &row = bySource[source];
    row.source = source;
    row.cost.add(cost);
    row.callees.insert(site->callee);
    total.add(cost);
  }
  std::vector<Row> rows;
  rows.reserve(bySource.size() + 1);
  for (auto &[source, row] : bySource)
    rows.push_back(std::move(row));
  std::ranges::sort(rows, std::greater(), [](Row &row) { return row.cost.milliseconds; });
  total.bytes = peakBytes_;
  rows.push_back({"total, and peak memory", total, {}});

  std::ostringstream text;
  text << "          ms      %     calls      memory  source\n" << std::fixed;
  for (const auto &[source, cost, callees] : rows) {
    double share = total.milliseconds > 0 ? 100 * cost.milliseconds / total.milliseconds : 0;
    std::string list;
    for (const std::string &callee : callees)
      list += concat(list.empty() ? "  (" : ", ", callee);
    text << std::setw(12) << std::setprecision(3) << cost.milliseconds << std::setw(7)
         << std::setprecision(1) << share << std::setw(10) << cost.calls << std::setw(12)
         << formatBytes(static_cast<double>(cost.bytes)) << "  " << printable(source + list)
         << (list.empty() ? "\n" : ")\n");
  }
  if (events_.size() == kMostEvents)
    text << "The trace holds the first " << kMostEvents << " calls.\n";
  return text.str();
}

void Profile::writeTrace(io::Sink sink) const {
  using Json = nlohmann::ordered_json;
  constexpr size_t kBufferBytes = 1 << 20;
  constexpr double kMicroseconds = 1000;
  std::string text = R"({"displayTimeUnit": "ms", "traceEvents": [)";
  for (const Event &event : events_) {
    Json record = {{"name", event.site->sourceOp},
                   {"cat", event.site->callee},
                   {"ph", "X"},
                   {"ts", event.start * kMicroseconds},
                   {"dur", event.cost.milliseconds * kMicroseconds},
                   {"pid", 0},
                   {"tid", 0},
                   {"args",
                    {{"location", event.site->location},
                     {"bytes", event.cost.bytes},
                     {"live_bytes", event.liveBytes}}}};
    text += &event == events_.data() ? "\n" : ",\n";
    text += record.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (text.size() > kBufferBytes)
      sink(std::exchange(text, {}));
  }
  sink(text + "\n]}\n");
}

} // namespace sparse_mlir::driver
