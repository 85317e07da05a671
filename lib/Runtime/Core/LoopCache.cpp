#include "sparse-mlir/Runtime/Core/LoopCache.h"

#include "sparse-mlir/Runtime/Core/PlanCache.h"
#include "sparse-mlir/Runtime/Core/Tensor.h"

#include <numeric>
#include <unordered_map>

namespace sparse_mlir::runtime {
namespace {

/// A run stays on one thread, and no cache outlives its run.
thread_local LoopCaches *running = nullptr;

} // namespace

LoopCache::LoopCache(LoopCaches &owner, Keep keep)
    : Object(Kind::LoopCache), owner_(owner), keep_(keep) {
  if (owner_.count_++ == 0)
    owner_.peak_ = owner_.peakNeed_ = 0;
  running = &owner_;
}

LoopCache::~LoopCache() {
  owner_.drop(*this);
  if (--owner_.count_ == 0)
    running = nullptr;
}

void LoopCache::fill(std::vector<Ref<Object>> values) {
  owner_.drop(*this);
  // Checks and sizes hold no memory, and are most of what a loop caches.
  auto holdsMemory = [](const Ref<Object> &value) {
    return value->kind() != Kind::Tensor || static_cast<Tensor &>(*value).buffer();
  };
  if (keep_ != Keep::Always && std::ranges::any_of(values, holdsMemory))
    owner_.filled_.push_back(this);
  values_ = std::move(values);
}

void LoopCaches::drop(LoopCache &cache) {
  if (cache.isFilled())
    std::erase(filled_, &cache);
  cache.values_.reset();
}

void LoopCaches::clear() {
  for (LoopCache *cache : std::exchange(filled_, {}))
    cache->values_.reset();
}

void LoopCaches::clearOnThisThread() {
  if (running)
    running->clear();
}

std::vector<int64_t> LoopCaches::idleBytes() const {
  // Several caches may hold one tensor, or views of one buffer. Its bytes count for the last seen.
  std::unordered_map<const Object *, int32_t> seen;
  auto isLastReference = [&](const Object &object) {
    return ++seen[&object] == object.references();
  };
  auto bytesOf = [&](const Object &object) -> int64_t {
    if (!isLastReference(object))
      return 0;
    if (object.kind() == Object::Kind::Pattern || object.kind() == Object::Kind::Plan)
      return static_cast<const Structure &>(object).bytes();
    if (object.kind() != Object::Kind::Tensor)
      return 0;
    const Ref<Buffer> &buffer = static_cast<const Tensor &>(object).buffer();
    return buffer && !buffer->isBorrowed() && isLastReference(*buffer) ? buffer->capacity() : 0;
  };
  std::vector<int64_t> idle(filled_.size());
  // Backwards, so that the oldest holder has the bytes, and is dropped after the others.
  for (size_t index = filled_.size(); index-- > 0;)
    if (filled_[index]->keep_ == LoopCache::Keep::InBudget)
      for (const Ref<Object> &value : *filled_[index]->values_)
        idle[index] += bytesOf(*value);
  return idle;
}

void LoopCaches::enforceBudget(const Allocator &allocator, int64_t bytes) {
  constexpr int64_t kAllowance = 8 << 20;
  auto wanted = [&] { return allocator.statistics().liveBytes + bytes; };
  auto fits = [&](int64_t total) { return total - kAllowance <= peakNeed_ + peakNeed_ / 2; };
  int64_t total = wanted();
  if (total <= peak_ && fits(total))
    return;
  std::vector<int64_t> idle = idleBytes();
  peakNeed_ = std::max(peakNeed_, total - std::reduce(idle.begin(), idle.end()));
  // The newest go first, so that the same caches survive every iteration. Views of an older one's
  // memory have no bytes of their own, so they go only when nothing else is left to free.
  for (bool dropsViews : {false, true})
    for (size_t index = filled_.size(); index-- > 0 && !fits(wanted());)
      if (filled_[index]->keep_ == LoopCache::Keep::InBudget && (dropsViews || idle[index] > 0))
        drop(*filled_[index]);
  peak_ = std::max(peak_, wanted());
}

} // namespace sparse_mlir::runtime
