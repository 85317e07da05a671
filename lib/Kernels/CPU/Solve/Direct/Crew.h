// Threads for work that has the shape of a tree. Near the leaves there are many small tasks, which
// threads take whole. Near the root there are few, and idle threads help with their loops.
#pragma once

#include "BlockCache.h"
#include "sparse-mlir/Support/FunctionRef.h"

#include <atomic>
#include <functional>

namespace sparse_mlir::kernels::cpu {

class Crew;

/// One of the threads. As in `parallelTasks`, no result may depend on who ran what.
class Worker {
public:
  /// It may throw. Tasks that have not begun are then dropped.
  using Task = std::function<void(Worker &)>;

  Worker(Crew &crew, int number, HostMemory *memory)
      : crew_(crew), number_(number), cache_(memory) {}

  /// Below `threadCount`.
  int number() const { return number_; }
  /// For memory that only this thread takes and gives back.
  HostMemory *cache() { return &cache_; }
  bool isAlone() const;

  /// The newest task is begun first.
  void spawn(Task task);

  /// Runs `body(index)` for each index in `[0, count)`, with the help of threads that are free.
  /// `body` must not throw, nor use this worker.
  template <class Body>
  void forEach(int64_t count, const Body &body) {
    if (count == 1)
      body(0);
    else if (count > 1)
      share(count, body);
  }

private:
  friend class Crew;

  struct alignas(64) Loop {
    std::atomic<bool> isOpen = false;
    alignas(64) std::atomic<int64_t> next = 0;
    std::atomic<int> helpers = 0;
    int64_t count = 0;
    const FunctionRef<void(int64_t)> *body = nullptr;
  };

  void share(int64_t count, FunctionRef<void(int64_t)> body);
  /// Whether there was anything left to do.
  bool runLoop();
  bool receiveHelp();

  Loop loop_;
  Crew &crew_;
  int number_;
  BlockCache cache_;
};

/// Runs `first` and all that it spawns; on this thread alone unless the work `isLarge`.
void runCrew(Stream &stream, bool isLarge, HostMemory *memory, FunctionRef<void(Worker &)> first);

} // namespace sparse_mlir::kernels::cpu
