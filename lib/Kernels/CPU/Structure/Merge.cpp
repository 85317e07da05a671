#include "Kernels/Common/Structure/Merge.h"

#include "Kernels/CPU/Core/Loops.h"
#include "Rows.h"

#include <array>

#include "Kernels/CPU/Core/EachTarget.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int kTileSteps = 4096;
/// Each step of a merge depends on the last, so several parts of a tile are merged interleaved.
constexpr int kParts = 4;
constexpr int kPartSteps = kTileSteps / kParts;

template <class Index>
MergeSplit<int> splitPositions(int steps, const Position<Index> *a, int countA,
                               const Position<Index> *b, int countB) {
  return splitMerge(
      steps, countA, countB, [=](int i) { return a[i].key(); }, [=](int i) { return b[i].key(); });
}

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

  /// Passes the next distinct entry. Bit 0 of the result says that `a` has it, and bit 1 `b`.
  HWY_INLINE uint8_t step() {
    size_t takesA = a->key() <= b->key();
    size_t takesB = b->key() <= a->key();
    a += takesA;
    b += takesB;
    return takesA + 2 * takesB;
  }

  int64_t leastStepsTo(const Cursor &end) const { return std::max(end.a - a, end.b - b); }
};

template <class Index>
using Parts = std::array<Cursor<Index>, kParts>;

/// Not inlined, because it needs every register.
template <class Index>
HWY_NOINLINE Parts<Index> stepTogether(Parts<Index> cursors, uint8_t *sides, int64_t steps) {
  auto [first, second, third, fourth] = cursors;
  for (const uint8_t *end = sides + steps; sides < end; ++sides) {
    sides[0] = first.step();
    sides[kPartSteps] = second.step();
    sides[2 * kPartSteps] = third.step();
    sides[3 * kPartSteps] = fourth.step();
  }
  return {first, second, third, fourth};
}

/// Writes which sides have each merged entry, and returns the number of those entries.
template <class Index>
int mergePositions(const Position<Index> *a, int countA, const Position<Index> *b, int countB,
                   uint8_t *sides) {
  Parts<Index> cursors = {{{a, b}}};
  Parts<Index> ends;
  for (int part = 0; part < kParts; ++part) {
    auto split =
        splitPositions(std::min((part + 1) * kPartSteps, countA + countB), a, countA, b, countB);
    ends[part] = {a + split.a, b + split.b};
    if (part > 0)
      cursors[part] = ends[part - 1];
  }

  int64_t together = 0;
  for (int64_t steps = kPartSteps; steps >= kParts; together += steps) {
    for (int part = 0; part < kParts; ++part)
      steps = std::min(steps, cursors[part].leastStepsTo(ends[part]));
    cursors = stepTogether(cursors, sides + together, steps);
  }

  int size = 0;
  for (int part = 0; part < kParts; ++part) {
    std::memmove(sides + size, sides + part * kPartSteps, together);
    size += static_cast<int>(together);
    for (Cursor<Index> cursor = cursors[part]; cursor.leastStepsTo(ends[part]) > 0;)
      sides[size++] = cursor.step();
  }
  return size;
}

void storeWords(const uint8_t *sides, int side, int size, int64_t rank, SelectionWord *words) {
  for (int first = 0; first <= kTileSteps; first += kWordBits) {
    uint64_t bits = first < size ? Loops::packFlags(sides + first, side) : 0;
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
  uint8_t sides[kTileSteps + kWordBits];
  int size = mergePositions(positions, countA, positions + countA + 1, countB, sides);
  std::fill_n(sides + size, kWordBits, 0);
  tiles.sizes[tile] = size;
  int64_t firstWord = tile * wordsOfMergeTile(kTileSteps);
  storeWords(sides, 0, size, begin.a, tiles.a.tileWords + firstWord);
  storeWords(sides, 1, size, begin.b, tiles.b.tileWords + firstWord);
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
    uint64_t packed = 0;
    for (uint64_t next = 1; mask != 0; mask &= mask - 1, next *= 2)
      packed |= (bits & mask & -mask) != 0 ? next : 0;
    return packed;
#endif
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(MergeKernels, CommonMergeKernels<Device>)
