// Values are expanded to, or compressed from, the 64 positions of one selection word at a time,
// through buffers that stay in L1.
#include "Kernels/Common/Structure/Realign.h"

#include "Kernels/CPU/Core/Loops.h"
#include "Kernels/CPU/Core/Prefetch.h"
#include "Kernels/CPU/Core/Shuffles.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

using ShuffleTag = hn::CappedTag<int32_t, kShuffleLanes>;

template <class T>
constexpr bool kShuffles = kHasAvx && (sizeof(T) == 4 || sizeof(T) == 8);

/// Expands `from` to the set bits, with `fillers` elsewhere. It may read 64 elements in any case.
template <class T>
HWY_INLINE void spreadWord(uint64_t bits, const T *from, const T *fillers, T *to) {
  if constexpr (kShuffles<T>) {
    const auto &table = kShuffleTable<sizeof(T) / 4>;
    ShuffleTag d;
    auto filler = hn::LoadU(d, reinterpret_cast<const int32_t *>(fillers));
    HWY_UNROLL(8)
    for (int first = 0; first < kWordBits; first += table.kElements) {
      uint64_t set = (bits >> first) % table.kSets;
      auto lanes = hn::Load(d, table.spread[set]);
      auto spread = hn::TableLookupLanes(hn::LoadU(d, reinterpret_cast<const int32_t *>(from)),
                                         hn::IndicesFromVec(d, hn::Max(lanes, hn::Zero(d))));
      hn::StoreU(hn::IfNegativeThenElse(lanes, filler, spread), d,
                 reinterpret_cast<int32_t *>(to + first));
      from += countBits(set);
    }
  } else {
    for (int bit = 0; bit < kWordBits; ++bit)
      to[bit] = *fillers;
    for (; bits != 0; bits &= bits - 1)
      to[std::countr_zero(bits)] = *from++;
  }
}

/// Compresses the elements at the set bits, and returns their end. It may read and write all 64.
template <class T>
HWY_INLINE T *packWord(uint64_t bits, const T *from, T *to) {
  if constexpr (kShuffles<T>) {
    const auto &table = kShuffleTable<sizeof(T) / 4>;
    ShuffleTag d;
    HWY_UNROLL(8)
    for (int first = 0; first < kWordBits; first += table.kElements) {
      uint64_t set = (bits >> first) % table.kSets;
      auto values = hn::LoadU(d, reinterpret_cast<const int32_t *>(from + first));
      hn::StoreU(hn::TableLookupLanes(values, hn::SetTableIndices(d, table.pack[set])), d,
                 reinterpret_cast<int32_t *>(to));
      to += countBits(set);
    }
  } else {
    for (; bits != 0; bits &= bits - 1)
      *to++ = from[std::countr_zero(bits)];
  }
  return to;
}

/// Returns 64 elements that are safe to read, of which the first `count` are those of `from`.
template <class T>
HWY_INLINE const T *padded(const T *from, int64_t count, T *room) {
  if (HWY_LIKELY(count >= kWordBits))
    return from;
  std::copy_n(from, count, room);
  return room;
}

/// One side's values at the positions of a word.
template <class T>
class Spreader {
public:
  Spreader(const SelectedValues &side, T filler)
      : selection_(side.selection), values_(static_cast<const T *>(side.data)) {
    std::ranges::fill(fillers_, filler);
  }

  HWY_INLINE const T *spread(SelectionWord word) {
    if (word.bits == 0)
      return fillers_;
    const T *from = padded(values_ + word.rank, selection_.count - word.rank, tail_);
    if (~word.bits == 0)
      return from;
    spreadWord(word.bits, from, fillers_, spread_);
    return spread_;
  }

private:
  SelectionView selection_;
  const T *values_;
  alignas(64) T fillers_[kWordBits];
  alignas(64) T tail_[kWordBits] = {};
  alignas(64) T spread_[kWordBits];
};

template <class T>
HWY_INLINE void combineWord(Combination combination, const T *a, const T *b, bool streams, T *to) {
  if constexpr (kIsFloat<T>) {
    WideTag<T> d;
    for (size_t i = 0; i < kWordBits; i += hn::Lanes(d)) {
      auto x = loadWide(d, a + i);
      auto y = loadWide(d, b + i);
      auto sum = combination == Combination::Subtract ? hn::Sub(x, y) : hn::Add(x, y);
      if (streams)
        streamNarrow(sum, d, to + i);
      else
        storeNarrow(sum, d, to + i);
    }
  } else {
    for (int i = 0; i < kWordBits; ++i)
      to[i] = combined(combination, a[i], b[i]);
  }
}

template <class T>
void combineRun(Combination combination, SelectedValues lhs, SelectedValues rhs, int64_t begin,
                int64_t end, T *result) {
  bool streams = lhs.selection.size * static_cast<int64_t>(sizeof(T)) >= kStreamingBytes &&
                 result != lhs.data && result != rhs.data;
  Spreader<T> a(lhs, absent<T>(combination));
  Spreader<T> b(rhs, absent<T>(combination));
  alignas(64) T buffer[kWordBits];
  for (int64_t first = begin; first < end; first += kWordBits) {
    SelectionWord wordA = lhs.selection.word(first / kWordBits);
    SelectionWord wordB = rhs.selection.word(first / kWordBits);
    uint64_t neither = combination == Combination::Add ? ~(wordA.bits | wordB.bits) : 0;
    bool isDirect = neither == 0 && first + kWordBits <= end;
    combineWord(combination, a.spread(wordA), b.spread(wordB), streams && isDirect,
                isDirect ? result + first : buffer);
    if (isDirect)
      continue;
    for (; neither != 0; neither &= neither - 1)
      buffer[std::countr_zero(neither)] = T{};
    std::copy_n(buffer, std::min<int64_t>(kWordBits, end - first), result + first);
  }
  if (streams)
    hwy::FlushStream();
}

constexpr int64_t kPackedRun = 1024;

/// At most `kPackedRun` positions.
template <class T>
void packRun(const T *values, SelectedValues side, int64_t begin, int64_t end, bool streams) {
  if (side.selection.count == 0)
    return;
  alignas(64) T buffer[kPackedRun];
  T tail[kWordBits] = {};
  int64_t rank = side.selection.rank(begin);
  T *to = static_cast<T *>(side.data) + rank;
  T *packed = buffer;
  for (int64_t first = begin; first < end; first += kWordBits) {
    // Memory would idle while this loop runs.
    prefetchRow(values, (first + kPackedRun) / kWordBits, kWordBits * sizeof(T));
    if (!streams)
      prefetchRow(to + (packed - buffer), 0, kWordBits * sizeof(T));
    packed = packWord(side.selection.word(first / kWordBits).bits,
                      padded(values + first, end - first, tail), packed);
  }
  int64_t bytes = (side.selection.rank(end) - rank) * sizeof(T);
  if (streams)
    streamBytes(to, buffer, bytes);
  else
    std::memcpy(to, buffer, bytes);
}

template <class T>
void splitRun(const T *values, const SelectedValues &lhs, const SelectedValues &rhs, int64_t begin,
              int64_t end) {
  bool streams = (lhs.selection.count + rhs.selection.count) * static_cast<int64_t>(sizeof(T)) >=
                 kStreamingBytes;
  for (int64_t first = begin; first < end; first += kPackedRun)
    for (const SelectedValues *side : {&lhs, &rhs})
      packRun(values, *side, first, std::min(first + kPackedRun, end), streams);
  if (streams)
    hwy::FlushStream();
}

struct Device : Loops {
  template <class T>
  static void combine(Stream &stream, Combination combination, const SelectedValues &lhs,
                      const SelectedValues &rhs, T *result) {
    parallelFor(stream, lhs.selection.size, kTaskWork, [&](int64_t begin, int64_t end) {
      combineRun(combination, lhs, rhs, begin, end, result);
    });
  }

  template <class Word>
  static void split(Stream &stream, const Word *values, const SelectedValues &lhs,
                    const SelectedValues &rhs) {
    parallelFor(stream, lhs.selection.size, kTaskWork,
                [&](int64_t begin, int64_t end) { splitRun(values, lhs, rhs, begin, end); });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(RealignKernels, CommonRealignKernels<Device>)
