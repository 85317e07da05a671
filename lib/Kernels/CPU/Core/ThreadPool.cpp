#include "ThreadPool.h"

#include "HeadStart.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/FloatingPointMode.h"

#include <atomic>
#include <chrono>
#include <deque>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <thread>
#include <vector>

namespace sparse_mlir::kernels::cpu {
namespace {

/// Whatever `ulimit -s` says, which may be too little for a kernel, or gigabytes.
constexpr size_t kStackBytes = 4 << 20;

/// Under `ulimit -v` or `-d`, helpers leave half for data. Each needs a stack, and if it calls
/// `malloc`, that sets aside an arena for it.
int threadsThatFit(int wanted) {
  constexpr rlim_t kArenaBytes = 64 << 20;
  rlim_t most = wanted;
  for (auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; wanted > 1 && getrlimit(resource, &limit) == 0)
      most = std::min(most, 1 + limit.rlim_cur / 2 / (kStackBytes + kArenaBytes));
  return static_cast<int>(most);
}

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
  explicit Team(int threads) : shares_(threads) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    for (int number = 1; number < threads; ++number) {
      Helper &helper = helpers_.emplace_back(*this, number);
      if (pthread_create(&helper.thread, &attributes, Helper::live, &helper) != 0) {
        helpers_.pop_back();
        break;
      }
    }
    pthread_attr_destroy(&attributes);
  }

  ~Team() {
    stopping_ = true;
    for (Helper &helper : helpers_)
      sem_post(&helper.alarm);
    for (Helper &helper : helpers_)
      pthread_join(helper.thread, nullptr);
  }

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

  struct Helper {
    Helper(Team &team, int number) : team(team), number(number) { sem_init(&alarm, 0, 0); }
    ~Helper() { sem_destroy(&alarm); }

    static void *live(void *self) {
      Helper &helper = *static_cast<Helper *>(self);
      DefaultFloatingPointMode mode;
      while (!helper.team.stopping_)
        if (sem_wait(&helper.alarm) == 0)
          helper.team.help(helper);
      return nullptr;
    }

    Team &team;
    int number;
    pthread_t thread{};
    sem_t alarm{};
    std::atomic<bool> isAwake = false;
  };

  /// Always the first ones that sleep, whose caches are the warmest.
  void wake(int64_t count) {
    bool hasWoken = false;
    for (auto helper = helpers_.begin(); count > 0 && helper != helpers_.end(); ++helper)
      if (!helper->isAwake) {
        helper->isAwake = hasWoken = true;
        ++awake_;
        --count;
        sem_post(&helper->alarm);
      }
    // One that woke on this core must run in order to leave it.
    if (hasWoken)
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

  void join(uint64_t job, int thread) {
    ++working_;
    if (job_ == job)
      work(thread);
    --working_;
  }

  /// Waking a thread takes longer than a small op, so a helper waits a while for the next job.
  void help(Helper &helper) {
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
        join(job, helper.number);
      done = job;
      spins = 0;
      deadline = Clock::now() + kPatience;
    }
    helper.isAwake = false;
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
  std::deque<Helper> helpers_;
};

ThreadPool::ThreadPool(int threads) : threads_(threadsThatFit(threads)) {}

ThreadPool::~ThreadPool() { abandonTeamIfForked(); }

void ThreadPool::abandonTeamIfForked() {
  // A child has none of the parent's threads, and joining them would hang.
  if (forksSeen_ != forkCount())
    std::ignore = team_.release();
  forksSeen_ = forkCount();
}

void ThreadPool::run(int64_t tasks, FunctionRef<void(int64_t, int)> body) {
  if (tasks == 1)
    return body(0, 0);
  DefaultFloatingPointMode mode;
  if (tasks <= 0 || threads_ == 1) {
    for (int64_t task = 0; task < tasks; ++task)
      body(task, 0);
    return;
  }
  abandonTeamIfForked();
  if (!team_)
    team_ = std::make_unique<Team>(threads_);
  team_->run(tasks, body);
}

} // namespace sparse_mlir::kernels::cpu
