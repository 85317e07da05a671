#pragma once

#include "sparse-mlir/Kernels/Backend.h"
#include "sparse-mlir/Runtime/Object.h"

#include <map>
#include <mutex>
#include <vector>

namespace sparse_mlir::runtime {

class Buffer;

/// Keeps freed blocks by size class, so that a steady loop asks the system for nothing. Blocks are
/// reused in stream order: a device runs one stream at a time.
///
/// With `SPARSE_DEBUG_MEMORY=1` blocks have their exact size and are never reused, so that a
/// sanitizer sees every overrun, and `Context::allocate` fills them with garbage.
class Allocator {
public:
  struct Statistics {
    int64_t liveBytes = 0;
    int64_t peakBytes = 0;
    int64_t systemAllocations = 0;
  };

  explicit Allocator(kernels::Backend &backend);
  ~Allocator();

  /// Null if the limit or the device leaves no room.
  Ref<Buffer> tryAllocate(int64_t bytes);
  int64_t limit() const { return limit_; }
  void setLimit(int64_t bytes) { limit_ = bytes; }
  bool isDebugging() const { return debugging_; }
  Statistics statistics() const;
  void resetPeak();
  /// Gives the freed blocks back to the system.
  void trim();

private:
  friend class Buffer;
  friend class Device;
  void recycle(void *data, int64_t capacity);
  void *takeCached(int64_t capacity);
  void releaseCache();

  kernels::Backend &backend_;
  const bool debugging_;
  int64_t limit_;
  mutable std::mutex mutex_;
  std::map<int64_t, std::vector<void *>> cached_;
  int64_t cachedBytes_ = 0;
  Statistics statistics_;
};

/// Device memory. Its address is never null, even for no bytes.
class Buffer final : public Object {
public:
  /// Whoever lends memory. `release`, if there is one, gets `state` when the memory is of no more
  /// use, on any thread.
  struct Lender {
    void (*release)(void *state) = nullptr;
    void *state = nullptr;
  };

  Buffer(Allocator &owner, void *data, int64_t capacity)
      : Object(Kind::Buffer), owner_(&owner), data_(data), capacity_(capacity) {}
  /// Borrowed memory, which is never written.
  Buffer(Lender lender, const void *data, int64_t capacity)
      : Object(Kind::Buffer), lender_(lender), data_(const_cast<void *>(data)),
        capacity_(capacity) {}
  ~Buffer() override;

  void *data() const { return data_; }
  int64_t capacity() const { return capacity_; }
  bool isBorrowed() const { return owner_ == nullptr; }

private:
  Allocator *owner_ = nullptr;
  Lender lender_ = {};
  void *data_;
  int64_t capacity_;
};

} // namespace sparse_mlir::runtime
