// LU with partial pivoting for a matrix that fills in much. A batch of columns is loaded as a dense
// block of the rows that it reaches, takes the updates of earlier columns as dense products, is
// factored, and is stored without most of its zeros.
#pragma once

#include "Kernels/CPU/Matmul/BlockProduct.h"
#include "PivotedFactors.h"

#include <algorithm>

namespace sparse_mlir::kernels::cpu {

template <class T>
class SupernodalLu {
public:
  SupernodalLu(PivotedFactors<T> &factors, const T *values)
      : factors_(factors), values_(values), supernodeOfRow_(factors.size, -1, factors.memory),
        slotOfRow_(factors.size, -1, factors.memory) {}

  /// False if a pivot is exactly 0.
  bool run() {
    for (first_ = 0; first_ < factors_.size; first_ += width_) {
      width_ = std::min(kBatchColumns, factors_.size - first_);
      findReach();
      load();
      for (int32_t number : reached_)
        subtract(supernodes_[number]);
      if (!eliminate())
        return false;
      for (int32_t column = 0; column < width_; ++column)
        storeUpper(column);
      for (int32_t column = 0; column < width_;)
        column = storeSupernode(column);
      for (int32_t row : rowOfSlot_)
        slotOfRow_[row] = -1;
    }
    return true;
  }

private:
  static constexpr int32_t kBatchColumns = 32;

  /// Consecutive columns of the lower factor that store the same rows, their pivots' first.
  struct Supernode {
    int32_t *rows;
    /// Column by column.
    T *values;
    int32_t width, length;
  };

  int32_t slotCount() const { return static_cast<int32_t>(rowOfSlot_.size()); }
  T *columnAt(int32_t column) { return block_.data() + int64_t{column} * slotCount(); }

  /// Gives each row that the batch reaches a slot: first the pivot rows, in order, then the others.
  void findReach() {
    reached_.clear();
    listed_.clear();
    auto reach = [&](int32_t row) {
      if (slotOfRow_[row] >= 0)
        return;
      int32_t number = supernodeOfRow_[row];
      if (number < 0) {
        slotOfRow_[listed_.emplace_back(row)] = 0;
        return;
      }
      const Supernode &supernode = supernodes_[reached_.emplace_back(number)];
      for (int32_t i = 0; i < supernode.width; ++i)
        slotOfRow_[supernode.rows[i]] = 0;
    };
    for (int32_t step = first_; step < first_ + width_; ++step)
      factors_.forEachEntry(values_, step, [&](int32_t row, T) { reach(row); });
    for (size_t done = 0; done < reached_.size();) {
      const Supernode &supernode = supernodes_[reached_[done++]];
      std::for_each(supernode.rows + supernode.width, supernode.rows + supernode.length, reach);
    }
    std::ranges::sort(reached_);
    rowOfSlot_.clear();
    for (int32_t number : reached_)
      std::copy_n(supernodes_[number].rows, supernodes_[number].width,
                  std::back_inserter(rowOfSlot_));
    firstCandidate_ = slotCount();
    rowOfSlot_.insert(rowOfSlot_.end(), listed_.begin(), listed_.end());
    for (int32_t slot = 0; slot < slotCount(); ++slot)
      slotOfRow_[rowOfSlot_[slot]] = slot;
  }

  void load() {
    block_.clear();
    size_t count = rowOfSlot_.size() * width_;
    if (count > block_.capacity())
      block_.reserve(count + count / 2);
    block_.resize(count);
    for (int32_t column = 0; column < width_; ++column)
      factors_.forEachEntry(values_, first_ + column, [&](int32_t row, T value) {
        columnAt(column)[slotOfRow_[row]] = value;
      });
  }

  void subtract(const Supernode &source) {
    T *targets[kBatchColumns];
    int32_t count = 0;
    for (int32_t column = 0; column < width_; ++column) {
      T *upper = columnAt(column) + slotOfRow_[source.rows[0]];
      if (std::all_of(upper, upper + source.width, [](T value) { return value == T{}; }))
        continue;
      for (int32_t pivot = 0; pivot < source.width; ++pivot)
        weights_[pivot * kBatchColumns + count] = upper[pivot];
      targets[count++] = columnAt(column);
    }
    if (count == 0)
      return;
    substitute(source, targets, count);
    int32_t slots[kBlockSide];
    for (int32_t first = source.width; first < source.length; first += kBlockSide) {
      int64_t rows = std::min<int64_t>(source.length - first, kBlockSide);
      for (int64_t i = 0; i < rows; ++i)
        slots[i] = slotOfRow_[source.rows[first + i]];
      kernel_.multiply({count, rows, source.width, BlockOperand{factorsByTarget_, source.width, 1},
                        BlockOperand{source.values + first, source.length, 1}, products_,
                        kBlockSide, false, scratch_});
      for (int32_t target = 0; target < count; ++target)
        scatterLoop(slots, rows,
                    [to = targets[target], from = products_ + target * kBlockSide](
                        int64_t i, int64_t slot) { to[slot] -= from[i]; });
    }
  }

  /// Turns `weights_` into entries of the upper factor, for the targets and for their product.
  void substitute(const Supernode &source, T *const *targets, int32_t count) {
    int32_t firstSlot = slotOfRow_[source.rows[0]];
    for (int32_t pivot = 0; pivot < source.width; ++pivot) {
      auto solved = vectorAt(weights_ + pivot * kBatchColumns, count);
      for (int32_t later = pivot + 1; later < source.width; ++later)
        vectorAt(weights_ + later * kBatchColumns, count) -=
            source.values[int64_t{pivot} * source.length + later] * solved;
      for (int32_t target = 0; target < count; ++target)
        targets[target][firstSlot + pivot] = factorsByTarget_[target * source.width + pivot] =
            solved[target];
    }
  }

  bool eliminate() {
    for (int32_t column = 0; column < width_; ++column) {
      int32_t slot = firstCandidate_ + column;
      T *own = columnAt(column);
      T *best = std::ranges::max_element(own + slot, own + slotCount(), {}, magnitudeOf<T>);
      if (slot == slotCount() || !(magnitudeOf(*best) > 0))
        return false;
      std::swap(rowOfSlot_[slot], rowOfSlot_[best - own]);
      for (int32_t other = 0; other < width_; ++other)
        std::swap(columnAt(other)[slot], columnAt(other)[best - own]);
      factors_.pivots[first_ + column] = own[slot];
      factors_.rowOfStep[first_ + column] = rowOfSlot_[slot];
      auto below = vectorAt(own + slot + 1, slotCount() - slot - 1);
      for (T &value : below)
        value /= own[slot];
      for (int32_t later = column + 1; later < width_; ++later)
        if (T factor = columnAt(later)[slot]; factor != T{})
          vectorAt(columnAt(later) + slot + 1, below.size()) -= factor * below;
    }
    return true;
  }

  void storeUpper(int32_t column) {
    const T *own = columnAt(column);
    int32_t end = firstCandidate_ + column;
    FactorColumn<T> upper = factors_.upper[first_ + column] =
        factors_.newColumn(factors_.upperArena, end - std::count(own, own + end, T{}));
    for (int32_t slot = 0, i = 0; i < upper.count; i += own[slot++] != T{}) {
      upper.rows[i] = rowOfSlot_[slot];
      upper.values[i] = own[slot];
    }
  }

  /// Takes columns from `begin` on while each depends on those before it and few zeros are stored.
  /// Gives their end, and marks their slots.
  int32_t findSupernode(int32_t begin) {
    constexpr int64_t kValuesPerZero = 4;
    constexpr int64_t kFreeZeros = 16;
    isStored_.assign(slotCount(), 0);
    int64_t nonzeros = 0;
    for (int32_t column = begin;; ++column) {
      int32_t pivot = firstCandidate_ + column;
      if (column == width_ || (column > begin && !isStored_[pivot]))
        return column;
      const T *own = columnAt(column);
      int64_t below = 0, width = column - begin + 1;
      for (int32_t slot = pivot + 1; slot < slotCount(); ++slot) {
        nonzeros += own[slot] != T{};
        below += isStored_[slot] | (own[slot] != T{});
      }
      int64_t stored = below * width + width * (width - 1) / 2;
      if (stored - nonzeros > kFreeZeros + stored / kValuesPerZero)
        return column;
      isStored_[pivot] = 1;
      for (int32_t slot = pivot + 1; slot < slotCount(); ++slot)
        isStored_[slot] |= own[slot] != T{};
    }
  }

  /// Stores the supernode that starts at `begin`, and returns the column after it.
  int32_t storeSupernode(int32_t begin) {
    int32_t end = findSupernode(begin);
    listed_.clear();
    for (int32_t slot = firstCandidate_ + begin; slot < slotCount(); ++slot)
      if (isStored_[slot])
        listed_.push_back(slot);
    auto length = static_cast<int32_t>(listed_.size());
    Arena &arena = factors_.lowerArena;
    Supernode stored{arena.take<int32_t>(length), arena.take<T>(int64_t{length} * (end - begin)),
                     end - begin, length};
    std::ranges::transform(listed_, stored.rows, [&](int32_t slot) { return rowOfSlot_[slot]; });
    for (int32_t i = 0; i < stored.width; ++i) {
      T *values = stored.values + int64_t{i} * length;
      std::ranges::transform(listed_, values,
                             [own = columnAt(begin + i)](int32_t slot) { return own[slot]; });
      factors_.lower[first_ + begin + i] = {stored.rows + i + 1, values + i + 1, length - i - 1};
      supernodeOfRow_[stored.rows[i]] = static_cast<int32_t>(supernodes_.size());
    }
    supernodes_.push_back(stored);
    return end;
  }

  T *buffer(int64_t count) { return buffers_.take<T>(count, Backend::kAlignment); }

  PivotedFactors<T> &factors_;
  const T *values_;
  const BlockKernel kernel_ = blockKernel(std::is_same_v<T, double> ? DType::F64 : DType::C64);
  HostVector<Supernode> supernodes_{factors_.memory};
  /// The first is -1 for a row that is not yet a pivot, and the second for one outside the batch.
  HostVector<int32_t> supernodeOfRow_, slotOfRow_;

  /// The batch: its first step and its columns, each with a value for each slot.
  int32_t first_ = 0, width_ = 0;
  HostVector<T> block_{factors_.memory};
  HostVector<int32_t> reached_{factors_.memory}, rowOfSlot_{factors_.memory};
  /// The slots from here on hold rows that were not pivots before this batch.
  int32_t firstCandidate_ = 0;

  HostVector<int32_t> listed_{factors_.memory};
  HostVector<uint8_t> isStored_{factors_.memory};
  Arena buffers_{factors_.memory, 0};
  T *weights_ = buffer(kBatchColumns * kBatchColumns);
  T *factorsByTarget_ = buffer(kBatchColumns * kBatchColumns);
  T *products_ = buffer(kBatchColumns * kBlockSide);
  T *scratch_ = buffer(panelElements(kBatchColumns, kBlockSide));
};

} // namespace sparse_mlir::kernels::cpu
