// Direct solvers. They work on the host, in `f64` or `complex<f64>`. Each `Stream` is the CPU's.
#pragma once

#include "sparse-mlir/Kernels/Solve/Fronts.h"
#include "sparse-mlir/Support/FunctionRef.h"

#include <memory_resource>
#include <span>

namespace sparse_mlir::kernels {

/// An allocator that counts against the memory limit, and fails when that is reached. Any thread
/// may use it. Its blocks are aligned like any buffer.
using HostMemory = std::pmr::memory_resource;
/// What it adds to each block. A power of two less this wastes nothing.
constexpr int64_t kHostMemoryOverhead = Backend::kAlignment;
/// Give every such vector a `HostMemory`, copies too; otherwise it escapes the memory limit.
template <class T>
using HostVector = std::pmr::vector<T>;

/// A square pattern of at least one row.
struct HostPattern {
  HostVector<int32_t> offsets, columns;

  int32_t size() const { return static_cast<int32_t>(offsets.size() - 1); }
  int32_t nnz() const { return offsets.back(); }
  std::span<const int32_t> operator[](int32_t row) const {
    return {columns.data() + offsets[row], columns.data() + offsets[row + 1]};
  }
  /// The pattern's allocator, which its analysis, factors and work space use too.
  HostMemory *memory() const { return offsets.get_allocator().resource(); }

  /// Calls `visit(row, entry)` for each entry, in order.
  template <class Visit>
  void forEachEntry(const Visit &visit) const {
    for (int32_t row = 0; row < size(); ++row)
      for (int32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
        visit(row, entry);
  }
};

/// Calls a device's `FrontalKernels`. It is also false if the device has no room.
using Accelerator = FunctionRef<bool(const FrontProblem &)>;

struct HostValues {
  /// All values are finite.
  Array array;
  /// It costs a pass over the matrix, so it is called only where the answer matters.
  FunctionRef<bool()> isHermitian;
  /// Whether the user's values had 32 bits or fewer, before they were widened.
  bool wereNarrow;
  /// Factoring fails at once if the factors would take more.
  int64_t mostBytes;
  /// If there is one, it factors the matrices that are large enough.
  const Accelerator *accelerator = nullptr;
};

class Factors {
public:
  virtual ~Factors() = default;
  /// Replaces each of `count` consecutive vectors by `A^-1`, or `A^-H`, times it. NaN and Inf flow
  /// through.
  virtual void solve(Stream &stream, void *vectors, int64_t count, bool adjoint) const = 0;
  /// Writes a number for each column. Their sum over a diagonal block is its `log |det|`.
  virtual void findLogPivots(double *logarithms) const = 0;
  /// Writes the elements of `A^-H` at the entries of `A`.
  virtual void invertAtPattern(Stream &stream, void *result) const = 0;
};

/// The symbolic analysis of a pattern. It must outlive its factors.
class Elimination {
public:
  virtual ~Elimination() = default;
  virtual int64_t bytes() const = 0;
  /// Null if the matrix is singular to working precision, or must be positive definite and is not.
  virtual std::unique_ptr<Factors> factor(Stream &stream, const HostValues &values) const = 0;
};

/// For Cholesky's method if the matrices will have to be positive definite, or else for LU. Fails
/// as soon as it is clear that the factors would take more than `mostBytes`.
std::unique_ptr<Elimination> planElimination(Stream &stream, HostPattern pattern,
                                             bool mustBeDefinite, int64_t mostBytes);

} // namespace sparse_mlir::kernels
