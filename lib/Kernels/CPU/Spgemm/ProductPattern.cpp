// The symbolic phase of SpGEMM. The pattern's size is known only at the end, so rows are first
// written to a *draft* of bounded size. Only rows that do not fit there are computed twice.
#include "Kernels/CPU/Core/Loops.h"
#include "ProductWorkers.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "ColumnSet.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Lives in scratch memory.
template <class Index>
class Draft {
public:
  Draft(Stream &stream, const PatternView &lhs, const PatternView &rhs)
      : lhs_(lhs), rhs_(stream, CompressedRows<Index>(rhs)),
        roomSize_(ceilDiv(rhs.columnCount, kWordBits) + kWordBits),
        workers_(stream, lhs.rowCount, estimateWork(lhs, rhs),
                 lhs.nnz + rhs.nnz + kWordBits * kWordBits, roomSize_),
        words_(workers_.rooms<uint64_t>()), flags_(workers_.rooms<uint8_t>()),
        used_(workers_.rooms<Index>()), capacity_(capacityFor(lhs, rhs)),
        columns_(stream.scratch<Index>(capacity_)), rows_(stream.scratch<Index *>(lhs.rowCount)) {}

  void countRows(int64_t *lengths) {
    workers_.run(
        [&](int64_t worker) { clearRooms(worker); },
        [&](int64_t worker, int64_t begin, int64_t end) { countRun(worker, begin, end, lengths); });
  }

  template <class Column>
  void writeRows(const int64_t *offsets, Column *columns) const {
    workers_.run([&](int64_t worker) { clearRooms(worker); },
                 [&](int64_t worker, int64_t begin, int64_t end) {
                   writeRun(worker, begin, end, offsets, columns);
                 });
  }

private:
  /// Enough for every term of the product, but at most a multiple of the operands' entries.
  static int64_t capacityFor(const PatternView &lhs, const PatternView &rhs) {
    constexpr int64_t kNegligible = 1 << 21;
    constexpr int64_t kMostPerEntry = 3;
    int64_t most = kNegligible + kMostPerEntry * (lhs.nnz + rhs.nnz);
    const CompressedRows<Index> second(rhs);
    int64_t terms = 0;
    for (int64_t entry = 0; entry < lhs.nnz && terms < most; ++entry)
      terms += second.lengthOf(lhs.columns.as<Index>()[entry]);
    return std::min(most, terms + terms / 2);
  }

  void clearRooms(int64_t worker) const {
    std::fill_n(words_(worker), roomSize_, 0);
    std::fill_n(flags_(worker), roomSize_, 0);
  }

  void countRun(int64_t worker, int64_t firstRow, int64_t endRow, int64_t *lengths) {
    ColumnSet<Index> set(words_(worker), flags_(worker), used_(worker));
    const int64_t leastClaim =
        capacity_ * (endRow - firstRow) / std::max<int64_t>(lhs_.rowCount, 1) / 8;
    std::span<Index> free;
    for (int64_t row = firstRow; row < endRow; ++row) {
      int64_t most = set.gather(lhs_, rhs_, row);
      if (most > std::ssize(free))
        free = claim(std::max(most, leastClaim));
      rows_[row] = most <= std::ssize(free) ? free.data() : nullptr;
      if (rows_[row]) {
        lengths[row] = set.takeColumns(free.data()) - free.data();
        free = free.subspan(lengths[row]);
      } else {
        lengths[row] = set.takeCount();
      }
    }
  }

  /// Empty once the draft is full.
  std::span<Index> claim(int64_t count) {
    if (claimed_.load(std::memory_order_relaxed) + count > capacity_)
      return {};
    int64_t first = claimed_.fetch_add(count, std::memory_order_relaxed);
    return first + count > capacity_ ? std::span<Index>() : std::span(columns_ + first, count);
  }

  template <class Column>
  void writeRun(int64_t worker, int64_t row, int64_t endRow, const int64_t *offsets,
                Column *columns) const {
    ColumnSet<Index> set(words_(worker), flags_(worker), used_(worker));
    while (row < endRow) {
      const Index *drafted = rows_[row];
      if (!drafted) {
        set.gather(lhs_, rhs_, row);
        set.takeColumns(columns + offsets[row++]);
        continue;
      }
      int64_t first = offsets[row++];
      while (row < endRow && rows_[row] == drafted + (offsets[row] - first))
        ++row;
      std::copy_n(drafted, offsets[row] - first, columns + first);
    }
  }

  const CompressedRows<Index> lhs_;
  const WordRows<Index> rhs_;
  const int64_t roomSize_;
  const ProductWorkers workers_;
  const WorkerScratch<uint64_t> words_;
  const WorkerScratch<uint8_t> flags_;
  const WorkerScratch<Index> used_;
  const int64_t capacity_;
  Index *const columns_;
  /// Where each row is among `columns_`, if it is.
  Index **const rows_;
  alignas(64) std::atomic<int64_t> claimed_ = 0;
};

struct Kernels final : CommonProductPatternKernels<Loops> {
  const void *findOffsets(Stream &stream, const PatternView &lhs, const PatternView &rhs,
                          int64_t *offsets) const override {
    const void *kept = dispatch<IndexTypes>(lhs.indexType(), [&]<class Index>() -> const void * {
      auto *draft = new (stream.scratch<Draft<Index>>(1)) Draft<Index>(stream, lhs, rhs);
      draft->countRows(offsets);
      return draft;
    });
    offsets[lhs.rowCount] = 0;
    Loops::scan(stream, offsets, lhs.rowCount + 1);
    return kept;
  }

  void findColumns(Stream & /*stream*/, const PatternView &lhs, const PatternView & /*rhs*/,
                   int64_t *offsets, const void *draft, Array columns) const override {
    dispatch<IndexTypes>(lhs.indexType(), [&]<class Index>() {
      const auto &own = *static_cast<const Draft<Index> *>(draft);
      if (columns.dtype == kDTypeOf<Index>)
        own.writeRows(offsets, columns.as<Index>());
      else
        own.writeRows(offsets, columns.as<int64_t>());
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(ProductPatternKernels, Kernels)
