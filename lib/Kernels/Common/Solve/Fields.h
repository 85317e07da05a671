// Finds the fields of a system such as elasticity from its matrix alone. Moving one field by a
// constant, as a translation does, causes no force in the others.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Solve/Multigrid.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"

namespace sparse_mlir::kernels {

constexpr int kRunStep = 16;

struct FieldNumbering {
  /// -1 if the layout does not say.
  SPARSE_INLINE int of(int64_t row) const {
    if (layout.order == FieldLayout::Order::ByEqualRows)
      return runs[row] / kRunStep == layout.count ? runs[row] % kRunStep : -1;
    if (layout.order == FieldLayout::Order::ByNode)
      return static_cast<int>(row % period % layout.count);
    return static_cast<int>(row % period * layout.count / period);
  }

  FieldLayout layout;
  const uint8_t *runs;
  int64_t period;
};

/// The real parts of a row's entries beside the diagonal, summed by the field of their column.
struct FieldSums {
  template <class T>
  SPARSE_INLINE FieldSums(const OwnRows &matrix, const T *values, FieldNumbering numbering,
                          int64_t row) {
    for (int64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      int64_t other = matrix.unknownOf(entry);
      double value = toComplex(values[entry]).re;
      if (other == row) {
        diagonal = value;
      } else if (int field = matrix.owns(other) ? numbering.of(other) : -1; field >= 0) {
        sums[field] += value;
        sizes[field] += std::fabs(value);
      }
    }
  }

  SPARSE_INLINE bool fit(int own, int count) const {
    constexpr double kNegligible = 0.02;
    double force = 0, coupling = 0;
    for (int field = 0; field < count; ++field)
      if (field != own) {
        force += std::fabs(sums[field]);
        coupling += sizes[field];
      }
    return coupling > kNegligible * std::fabs(diagonal) && force < kNegligible * coupling;
  }

  /// The field that balances the diagonal best.
  SPARSE_INLINE int likeliest(int count) const {
    int best = 0;
    for (int field = 1; field < count; ++field)
      if (std::fabs(sums[field] + diagonal) < std::fabs(sums[best] + diagonal))
        best = field;
    return best;
  }

  double diagonal = 0;
  double sums[FieldLayout::kMostFields] = {}, sizes[FieldLayout::kMostFields] = {};
};

template <class Loops>
struct Fields {
  SPARSE_INLINE static bool equalsPrevious(const OwnRows &matrix, int64_t row) {
    int64_t length = matrix.owns(row) && row > 0 ? matrix.lengthOf(row) : -1;
    if (length < 0 || length != matrix.lengthOf(row - 1))
      return false;
    for (int64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry)
      if (matrix.columns[entry] != matrix.columns[entry - length])
        return false;
    return true;
  }

  static void findEqualRows(Stream &stream, OwnRows matrix, uint8_t *runs) {
    auto measureRun = [=] SPARSE_DEVICE(int64_t row) {
      int before = 0, after = 0;
      while (before < FieldLayout::kMostFields && equalsPrevious(matrix, row - before))
        ++before;
      while (after < FieldLayout::kMostFields && equalsPrevious(matrix, row + after + 1))
        ++after;
      runs[row] = static_cast<uint8_t>((before + after + 1) * kRunStep + before);
    };
    Loops::forEach(stream, matrix.size, measureRun, matrix.rowWork());
  }

  template <class T>
  static void tryLayouts(Stream &stream, OwnRows matrix, const T *values, const uint8_t *runs,
                         int64_t period, uint8_t *fits) {
    constexpr int64_t kSamples = MultigridKernels::kSampleRows;
    auto tryRow = [=] SPARSE_DEVICE(int64_t index) {
      constexpr uint64_t kScatter = 0x9E3779B97F4A7C15;
      constexpr int64_t kLongestRow = 1024;
      FieldNumbering numbering{FieldLayout::choice(static_cast<int>(index / kSamples)), runs,
                               period};
      auto row = static_cast<int64_t>((index % kSamples * kScatter >> 16) % matrix.size);
      int own = numbering.of(row);
      fits[index] = own >= 0 && matrix.lengthOf(row) <= kLongestRow &&
                    FieldSums(matrix, values, numbering, row).fit(own, numbering.layout.count);
    };
    Loops::forEach(stream, FieldLayout::kChoices * kSamples, tryRow, matrix.rowWork());
  }

  template <class T>
  static void assign(Stream &stream, OwnRows matrix, const T *values, FieldNumbering numbering,
                     uint8_t *fields) {
    Loops::forEach(stream, matrix.size, [=] SPARSE_DEVICE(int64_t row) {
      int field = numbering.of(row);
      if (field < 0)
        field = FieldSums(matrix, values, numbering, row).likeliest(numbering.layout.count);
      fields[row] = static_cast<uint8_t>(field);
    });
  }
};

} // namespace sparse_mlir::kernels
