#include "ThreadPool.h"

#include "HeadStart.h"
#include "sparse-mlir/Support/Arithmetic.h"

#include <unsupported/Eigen/CXX11/ThreadPool>

#include <chrono>
#include <fstream>
#include <pthread.h>
#include <sched.h>

namespace sparse_mlir::kernels::cpu {
namespace {

int forkCount() {
  static std::atomic<int> forks = 0;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  return forks;
}

/// Spins, but lets others run during a long wait, in case there are more threads than free cores.
void relax(int &spins) {
  if (++spins % 1024 == 0)
    std::this_thread::yield();
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

/// Linux often wakes a thread on its waker's core, above all in a virtual machine, and leaves it
/// there for many milliseconds, although another core is idle.
void leaveCore(int core, int threads) {
  cpu_set_t allowed;
  if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof(allowed), &allowed) != 0 ||
      CPU_COUNT(&allowed) < threads)
    return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  sched_setaffinity(0, sizeof(others), &others);
  sched_setaffinity(0, sizeof(allowed), &allowed);
}

} // namespace

class ThreadPool::Team {
public:
  explicit Team(int threads) : shares_(threads), pool_(threads - 1, /*allow_spinning=*/false) {}
  ~Team() { stopping_ = true; }

  void run(int64_t tasks, FunctionRef<void(int64_t, int)> body) {
    auto threads = static_cast<int64_t>(shares_.size());
    for (int64_t thread = 0; thread < threads; ++thread) {
      shares_[thread].next.store(ceilDiv(tasks * thread, threads), std::memory_order_relaxed);
      shares_[thread].end = ceilDiv(tasks * (thread + 1), threads);
    }
    body_ = &body;
    helpersWait_.store(headStart_.isGiven(), std::memory_order_relaxed);
    callersCore_.store(sched_getcpu(), std::memory_order_relaxed);
    ++job_;
    wake(std::min(tasks, threads) - 1 - awake_);
    work(0);
    ++job_;
    for (int spins = 0; working_ > 0;)
      relax(spins);
    headStart_.countJob(tasks);
  }

private:
  using Clock = HeadStart::Clock;

  /// A thread starts on its own run of tasks, so that it meets the data it touched in the last op.
  struct alignas(64) Share {
    std::atomic<int64_t> next = 0;
    int64_t end = 0;
  };

  void wake(int64_t helpers) {
    for (int64_t helper = 0; helper < helpers; ++helper) {
      ++awake_;
      pool_.Schedule([this] { help(); });
    }
    // One that woke on this core must run in order to leave it.
    if (helpers > 0)
      std::this_thread::yield();
  }

  void work(int thread) {
    for (size_t turn = 0; turn < shares_.size(); ++turn) {
      Share &share = shares_[(thread + turn) % shares_.size()];
      while (share.next.load(std::memory_order_relaxed) < share.end)
        if (int64_t task = share.next.fetch_add(1, std::memory_order_relaxed); task < share.end)
          (*body_)(task, thread);
    }
  }

  void join(uint64_t job) {
    ++working_;
    if (job_ == job)
      work(pool_.CurrentThreadId() + 1);
    --working_;
  }

  /// Waking a thread takes longer than a small op, so a helper waits a while for the next job.
  void help() {
    constexpr std::chrono::microseconds kPatience(300);
    uint64_t done = 0;
    int spins = 0;
    for (auto deadline = Clock::now() + kPatience; !stopping_ && Clock::now() < deadline;) {
      leaveCore(callersCore_.load(std::memory_order_relaxed), static_cast<int>(shares_.size()));
      uint64_t job = job_;
      if (job % 2 == 0 || job == done) {
        relax(spins);
        continue;
      }
      if (helpersWait_.load(std::memory_order_relaxed))
        for (auto end = Clock::now() + HeadStart::kLength; job_ == job && Clock::now() < end;)
          relax(spins);
      if (job_ == job)
        join(job);
      done = job;
      spins = 0;
      deadline = Clock::now() + kPatience;
    }
    --awake_;
  }

  HeadStart headStart_;
  /// Odd while a job is open. Idle helpers spin on this cache line, so they never write to it.
  alignas(64) std::atomic<uint64_t> job_ = 0;
  std::atomic<int> callersCore_ = -1;
  std::atomic<bool> helpersWait_ = false;
  std::atomic<bool> stopping_ = false;
  const FunctionRef<void(int64_t, int)> *body_ = nullptr;
  std::vector<Share> shares_;
  alignas(64) std::atomic<int> working_ = 0;
  std::atomic<int> awake_ = 0;
  /// Last, so that its threads end before the rest goes.
  Eigen::ThreadPool pool_;
};

ThreadPool::ThreadPool(int threads) : threads_(threads) {}

ThreadPool::~ThreadPool() { abandonTeamIfForked(); }

void ThreadPool::abandonTeamIfForked() {
  // A child has none of the parent's threads, and joining them would hang.
  if (forksSeen_ != forkCount())
    std::ignore = team_.release();
  forksSeen_ = forkCount();
}

void ThreadPool::run(int64_t tasks, FunctionRef<void(int64_t, int)> body) {
  if (tasks <= 1 || threads_ == 1) {
    for (int64_t task = 0; task < tasks; ++task)
      body(task, 0);
    return;
  }
  abandonTeamIfForked();
  if (!team_)
    team_ = std::make_unique<Team>(threads_);
  team_->run(tasks, body);
}

int ThreadPool::availableCores() {
  cpu_set_t allowed;
  int64_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : std::thread::hardware_concurrency();
  int64_t quota = 0;
  int64_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0)
    cores = std::min(cores, ceilDiv(quota, period));
  return static_cast<int>(std::max<int64_t>(cores, 1));
}

} // namespace sparse_mlir::kernels::cpu
