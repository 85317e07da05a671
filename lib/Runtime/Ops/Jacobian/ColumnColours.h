// Colours the columns of a matrix on the host, so that no row holds two of one colour. It runs on
// one thread, and so gives the same colours everywhere.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::runtime {

/// Numbers in the memory of the CPU device, which counts them against its limit.
template <class T>
class HostArray : public std::span<T> {
public:
  HostArray(Context &host, int64_t count, T value = 0)
      : memory_(host.allocate(DType::UI8, {count, sizeof(T)})) {
    std::span<T>::operator=({memory_->array().as<T>(), static_cast<size_t>(count)});
    std::ranges::fill(*this, value);
  }

private:
  Ref<Tensor> memory_;
};

/// The columns that each row of a matrix holds.
struct HostRows {
  HostRows(Context &host, int64_t rowCount, int64_t columnCount, int64_t nnz)
      : rowCount(rowCount), columnCount(columnCount), offsets(host, rowCount + 1),
        columns(host, nnz) {}

  std::span<const int64_t> operator[](int64_t row) const {
    return columns.subspan(offsets[row], offsets[row + 1] - offsets[row]);
  }
  int64_t longest() const;
  /// The transpose of the rows whose length is above `shorter` and at most `longer`.
  HostRows transposed(Context &host, int64_t shorter, int64_t longer) const;

  int64_t rowCount, columnCount;
  HostArray<int64_t> offsets, columns;
};

struct ColumnColours {
  static constexpr int32_t kNone = -1;

  /// `kNone` for a column without entries.
  HostArray<int32_t> colours;
  int32_t count = 0;
};

/// Only the entries in `byColumn`, the transpose, count. `poll` is called now and then, and may
/// fail.
ColumnColours colourColumns(Context &host, const HostRows &byRow, const HostRows &byColumn,
                            FunctionRef<void()> poll);

} // namespace sparse_mlir::runtime
