#include "sparse-mlir/Runtime/Core/PlanCache.h"

#include <tuple>

namespace sparse_mlir::runtime {

uint64_t Structure::nextId() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

Structure::~Structure() {
  if (PlanCache *cache = cache_)
    cache->forget(id_);
}

bool PlanCache::Name::operator<(const Name &other) const {
  auto order = std::tie(first, second, what) <=> std::tie(other.first, other.second, other.what);
  return order != 0 ? order < 0
                    : std::ranges::lexicographical_compare(parameters, other.parameters);
}

PlanCache::Name PlanCache::nameOf(const PlanKey &key) {
  return {key.first->id(), key.second ? key.second->id() : 0, key.what, key.parameters};
}

Ref<Structure> PlanCache::find(const PlanKey &key) {
  std::scoped_lock lock(mutex_);
  auto found = byName_.find(nameOf(key));
  if (found == byName_.end())
    return {};
  entries_.splice(entries_.end(), entries_, found->second);
  Structure *value = found->second->value;
  if (value->id() < firstCaptured_)
    replayed_.emplace(value->id(), value);
  return value;
}

void PlanCache::insert(const PlanKey &key, Ref<Structure> value) {
  // Entries that hold no device memory must not grow without bound either.
  constexpr int64_t kEntryOverhead = 1024;
  Entries removed;
  std::scoped_lock lock(mutex_);
  Name name = nameOf(key);
  if (byName_.contains(name))
    return;
  Structure *structure = value.get();
  bool isSource = structure == key.first || structure == key.second;
  int64_t bytes = kEntryOverhead + (isSource ? 0 : structure->bytes());
  entries_.push_back({name, structure, isSource ? Ref<Structure>() : std::move(value), bytes});
  byName_.emplace(name, std::prev(entries_.end()));
  bytes_ += bytes;
  for (const Structure *source : {key.first, key.second})
    if (source) {
      source->cache_ = this;
      bySource_.emplace(source->id(), &entries_.back());
    }
  while (bytes_ > capacity_ && entries_.size() > 1)
    remove(entries_.begin(), removed);
}

void PlanCache::clear() {
  Entries removed;
  std::scoped_lock lock(mutex_);
  while (!entries_.empty())
    remove(entries_.begin(), removed);
}

void PlanCache::beginCapture() {
  std::scoped_lock lock(mutex_);
  firstCaptured_ = Structure::nextId();
}

void PlanCache::endCapture() {
  Entries removed;
  std::scoped_lock lock(mutex_);
  for (auto next = entries_.begin(); next != entries_.end();)
    if (auto entry = next++; entry->value->id() > firstCaptured_)
      remove(entry, removed);
  firstCaptured_ = 0;
}

void PlanCache::forget(uint64_t source) {
  // An entry's value may be the source of another, in a chain as long as a loop has run. Only the
  // outermost call destroys entries, so that the stack does not grow with the chain.
  thread_local Entries *outermost = nullptr;
  Entries removed;
  {
    std::scoped_lock lock(mutex_);
    for (auto next = bySource_.lower_bound({source, nullptr});
         next != bySource_.end() && next->first == source;
         next = bySource_.lower_bound({source, nullptr}))
      remove(byName_.at(next->second->name), outermost ? *outermost : removed);
  }
  if (outermost)
    return;
  outermost = &removed;
  for (; !removed.empty(); removed.pop_front())
    removed.front().owner = {};
  outermost = nullptr;
}

void PlanCache::remove(Entries::iterator entry, Entries &removed) {
  bySource_.erase({entry->name.first, &*entry});
  bySource_.erase({entry->name.second, &*entry});
  byName_.erase(entry->name);
  bytes_ -= entry->bytes;
  removed.splice(removed.end(), entries_, entry);
}

} // namespace sparse_mlir::runtime
