// The *items* of a sample are its nodes and then its *slots*, each of which holds a drawn entry or
// is empty. An item's *key* is its number in the graph. The distinct keys are ranked without a
// sort, in a trie of bitmaps: each level has a word for each bit that is set in the level above. No
// level is much larger than the items, and a graph that is not vast beside them needs only one.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "Subsets.h"
#include "sparse-mlir/Kernels/Core/Selection.h"
#include "sparse-mlir/Kernels/Random/Sampling.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

/// On the CPU, starts to load an element of the graph. Any position will do.
SPARSE_INLINE void prefetchIndex([[maybe_unused]] Array array, [[maybe_unused]] int64_t position) {
#ifndef __CUDACC__
  uintptr_t offset = static_cast<uintptr_t>(position) * (array.dtype == DType::I32 ? 4 : 8);
  __builtin_prefetch(
      reinterpret_cast<const void *>(reinterpret_cast<uintptr_t>(array.data) + offset));
#endif
}

/// The entries of one of the graph's rows.
struct GraphRow {
  /// A node that is out of range has none.
  SPARSE_INLINE GraphRow(const PatternView &graph, int64_t node) {
    if (node < 0 || node >= graph.rowCount)
      return;
    IndexArray offsets(graph.offsets), rows(graph.rows);
    auto startOf = [&](int64_t row) {
      return offsets ? offsets[row]
                     : partitionPoint(0, graph.nnz, [&](int64_t at) { return rows[at] < row; });
    };
    first = startOf(node);
    length = startOf(node + 1) - first;
  }

  int64_t first = 0, length = 0;
};

template <class Index>
struct TrieLevel {
  /// The bits of a key that choose its place in a word.
  static constexpr int kBits = 6;

  /// Only the last level tells the nodes from the other keys.
  struct Word {
    uint64_t nodes, reached;

    SPARSE_INLINE uint64_t others() const { return reached & ~nodes; }
  };

  /// How many of a key's bits are left to the levels below.
  int shift;
  int64_t wordCount;
  Word *words;
  /// Prefix sums of the others in each word. In the last level they run on over the nodes in each
  /// word, and then over the lengths of the block's rows.
  Index *sums;
  /// The word of each item. The first level needs none, as the keys' high bits say it.
  Index *wordsOfItems;

  SPARSE_INLINE int64_t wordOf(int64_t item, int64_t key) const {
    return wordsOfItems ? wordsOfItems[item] : key >> shift >> kBits;
  }
  SPARSE_INLINE int placeOf(int64_t key) const { return key >> shift & (kWordBits - 1); }

  SPARSE_INLINE Index rankAmongOthers(int64_t word, int64_t key) const {
    return sums[word] + countBits(lowBits(words[word].others(), placeOf(key)));
  }
  SPARSE_INLINE Index rankAmongNodes(int64_t word, int64_t key) const {
    return sums[wordCount + word] - sums[wordCount] +
           countBits(lowBits(words[word].nodes, placeOf(key)));
  }
  SPARSE_INLINE Index offsetOf(int64_t row) const {
    return sums[2 * wordCount + row] - sums[2 * wordCount];
  }
};

/// The loops of a device, and prefix sums of a function. A device may have a quicker way, for which
/// it can ask for some zeros of scratch.
template <class Loops>
struct SamplingLoops : Loops {
  static int64_t zerosForScan(int64_t /*count*/) { return 0; }

  template <class T, class ValueOf>
  static void scanOf(Stream &stream, int64_t count, ValueOf valueOf, uint64_t * /*zeros*/,
                     T *sums) {
    Loops::forEach(stream, count, [=] SPARSE_DEVICE(int64_t i) { sums[i] = valueOf(i); });
    Loops::scan(stream, sums, count);
  }
};

/// Its functions are static and public, as CUDA requires of those that hold device lambdas.
template <class Loops, class Index>
struct Sampler {
  using Level = TrieLevel<Index>;

  struct Slots {
    int64_t count;
    /// The entry of the graph in each slot, or -1.
    Index *entries;
    /// How many entries each row has drawn.
    Index *lengths;
  };

  /// What a level's `sums` add up.
  struct Terms {
    Level level;
    int64_t rows;
    const Index *lengths;

    SPARSE_INLINE Index operator()(int64_t place) const {
      int64_t words = level.wordCount;
      if (place < 2 * words)
        return countBits(place < words ? level.words[place].others()
                                       : level.words[place - words].nodes);
      return place - 2 * words < rows ? lengths[place - 2 * words] : 0;
    }
  };

  static void run(Stream &stream, const SamplingProblem &problem,
                  FunctionRef<SampledBlock(const SampleSizes &)> allocate) {
    Slots slots = problem.isPadded ? drawPadded(stream, problem) : drawPacked(stream, problem);
    int64_t items = problem.nodeCount + slots.count;
    auto *keys = stream.scratch<Index>(items);
    Level level = buildTrie(stream, problem, slots, keys);
    auto *rowsByRank = stream.scratch<Index>(problem.nodeCount);
    SampleSizes sizes = rankNodes(stream, problem.nodeCount, keys, level, rowsByRank);
    SampledBlock block = allocate(sizes);
    renumber(stream, problem.nodeCount, items, level, rowsByRank, keys, block);
    if (problem.isPadded)
      sortPadded(stream, static_cast<Index>(problem.k), slots, keys + problem.nodeCount, block);
    else
      sortPacked(stream, problem.nodeCount, problem.nodeCount + sizes.others, slots,
                 keys + problem.nodeCount, block);
  }

  static Slots drawPadded(Stream &stream, SamplingProblem problem) {
    auto k = static_cast<int>(problem.k);
    int64_t count = problem.nodeCount * k;
    Slots slots{count, stream.scratch<Index>(count), stream.scratch<Index>(problem.nodeCount)};
    auto draw = [=] SPARSE_DEVICE(int64_t row) {
      constexpr int64_t kAhead = 8;
      if (row + kAhead < problem.nodeCount)
        prefetchIndex(problem.graph.offsets, IndexArray(problem.nodes)[row + kAhead]);
      int64_t node = IndexArray(problem.nodes)[row];
      GraphRow stored(problem.graph, node);
      Index *entries = slots.entries + row * k;
      auto first = static_cast<Index>(stored.first);
      slots.lengths[row] = static_cast<Index>(stored.length < k ? stored.length : k);
      if (stored.length <= k) {
        for (int step = 0; step < k; ++step)
          entries[step] = step < stored.length ? first + step : -1;
        return;
      }
      Index taken[kMostPaddedSlots];
      Subset(problem.random, node, stored.length, k).takeInTurn(k, taken);
      for (int step = 0; step < k; ++step)
        entries[step] = first + taken[step];
    };
    Loops::forEach(stream, problem.nodeCount, draw, 64 + 8 * k);
    return slots;
  }

  static Slots drawPacked(Stream &stream, SamplingProblem problem) {
    int64_t rows = problem.nodeCount, k = problem.k;
    auto *lengths = stream.scratch<Index>(rows);
    auto *starts = stream.scratch<Index>(rows + 1);
    Loops::forEach(stream, rows, [=] SPARSE_DEVICE(int64_t row) {
      int64_t length = GraphRow(problem.graph, IndexArray(problem.nodes)[row]).length;
      starts[row] = lengths[row] = static_cast<Index>(length < k ? length : k);
    });
    stream.setBytes(starts + rows, 0, sizeof(Index));
    Loops::scan(stream, starts, rows + 1);
    int64_t count = stream.read(starts + rows);
    auto *entries = stream.scratch<Index>(count);
    auto *candidates = stream.scratch<uint64_t>(count);
    auto *repeats = stream.scratch<bool>(count);

    // The first pass finds which steps repeat a candidate, and the second what each step takes.
    for (bool isFirstPass : {true, false}) {
      auto draw = [=] SPARSE_DEVICE(int64_t slot) {
        Index row = rowOf<Index>(starts, static_cast<Index>(slot), 0, static_cast<Index>(rows - 1));
        int64_t node = IndexArray(problem.nodes)[row], position = slot - starts[row];
        GraphRow stored(problem.graph, node);
        if (stored.length > k) {
          Subset subset(problem.random, node, stored.length, k);
          position = isFirstPass ? subset.candidate(position)
                                 : subset.takenAt(position, repeats + starts[row]);
        }
        candidates[slot] = entries[slot] = static_cast<Index>(stored.first + position);
      };
      Loops::forEach(stream, count, draw, 64);
      if (isFirstPass)
        markRepeats(stream, candidates, count, problem.graph.nnz, repeats);
    }
    return {count, entries, lengths};
  }

  static void markRepeats(Stream &stream, uint64_t *keys, int64_t count, int64_t bound,
                          bool *repeats) {
    const int64_t *order = sortKeys(stream, keys, count, bound);
    Loops::forEach(stream, count, [=] SPARSE_DEVICE(int64_t place) {
      repeats[order[place]] = place > 0 && keys[place] == keys[place - 1];
    });
  }

  /// Stable and in place. Gives where each key came from.
  static const int64_t *sortKeys(Stream &stream, uint64_t *keys, int64_t count, int64_t bound) {
    auto *order = stream.scratch<int64_t>(count);
    auto keyOf = [=] SPARSE_DEVICE(int64_t i) { return keys[i]; };
    auto take = [=] SPARSE_DEVICE(int64_t i, uint64_t key) { keys[i] = key; };
    if (count > 0)
      Loops::template sort<uint64_t>(stream, count, {0, bitsFor(bound)}, keyOf, order, take);
    return order;
  }

  /// Fills `keys`, with -1 for an empty slot or a bad node. Gives the last level.
  static Level buildTrie(Stream &stream, const SamplingProblem &problem, const Slots &slots,
                         Index *keys) {
    int64_t rows = problem.nodeCount, items = rows + slots.count;
    auto wordsFor = [&](int shift) {
      return (problem.graph.rowCount >> shift >> Level::kBits) + 1;
    };
    int shift = 0;
    while (wordsFor(shift) > 2 * items + 1)
      shift += Level::kBits;
    for (Level above{};; shift -= Level::kBits) {
      int64_t wordCount = above.words ? std::min(wordsFor(shift), items + 1) : wordsFor(shift);
      int64_t sumCount = shift > 0 ? wordCount : 2 * wordCount + rows + 1;
      // One fill clears the words, and after them the scratch of the scan.
      int64_t cleared = 2 * wordCount + Loops::zerosForScan(sumCount);
      auto *zeros = stream.scratch<uint64_t>(cleared);
      stream.setBytes(zeros, 0, cleared * static_cast<int64_t>(sizeof(uint64_t)));
      Level level{shift, wordCount, reinterpret_cast<typename Level::Word *>(zeros),
                  stream.scratch<Index>(sumCount),
                  above.words ? stream.scratch<Index>(items) : nullptr};
      mark(stream, problem, slots, keys, above, level);
      Loops::scanOf(stream, sumCount, Terms{level, rows, slots.lengths}, zeros + 2 * wordCount,
                    level.sums);
      if (shift == 0)
        return level;
      above = level;
    }
  }

  /// With no level `above`, it first reads the keys.
  static void mark(Stream &stream, SamplingProblem problem, Slots slots, Index *keys, Level above,
                   Level level) {
    int64_t rows = problem.nodeCount;
    auto markRun = [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      // In a loop of their own, the loads need not wait for the atomic writes.
      for (int64_t item = begin; !above.words && item < end; ++item) {
        constexpr int64_t kAhead = 96;
        if (item >= rows && item + kAhead < end)
          prefetchIndex(problem.graph.columns, slots.entries[item - rows + kAhead]);
        int64_t key = -1;
        if (item < rows)
          key = IndexArray(problem.nodes)[item];
        else if (Index entry = slots.entries[item - rows]; entry >= 0)
          key = IndexArray(problem.graph.columns)[entry];
        keys[item] = static_cast<Index>(key >= 0 && key < problem.graph.rowCount ? key : -1);
      }
      for (int64_t item = begin; item < end; ++item) {
        Index key = keys[item];
        if (key < 0)
          continue;
        if (above.words)
          level.wordsOfItems[item] = above.rankAmongOthers(above.wordOf(item, key), key);
        auto &word = level.words[level.wordOf(item, key)];
        uint64_t &bits = item < rows && level.shift == 0 ? word.nodes : word.reached;
        uint64_t bit = uint64_t{1} << level.placeOf(key);
        if (((bits | word.nodes) & bit) == 0)
          Loops::setBits(bits, bit);
      }
    };
    Loops::forEachRun(stream, rows + slots.count, markRun, 8);
  }

  /// Lists the block's rows in the order of their nodes, and waits for the sizes.
  static SampleSizes rankNodes(Stream &stream, int64_t rows, const Index *keys, Level level,
                               Index *rowsByRank) {
    auto *sizes = stream.scratch<SampleSizes>(1);
    auto rank = [=] SPARSE_DEVICE(int64_t row) {
      if (row == rows) {
        Index others = level.sums[level.wordCount];
        *sizes = {level.offsetOf(rows), others, level.sums[2 * level.wordCount] - others};
      } else if (Index key = keys[row]; key >= 0) {
        rowsByRank[level.rankAmongNodes(level.wordOf(row, key), key)] = static_cast<Index>(row);
      }
    };
    Loops::forEach(stream, rows + 1, rank, 4);
    return stream.read(sizes);
  }

  /// Turns the slots' keys into the block's columns, and fills its offsets and its sources.
  static void renumber(Stream &stream, int64_t rows, int64_t items, Level level,
                       const Index *rowsByRank, Index *keys, SampledBlock block) {
    auto renumberItem = [=] SPARSE_DEVICE(int64_t item) {
      if (item <= rows)
        static_cast<Index *>(block.offsets.data)[item] = level.offsetOf(item);
      Index key = item < items ? keys[item] : -1;
      if (key < 0)
        return;
      if (item < rows) {
        block.sources[item] = key;
        return;
      }
      int64_t word = level.wordOf(item, key);
      if ((level.words[word].nodes >> level.placeOf(key) & 1) != 0) {
        keys[item] = rowsByRank[level.rankAmongNodes(word, key)];
      } else {
        keys[item] = static_cast<Index>(rows) + level.rankAmongOthers(word, key);
        // All the slots with this key write the same.
        block.sources[keys[item]] = key;
      }
    };
    Loops::forEach(stream, items + 1, renumberItem, 8);
  }

  /// An entry's place in a short row is the number of smaller columns.
  static void sortPadded(Stream &stream, Index k, Slots slots, const Index *columns,
                         SampledBlock block) {
    auto place = [=] SPARSE_DEVICE(int64_t slot) {
      Index column = columns[slot];
      if (column < 0)
        return;
      Index row = static_cast<Index>(slot) / k;
      Index entry = static_cast<const Index *>(block.offsets.data)[row];
      for (Index other = row * k, end = other + slots.lengths[row]; other < end; ++other)
        entry += columns[other] < column ? 1 : 0;
      static_cast<Index *>(block.columns.data)[entry] = column;
      static_cast<Index *>(block.picks.data)[entry] = slots.entries[slot];
    };
    Loops::forEach(stream, slots.count, place, 8);
  }

  static void sortPacked(Stream &stream, int64_t rows, int64_t sourceCount, Slots slots,
                         const Index *columns, SampledBlock block) {
    auto *positions = stream.scratch<uint64_t>(slots.count);
    const Index *offsets = block.offsets.as<Index>();
    Loops::forEach(stream, slots.count, [=] SPARSE_DEVICE(int64_t slot) {
      Index row = rowOf<Index>(offsets, static_cast<Index>(slot), 0, static_cast<Index>(rows - 1));
      positions[slot] = row * sourceCount + columns[slot];
    });
    const int64_t *order = sortKeys(stream, positions, slots.count, rows * sourceCount);
    Loops::forEach(stream, slots.count, [=] SPARSE_DEVICE(int64_t entry) {
      static_cast<Index *>(block.columns.data)[entry] = columns[order[entry]];
      static_cast<Index *>(block.picks.data)[entry] = slots.entries[order[entry]];
    });
  }
};

template <class Loops>
struct CommonSamplingKernels final : SamplingKernels {
  void sample(Stream &stream, const SamplingProblem &problem,
              FunctionRef<SampledBlock(const SampleSizes &)> allocate) const override {
    dispatch<IndexTypes>(problem.indexType, [&]<class Index>() {
      Sampler<Loops, Index>::run(stream, problem, allocate);
    });
  }
};

} // namespace sparse_mlir::kernels
