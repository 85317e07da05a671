#pragma once

#include "sparse-mlir/Runtime/Core/Object.h"
#include "sparse-mlir/Support/Shape.h"

#include <list>
#include <map>
#include <mutex>
#include <set>
#include <string_view>

namespace sparse_mlir::runtime {

class PlanCache;

/// A pattern or a plan. It is immutable, so what is derived from it can be cached by its id.
class Structure : public Object {
public:
  using Object::Object;
  ~Structure() override;

  /// Never reused.
  uint64_t id() const { return id_; }
  /// Device memory held, for the cache's bound.
  virtual int64_t bytes() const = 0;

private:
  friend class PlanCache;
  static uint64_t nextId();

  const uint64_t id_ = nextId();
  mutable std::atomic<PlanCache *> cache_ = nullptr;
};

/// Index arrays that are computed once from patterns, and reused while the values change. A plan
/// never refers to its sources: they would then never die, and neither would its cache entry.
class Plan : public Structure {
public:
  Plan() : Structure(Kind::Plan) {}
};

/// A plan without content. Cached for two structures, it stands for the pair in a key that needs a
/// third, and dies with either.
class Token final : public Plan {
public:
  int64_t bytes() const override { return 0; }
};

/// A key of the plan cache: what is derived, from which sources, and with which parameters.
struct PlanKey {
  /// A string literal.
  std::string_view what;
  const Structure *first = nullptr;
  const Structure *second = nullptr;
  Shape parameters = {};
};

/// An LRU cache of patterns and plans. An entry also goes as soon as one of its sources dies.
class PlanCache {
public:
  explicit PlanCache(int64_t capacity) : capacity_(capacity) {}

  /// The entry for `key`, from `build()` if there is none. The result may be a source itself.
  template <class T, class Build>
  Ref<T> get(const PlanKey &key, Build &&build) {
    if (Ref<Structure> found = find(key))
      return static_cast<T *>(found.get());
    Ref<T> built = build();
    insert(key, built);
    return built;
  }

  Ref<Structure> find(const PlanKey &key);
  void insert(const PlanKey &key, Ref<Structure> value);
  void clear();
  void setCapacity(int64_t bytes) { capacity_ = bytes; }

  /// Between these, work is only recorded, for replays. An older plan that it finds must then last
  /// for good, and one that it builds is empty until a replay, and so leaves the cache at the end.
  void beginCapture();
  void endCapture();

private:
  friend class Device;
  friend class Structure;

  struct Name {
    uint64_t first, second;
    std::string_view what;
    Shape parameters;
    bool operator<(const Name &other) const;
  };
  struct Entry {
    Name name;
    Structure *value;
    /// Empty if `value` is one of its own sources, which must not keep itself alive.
    Ref<Structure> owner;
    int64_t bytes;
  };
  using Entries = std::list<Entry>;

  static Name nameOf(const PlanKey &key);
  void forget(uint64_t source);
  /// Moves the entry to `removed`, to be destroyed outside the lock: that may call `forget`.
  void remove(Entries::iterator entry, Entries &removed);

  std::mutex mutex_;
  int64_t capacity_;
  int64_t bytes_ = 0;
  /// The most recently used is last.
  Entries entries_;
  std::map<Name, Entries::iterator> byName_;
  std::set<std::pair<uint64_t, const Entry *>> bySource_;
  /// The id of the first structure made in the capture, or 0 outside one.
  uint64_t firstCaptured_ = 0;
  std::map<uint64_t, Ref<Structure>> replayed_;
};

} // namespace sparse_mlir::runtime
