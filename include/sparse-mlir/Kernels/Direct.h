// Direct solvers. They work on the host alone, on one thread, in `f64` or `complex<f64>`.
#pragma once

#include "sparse-mlir/Kernels/Backend.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::kernels {

/// A square pattern of at least one row.
struct HostPattern {
  std::vector<int32_t> offsets, columns;

  int32_t size() const { return static_cast<int32_t>(offsets.size() - 1); }
  int32_t nnz() const { return offsets.back(); }
};

struct HostValues {
  /// Finite.
  Array array;
  /// Asked only where the answer matters.
  FunctionRef<bool()> isHermitian;
  /// A pivot counts as 0 if it has shrunk to this share of the entries that it comes from.
  double negligible;
};

class Factors {
public:
  virtual ~Factors() = default;
  /// Replaces each of `count` consecutive vectors by `A^-1`, or `A^-H`, times it.
  virtual void solve(void *vectors, int64_t count, bool adjoint) const = 0;
};

/// Memory that lives as long as the pointer. Fails if there is no room.
using HostAllocate = FunctionRef<std::shared_ptr<void>(int64_t bytes)>;

/// The symbolic analysis of a pattern. It must outlive its factors.
class Elimination {
public:
  virtual ~Elimination() = default;
  virtual int64_t bytes() const = 0;
  /// Null if the matrix is singular, or must be positive definite and is not.
  virtual std::unique_ptr<Factors> factor(const HostValues &values,
                                          HostAllocate allocate) const = 0;
};

/// For Cholesky's method if the matrices will have to be positive definite, or else for LU. Fails
/// as soon as it is clear that the factors would take more than `mostBytes`.
std::unique_ptr<Elimination> planElimination(HostPattern pattern, bool mustBeDefinite,
                                             int64_t mostBytes);

} // namespace sparse_mlir::kernels
