#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <utility>

namespace sparse_mlir::runtime {

/// The base of everything that compiled code holds a reference to.
class Object {
public:
  enum class Kind : uint8_t { Buffer, Tensor, Pattern, Sparse, Plan, Tape, LoopCache };

  explicit Object(Kind kind) : kind_(kind) {}
  Object(const Object &) = delete;
  Object &operator=(const Object &) = delete;
  virtual ~Object() = default;

  Kind kind() const { return kind_; }
  int32_t references() const { return references_.load(std::memory_order_acquire); }
  bool isShared() const { return references() > 1; }
  void retain() const { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() const {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete this;
  }

private:
  mutable std::atomic<int32_t> references_ = 0;
  Kind kind_;
};

/// A counted reference.
template <class T>
class Ref {
public:
  Ref() = default;
  Ref(T *object) : object_(object) {
    if (object_)
      object_->retain();
  }
  Ref(const Ref &other) : Ref(other.object_) {}
  Ref(Ref &&other) noexcept : object_(other.detach()) {}
  template <std::derived_from<T> Derived>
  Ref(Ref<Derived> other) : object_(other.detach()) {}
  ~Ref() {
    if (object_)
      object_->release();
  }
  Ref &operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  /// Takes over a reference that is already counted.
  static Ref adopt(T *object) {
    Ref ref;
    ref.object_ = object;
    return ref;
  }
  /// Hands the counted reference to the caller.
  T *detach() { return std::exchange(object_, nullptr); }

  T *get() const { return object_; }
  T &operator*() const { return *object_; }
  T *operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

private:
  T *object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments &&...arguments) {
  return new T(std::forward<Arguments>(arguments)...);
}

} // namespace sparse_mlir::runtime
