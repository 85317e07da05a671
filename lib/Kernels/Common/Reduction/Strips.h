// How a scan deals out its work. A long line is cut into *chunks*, and one task takes a *strip*:
// the same chunk of some neighbouring lines, whose elements lie side by side.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Reduction/Scan.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::kernels {

struct Strip {
  /// Its first element, and how many rows and columns it has.
  int64_t start, rows, columns;
  /// The place of its first column in an array `[outer, chunks, inner]`.
  int64_t slot;
};

/// Beside its loops, `Device` has `kStripColumns`; `kEnoughStrips`, from which on no line is cut;
/// and `kShortestChunk`.
template <class Device>
class Strips {
public:
  Strips(const Lines &lines, bool mayCut)
      : shape_(lines.shape), offsets_(lines.offsets),
        across_(ceilDiv(shape_.inner, Device::kStripColumns)),
        chunkRows_(std::max<int64_t>(shape_.size, 1)) {
    if (mayCut && !offsets_ && shape_.outer * across_ < Device::kEnoughStrips) {
      auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(shape_.size)));
      chunkRows_ = std::max(root, Device::kShortestChunk);
      chunks_ = std::max<int64_t>(ceilDiv(shape_.size, chunkRows_), 1);
    }
  }

  SPARSE_INLINE int64_t chunks() const { return chunks_; }
  /// The distance between the rows of a strip.
  SPARSE_INLINE int64_t stride() const { return shape_.inner; }
  int64_t count() const { return shape_.outer * chunks_ * across_; }
  /// About how many elements a strip has.
  int64_t work() const { return chunkRows_ * std::min(shape_.inner, Device::kStripColumns); }

  SPARSE_INLINE Strip operator[](int64_t index) const {
    int64_t piece = across_ == 1 ? index : index / across_;
    int64_t column = (index - piece * across_) * Device::kStripColumns;
    int64_t outer = chunks_ == 1 ? piece : piece / chunks_;
    int64_t skipped = (piece - outer * chunks_) * chunkRows_;
    int64_t row = offsets_ ? offsets_[outer] : outer * shape_.size + skipped;
    int64_t rows =
        offsets_ ? offsets_[outer + 1] - row : smaller(chunkRows_, shape_.size - skipped);
    return {row * shape_.inner + column, rows,
            smaller(Device::kStripColumns, shape_.inner - column), piece * shape_.inner + column};
  }

private:
  SPARSE_INLINE static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

  AxisShape shape_;
  IndexArray offsets_;
  int64_t across_;
  int64_t chunkRows_;
  int64_t chunks_ = 1;
};

} // namespace sparse_mlir::kernels
