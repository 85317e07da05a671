#include "Panels.h"

#include "Ordering.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Error.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace sparse_mlir::kernels::cpu {
namespace {

/// The entries in the order of elimination, with those below the diagonal mirrored.
class UpperTriangle {
public:
  struct Entry {
    int32_t column;
    int32_t source;
    bool isMirrored;
  };

  UpperTriangle(const HostPattern &pattern, const HostVector<int32_t> &order)
      : offsets_(order.size() + 2, pattern.memory()), entries_(pattern.nnz(), pattern.memory()) {
    HostVector<int32_t> step(order.size(), pattern.memory());
    for (int32_t pivot = 0; pivot < pattern.size(); ++pivot)
      step[order[pivot]] = pivot;
    auto forEach = [&](const auto &visit) {
      pattern.forEachEntry([&](int32_t row, int32_t entry) {
        auto [low, high] = std::minmax(step[row], step[pattern.columns[entry]]);
        visit(low, Entry{high, entry, low < step[row]});
      });
    };
    forEach([&](int32_t row, Entry) { ++offsets_[row + 2]; });
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    forEach([&](int32_t row, Entry entry) { entries_[offsets_[row + 1]++] = entry; });
  }

  std::span<const Entry> operator[](int32_t row) const {
    return {entries_.data() + offsets_[row], entries_.data() + offsets_[row + 1]};
  }

private:
  HostVector<int32_t> offsets_;
  HostVector<Entry> entries_;
};

/// The symbolic factorisation. A row of the factor has the columns of the matrix's row and of its
/// children in the elimination tree. It joins the open panel if that adds few explicit zeros.
class PanelFinder {
public:
  PanelFinder(Panels &panels, const UpperTriangle &upper, HostMemory *memory)
      : panels_(panels), upper_(upper), holder_(panels.order.size(), -1, memory),
        firstChild_(panels.order.size(), -1, memory), nextSibling_(memory) {}

  void run(int64_t mostBytes) {
    for (int32_t row = 0; row < std::ssize(panels_.order);) {
      open_ = {row, 1, 0, std::ssize(panels_.columns), panels_.valueCount};
      zeros_ = 0;
      include(row);
      includeColumnsOf(row);
      for (++row; row < std::ssize(panels_.order) && tryJoin(row); ++row)
        ++open_.rows;
      close();
      if (panels_.valueCount > mostBytes / static_cast<int64_t>(sizeof(double)))
        fail("out of memory on cpu: the factors need more than the limit of ",
             formatBytes(static_cast<double>(mostBytes)), "; cg and bicgstab need none");
    }
  }

private:
  int64_t openLength() const { return std::ssize(panels_.columns) - open_.firstColumn; }

  void include(int32_t column) {
    if (std::exchange(holder_[column], open_.firstRow) != open_.firstRow)
      panels_.columns.push_back(column);
  }

  void includeColumnsOf(int32_t row) {
    for (UpperTriangle::Entry entry : upper_[row])
      include(entry.column);
    for (int32_t child = firstChild_[row]; child >= 0; child = nextSibling_[child]) {
      const Panel &panel = panels_.list[child];
      for (int32_t position = panel.rows; position < panel.length; ++position)
        include(panels_.columnsOf(panel)[position]);
    }
  }

  bool tryJoin(int32_t row) {
    constexpr int64_t kFreeZeros = 16;
    constexpr int64_t kValuesPerZero = 8;
    if (holder_[row] != open_.firstRow || open_.rows == Panels::kMostRows)
      return false;
    int64_t length = openLength();
    includeColumnsOf(row);
    zeros_ += (openLength() - length) * open_.rows;
    if (zeros_ <= kFreeZeros + length * open_.rows / kValuesPerZero)
      return true;
    panels_.columns.resize(open_.firstColumn + length);
    return false;
  }

  void close() {
    auto number = static_cast<int32_t>(panels_.list.size());
    open_.length = static_cast<int32_t>(openLength());
    std::sort(panels_.columns.end() - open_.length, panels_.columns.end());
    panels_.list.push_back(open_);
    panels_.panelOfRow.insert(panels_.panelOfRow.end(), open_.rows, number);
    panels_.valueCount += int64_t{open_.rows} * open_.length;
    nextSibling_.push_back(
        open_.length > open_.rows
            ? std::exchange(firstChild_[panels_.columnsOf(open_)[open_.rows]], number)
            : -1);
  }

  Panels &panels_;
  const UpperTriangle &upper_;
  Panel open_ = {};
  int64_t zeros_ = 0;
  /// For each column, the first row of the last panel to take it.
  HostVector<int32_t> holder_;
  /// For each row, a linked list of the panels that are its children.
  HostVector<int32_t> firstChild_, nextSibling_;
};

} // namespace

Panels::Panels(const HostPattern &pattern, int64_t mostBytes)
    : order(orderByDegree(pattern)), list(pattern.memory()), panelOfRow(pattern.memory()),
      columns(pattern.memory()), slots(pattern.memory()) {
  UpperTriangle upper(pattern, order);
  panelOfRow.reserve(order.size());
  PanelFinder(*this, upper, pattern.memory()).run(mostBytes);
  slots.resize(pattern.nnz());
  HostVector<int32_t> positions(order.size(), pattern.memory());
  for (const Panel &panel : list) {
    for (int32_t position = 0; position < panel.length; ++position)
      positions[columnsOf(panel)[position]] = position;
    for (int32_t row = 0; row < panel.rows; ++row)
      for (UpperTriangle::Entry entry : upper[panel.firstRow + row])
        slots[entry.source] = (entry.isMirrored ? valueCount : 0) + panel.firstValue +
                              int64_t{row} * panel.length + positions[entry.column];
  }
}

int64_t Panels::bytes() const {
  auto bytesOf = [](const auto &...arrays) { return (std::span(arrays).size_bytes() + ...); };
  return static_cast<int64_t>(bytesOf(order, list, panelOfRow, columns, slots));
}

} // namespace sparse_mlir::kernels::cpu
