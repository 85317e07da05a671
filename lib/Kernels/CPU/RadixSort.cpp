// One parallel pass over the highest bits deals keys into buckets that fit the cache; each bucket
// is then sorted by one thread, from its lowest digit up.
#include "Loops.h"

namespace sparse_mlir::kernels::cpu {
namespace {

constexpr int kMaxDigitBits = 11;
constexpr int64_t kBucketSize = 1 << 13;

struct Digit {
  int shift;
  int bits;

  int64_t values() const { return int64_t{1} << bits; }
  uint64_t of(uint64_t key) const { return key >> shift & (values() - 1); }
};

template <class Key, class Index>
class RadixSort {
public:
  RadixSort(Stream &stream, const Key *keys, int64_t count, Key *sortedKeys, Index *order)
      : stream_(stream), keys_(keys), count_(count), sortedKeys_(sortedKeys), order_(order),
        records_(stream.scratch<Record>(count)) {}

  void run(BitRange bits) {
    bits.end = std::clamp(varyingBits(), bits.begin, bits.end);
    int topBits = std::min({bitsFor(count_ / kBucketSize), kMaxDigitBits, bits.end - bits.begin});
    Digit top{topBits == 0 ? 0 : bits.end - topBits, topBits};
    const Index *starts = deal(top);

    // A bucket far above the average gets room of its own, and the others share their thread's.
    int64_t sharedRoom = std::min(count_, 4 * ceilDiv(count_, top.values()));
    int64_t room = sharedRoom * (topBits == 0 ? 1 : threadCount(stream_));
    auto *ownRoom = stream_.scratch<int64_t>(top.values());
    for (int64_t bucket = 0; bucket < top.values(); ++bucket)
      if (int64_t size = starts[bucket + 1] - starts[bucket]; size > sharedRoom)
        ownRoom[bucket] = std::exchange(room, room + size);
    auto *spare = stream_.scratch<Record>(room);

    parallelTasks(stream_, top.values(), [&](int64_t bucket, int thread) {
      int64_t size = starts[bucket + 1] - starts[bucket];
      sortBucket(starts[bucket], size, {bits.begin, bits.end - topBits},
                 spare + (size > sharedRoom ? ownRoom[bucket] : thread * sharedRoom));
    });
  }

private:
  struct [[gnu::packed, gnu::aligned(4)]] Record {
    Key key;
    Index item;
  };

  /// The keys agree in all bits from this one up.
  int varyingBits() const {
    uint64_t varying = 0;
    parallelFor(stream_, count_, 4 * kTaskWork, [&](int64_t begin, int64_t end) {
      Key bits = 0;
      for (int64_t i = begin; i < end; ++i)
        bits |= keys_[i] ^ keys_[0];
      Loops::setBits(varying, bits);
    });
    return static_cast<int>(std::bit_width(varying));
  }

  /// Fills `records_`, and returns where each bucket begins and the last ends.
  const Index *deal(Digit digit) {
    int64_t grain = std::max(kTaskWork, ceilDiv(count_, 2 * threadCount(stream_)));
    int64_t tasks = ceilDiv(count_, grain);
    auto *cursors = stream_.scratch<Index>(tasks * digit.values());
    auto *starts = stream_.scratch<Index>(digit.values() + 1);
    parallelFor(stream_, count_, grain, [&, digit, keys = keys_](int64_t begin, int64_t end) {
      Index counts[1 << kMaxDigitBits];
      std::fill_n(counts, digit.values(), 0);
      for (int64_t i = begin; i < end; ++i)
        ++counts[digit.of(keys[i])];
      std::copy_n(counts, digit.values(), cursors + begin / grain * digit.values());
    });
    Index sum = 0;
    for (int64_t bucket = 0; bucket < digit.values(); ++bucket) {
      starts[bucket] = sum;
      for (int64_t task = 0; task < tasks; ++task)
        sum += std::exchange(cursors[task * digit.values() + bucket], sum);
    }
    starts[digit.values()] = sum;
    parallelFor(stream_, count_, grain, [&](int64_t begin, int64_t end) {
      scatter(keys_, begin, end, digit, cursors + begin / grain * digit.values(), records_);
    });
    return starts;
  }

  static void scatter(const Key *keys, int64_t begin, int64_t end, Digit digit, const Index *starts,
                      Record *records) {
    constexpr int kAhead = 8;
    Record *cursors[1 << kMaxDigitBits];
    for (int64_t bucket = 0; bucket < digit.values(); ++bucket)
      cursors[bucket] = records + starts[bucket];
    for (int64_t i = begin; i < end; ++i) {
      Record *slot = cursors[digit.of(keys[i])]++;
      __builtin_prefetch(slot + kAhead, 1);
      *slot = {keys[i], static_cast<Index>(i)};
    }
  }

  void sortBucket(int64_t start, int64_t size, BitRange bits, Record *spare) const {
    Record *records = records_ + start;
    int widest = std::clamp(bitsFor(size), 4, kMaxDigitBits);
    int passes = std::max<int>(1, ceilDiv(bits.end - bits.begin, widest));
    for (; passes > 1; --passes) {
      Digit digit{bits.begin, static_cast<int>(ceilDiv(bits.end - bits.begin, passes))};
      sortByDigit(records, size, digit,
                  [spare](Index slot, Record record) { spare[slot] = record; });
      std::swap(records, spare);
      bits.begin += digit.bits;
    }
    sortByDigit(records, size, {bits.begin, bits.end - bits.begin},
                [keys = sortedKeys_ + start, order = order_ + start](Index slot, Record record) {
                  keys[slot] = record.key;
                  order[slot] = record.item;
                });
  }

  template <class Place>
  static void sortByDigit(const Record *records, int64_t size, Digit digit, Place place) {
    Index cursors[1 << kMaxDigitBits];
    std::fill_n(cursors, digit.values(), 0);
    for (int64_t i = 0; i < size; ++i)
      ++cursors[digit.of(records[i].key)];
    for (Index value = 0, sum = 0; value < digit.values(); ++value)
      sum += std::exchange(cursors[value], sum);
    for (int64_t i = 0; i < size; ++i)
      place(cursors[digit.of(records[i].key)]++, records[i]);
  }

  Stream &stream_;
  const Key *keys_;
  int64_t count_;
  Key *sortedKeys_;
  Index *order_;
  Record *records_;
};

} // namespace

template <class Key, class Index>
void Loops::sort(Stream &stream, const Key *keys, int64_t count, BitRange bits, Key *sortedKeys,
                 Index *order) {
  RadixSort<Key, Index>(stream, keys, count, sortedKeys, order).run(bits);
}

template void Loops::sort(Stream &, const uint32_t *, int64_t, BitRange, uint32_t *, int32_t *);
template void Loops::sort(Stream &, const uint64_t *, int64_t, BitRange, uint64_t *, int32_t *);
template void Loops::sort(Stream &, const uint64_t *, int64_t, BitRange, uint64_t *, int64_t *);

} // namespace sparse_mlir::kernels::cpu
