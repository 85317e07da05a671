// The CPU's notes (see `ProductNotes`), with which a row of an SpGEMM is summed in vector
// registers. The result's row is cut into vectors. A row of `rhs` gives each vector a *run* of
// consecutive values, which one load and one shuffle put in their lanes.
#pragma once

#include "Kernels/CPU/Core/Shuffles.h"
#include "Kernels/Common/Spgemm/Spgemm.h"

namespace sparse_mlir::kernels::cpu {

/// One run. The runs of a vector are adjacent, and sorted by `factor`.
struct Note {
  static constexpr int kFactors = 1 << 8;
  static constexpr int kTerms = 1 << 15;

  /// A bit for each word of 32 bits that the run fills; an `f64` takes two.
  uint8_t lanes;
  /// Which entry of the first factor's row it is multiplied by.
  uint8_t factor;
  /// Where it starts in its row of the second factor.
  uint16_t term : 15;
  uint16_t endsVector : 1;
};

/// The notes of all rows, after their offsets. A row that would not gain has none.
struct RowNotes {
  RowNotes(void *memory, int64_t rowCount)
      : offsets(static_cast<int64_t *>(memory)),
        notes(reinterpret_cast<Note *>(offsets + rowCount + 1)) {}

  bool cover(int64_t row) const { return offsets[row + 1] > offsets[row]; }

  int64_t *offsets;
  Note *notes;
};

/// For patterns with 32-bit indices, and sums of `sumBytes` each. Gives their memory, or null.
void *takeRowNotes(Stream &stream, const ProductPatterns &patterns, int64_t sumBytes,
                   SpgemmKernels::NotesRoom room);

/// Computes the rows `[first, end)`, all of which have notes. The bits are those of the plain way.
using NotedRowsKernel = void (*)(const ProductPatterns &patterns, const RowNotes &notes,
                                 const ProductValues &values, int64_t first, int64_t end);
/// Null if there is none for the type on this CPU.
NotedRowsKernel notedRowsKernel(DType dtype);

} // namespace sparse_mlir::kernels::cpu
