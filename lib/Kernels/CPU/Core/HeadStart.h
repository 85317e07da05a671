#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace sparse_mlir::kernels::cpu {

/// Whether the caller gets a head start on each job, and so does the small ones alone.
///
/// Between cores that share no cache, rewriting what the other has read costs more than sharing a
/// small op saves. A virtual machine's cores move, and only some programs pass their data back and
/// forth. So in a run of small jobs the other way is tried now and then, and the faster one kept.
/// This decides only who runs a task, which no result depends on.
class HeadStart {
public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds kLength{150};

  bool isGiven() const { return isUsual_ != isTrial_; }

  void countJob(int64_t tasks) {
    tasks_ += tasks;
    if (++jobs_ % (isTrial_ ? kJobsInGlance : kJobsInPeriod) != 0)
      return;
    Clock::time_point now = Clock::now();
    std::chrono::duration<double> time = now - start_;
    double cost = time.count() / static_cast<double>(tasks_) * (isGiven() ? kPenalty : 1);
    if (jobs_ < kJobsInPeriod && cost < kHopeless * usualCost_)
      return;
    endPeriod(cost, time < 2 * kJobsInPeriod * kLength);
    start_ = now;
    jobs_ = tasks_ = 0;
  }

private:
  static constexpr int kJobsInPeriod = 64;
  static constexpr int kMostPeriodsBetweenTrials = 32;
  /// A trial ends early if it is this much slower after a few jobs.
  static constexpr double kHopeless = 1.3;
  static constexpr int kJobsInGlance = 16;
  /// When in doubt, share.
  static constexpr double kPenalty = 1.1;

  void endPeriod(double cost, bool areJobsSmall) {
    if (isTrial_) {
      bool wins = cost < usualCost_;
      isUsual_ = isUsual_ != wins;
      isTrial_ = false;
      periodsLeft_ = pause_ = wins ? 1 : std::min(4 * pause_, kMostPeriodsBetweenTrials);
    } else if (areJobsSmall) {
      usualCost_ = cost;
      isTrial_ = --periodsLeft_ == 0;
    } else {
      isUsual_ = false;
    }
  }

  bool isUsual_ = false;
  bool isTrial_ = false;
  double usualCost_ = 0;
  int pause_ = 2;
  int periodsLeft_ = pause_;
  Clock::time_point start_ = Clock::now();
  int64_t jobs_ = 0;
  int64_t tasks_ = 0;
};

} // namespace sparse_mlir::kernels::cpu
