#include "../Common/Merge.h"

#include "Family.h"
#include "Loops.h"
#include "Rows.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Merge.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int kTileSteps = 4096;
/// A step of a merge waits for the one before, so several parts of a tile take turns.
constexpr int kParts = 4;
constexpr int kPartSteps = kTileSteps / kParts;

/// For each distinct entry, 1 if a side has it and else 0.
struct Flags {
  alignas(64) uint8_t a[kTileSteps + kWordBits];
  alignas(64) uint8_t b[kTileSteps + kWordBits];
};

template <class Index>
void loadPositions(const MergeSide<Index> &side, Index row, Index begin, Index end,
                   Position<Index> *HWY_RESTRICT positions) {
  Index derived[kTileSteps + 1];
  if (side.offsets)
    fillRows(side.offsets, row, begin, end, derived);
  const Index *rows = side.offsets ? derived : side.rows + begin;
  const Index *columns = side.columns + begin;
  for (int64_t i = 0; i < end - begin; ++i)
    positions[i] = {columns[i], rows[i]};
  positions[end - begin] = Position<Index>::beyondAll();
}

template <class Index>
struct Cursor {
  const Position<Index> *a;
  const Position<Index> *b;

  HWY_INLINE void step(Flags &flags, int64_t place) {
    bool takesA = a->key() <= b->key();
    bool takesB = b->key() <= a->key();
    flags.a[place] = takesA;
    flags.b[place] = takesB;
    a += takesA;
    b += takesB;
  }

  int64_t leastStepsTo(const Cursor &end) const { return std::max(end.a - a, end.b - b); }
};

/// Returns the number of distinct entries.
template <class Index>
int mergePositions(const Position<Index> *a, int countA, const Position<Index> *b, int countB,
                   Flags &flags) {
  Cursor<Index> cursors[kParts] = {{a, b}};
  Cursor<Index> ends[kParts];
  for (int part = 0; part < kParts; ++part) {
    auto split =
        splitPositions(std::min((part + 1) * kPartSteps, countA + countB), a, countA, b, countB);
    ends[part] = {a + split.a, b + split.b};
    if (part > 0)
      cursors[part] = ends[part - 1];
  }

  int64_t together = 0;
  for (int64_t steps = kPartSteps; steps >= kParts;) {
    for (int part = 0; part < kParts; ++part)
      steps = std::min(steps, cursors[part].leastStepsTo(ends[part]));
    auto [first, second, third, fourth] = cursors;
    for (int64_t end = together + steps; together < end; ++together) {
      first.step(flags, together);
      second.step(flags, together + kPartSteps);
      third.step(flags, together + 2 * kPartSteps);
      fourth.step(flags, together + 3 * kPartSteps);
    }
    std::ranges::copy(std::array{first, second, third, fourth}, cursors);
  }

  int size = 0;
  for (int part = 0; part < kParts; ++part) {
    std::memmove(flags.a + size, flags.a + part * kPartSteps, together);
    std::memmove(flags.b + size, flags.b + part * kPartSteps, together);
    size += static_cast<int>(together);
    for (Cursor<Index> cursor = cursors[part]; cursor.leastStepsTo(ends[part]) > 0;)
      cursor.step(flags, size++);
  }
  return size;
}

void storeWords(uint8_t *flags, int size, int64_t rank, SelectionWord *words) {
  std::fill_n(flags + size, kWordBits, 0);
  for (int first = 0; first <= kTileSteps; first += kWordBits) {
    uint64_t bits = first < size ? Loops::packFlags(flags + first) : 0;
    *words++ = {bits, rank};
    rank += countBits(bits);
  }
}

template <class Index>
void mergeTile(const MergeTiles<Index> &tiles, int64_t tile) {
  auto [begin, row] = tiles.cuts[tile];
  MergeSplit<Index> end = tiles.cuts[tile + 1].split;
  auto countA = static_cast<int>(end.a - begin.a);
  auto countB = static_cast<int>(end.b - begin.b);
  Position<Index> positions[kTileSteps + 3];
  loadPositions(tiles.a, row, begin.a, end.a, positions);
  loadPositions(tiles.b, row, begin.b, end.b, positions + countA + 1);
  Flags flags;
  int size = mergePositions(positions, countA, positions + countA + 1, countB, flags);
  tiles.sizes[tile] = size;
  int64_t firstWord = tile * selectionWords(kTileSteps);
  storeWords(flags.a, size, begin.a, tiles.a.tileWords + firstWord);
  storeWords(flags.b, size, begin.b, tiles.b.tileWords + firstWord);
}

struct Device : Loops {
  static constexpr int64_t kTileSize = kTileSteps;

  template <class Index>
  static void mergeTiles(Stream &stream, const MergeTiles<Index> &tiles) {
    forEach(stream, tiles.count, [&](int64_t tile) { mergeTile(tiles, tile); }, 2 * kTileSize);
  }

  static uint64_t extractBits(uint64_t bits, uint64_t mask) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
    return _pext_u64(bits, mask);
#else
    return extractBitByBit(bits, mask);
#endif
  }
};

} // namespace

const KernelFamily *mergeKernels() { return instanceOf<CommonMergeKernels<Device>>(); }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SPARSE_REGISTER_CPU_KERNELS(MergeKernels, mergeKernels)
#endif
