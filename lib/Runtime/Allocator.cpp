#include "sparse-mlir/Runtime/Allocator.h"

#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Environment.h"

#include <algorithm>
#include <bit>

namespace sparse_mlir::runtime {
namespace {

/// Eight classes between two powers of two waste at most an eighth.
int64_t sizeClass(int64_t bytes) {
  constexpr int64_t kSmallest = 256;
  auto step = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes)) / 8);
  return roundUp(bytes, std::max(step, kSmallest));
}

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
  void *data = takeCached(capacity);
  if (!data) {
    // Blocks of sizes that no longer occur must not pile up.
    int64_t held = statistics_.liveBytes + cachedBytes_ + capacity;
    if (held > limit_ || (cachedBytes_ > limit_ / 4 && cachedBytes_ > statistics_.peakBytes))
      releaseCache();
    ++statistics_.systemAllocations;
    data = backend_.allocate(capacity);
  }
  if (!data) {
    releaseCache();
    data = backend_.allocate(capacity);
  }
  if (!data)
    return {};
  statistics_.liveBytes += capacity;
  statistics_.peakBytes = std::max(statistics_.peakBytes, statistics_.liveBytes);
  return make<Buffer>(*this, data, capacity);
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
}

void Allocator::recycle(void *data, int64_t capacity) {
  std::scoped_lock lock(mutex_);
  statistics_.liveBytes -= capacity;
  if (debugging_) {
    backend_.deallocate(data, capacity);
    return;
  }
  std::vector<void *> &blocks = cached_[capacity];
  blocks.push_back(data);
  std::ranges::push_heap(blocks, std::greater());
  cachedBytes_ += capacity;
}

void *Allocator::takeCached(int64_t capacity) {
  auto found = cached_.find(capacity);
  if (found == cached_.end() || found->second.empty())
    return nullptr;
  // Always the lowest address, so that each iteration of a loop gets the blocks that the last got.
  std::ranges::pop_heap(found->second, std::greater());
  void *data = found->second.back();
  found->second.pop_back();
  cachedBytes_ -= capacity;
  return data;
}

void Allocator::releaseCache() {
  for (auto &[capacity, blocks] : cached_)
    for (void *data : blocks)
      backend_.deallocate(data, capacity);
  cached_.clear();
  cachedBytes_ = 0;
}

Buffer::~Buffer() {
  if (owner_)
    owner_->recycle(data_, capacity_);
  else if (lender_.release)
    lender_.release(lender_.state);
}

} // namespace sparse_mlir::runtime
