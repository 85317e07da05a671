// The memory of a factorization comes in *chunks* of one size. What a finished front gives back
// thus serves the factors of the next, and the peak stays close to the size of the factors.
#pragma once

#include "BlockCache.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::kernels::cpu {

/// The start of a block in a list of them.
struct alignas(Backend::kAlignment) Chunk {
  static Chunk *make(HostMemory *memory, int64_t room) {
    int64_t bytes = room + static_cast<int64_t>(sizeof(Chunk));
    return new (memory->allocate(bytes)) Chunk{nullptr, bytes, 0};
  }

  /// Returns the next.
  Chunk *free(HostMemory *memory) {
    Chunk *following = next;
    memory->deallocate(this, bytes);
    return following;
  }

  Chunk *next;
  int64_t bytes;
  /// The end of the lines that it holds.
  int32_t endLine;
};

/// The room in a chunk that takes `bytes` in all.
constexpr int64_t roomInChunk(int64_t bytes) {
  return bytes - kHostMemoryOverhead - static_cast<int64_t>(sizeof(Chunk));
}

/// Uninitialised arrays that are freed together.
class alignas(Backend::kAlignment) Arena {
public:
  Arena(HostMemory *memory, int64_t chunkRoom) : memory_(memory), chunkRoom_(chunkRoom) {}
  Arena(Arena &&other) noexcept
      : memory_(other.memory_), chunkRoom_(other.chunkRoom_),
        chunks_(std::exchange(other.chunks_, nullptr)), next_(other.next_), end_(other.end_) {}
  ~Arena() {
    while (chunks_)
      chunks_ = chunks_->free(memory_);
  }

  template <class T>
  T *take(int64_t count) {
    int64_t bytes = roundUp(count * static_cast<int64_t>(sizeof(T)), sizeof(double));
    if (end_ - next_ < bytes) {
      int64_t room = std::max(bytes, chunkRoom_);
      Chunk *chunk = Chunk::make(memory_, room);
      chunk->next = std::exchange(chunks_, chunk);
      next_ = reinterpret_cast<std::byte *>(chunk + 1);
      end_ = next_ + room;
    }
    return reinterpret_cast<T *>(std::exchange(next_, next_ + bytes));
  }

private:
  HostMemory *memory_;
  int64_t chunkRoom_;
  Chunk *chunks_ = nullptr;
  std::byte *next_ = nullptr, *end_ = nullptr;
};

/// Uninitialised arrays that are made, and later freed, in order. Its owner must `clear` it.
template <class T>
class Lines {
public:
  T *const *table() const { return table_; }

  void open(int32_t count, HostMemory *memory) {
    table_ = static_cast<T **>(memory->allocate(count * sizeof(T *)));
    count_ = count;
  }

  /// Makes the lines up to `end`. Line `i` has the indices from `firstOf(i)` to `length`.
  template <class FirstOf>
  void extend(int32_t end, int64_t length, const FirstOf &firstOf, int64_t chunkRoom,
              HostMemory *memory) {
    int64_t most = chunkRoom / static_cast<int64_t>(sizeof(T));
    for (int32_t line = last_ ? last_->endLine : 0; line < end;) {
      int32_t stop = line + 1;
      int64_t elements = length - firstOf(line);
      for (; stop < count_ && elements + length - firstOf(stop) <= most; ++stop)
        elements += length - firstOf(stop);
      // A chunk that is mostly full has the common size, for reuse.
      Chunk *chunk = Chunk::make(memory, elements > most / 2
                                             ? std::max<int64_t>(chunkRoom, elements * sizeof(T))
                                             : elements * sizeof(T));
      chunk->endLine = stop;
      last_ = (last_ ? last_->next : first_) = chunk;
      for (T *next = reinterpret_cast<T *>(chunk + 1); line < stop; ++line) {
        table_[line] = next - firstOf(line);
        next = table_[line] + length;
      }
    }
  }

  /// Frees what holds only lines before `end`.
  void release(int32_t end, HostMemory *memory) {
    while (first_ != last_ && first_->endLine <= end)
      first_ = first_->free(memory);
  }

  void clear(HostMemory *memory) {
    while (first_)
      first_ = first_->free(memory);
    if (table_)
      memory->deallocate(table_, count_ * sizeof(T *));
    *this = {};
  }

private:
  T **table_ = nullptr;
  Chunk *first_ = nullptr, *last_ = nullptr;
  int32_t count_ = 0;
};

} // namespace sparse_mlir::kernels::cpu
