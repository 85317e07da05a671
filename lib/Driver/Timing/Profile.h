#pragma once

#include "Stopwatch.h"
#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/Runtime/Core/Allocator.h"
#include "sparse-mlir/Runtime/Core/Observer.h"

namespace sparse_mlir::driver {

/// Records the time and memory of each runtime op.
class Profile final : public runtime::Observer {
public:
  Profile(runtime::Allocator &allocator, bool keepsTrace)
      : allocator_(allocator), keepsTrace_(keepsTrace) {}

  void before(const runtime::Site &site) override;
  void after(const runtime::Site &site) override;

  /// One row for each op of the source, the slowest first.
  std::string table() const;
  /// In Chrome's Trace Event format.
  void writeTrace(io::Sink sink) const;

private:
  struct Cost {
    double milliseconds = 0;
    int64_t calls = 0;
    /// The most that one call added to the memory in use.
    int64_t bytes = 0;

    void add(const Cost &other);
  };
  struct Event {
    const runtime::Site *site;
    double start;
    Cost cost;
    int64_t liveBytes;
  };

  runtime::Allocator &allocator_;
  bool keepsTrace_;
  Stopwatch stopwatch_;
  double start_ = 0;
  int64_t liveBytes_ = 0;
  int64_t peakBytes_ = 0;
  std::map<const runtime::Site *, Cost> costs_;
  std::vector<Event> events_;
};

} // namespace sparse_mlir::driver
