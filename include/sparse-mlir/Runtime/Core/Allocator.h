#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Runtime/Core/Object.h"

#include <map>
#include <mutex>
#include <vector>

namespace sparse_mlir::runtime {

class Buffer;

/// A caching allocator: it keeps freed blocks by size class, so that a steady loop asks the system
/// for nothing. Blocks are reused in stream order, as a device runs one stream at a time.
///
/// Blocks of sizes that come and go must not pile up. So it measures *rounds*, which are calls of a
/// graph and iterations of loops. Once it holds a little more than the largest round has needed, a
/// request takes a larger free block, or else replaces a smaller one.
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
  /// Ends the current round, on all devices.
  static void endRound();

private:
  struct SizeClass {
    /// The free blocks, as a heap with the lowest address on top.
    std::vector<void *> blocks;
    /// How many of them `round` has not used.
    size_t spare = 0;
    uint64_t round = 0;
  };
  using Classes = std::map<int64_t, SizeClass>;

  friend class Buffer;
  friend class Device;
  void recycle(const Buffer &buffer);
  SizeClass &inThisRound(SizeClass &free) const;
  /// The size class to take a block of `capacity` from, or null to ask the system.
  Classes::value_type *findCached(int64_t capacity);
  void *take(Classes::value_type &from);
  /// What may be held before blocks of other sizes are used or replaced.
  int64_t budget(int64_t capacity) const;
  bool exceedsBudget(int64_t capacity) const { return heldBytes_ + capacity > budget(capacity); }
  void releaseSmallerSpare(int64_t capacity);
  void *askSystem(int64_t capacity);
  void releaseCache();

  kernels::Backend &backend_;
  const bool debugging_;
  std::atomic<int64_t> limit_;
  mutable std::mutex mutex_;
  Classes cached_;
  /// The bytes in all blocks, and in the free ones.
  int64_t heldBytes_ = 0, cachedBytes_ = 0;
  uint64_t round_ = 0;
  bool usesLargerBlocks_ = false;
  /// What this round would hold if it were the only one, and the most of any round.
  int64_t roundBytes_ = 0, largestRoundBytes_ = 0;
  Statistics statistics_;
};

/// Device memory. Its address is never null, even for no bytes.
class Buffer final : public Object {
public:
  /// The owner of outside memory. `release`, if there is one, is called with `state` once the
  /// memory is no longer used, on any thread.
  struct Lender {
    void (*release)(void *state) = nullptr;
    void *state = nullptr;
  };

  /// The first `capacity` bytes of one of the allocator's blocks.
  Buffer(Allocator &owner, void *data, int64_t capacity, int64_t blockBytes)
      : Object(Kind::Buffer), owner_(&owner), data_(data), capacity_(capacity),
        blockBytes_(blockBytes) {}
  /// Another allocator's memory, which may be written.
  Buffer(void *data, int64_t capacity, Lender lender)
      : Object(Kind::Buffer), lender_(lender), data_(data), capacity_(capacity) {}
  /// Borrowed memory, which is never written.
  Buffer(Lender lender, const void *data, int64_t capacity)
      : Object(Kind::Buffer), lender_(lender), data_(const_cast<void *>(data)), capacity_(capacity),
        isBorrowed_(true) {}
  ~Buffer() override;

  void *data() const { return data_; }
  int64_t capacity() const { return capacity_; }
  bool isBorrowed() const { return isBorrowed_; }

private:
  friend class Allocator;

  Allocator *owner_ = nullptr;
  Lender lender_ = {};
  void *data_;
  int64_t capacity_;
  int64_t blockBytes_ = 0;
  bool isBorrowed_ = false;
};

} // namespace sparse_mlir::runtime
