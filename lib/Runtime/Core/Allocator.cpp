#include "sparse-mlir/Runtime/Core/Allocator.h"

#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Environment.h"

#include <algorithm>
#include <bit>

namespace sparse_mlir::runtime {
namespace {

/// Eight classes between two powers of two waste at most an eighth. Large blocks have up to 128.
int64_t sizeClass(int64_t bytes) {
  constexpr int64_t kSmallest = 256, kLargeStep = 4 << 20;
  auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes)));
  return roundUp(bytes, std::max(std::clamp(kLargeStep, power / 128, power / 8), kSmallest));
}

/// A block stands in for one at most this many times smaller.
constexpr int64_t kWidestMismatch = 8;

std::atomic<uint64_t> currentRound = 0;

} // namespace

Allocator::Allocator(kernels::Backend &backend)
    : backend_(backend), debugging_(isEnabled("SPARSE_DEBUG_MEMORY")),
      limit_(backend.memoryBytes()) {}

Allocator::~Allocator() { releaseCache(); }

Ref<Buffer> Allocator::tryAllocate(int64_t bytes) {
  std::scoped_lock lock(mutex_);
  if (bytes > limit_ - statistics_.liveBytes)
    return {};
  bytes = std::max<int64_t>(bytes, 1);
  int64_t capacity = debugging_ ? bytes : sizeClass(bytes);
  if (uint64_t now = currentRound.load(std::memory_order_relaxed);
      std::exchange(round_, now) != now) {
    roundBytes_ = statistics_.liveBytes;
    usesLargerBlocks_ = false;
  }
  Classes::value_type *cached = findCached(capacity);
  bool isNewToRound = !cached || inThisRound(cached->second).spare == cached->second.blocks.size();
  void *data = cached ? take(*cached) : askSystem(capacity);
  if (!data)
    return {};
  statistics_.liveBytes += capacity;
  statistics_.peakBytes = std::max(statistics_.peakBytes, statistics_.liveBytes);
  roundBytes_ = std::max(roundBytes_ + (isNewToRound ? capacity : 0), statistics_.liveBytes);
  largestRoundBytes_ = std::max(largestRoundBytes_, roundBytes_);
  return make<Buffer>(*this, data, capacity, cached ? cached->first : capacity);
}

Allocator::Statistics Allocator::statistics() const {
  std::scoped_lock lock(mutex_);
  return statistics_;
}

void Allocator::resetPeak() {
  std::scoped_lock lock(mutex_);
  statistics_.peakBytes = statistics_.liveBytes;
}

void Allocator::trim() {
  std::scoped_lock lock(mutex_);
  releaseCache();
  largestRoundBytes_ = roundBytes_ = statistics_.liveBytes;
}

void Allocator::endRound() { currentRound.fetch_add(1, std::memory_order_relaxed); }

void Allocator::recycle(const Buffer &buffer) {
  std::scoped_lock lock(mutex_);
  statistics_.liveBytes -= buffer.capacity_;
  if (debugging_) {
    heldBytes_ -= buffer.blockBytes_;
    backend_.deallocate(buffer.data_, buffer.blockBytes_);
    return;
  }
  std::vector<void *> &blocks = inThisRound(cached_[buffer.blockBytes_]).blocks;
  blocks.push_back(buffer.data_);
  std::ranges::push_heap(blocks, std::greater());
  cachedBytes_ += buffer.blockBytes_;
}

Allocator::SizeClass &Allocator::inThisRound(SizeClass &free) const {
  if (std::exchange(free.round, round_) != round_)
    free.spare = free.blocks.size();
  return free;
}

int64_t Allocator::budget(int64_t capacity) const {
  constexpr int64_t kNegligible = 16 << 20;
  int64_t need = std::max(largestRoundBytes_, roundBytes_ + capacity);
  return need + need / 8 + kNegligible;
}

Allocator::Classes::value_type *Allocator::findCached(int64_t capacity) {
  auto found = std::find_if(cached_.lower_bound(capacity), cached_.end(),
                            [](const auto &entry) { return !entry.second.blocks.empty(); });
  if (found == cached_.end())
    return nullptr;
  int64_t blockBytes = found->first;
  if (blockBytes == capacity)
    return &*found;
  // The rest of a larger block is lost for as long as the buffer lives, which may be for ever.
  int64_t inUse = heldBytes_ - cachedBytes_ + blockBytes;
  bool canAfford =
      blockBytes / kWidestMismatch <= capacity && inUse <= std::min(budget(capacity), limit_ / 2);
  // A round that has begun with larger blocks must find them again, whatever the budget is by then.
  if (!canAfford || !(usesLargerBlocks_ || exceedsBudget(capacity)))
    return nullptr;
  usesLargerBlocks_ = true;
  return &*found;
}

void *Allocator::take(Classes::value_type &from) {
  SizeClass &free = inThisRound(from.second);
  // Always the lowest address, so that each iteration of a loop gets the blocks that the last got.
  std::ranges::pop_heap(free.blocks, std::greater());
  void *data = free.blocks.back();
  free.blocks.pop_back();
  free.spare = std::min(free.spare, free.blocks.size());
  cachedBytes_ -= from.first;
  return data;
}

void Allocator::releaseSmallerSpare(int64_t capacity) {
  // Only one block goes, and a larger one replaces it, so a steady loop soon stops allocating.
  for (auto entry = std::make_reverse_iterator(cached_.lower_bound(capacity));
       entry != cached_.rend() && entry->first >= capacity / kWidestMismatch; ++entry) {
    SizeClass &free = inThisRound(entry->second);
    if (free.spare == 0)
      continue;
    --free.spare;
    heldBytes_ -= entry->first;
    backend_.deallocate(take(*entry), entry->first);
    return;
  }
}

void *Allocator::askSystem(int64_t capacity) {
  if (exceedsBudget(capacity))
    releaseSmallerSpare(capacity);
  if (heldBytes_ + capacity > limit_)
    releaseCache();
  ++statistics_.systemAllocations;
  void *data = backend_.allocate(capacity);
  if (!data) {
    releaseCache();
    data = backend_.allocate(capacity);
  }
  if (data)
    heldBytes_ += capacity;
  return data;
}

void Allocator::releaseCache() {
  for (auto &[blockBytes, free] : cached_)
    for (void *data : free.blocks)
      backend_.deallocate(data, blockBytes);
  cached_.clear();
  heldBytes_ -= std::exchange(cachedBytes_, 0);
}

Buffer::~Buffer() {
  if (owner_)
    owner_->recycle(*this);
  else if (lender_.release)
    lender_.release(lender_.state);
}

} // namespace sparse_mlir::runtime
