// The products that run on dense tiles, or as one dense product. They are for floats, and a device
// may have none of them. An absent entry stays absent: it never meets an Inf or a NaN.
#pragma once

#include "sparse-mlir/Kernels/Attention/Attention.h"
#include "sparse-mlir/Kernels/Matmul/Sddmm.h"
#include "sparse-mlir/Kernels/Matmul/Spmm.h"
#include "sparse-mlir/Kernels/Tiles/DenseTiles.h"

namespace sparse_mlir::kernels {

/// The tallest first. Empty if the kernel does not take the problem, or would gain nothing.
using TileRules = std::vector<TileRule>;

/// What the choice between rows, tiles and a dense product depends on, beside where the
/// entries lie.
struct ProductKind {
  DType dtype;
  RowShape shape;
  int64_t rowCount, columnCount, nnz;
  /// How many runs of the rows have dense rows of their own.
  int64_t members;
  bool allowsTf32;

  double positions() const {
    return static_cast<double>(rowCount) * static_cast<double>(columnCount);
  }
  double rowLength() const { return static_cast<double>(nnz) / static_cast<double>(rowCount); }
  double density() const { return static_cast<double>(nnz) / positions(); }
};

/// For sums and means.
struct TileSpmmKernels : KernelFamily {
  static constexpr const char *kName = "tile spmm";

  virtual TileRules rules(const ProductKind &kind) const = 0;
  /// Writes the rows of the strips that have tiles, and of those without entries.
  virtual void multiply(Stream &stream, const SpmmProblem &problem, const DenseTiles &tiles,
                        bool allowsTf32) const = 0;
};

struct TileSddmmKernels : KernelFamily {
  static constexpr const char *kName = "tile sddmm";

  virtual TileRules rules(const ProductKind &kind) const = 0;
  /// Writes the entries of the strips that have tiles. The pattern has offsets, and no rows.
  virtual void multiply(Stream &stream, const SddmmProblem &problem, const DenseTiles &tiles,
                        bool allowsTf32) const = 0;
};

/// For patterns so full that the dense product is quicker.
struct DenseProductKernels : KernelFamily {
  static constexpr const char *kName = "dense product";

  /// Its time over that of the kernel for rows.
  virtual double cost(const ProductKind &kind) const = 0;
  /// Fills a word for every `kWordBits` row-major positions, with those that are stored.
  virtual void selectEntries(Stream &stream, const PatternView &pattern,
                             SelectionWord *words) const = 0;
  /// Writes `kWordBits` elements for each of `count` such words: `values`, and zeros between them.
  virtual void writeOut(Stream &stream, const SelectionWord *words, int64_t count, Array values,
                        void *matrix) const = 0;
  /// Computes each NaN of a result again, from the stored entries alone.
  virtual void recomputeNans(Stream &stream, const SpmmProblem &problem) const = 0;
};

/// How a sweep of attention finds the number of an entry, for its bias and its dropout.
struct EntryNumbers {
  int64_t count;
  /// Of the pattern that the tiles are of. With `ranges`, of the mask, which may be its transpose.
  Array offsets;
  /// For `ByKeys` without `ranges`; see `AttentionSweep`.
  Array order;
  RowRanges ranges;
};

/// An `AttentionSweep` in which every strip with entries has tiles. Kernels round scores in their
/// own ways, so the gradients must compute each with the kernel that the forward sweep used.
struct TileSweep {
  SweepKind kind;
  DenseTiles tiles;
  EntryNumbers entries;
  bool allowsTf32;
  void *factorGradient;
  void *biasGradient;
  void *valueGradient;
};

/// For dot products of at least one feature.
struct TileAttentionKernels : KernelFamily {
  static constexpr const char *kName = "tile attention";

  /// If there are any, the first has the height `kTileColumns`.
  virtual TileRules rules(const AttentionProblem &problem, int64_t nnz, bool allowsTf32) const = 0;
  virtual void run(Stream &stream, const AttentionProblem &problem,
                   const TileSweep &sweep) const = 0;
};

} // namespace sparse_mlir::kernels
