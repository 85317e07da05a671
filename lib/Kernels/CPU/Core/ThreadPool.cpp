#include "ThreadPool.h"

#include "sparse-mlir/Kernels/Core/OpenMp.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/FloatingPointMode.h"

#include <atomic>
#include <chrono>
#include <deque>
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <thread>
#include <vector>

namespace sparse_mlir::kernels::cpu {
namespace {

/// A worker's stack. The default, `ulimit -s`, may be too small for a kernel, or gigabytes.
constexpr size_t kStackBytes = 4 << 20;

/// Under `ulimit -v` or `-d`, workers leave half for data. Each needs a stack, and if it calls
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

/// How long an idle worker spins for the next job before it sleeps, as waking it takes longer than
/// a small op. On two cores, sleeping at once makes `gcn_small` take 25% longer, `embedding` 12%,
/// and `solve_cg` on `mesh20` 29% (each give or take 6).
constexpr std::chrono::microseconds kSpinTime{300};

/// Each thread has its own range of tasks, whose data it probably touched in the last op. When that
/// is done it steals from the other ranges.
class Tasks {
public:
  explicit Tasks(int threads) : shares_(threads) {}

  int64_t threads() const { return std::ssize(shares_); }

  void deal(int64_t tasks, const FunctionRef<void(int64_t, int)> &body) {
    for (int64_t thread = 0; thread < threads(); ++thread) {
      shares_[thread].next.store(ceilDiv(tasks * thread, threads()), std::memory_order_relaxed);
      shares_[thread].end = ceilDiv(tasks * (thread + 1), threads());
    }
    body_ = &body;
  }

  void work(int thread) {
    for (size_t turn = 0; turn < shares_.size(); ++turn) {
      Share &share = shares_[(thread + turn) % shares_.size()];
      while (share.next.load(std::memory_order_relaxed) < share.end)
        if (int64_t task = share.next.fetch_add(1, std::memory_order_relaxed); task < share.end)
          (*body_)(task, thread);
    }
  }

private:
  struct alignas(64) Share {
    std::atomic<int64_t> next = 0;
    int64_t end = 0;
  };

  const FunctionRef<void(int64_t, int)> *body_ = nullptr;
  std::vector<Share> shares_;
};

/// The OpenMP that the process has loaded, by the entry points that GCC's, LLVM's and Intel's
/// share.
struct OpenMp {
  static const OpenMp &get() {
    static const OpenMp functions;
    return functions;
  }

  static void work(void *tasks) {
    DefaultFloatingPointMode mode;
    static_cast<Tasks *>(tasks)->work(get().threadNumber());
  }

  using Parallel = void (*)(void (*work)(void *), void *data, unsigned threads, unsigned flags);
  Parallel parallel = reinterpret_cast<Parallel>(dlsym(RTLD_DEFAULT, "GOMP_parallel"));
  int (*threadNumber)() = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_thread_num"));
};

thread_local bool isOnOpenMp = false;

} // namespace

class ThreadPool::Team {
public:
  explicit Team(int threads) : tasks_(threads) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    for (int number = 1; number < threads; ++number) {
      Worker &worker = workers_.emplace_back(*this, number);
      if (pthread_create(&worker.thread, &attributes, Worker::main, &worker) != 0) {
        workers_.pop_back();
        break;
      }
    }
    pthread_attr_destroy(&attributes);
  }

  ~Team() {
    stopping_ = true;
    for (Worker &worker : workers_)
      sem_post(&worker.alarm);
    for (Worker &worker : workers_)
      pthread_join(worker.thread, nullptr);
  }

  void run(int64_t tasks, FunctionRef<void(int64_t, int)> body) {
    tasks_.deal(tasks, body);
    ++job_;
    wake(std::min(tasks, tasks_.threads()) - 1 - awake_);
    tasks_.work(0);
    ++job_;
    for (int spins = 0; working_ > 0;)
      relax(spins);
  }

private:
  using Clock = std::chrono::steady_clock;

  struct Worker {
    Worker(Team &team, int number) : team(team), number(number) { sem_init(&alarm, 0, 0); }
    ~Worker() { sem_destroy(&alarm); }

    static void *main(void *self) {
      Worker &worker = *static_cast<Worker *>(self);
      DefaultFloatingPointMode mode;
      while (!worker.team.stopping_)
        if (sem_wait(&worker.alarm) == 0)
          worker.team.serve(worker);
      return nullptr;
    }

    Team &team;
    int number;
    pthread_t thread{};
    sem_t alarm{};
    std::atomic<bool> isAwake = false;
  };

  /// Wakes the first workers that sleep, whose caches are the warmest.
  void wake(int64_t count) {
    for (auto worker = workers_.begin(); count > 0 && worker != workers_.end(); ++worker)
      if (!worker->isAwake) {
        worker->isAwake = true;
        ++awake_;
        --count;
        sem_post(&worker->alarm);
      }
  }

  void join(uint64_t job, int thread) {
    ++working_;
    if (job_ == job)
      tasks_.work(thread);
    --working_;
  }

  /// Joins jobs until none has come for `kSpinTime`.
  void serve(Worker &worker) {
    uint64_t done = 0;
    int spins = 0;
    for (auto deadline = Clock::now() + kSpinTime; !stopping_ && Clock::now() < deadline;) {
      uint64_t job = job_;
      if (job % 2 == 0 || job == done) {
        relax(spins);
        continue;
      }
      join(job, worker.number);
      done = job;
      spins = 0;
      deadline = Clock::now() + kSpinTime;
    }
    worker.isAwake = false;
    --awake_;
  }

  /// Odd while a job is open. Idle workers spin on this cache line, so they never write to it.
  alignas(64) std::atomic<uint64_t> job_ = 0;
  std::atomic<bool> stopping_ = false;
  Tasks tasks_;
  alignas(64) std::atomic<int> working_ = 0;
  std::atomic<int> awake_ = 0;
  std::deque<Worker> workers_;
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
  if (isOnOpenMp) {
    Tasks dealt(threads_);
    dealt.deal(tasks, body);
    // Always all threads, as OpenMP ends those that a smaller team leaves out.
    return OpenMp::get().parallel(OpenMp::work, &dealt, threads_, 0);
  }
  abandonTeamIfForked();
  if (!team_)
    team_ = std::make_unique<Team>(threads_);
  team_->run(tasks, body);
}

} // namespace sparse_mlir::kernels::cpu

namespace sparse_mlir::kernels {

OnOpenMpThreads::OnOpenMpThreads(bool isWanted) : wasOn_(cpu::isOnOpenMp) {
  cpu::isOnOpenMp = isWanted && cpu::OpenMp::get().parallel && cpu::OpenMp::get().threadNumber;
}

OnOpenMpThreads::~OnOpenMpThreads() { cpu::isOnOpenMp = wasOn_; }

} // namespace sparse_mlir::kernels
