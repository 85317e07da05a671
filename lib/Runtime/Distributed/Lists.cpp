#include "Lists.h"

#include "Runtime/Ops/Solve/Host.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::runtime {

void *allocateList(size_t bytes) {
  try {
    return hostMemory()->allocate(bytes);
  } catch (const Error &) {
    fail("out of memory on cpu: sharing rows among the ranks needs ",
         formatBytes(static_cast<double>(bytes)), " more, with a limit of ",
         formatBytes(static_cast<double>(hostAllocator().limit())));
  }
}

void freeList(void *data, size_t bytes) { hostMemory()->deallocate(data, bytes); }

void Distinct::dropRepeats() {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
}

void Distinct::listBits() {
  int64_t count = 0;
  for (Word &word : words_)
    word.before = std::exchange(count, count + std::popcount(word.bits));
  numbers.reserve(count);
  for (int64_t index = 0; index < std::ssize(words_); ++index)
    for (uint64_t bits = words_[index].bits; bits != 0; bits &= bits - 1)
      numbers.push_back(index * kBits + std::countr_zero(bits));
}

Delivery::Delivery(IndexList ranks) : sent(Ranks::all().size()), count_(std::ssize(ranks)) {
  for (int64_t rank : ranks)
    ++sent[rank];
  received = Ranks::all().swapCounts(sent);
  if (std::ranges::is_sorted(ranks))
    return;
  Counts next = startsOf(sent);
  slots_ = std::move(ranks);
  for (int64_t &slot : slots_)
    slot = next[slot]++;
}

Delivery Delivery::toOwners(const Counts &starts, std::span<const int64_t> numbers) {
  return Delivery(
      listOf(std::ssize(numbers), [&](int64_t at) { return ownerOf(starts, numbers[at]); }));
}

RemoteElements::RemoteElements(const Counts &starts, std::span<const int64_t> numbers)
    : delivery(Delivery::toOwners(starts, numbers)),
      asked(delivery.send([&](int64_t at) { return numbers[at]; })) {
  int64_t first = starts[Ranks::all().rank()];
  for (int64_t &element : asked)
    element -= first;
}

} // namespace sparse_mlir::runtime
