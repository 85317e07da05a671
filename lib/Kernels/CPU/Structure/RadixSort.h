// One parallel pass over the highest bits deals keys into buckets that fit the cache; each bucket
// is then sorted by one thread, from its lowest digit up.
#pragma once

#include "CountingSort.h"

namespace sparse_mlir::kernels::cpu {

struct Digit {
  int shift;
  int bits;

  int64_t values() const { return int64_t{1} << bits; }
  uint64_t of(uint64_t key) const { return key >> shift & (values() - 1); }
};

template <class Key, class Index>
struct [[gnu::packed, gnu::aligned(4)]] SortRecord {
  Key key;
  Index item;
};

/// Returns whichever of `records` and `spare` ends up sorted.
template <class Key, class Index>
const SortRecord<Key, Index> *sortInCache(SortRecord<Key, Index> *records, int64_t size,
                                          BitRange bits, SortRecord<Key, Index> *spare) {
  constexpr int kMostDigitBits = 13;
  int widest = std::clamp(bitsFor(size) + 1, 4, kMostDigitBits);
  for (int64_t passes = ceilDiv(bits.end - bits.begin, widest); passes > 0; --passes) {
    Digit digit{bits.begin, static_cast<int>(ceilDiv(bits.end - bits.begin, passes))};
    auto digitOf = [=](int64_t i) { return digit.of(records[i].key); };
    Index cursors[1 << kMostDigitBits];
    std::fill_n(cursors, digit.values(), 0);
    for (int64_t i = 0; i < size; ++i)
      ++cursors[digitOf(i)];
    Loops::scanSerially<Index>(cursors, cursors + digit.values(), 0);
    placeItems(0, size, cursors, digitOf, [=](int64_t i, Index slot) { spare[slot] = records[i]; });
    std::swap(records, spare);
    bits.begin += digit.bits;
  }
  return records;
}

/// The keys agree in all bits from this one up.
template <class KeyOf>
int varyingBits(Stream &stream, int64_t count, const KeyOf &keyOf, int mostBits) {
  uint64_t varying = 0;
  parallelFor(stream, count, kTaskWork, [&](int64_t begin, int64_t end) {
    if (static_cast<int>(std::bit_width(std::atomic_ref(varying).load())) >= mostBits)
      return;
    uint64_t bits = 0;
    for (int64_t i = begin; i < end; ++i)
      bits |= keyOf(i) ^ keyOf(0);
    Loops::setBits(varying, bits);
  });
  return static_cast<int>(std::bit_width(varying));
}

template <class Key, class Index, class KeyOf, class Take>
void Loops::sort(Stream &stream, int64_t count, BitRange bits, const KeyOf &keyOf, Index *order,
                 const Take &take) {
  using Record = SortRecord<Key, Index>;
  constexpr int64_t kBucketSize = 1 << 13;
  constexpr int kMostTopBits = 11;
  bits.end = std::max(bits.begin, varyingBits(stream, count, keyOf, bits.end));
  int topBits = std::min({bitsFor(count / kBucketSize), kMostTopBits, bits.end - bits.begin});
  bits.end -= topBits;
  Digit top{topBits == 0 ? 0 : bits.end, topBits};

  auto *records = stream.scratch<Record>(count);
  auto *starts = stream.scratch<Index>(top.values() + 1);
  auto bucketOf = [=](int64_t item) { return top.of(keyOf(item)); };
  CountingSort(stream, count, top.values(), bucketOf, starts)
      .finish([&](int64_t begin, int64_t end, Index *cursors) {
        placeItems(begin, end, cursors, bucketOf, [=](int64_t item, Index slot) {
          constexpr int kAhead = 8;
          __builtin_prefetch(records + slot + kAhead, 1);
          records[slot] = {keyOf(item), static_cast<Index>(item)};
        });
      });

  // A bucket far above the average gets a spare buffer of its own; the others share their thread's.
  int64_t sharedRoom = std::min(count, 4 * ceilDiv(count, top.values()));
  int64_t room = sharedRoom * (topBits == 0 ? 1 : threadCount(stream));
  auto *ownRoom = stream.scratch<int64_t>(top.values());
  for (int64_t bucket = 0; bucket < top.values(); ++bucket)
    if (int64_t size = starts[bucket + 1] - starts[bucket]; size > sharedRoom)
      ownRoom[bucket] = std::exchange(room, room + size);
  auto *spare = stream.scratch<Record>(room);

  parallelTasks(stream, top.values(), [&](int64_t bucket, int thread) {
    int64_t start = starts[bucket];
    int64_t size = starts[bucket + 1] - start;
    const Record *sorted =
        sortInCache(records + start, size, bits,
                    spare + (size > sharedRoom ? ownRoom[bucket] : thread * sharedRoom));
    const Take own = take;
    for (int64_t i = 0; i < size; ++i) {
      order[start + i] = sorted[i].item;
      own(start + i, sorted[i].key);
    }
  });
}

} // namespace sparse_mlir::kernels::cpu
