// Lists on the host, of which the ranks make their plans, and how ranks send them to each other.
#pragma once

#include "sparse-mlir/Runtime/Distributed/Ranks.h"

#include <bit>

namespace sparse_mlir::runtime {

void *allocateList(size_t bytes);
void freeList(void *data, size_t bytes);

/// Its memory counts against the CPU's limit.
template <class T>
struct ListAllocator {
  using value_type = T; // NOLINT(readability-identifier-naming)

  ListAllocator() = default;
  template <class Other>
  ListAllocator(const ListAllocator<Other> &) {}

  T *allocate(size_t count) { return static_cast<T *>(allocateList(count * sizeof(T))); }
  void deallocate(T *data, size_t count) { freeList(data, count * sizeof(T)); }
  bool operator==(const ListAllocator &) const = default;
};

template <class T>
using HostList = std::vector<T, ListAllocator<T>>;
using IndexList = HostList<int64_t>;

/// `itemOf(0)`, `itemOf(1)`, and so on.
template <class ItemOf>
auto listOf(int64_t count, const ItemOf &itemOf) {
  HostList<std::decay_t<decltype(itemOf(count))>> items(count);
  for (int64_t at = 0; at < count; ++at)
    items[at] = itemOf(at);
  return items;
}

/// The rank whose range holds `number`.
inline int64_t ownerOf(const Counts &starts, int64_t number) {
  // Without branches, which numbers in no order would defeat.
  int64_t owner = 0;
  for (int64_t left = std::ssize(starts) - 1; left > 1; left -= left / 2)
    owner += starts[owner + left / 2] <= number ? left / 2 : 0;
  return owner;
}

/// Collective.
inline int64_t sumOverRanks(int64_t own) { return startsOf(Ranks::all().allGather(own)).back(); }

/// The distinct ones among some numbers below `bound`, and the position of each among those.
class Distinct {
public:
  template <class Number>
  Distinct(int64_t count, int64_t bound, const Number &number) {
    // A bit for each possible number, unless there are few.
    if (count < bound / kBits) {
      numbers = listOf(count, [&](int64_t at) -> int64_t { return number(at); });
      dropRepeats();
      return;
    }
    words_.resize(bound / kBits + 1);
    for (int64_t at = 0; at < count; ++at) {
      auto each = static_cast<uint64_t>(number(at));
      words_[each / kBits].bits |= uint64_t{1} << each % kBits;
    }
    listBits();
  }

  int64_t positionOf(int64_t number) const {
    if (words_.empty())
      return std::ranges::lower_bound(numbers, number) - numbers.begin();
    auto [bits, before] = words_[number / kBits];
    return before + std::popcount(bits & ((uint64_t{1} << number % kBits) - 1));
  }

  /// Ascending.
  IndexList numbers;

private:
  static constexpr int64_t kBits = 64;
  struct Word {
    uint64_t bits;
    int64_t before;
  };

  void dropRepeats();
  void listBits();

  HostList<Word> words_;
};

/// An all-to-all in which each item of a list goes to a rank of its own, and can get an answer.
/// All functions are collective.
class Delivery {
public:
  /// `ranks` has the rank of each item.
  explicit Delivery(IndexList ranks);
  /// Each item goes to the rank whose range holds its number.
  static Delivery toOwners(const Counts &starts, std::span<const int64_t> numbers);

  /// Sends each `itemOf(at)`. What arrives is in the order of the ranks, and then of their lists.
  template <class ItemOf>
  auto send(const ItemOf &itemOf) const {
    HostList<std::decay_t<decltype(itemOf(count_))>> outbox(count_);
    for (int64_t at = 0; at < count_; ++at)
      outbox[slotOf(at)] = itemOf(at);
    return exchange(outbox, sent, received);
  }

  /// Takes an answer for each item that has arrived, and gives those to this rank's items.
  template <class T>
  HostList<T> reply(const HostList<T> &answers) const {
    HostList<T> inbox = exchange(answers, received, sent);
    if (slots_.empty())
      return inbox;
    return listOf(count_, [&](int64_t at) { return inbox[slots_[at]]; });
  }

  /// The position of an item among all that this rank sends, rank by rank.
  int64_t slotOf(int64_t item) const { return slots_.empty() ? item : slots_[item]; }

  Counts sent, received;

private:
  template <class T>
  static HostList<T> exchange(const HostList<T> &items, const Counts &outgoing,
                              const Counts &incoming) {
    HostList<T> arrived(startsOf(incoming).back());
    Ranks::all().exchangeOnHost(items.data(), outgoing, arrived.data(), incoming, sizeof(T));
    return arrived;
  }

  int64_t count_;
  /// Empty if the items are in the order of their ranks.
  IndexList slots_;
};

/// Reads and writes some elements of a list that is divided over the ranks. All functions are
/// collective.
class RemoteElements {
public:
  RemoteElements(const Counts &starts, std::span<const int64_t> numbers);

  /// The elements of those `numbers`, where `own` is this rank's part of the list.
  template <class T>
  HostList<T> read(const HostList<T> &own) const {
    return delivery.reply(listOf(std::ssize(asked), [&](int64_t at) { return own[asked[at]]; }));
  }

  /// Calls `take(element, itemOf(at))` on the rank that has the element of each number, in a fixed
  /// order. `element` counts from that rank's first.
  template <class ItemOf, class Take>
  void write(const ItemOf &itemOf, const Take &take) const {
    auto items = delivery.send(itemOf);
    for (size_t at = 0; at < items.size(); ++at)
      take(asked[at], items[at]);
  }

  Delivery delivery;
  /// For each number that has arrived, its element on this rank.
  IndexList asked;
};

} // namespace sparse_mlir::runtime
