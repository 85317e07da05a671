// Loop-invariant work is not hoisted: it runs when it is first reached, and its results are then
// cached. So it fails where and when the graph says, and its memory can be taken back.
#pragma once

#include "sparse-mlir/Runtime/Core/Allocator.h"

#include <optional>

namespace sparse_mlir::runtime {

class LoopCaches;

/// The results of one piece of such work. If they are dropped, the loop does the work again.
class LoopCache final : public Object {
public:
  /// How long the results stay.
  enum class Keep : uint8_t {
    /// While they add little to the run's peak memory.
    InBudget,
    /// Until memory runs out: they take far longer to compute than to write, as factors do.
    UntilFull,
    /// Other ranks took part in the work, and would not know to do it again.
    Always
  };

  LoopCache(LoopCaches &owner, Keep keep);
  ~LoopCache() override;

  bool isFilled() const { return values_.has_value(); }
  /// Null if there is no such value.
  Ref<Object> get(size_t index) const {
    return values_ && index < values_->size() ? (*values_)[index] : Ref<Object>();
  }
  void fill(std::vector<Ref<Object>> values);

private:
  friend class LoopCaches;

  LoopCaches &owner_;
  const Keep keep_;
  std::optional<std::vector<Ref<Object>>> values_;
};

/// The caches of the loops that are running. It holds a run's memory to 1.5 times the most that the
/// run has needed without them, plus a few megabytes.
class LoopCaches {
public:
  /// Drops caches if `bytes` more would go over that budget.
  void makeRoom(const Allocator &allocator, int64_t bytes) {
    if (count_ > 0 && bytes >= kNegligibleBytes)
      enforceBudget(allocator, bytes);
  }
  /// Drops all that can be computed again.
  void clear();
  /// `clear` for the loops that this thread runs, for an allocation that has no context.
  static void clearOnThisThread();

private:
  friend class LoopCache;
  static constexpr int64_t kNegligibleBytes = 64 << 10;

  void enforceBudget(const Allocator &allocator, int64_t bytes);
  /// For each of `filled_`, the memory that it holds and that only caches refer to.
  std::vector<int64_t> idleBytes() const;
  void drop(LoopCache &cache);

  int64_t count_ = 0;
  /// The most recently filled is last.
  std::vector<LoopCache *> filled_;
  /// The most memory in use since the first cache was made, with and without the idle memory.
  int64_t peak_ = 0, peakNeed_ = 0;
};

} // namespace sparse_mlir::runtime
