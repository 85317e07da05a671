#include "Benchmark.h"

#include "Stopwatch.h"
#include "sparse-mlir/Runtime/Distributed/Ranks.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Words.h"

#include <nlohmann/json.hpp>

#include <cstdio>
#include <sstream>
#include <sys/file.h>
#include <sys/resource.h>

namespace sparse_mlir::driver {
namespace {

using Lock = std::unique_ptr<FILE, int (*)(FILE *)>;

/// Lets runs that share a machine load and save side by side, yet be timed alone.
Lock takeLock(const std::string &path) {
  Lock lock(path.empty() ? nullptr : std::fopen(path.c_str(), "ae"), std::fclose);
  if (!path.empty() && (!lock || flock(fileno(lock.get()), LOCK_EX) != 0))
    fail("cannot lock ", printable(path), ": ", std::generic_category().message(errno));
  return lock;
}

int64_t peakResidentBytes() {
  constexpr int64_t kUnit = 1024;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * kUnit;
}

double median(const std::vector<double> &sorted) {
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

} // namespace

BenchmarkReport benchmark(Executable &executable, runtime::Context &context,
                          const Executable::Values &arguments, const Options &options,
                          Executable::Values &results) {
  BenchmarkReport report;
  report.function = executable.signature().name;
  report.device = options.device;
  report.calls = options.benchmarkCalls;
  auto timeCall = [&](bool isCold) {
    results.clear();
    if (isCold)
      context.plans().clear();
    Executable::Values copies = arguments;
    Stopwatch stopwatch;
    results = executable.call(std::move(copies));
    return stopwatch.milliseconds();
  };

  runtime::Allocator &allocator = context.device().allocator();
  Lock lock = takeLock(options.benchmarkLock);
  allocator.resetPeak();
  timeCall(/*isCold=*/true); // Starts threads, loads kernels and touches memory.
  for (int64_t call = 0; call < report.calls; ++call)
    report.cold.push_back(timeCall(/*isCold=*/true));
  int64_t allocationsBefore = allocator.statistics().systemAllocations;
  runtime::Ranks &ranks = runtime::Ranks::all();
  int64_t sentBefore = ranks.sentBytes();
  for (int64_t call = 0; call < report.calls; ++call)
    report.warm.push_back(timeCall(/*isCold=*/false));
  report.systemAllocations = allocator.statistics().systemAllocations - allocationsBefore;
  report.sentBytes =
      runtime::startsOf(ranks.allGather(ranks.sentBytes() - sentBefore)).back() / report.calls;
  report.peakBytes = std::ranges::max(ranks.allGather(allocator.statistics().peakBytes));
  report.residentBytes = std::ranges::max(ranks.allGather(peakResidentBytes()));
  std::ranges::sort(report.cold);
  std::ranges::sort(report.warm);
  return report;
}

std::string BenchmarkReport::json() const {
  using Json = nlohmann::ordered_json;
  Json figures = {{"function", function},
                  {"device", device},
                  {"calls", calls},
                  {"compile_ms", compile},
                  {"load_ms", load},
                  {"partition_ms", partition},
                  {"cold_ms", median(cold)},
                  {"warm_ms", median(warm)},
                  {"cold_min_ms", cold.front()},
                  {"warm_min_ms", warm.front()},
                  {"peak_bytes", peakBytes},
                  {"resident_bytes", residentBytes},
                  {"system_allocations", systemAllocations},
                  {"sent_bytes", sentBytes}};
  return figures.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string BenchmarkReport::summary() const {
  std::ostringstream text;
  text.precision(4);
  text << "compile " << compile << " ms, load " << load << " ms, cold " << median(cold)
       << " ms, warm " << median(warm) << " ms, peak "
       << formatBytes(static_cast<double>(peakBytes)) << "\n";
  return text.str();
}

} // namespace sparse_mlir::driver
