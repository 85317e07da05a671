#include "Crew.h"

#include "Kernels/CPU/Core/Parallel.h"

#include <deque>
#include <mutex>
#include <thread>

namespace sparse_mlir::kernels::cpu {
namespace {

/// Spins, but lets others run during a long wait, in case there are more threads than free cores.
template <class IsDone>
void spinUntil(const IsDone &isDone) {
  constexpr unsigned kSpinsBetweenYields = 256;
  for (unsigned spins = 1; !isDone(); ++spins) {
    if (spins % kSpinsBetweenYields == 0)
      std::this_thread::yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
}

} // namespace

class Crew {
public:
  Crew(int threads, HostMemory *memory) {
    for (int number = 0; number < threads; ++number)
      workers_.emplace_back(*this, number, memory);
  }

  int64_t size() const { return std::ssize(workers_); }

  void add(Worker::Task task) {
    std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    ++unfinished_;
    ++waiting_;
  }

  /// Helping comes before a new task: what is begun ends sooner, and gives its memory back.
  void work(int64_t number) {
    spinUntil([&] {
      while (help(number) || runTask(workers_[number])) {
      }
      return unfinished_ == 0;
    });
  }

  void rethrow() const {
    if (failure_)
      std::rethrow_exception(failure_);
  }

private:
  bool help(int64_t number) {
    for (int64_t turn = 1; turn < size(); ++turn)
      if (workers_[(number + turn) % size()].receiveHelp())
        return true;
    return false;
  }

  bool runTask(Worker &worker) {
    if (waiting_ == 0)
      return false;
    std::unique_lock lock(mutex_);
    if (tasks_.empty())
      return false;
    Worker::Task task = std::move(tasks_.back());
    tasks_.pop_back();
    --waiting_;
    bool isWanted = !failure_;
    lock.unlock();
    try {
      if (isWanted)
        task(worker);
    } catch (...) {
      lock.lock();
      if (!failure_)
        failure_ = std::current_exception();
    }
    --unfinished_;
    return true;
  }

  std::deque<Worker> workers_;
  std::mutex mutex_;
  std::vector<Worker::Task> tasks_;
  std::exception_ptr failure_;
  std::atomic<int64_t> waiting_ = 0, unfinished_ = 0;
};

bool Worker::isAlone() const { return crew_.size() == 1; }

void Worker::spawn(Task task) { crew_.add(std::move(task)); }

void Worker::share(int64_t count, FunctionRef<void(int64_t)> body) {
  loop_.count = count;
  loop_.body = &body;
  loop_.next.store(0, std::memory_order_relaxed);
  loop_.isOpen = true;
  runLoop();
  loop_.isOpen = false;
  spinUntil([&] { return loop_.helpers == 0; });
}

bool Worker::runLoop() {
  for (bool hasWorked = false;; hasWorked = true) {
    int64_t index = loop_.next.fetch_add(1, std::memory_order_relaxed);
    if (index == loop_.count)
      loop_.isOpen = false;
    if (index >= loop_.count)
      return hasWorked;
    (*loop_.body)(index);
  }
}

bool Worker::receiveHelp() {
  if (!loop_.isOpen)
    return false;
  ++loop_.helpers;
  bool hasWorked = loop_.isOpen && runLoop();
  --loop_.helpers;
  return hasWorked;
}

void runCrew(Stream &stream, bool isLarge, HostMemory *memory, FunctionRef<void(Worker &)> first) {
  Crew crew(isLarge ? threadCount(stream) : 1, memory);
  crew.add([&](Worker &worker) { first(worker); });
  parallelTasks(stream, crew.size(), [&](int64_t number, int) { crew.work(number); });
  crew.rethrow();
}

} // namespace sparse_mlir::kernels::cpu
