// A row of a product is the union of some rows of its second factor. Rows are united as sets of
// bits, which takes one step for all the columns in a word, and leaves them sorted.
#include "Family.h"
#include "Loops.h"
#include "ProductWorkers.h"

#include <span>

namespace sparse_mlir::kernels::cpu {
namespace {

/// The rows of a pattern as the words of their sets that are not empty. Those of a row start where
/// its entries do.
template <class Index>
struct WordRows {
  WordRows(Stream &stream, const CompressedRows<Index> &pattern)
      : starts(pattern.offsets), ends(stream.scratch<Index>(pattern.rowCount)),
        numbers(stream.scratch<Index>(pattern.nnz)), bits(stream.scratch<uint64_t>(pattern.nnz)) {
    auto packRow = [pattern, *this](int64_t row) {
      Index last = starts[row] - 1;
      Index previous = -1;
      uint64_t word = 0;
      for (Index entry = starts[row], end = starts[row + 1]; entry < end; ++entry) {
        auto column = static_cast<uint64_t>(pattern.columns[entry]);
        auto number = static_cast<Index>(column / kWordBits);
        last += number != previous ? 1 : 0;
        word = (number != previous ? 0 : word) | uint64_t{1} << column % kWordBits;
        numbers[last] = previous = number;
        bits[last] = word;
      }
      ends[row] = last + 1;
    };
    Loops::forEach(stream, pattern.rowCount, packRow,
                   1 + pattern.nnz / std::max<Index>(pattern.rowCount, 1));
  }

  const Index *starts;
  Index *ends;
  Index *numbers;
  uint64_t *bits;
};

/// The columns of one row. It must be taken before the next is gathered.
template <class Index>
class ColumnSet {
public:
  /// `used` has room for one more than `wordCount`.
  ColumnSet(uint64_t *words, Index *used, int64_t wordCount)
      : words_(words), used_(used), wordCount_(wordCount) {
    std::fill_n(words, wordCount, 0);
  }

  void gather(const CompressedRows<Index> &lhs, WordRows<Index> rhs, Index row) {
    uint64_t *words = words_;
    Index *next = used_;
    for (Index entry = lhs.offsets[row], end = lhs.offsets[row + 1]; entry < end; ++entry) {
      Index inner = lhs.columns[entry];
      for (Index word = rhs.starts[inner], last = rhs.ends[inner]; word < last; ++word) {
        Index number = rhs.numbers[word];
        uint64_t before = words[number];
        words[number] = before | rhs.bits[word];
        *next = number;
        next += before == 0 ? 1 : 0;
      }
    }
    usedEnd_ = next;
  }

  int64_t takeCount() {
    int64_t count = 0;
    for (Index number : std::span(used_, usedEnd_))
      count += countBits(std::exchange(words_[number], 0));
    return count;
  }

  template <class Column>
  void takeColumns(Column *columns) {
    if (usedEnd_ == used_)
      return;
    sortUsed();
    // Most words are done without a branch. A write too many is undone by the next word's first.
    for (Index number : std::span(used_, usedEnd_ - 1))
      columns = takeWord<4>(number, columns);
    takeWord<1>(usedEnd_[-1], columns);
  }

private:
  template <int kAtOnce, class Column>
  Column *takeWord(Index number, Column *columns) {
    constexpr uint64_t kLastBit = uint64_t{1} << (kWordBits - 1);
    Column first = static_cast<Column>(number) * kWordBits;
    uint64_t bits = std::exchange(words_[number], 0);
    do {
      for (int step = 0; step < kAtOnce; ++step, bits &= bits - 1) {
        *columns = first + std::countr_zero(bits | kLastBit);
        columns += bits != 0 ? 1 : 0;
      }
    } while (bits != 0);
    return columns;
  }

  void sortUsed() {
    constexpr int64_t kWordsPerSortedWord = 32;
    if ((usedEnd_ - used_) * kWordsPerSortedWord < wordCount_)
      return std::sort(used_, usedEnd_);
    Index *next = used_;
    for (Index number = 0, count = wordCount_; number < count; ++number) {
      *next = number;
      next += words_[number] != 0 ? 1 : 0;
    }
  }

  uint64_t *words_;
  Index *used_;
  Index *usedEnd_ = nullptr;
  int64_t wordCount_;
};

/// Calls `take(row, set)` for each row of the product.
template <class Take>
void forEachRow(Stream &stream, const PatternView &lhs, const PatternView &rhs, const Take &take) {
  dispatch<IndexTypes>(lhs.indexType(), [&]<class Index>() {
    const CompressedRows<Index> first(lhs);
    const WordRows<Index> second(stream, CompressedRows<Index>(rhs));
    int64_t wordCount = ceilDiv(rhs.columnCount, kWordBits);
    ProductWorkers workers(stream, lhs.rowCount, estimateWork(lhs, rhs), lhs.nnz + rhs.nnz,
                           wordCount + 1);
    auto words = workers.rooms<uint64_t>();
    auto used = workers.rooms<Index>();
    workers.run([&](int64_t worker) {
      ColumnSet<Index> set(words(worker), used(worker), wordCount);
      return [=](int64_t begin, int64_t end) mutable {
        for (int64_t row = begin; row < end; ++row) {
          set.gather(first, second, static_cast<Index>(row));
          take(row, set);
        }
      };
    });
  });
}

struct Kernels final : CommonProductPatternKernels<Loops> {
  void findOffsets(Stream &stream, const PatternView &lhs, const PatternView &rhs,
                   int64_t *offsets) const override {
    forEachRow(stream, lhs, rhs, [=](int64_t row, auto &set) { offsets[row] = set.takeCount(); });
    offsets[lhs.rowCount] = 0;
    Loops::scan(stream, offsets, lhs.rowCount + 1);
  }

  void findColumns(Stream &stream, const PatternView &lhs, const PatternView &rhs, int64_t *offsets,
                   Array columns) const override {
    forEachRow(stream, lhs, rhs, [=](int64_t row, auto &set) {
      if (columns.dtype == DType::I32)
        set.takeColumns(columns.as<int32_t>() + offsets[row]);
      else
        set.takeColumns(columns.as<int64_t>() + offsets[row]);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add(Kernels::kName, instanceOf<Kernels>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
