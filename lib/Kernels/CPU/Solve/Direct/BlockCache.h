#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"

#include <array>
#include <bit>
#include <utility>

namespace sparse_mlir::kernels::cpu {

/// One thread's stock of small blocks, which spares it the allocator's lock and hands out what is
/// still in its caches. A block may go back to another thread's stock.
class BlockCache final : public HostMemory {
public:
  explicit BlockCache(HostMemory *source) : source_(source) {}
  BlockCache(const BlockCache &) = delete;

  ~BlockCache() override {
    for (int shelf = 0; shelf < kShelves; ++shelf)
      while (shelves_[shelf].count > 0)
        source_->deallocate(take(shelves_[shelf]), bytesOn(shelf));
  }

private:
  static constexpr int kShelves = 19;

  /// Free blocks of one size, each of which holds the address of the next.
  struct Shelf {
    void *first = nullptr;
    int64_t count = 0;
  };

  static int shelfFor(size_t bytes) {
    return std::bit_width(std::max(bytes, sizeof(void *)) + kHostMemoryOverhead - 1);
  }
  static size_t bytesOn(int shelf) { return (size_t{1} << shelf) - kHostMemoryOverhead; }

  static void *take(Shelf &shelf) {
    --shelf.count;
    return std::exchange(shelf.first, *static_cast<void **>(shelf.first));
  }

  void *do_allocate(size_t bytes, size_t) override {
    int shelf = shelfFor(bytes);
    if (shelf >= kShelves)
      return source_->allocate(bytes);
    return shelves_[shelf].count > 0 ? take(shelves_[shelf]) : source_->allocate(bytesOn(shelf));
  }

  void do_deallocate(void *block, size_t bytes, size_t) override {
    constexpr int64_t kMostBytesOnShelf = 1 << 17;
    constexpr int64_t kFewBlocks = 2;
    int number = shelfFor(bytes);
    if (number >= kShelves)
      return source_->deallocate(block, bytes);
    Shelf &shelf = shelves_[number];
    if (shelf.count >= std::max(kFewBlocks, kMostBytesOnShelf >> number))
      return source_->deallocate(block, bytesOn(number));
    ++shelf.count;
    *static_cast<void **>(block) = std::exchange(shelf.first, block);
  }

  bool do_is_equal(const HostMemory &other) const noexcept override { return this == &other; }

  HostMemory *source_;
  std::array<Shelf, kShelves> shelves_;
};

/// An uninitialised array.
template <class T>
class Scratch {
public:
  Scratch(int64_t count, HostMemory *memory)
      : memory_(memory), bytes_(count * sizeof(T)),
        data_(static_cast<T *>(memory->allocate(bytes_))) {}
  Scratch(const Scratch &) = delete;
  ~Scratch() { memory_->deallocate(data_, bytes_); }

  T *data() const { return data_; }
  T &operator[](int64_t index) const { return data_[index]; }

private:
  HostMemory *memory_;
  size_t bytes_;
  T *data_;
};

} // namespace sparse_mlir::kernels::cpu
